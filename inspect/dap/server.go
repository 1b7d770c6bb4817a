// Package dap serves the Debug Adapter Protocol, so that an editor can drive rtdb's debugger.
package dap

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"
	"time"

	protocol "github.com/google/go-dap"

	"rtdb/inspect"
)

// Three goroutines serve a client. One reads requests. One, the worker, owns the debugger and handles them
// in order, running the program when they ask. Serve's own queues requests between the two; if one has waited
// for a while behind a running program, it interrupts the program, and the worker answers and resumes it.

// patience is how long a request waits for a running program to stop by itself.
const patience = 10 * time.Millisecond

// A server is one client's session.
type server struct {
	out      *sender
	requests chan request
	handlers map[string]handler

	// interruptible is the debugger while the worker is in a call that may run the program.
	interruptible atomic.Pointer[inspect.Debugger]
	// resumable tells that the call can go on after an interrupt, so any request may cause one.
	resumable atomic.Bool
	// lastThreads is the latest list that the client was given.
	lastThreads atomic.Pointer[[]protocol.Thread]

	session
}

// Serve talks to one client until it disconnects or its input ends.
func Serve(in io.Reader, out io.Writer) error {
	s := &server{out: &sender{to: bufio.NewWriter(out)}, requests: make(chan request)}
	s.handlers = s.newHandlers()
	s.breakpoints.watchable = map[string]*inspect.Value{}
	incoming, done := make(chan request), make(chan struct{})
	go readRequests(in, incoming, done)
	go func() {
		defer close(done)
		s.work()
	}()
	s.dispatch(incoming, done)
	return s.out.failure()
}

// dispatch hands requests to the worker until that is done.
func (s *server) dispatch(incoming <-chan request, done <-chan struct{}) {
	var queue []request
	for {
		var worker chan<- request
		var overdue <-chan time.Time
		var next request
		if len(queue) > 0 {
			worker = s.requests
			next = queue[0]
			overdue = time.After(patience)
		}
		select {
		case r := <-incoming:
			if r.Command == "threads" && len(queue) == 0 && s.interruptible.Load() != nil {
				// Clients ask for this before they pause.
				s.out.respond(r, s.knownThreads(), nil)
			} else {
				queue = append(queue, r)
			}
		case worker <- next:
			queue = queue[1:]
		case <-overdue:
			s.interruptFor(queue)
		case <-done:
			return
		}
	}
}

func (s *server) interruptFor(queue []request) {
	d := s.interruptible.Load()
	if d != nil && (s.resumable.Load() || slices.ContainsFunc(queue, request.endsRunning)) {
		d.Interrupt()
	}
}

func (s *server) work() {
	defer s.close()
	for !s.disconnected {
		s.handle(<-s.requests)
		for s.motion != nil && !s.disconnected {
			s.move()
			if s.motion != nil && s.yielded {
				s.handle(<-s.requests)
			}
		}
	}
}

// handle answers a request. The events that follow from it come after the response.
func (s *server) handle(r request) {
	if r.endOfInput {
		s.disconnected = true
		return
	}
	body, err := s.answer(r)
	s.out.respond(r, body, err)
	for _, send := range s.afterResponse {
		send()
	}
	s.afterResponse = nil
}

func (s *server) answer(r request) (responseBody, error) {
	if r.malformed != nil {
		return nil, r.malformed
	}
	h, ok := s.handlers[r.Command]
	switch {
	case !ok:
		return nil, fmt.Errorf("the request %q is not supported", r.Command)
	case h.needs == needsNoProgram && s.d != nil:
		return nil, errors.New("a program has been launched already")
	case h.needs >= needsProgram && s.d == nil:
		return nil, errors.New("no program has been launched")
	case h.needs >= needsStop && s.motion != nil:
		return nil, errNotStopped
	}
	return h.run(r.Arguments)
}

// need is what must be so before a request makes sense.
type need uint8

const (
	needsNothing need = iota
	needsNoProgram
	needsProgram
	needsStop // a program that is not running
)

type handler struct {
	needs need
	run   action
}

func (s *server) newHandlers() map[string]handler {
	return map[string]handler{
		"initialize":                {needsNothing, decoded(s.initialize)},
		"launch":                    {needsNoProgram, decoded(s.launch)},
		"configurationDone":         {needsNothing, decoded(s.configurationDone)},
		"disconnect":                {needsNothing, decoded(s.disconnect)},
		"terminate":                 {needsProgram, decoded(s.terminate)},
		"threads":                   {needsNothing, decoded(s.threads)},
		"setBreakpoints":            {needsNothing, decoded(s.setBreakpoints)},
		"setFunctionBreakpoints":    {needsNothing, decoded(s.setFunctionBreakpoints)},
		"setInstructionBreakpoints": {needsNothing, decoded(s.setInstructionBreakpoints)},
		"setExceptionBreakpoints":   {needsNothing, decoded(s.setExceptionBreakpoints)},
		"setDataBreakpoints":        {needsNothing, decoded(s.setDataBreakpoints)},
		"dataBreakpointInfo":        {needsStop, decoded(s.dataBreakpointInfo)},
		"pause":                     {needsProgram, decoded(s.pause)},
		"continue":                  {needsStop, decoded(s.resume)},
		"next":                      {needsStop, decoded(s.next)},
		"stepIn":                    {needsStop, decoded(s.stepIn)},
		"stepOut":                   {needsStop, decoded(s.stepOut)},
		"stepBack":                  {needsStop, decoded(s.stepBack)},
		"reverseContinue":           {needsStop, decoded(s.reverseContinue)},
		"exceptionInfo":             {needsStop, decoded(s.exceptionInfo)},
		"stackTrace":                {needsStop, s.keepingThread(decoded(s.stackTrace))},
		"scopes":                    {needsStop, s.keepingThread(decoded(s.scopes))},
		"variables":                 {needsStop, s.keepingThread(decoded(s.variables))},
		"setVariable":               {needsStop, decoded(s.setVariable)},
		"evaluate":                  {needsStop, decoded(s.evaluate)},
		"completions":               {needsStop, decoded(s.completions)},
		"source":                    {needsProgram, decoded(s.sourceText)},
		"readMemory":                {needsProgram, decoded(s.readMemory)},
		"writeMemory":               {needsStop, decoded(s.writeMemory)},
		"disassemble":               {needsProgram, decoded(s.disassemble)},
		"rtdb/type":                 {needsStop, decoded(s.typeLine)},
		"rtdb/complete":             {needsStop, decoded(s.completeLine)},
		"rtdb/state":                {needsStop, decoded(s.state)},
		"rtdb/scene":                {needsStop, decoded(s.scene)},
		"rtdb/replay":               {needsNoProgram, decoded(s.replay)},
	}
}
