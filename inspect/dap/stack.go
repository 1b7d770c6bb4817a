package dap

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	protocol "github.com/google/go-dap"

	"rtdb/inspect"
	"rtdb/inspect/control"
)

// references numbers the frames and the expandable things of one stop. No number is used
// twice, so that one from an earlier stop gets an error and never another thing's contents.
type references struct {
	expired int
	live    []referent
}

// A referent is a frame or a node.
type referent struct {
	thread, frame int
	node          *node
}

func (r *references) add(to referent) int {
	r.live = append(r.live, to)
	return r.expired + len(r.live)
}

func (r *references) expire() { r.expired, r.live = r.expired+len(r.live), nil }

func (r *references) get(id int) (referent, bool) {
	i := id - r.expired - 1
	if i < 0 || i >= len(r.live) {
		return referent{}, false
	}
	return r.live[i], true
}

// frame finds a frame by its ID. Without an ID it is the selected one, or nil.
func (s *server) frame(id int) (*inspect.Frame, error) {
	if id == 0 {
		return s.d.SelectedFrame(), nil
	}
	if r, ok := s.follow(id); ok && r.node == nil && s.d.Frame(r.frame) != nil {
		return s.d.Frame(r.frame), nil
	}
	return nil, fmt.Errorf("frame %d is not valid at this stop", id)
}

func (s *server) stackTrace(a protocol.StackTraceArguments) (responseBody, error) {
	if slices.ContainsFunc(s.d.Threads(), func(t control.Thread) bool { return t.Number == a.ThreadId && t.IsNew }) {
		return protocol.StackTraceResponseBody{StackFrames: []protocol.StackFrame{}}, nil
	}
	if s.d.State() == control.Stopped && s.d.SelectThread(a.ThreadId) != nil {
		return nil, fmt.Errorf("there is no thread %d", a.ThreadId)
	}
	body := protocol.StackTraceResponseBody{StackFrames: []protocol.StackFrame{}, TotalFrames: s.d.NumFrames()}
	start, count := page(a.StartFrame, a.Levels, body.TotalFrames)
	for i := start; i < start+count; i++ {
		f := s.d.Frame(i)
		frame := protocol.StackFrame{Id: s.refer(referent{frame: i}), Name: f.Symbol,
			InstructionPointerReference: memoryReference(f.Address)}
		frame.Source, frame.Line, frame.Column = s.listing(f.Place)
		if f.Line == 0 {
			frame.PresentationHint = "subtle"
		}
		body.StackFrames = append(body.StackFrames, frame)
	}
	return body, nil
}

// page cuts a requested range down to what there is. A count of 0 asks for the rest.
func page(start, count, total int) (int, int) {
	start = min(max(start, 0), total)
	if count <= 0 || count > total-start {
		count = total - start
	}
	return start, count
}

func (s *server) scopes(a protocol.ScopesArguments) (responseBody, error) {
	f, err := s.frame(a.FrameId)
	if err != nil || a.FrameId == 0 || f == nil {
		return nil, cmp.Or(err, errors.New("scopes needs a frame"))
	}
	scope := func(name, hint string, items func() []item) protocol.Scope {
		return protocol.Scope{Name: name, PresentationHint: hint,
			VariablesReference: s.refer(referent{node: &node{named: items}})}
	}
	index := f.Index
	return protocol.ScopesResponseBody{Scopes: []protocol.Scope{
		scope("Locals", "locals", func() []item { return valueItems(s.d.Frame(index).Variables()) }),
		scope("Globals", "", func() []item { return valueItems(s.d.Globals("")) }),
		scope("Registers", "registers", func() []item { return registerItems(s.d, index) }),
	}}, nil
}
