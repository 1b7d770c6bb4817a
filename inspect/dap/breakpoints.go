package dap

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	protocol "github.com/google/go-dap"

	"rtdb/inspect"
	"rtdb/inspect/control"
)

const throwFilter = "objc_throw"

// A breakpointRequest is a breakpoint as the client asked for it.
type breakpointRequest struct {
	// group is what one request replaces: a file's path, or a kind of breakpoint.
	group                               string
	line, column                        int
	function, dataID                    string
	address                             uint64
	access                              protocol.DataBreakpointAccessType
	condition, hitCondition, logMessage string
}

// The groups that are not files.
const (
	functionGroup    = "\x00function"
	instructionGroup = "\x00instruction"
	exceptionGroup   = "\x00exception"
	dataGroup        = "\x00data"
)

// A breakpoint is a request and what the debugger has made of it.
type breakpoint struct {
	breakpointRequest
	id         int
	breakpoint *control.Breakpoint
	watchpoint *control.Watchpoint
	err        error
	// verified is what the client was last told.
	verified bool
}

type breakpoints struct {
	all    []*breakpoint
	lastID int
	// watchable has the values that dataBreakpointInfo has named, by data ID.
	watchable map[string]*inspect.Value
}

func (bs *breakpoints) hitBy(stop *control.Stop) []*breakpoint {
	return slices.DeleteFunc(slices.Clone(bs.all), func(b *breakpoint) bool {
		isMine := func(l *control.Location) bool { return l.Breakpoint == b.breakpoint }
		isMyWatch := func(hit control.WatchHit) bool { return hit.Watchpoint == b.watchpoint }
		return !slices.ContainsFunc(stop.Locations, isMine) && !slices.ContainsFunc(stop.Watches, isMyWatch)
	})
}

func (s *server) setBreakpoints(a protocol.SetBreakpointsArguments) (responseBody, error) {
	path := s.fileOf(a.Source)
	if path == "" {
		return nil, errors.New("the source has no path")
	}
	if a.Breakpoints == nil {
		for _, line := range a.Lines {
			a.Breakpoints = append(a.Breakpoints, protocol.SourceBreakpoint{Line: line})
		}
	}
	return replace(s, path, a.Breakpoints, func(b protocol.SourceBreakpoint) breakpointRequest {
		return breakpointRequest{line: s.client.ownLine(b.Line), column: b.Column, condition: b.Condition,
			hitCondition: b.HitCondition, logMessage: b.LogMessage}
	}), nil
}

func (s *server) setFunctionBreakpoints(a protocol.SetFunctionBreakpointsArguments) (responseBody, error) {
	return replace(s, functionGroup, a.Breakpoints, func(b protocol.FunctionBreakpoint) breakpointRequest {
		return breakpointRequest{function: b.Name, condition: b.Condition, hitCondition: b.HitCondition}
	}), nil
}

func (s *server) setInstructionBreakpoints(a protocol.SetInstructionBreakpointsArguments) (responseBody, error) {
	return replace(s, instructionGroup, a.Breakpoints, func(b protocol.InstructionBreakpoint) breakpointRequest {
		address, _ := parseReference(b.InstructionReference, b.Offset) // there is no code at 0, so it stays unverified
		return breakpointRequest{address: address, condition: b.Condition, hitCondition: b.HitCondition}
	}), nil
}

func (s *server) setExceptionBreakpoints(a protocol.SetExceptionBreakpointsArguments) (responseBody, error) {
	return replace(s, exceptionGroup, a.Filters, func(filter string) breakpointRequest {
		return breakpointRequest{function: filter}
	}), nil
}

func (s *server) setDataBreakpoints(a protocol.SetDataBreakpointsArguments) (responseBody, error) {
	return replace(s, dataGroup, a.Breakpoints, func(b protocol.DataBreakpoint) breakpointRequest {
		return breakpointRequest{dataID: b.DataId, access: b.AccessType,
			condition: b.Condition, hitCondition: b.HitCondition}
	}), nil
}

// replace makes a group's breakpoints those in the list. One that has not changed keeps its ID and its count of hits.
func replace[R any](s *server, group string, list []R, convert func(R) breakpointRequest) responseBody {
	bs := &s.breakpoints
	var kept []*breakpoint
	described := []protocol.Breakpoint{}
	for _, r := range list {
		wanted := convert(r)
		wanted.group = group
		i := slices.IndexFunc(bs.all, func(b *breakpoint) bool {
			return b.breakpointRequest == wanted && b.err == nil && !slices.Contains(kept, b)
		})
		if i < 0 {
			bs.lastID++
			i = len(bs.all)
			bs.all = append(bs.all, &breakpoint{breakpointRequest: wanted, id: bs.lastID})
			s.install(bs.all[i])
		}
		kept = append(kept, bs.all[i])
		described = append(described, s.describe(bs.all[i]))
	}
	bs.all = slices.DeleteFunc(bs.all, func(b *breakpoint) bool {
		dropped := b.group == group && !slices.Contains(kept, b)
		if dropped && b.breakpoint != nil {
			s.d.DeleteBreakpoint(b.breakpoint)
		}
		if dropped && b.watchpoint != nil {
			s.d.DeleteWatchpoint(b.watchpoint)
		}
		return dropped
	})
	return protocol.SetBreakpointsResponseBody{Breakpoints: described}
}

func (s *server) reportNewLocations() {
	for _, b := range s.breakpoints.all {
		if !b.verified && b.breakpoint != nil && len(b.breakpoint.Locations) > 0 {
			s.out.event("breakpoint", protocol.BreakpointEventBody{Reason: "changed", Breakpoint: s.describe(b)})
		}
	}
}

func (s *server) install(b *breakpoint) {
	if s.d == nil || s.noDebug {
		return
	}
	trigger := control.Trigger{Condition: b.condition}
	trigger.IgnoreCount, b.err = ignoreCount(b.hitCondition)
	if b.err != nil {
		return
	}
	if b.logMessage != "" {
		// A command, though an empty one, makes the debugger hand the hit over before it goes on.
		trigger.AutoContinue, trigger.Commands = true, []string{""}
	}
	if b.group == dataGroup {
		b.watchpoint, b.err = s.watch(b)
		if b.err == nil {
			b.watchpoint.Trigger = trigger
		}
		return
	}
	b.breakpoint, b.err = s.setBreakpoint(b)
	if b.err == nil {
		b.breakpoint.Trigger = trigger
	}
}

func (s *server) setBreakpoint(b *breakpoint) (*control.Breakpoint, error) {
	var spec inspect.BreakpointSpec
	switch b.group {
	case functionGroup:
		spec.Names = []string{b.function}
	case instructionGroup:
		spec.Address = b.address
	case exceptionGroup:
		spec.Exception = true
		if b.function != throwFilter {
			return nil, fmt.Errorf("there is no exception filter %q", b.function)
		}
	default:
		spec.File, spec.Line = b.group, b.line
		if b.column > 0 {
			spec.Column = 1 + len(s.client.before(s.d.SourceLine(b.group, b.line), b.column))
		}
	}
	return s.d.SetBreakpoint(spec)
}

// ignoreCount reads a hit condition: N or >=N stops from the Nth hit on, and >N after it.
func ignoreCount(hitCondition string) (int, error) {
	text := strings.ReplaceAll(hitCondition, " ", "")
	if text == "" {
		return 0, nil
	}
	number, after := strings.CutPrefix(strings.TrimPrefix(text, ">="), ">")
	n, err := strconv.Atoi(number)
	if err != nil || n < 0 {
		return 0, fmt.Errorf("the hit condition %q is not N, >=N or >N", hitCondition)
	}
	if after {
		return n, nil
	}
	return max(n-1, 0), nil
}

func (s *server) describe(b *breakpoint) protocol.Breakpoint {
	described := protocol.Breakpoint{Id: b.id}
	switch {
	case b.err != nil:
		described.Message = b.err.Error()
	case b.watchpoint != nil:
		described.Verified = true
	case b.breakpoint == nil:
		described.Message = "the program is not being debugged yet"
	case len(b.breakpoint.Locations) == 0:
		described.Message = cmp.Or(b.breakpoint.Note, "no code matches this breakpoint")
	default:
		place := b.breakpoint.Locations[0].Place
		described.Verified, described.Message = true, b.breakpoint.Note
		described.InstructionReference = memoryReference(place.Address)
		described.Source, described.Line, described.Column = s.listing(place)
	}
	b.verified = described.Verified
	return described
}

func (s *server) dataBreakpointInfo(a protocol.DataBreakpointInfoArguments) (responseBody, error) {
	var found item
	var err error
	if a.VariablesReference != 0 {
		found, err = s.child(a.VariablesReference, a.Name)
	} else {
		found.value, err = s.peek(a.Name, a.FrameId, true)
	}
	v := found.value
	if err != nil {
		refusal := protocol.DataBreakpointInfoResponseBody{Description: err.Error()}
		return refusal, nil //nolint:nilerr // the protocol's way to refuse
	}
	addr, inMemory := v.Address()
	if !inMemory || v.Type.Size == 0 {
		return protocol.DataBreakpointInfoResponseBody{Description: a.Name + " is not in memory"}, nil
	}
	id := fmt.Sprintf("%#x/%d", addr, v.Type.Size)
	s.breakpoints.watchable[id] = v
	return protocol.DataBreakpointInfoResponseBody{
		DataId: id, Description: fmt.Sprintf("%s (%d bytes at %#x)", a.Name, v.Type.Size, addr),
		AccessTypes: []protocol.DataBreakpointAccessType{"read", "write", "readWrite"},
	}, nil
}

func (s *server) watch(b *breakpoint) (*control.Watchpoint, error) {
	v := s.breakpoints.watchable[b.dataID]
	if v == nil {
		return nil, fmt.Errorf("the data ID %q is not from this session", b.dataID)
	}
	kind := control.WatchModify
	switch b.access {
	case "read":
		kind = control.WatchRead
	case "readWrite":
		kind = control.WatchReadWrite
	}
	addr, _ := v.Address()
	return s.d.SetWatchpoint(addr, v.Type.Size, v.Type, kind)
}

// runCommands prints the messages of the logpoints that were hit, and runs the commands of breakpoints set in the
// console.
func (s *server) runCommands(stop *control.Stop) {
	for _, b := range s.breakpoints.hitBy(stop) {
		if b.logMessage != "" {
			s.d.RunAtStop(b.logMessage, func() { s.out.print("console", s.interpolate(b.logMessage)+"\n") })
		}
	}
	if printed := s.console.runCommands(stop); printed != "" {
		s.out.print("console", printed)
	}
}

// interpolate replaces each {expression} in a logpoint's message with its value.
func (s *server) interpolate(message string) string {
	var out strings.Builder
	depth, start := 0, 0
	for i, c := range message {
		switch {
		case c == '{':
			depth++
			if depth == 1 {
				start = i
			}
		case c == '}' && depth > 0:
			depth--
			if depth > 0 {
				continue
			}
			if v, err := s.peek(message[start+1:i], 0, false); err != nil {
				out.WriteString("<" + err.Error() + ">")
			} else {
				out.WriteString(cmp.Or(v.Summary(), preview(v, inspect.FormatDefault)))
			}
		case depth == 0:
			out.WriteRune(c)
		}
	}
	if depth > 0 {
		out.WriteString(message[start:])
	}
	return out.String()
}
