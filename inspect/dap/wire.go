package dap

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"
	"unicode/utf8"

	protocol "github.com/google/go-dap"
)

// errNotStopped has the text that the protocol sets aside for it.
var errNotStopped = errors.New("notStopped")

// A request has its arguments still encoded.
type request struct {
	protocol.Request
	Arguments json.RawMessage `json:"arguments"`

	malformed  error
	endOfInput bool
}

func (r request) endsRunning() bool {
	return r.endOfInput || r.Command == "pause" || r.Command == "terminate" || r.Command == "disconnect"
}

// A responseBody is one of go-dap's body types, or nil.
type responseBody any

type noArguments struct{}

// An action answers a request, given its encoded arguments.
type action func(arguments []byte) (responseBody, error)

// decoded makes an action of a method that takes a request's arguments.
func decoded[A any](method func(A) (responseBody, error)) action {
	return func(encoded []byte) (responseBody, error) {
		var arguments A
		if len(encoded) > 0 {
			if err := json.Unmarshal(encoded, &arguments); err != nil {
				return nil, fmt.Errorf("invalid arguments: %w", err)
			}
		}
		return method(arguments)
	}
}

func readRequests(in io.Reader, to chan<- request, done <-chan struct{}) {
	reader := bufio.NewReader(in)
	for {
		r := readRequest(reader)
		select {
		case to <- r:
		case <-done:
			return
		}
		if r.endOfInput {
			return
		}
		if r.malformed != nil {
			skipToHeader(reader)
		}
	}
}

func readRequest(in *bufio.Reader) (r request) {
	content, err := protocol.ReadBaseMessage(in)
	var framing *protocol.BaseProtocolError
	switch {
	case errors.As(err, &framing) || errors.Is(err, strconv.ErrRange):
	case err != nil:
		return request{endOfInput: true}
	default:
		err = json.Unmarshal(content, &r)
		if err == nil && r.Type != "request" {
			err = fmt.Errorf("its type is %q", r.Type)
		}
	}
	if err != nil {
		r.malformed = fmt.Errorf("malformed request: %w", err)
	}
	return r
}

// skipToHeader drops what is left of a message whose length was wrong or missing.
func skipToHeader(in *bufio.Reader) {
	const header = "Content-Length: "
	for {
		if next, err := in.Peek(len(header)); err != nil || string(next) == header {
			return
		}
		_, _ = in.Discard(1) // Peek has it buffered
	}
}

// A sender numbers messages and writes them whole.
type sender struct {
	mutex sync.Mutex
	// to joins a message's header and content into one write, and keeps the first error.
	to  *bufio.Writer
	seq int
}

type response struct {
	protocol.Response
	Body responseBody `json:"body,omitempty"`
}

type event struct {
	protocol.Event
	Body responseBody `json:"body,omitempty"`
}

func (s *sender) respond(r request, body responseBody, err error) {
	message := &response{Body: body}
	message.Type = "response"
	message.RequestSeq = r.Seq
	message.Command = r.Command
	message.Success = err == nil
	if err != nil {
		// The text goes in as a variable, since braces in a format would name one.
		message.Message = err.Error()
		message.Body = protocol.ErrorResponseBody{Error: &protocol.ErrorMessage{
			Id: 1, Format: "{_text}", Variables: map[string]string{"_text": message.Message},
			ShowUser: r.Command == "launch",
		}}
	}
	s.send(message, &message.Seq)
}

func (s *sender) event(name string, body responseBody) {
	message := &event{Body: body}
	message.Type, message.Event.Event = "event", name
	s.send(message, &message.Seq)
}

func (s *sender) send(message protocol.Message, seq *int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.seq++
	*seq = s.seq
	_ = protocol.WriteProtocolMessage(s.to, message) // failure tells
	_ = s.to.Flush()
}

func (s *sender) failure() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.to.Flush()
}

func (s *sender) print(category, text string) {
	s.event("output", protocol.OutputEventBody{Category: category, Output: text})
}

// An outputWriter turns what the program prints into events.
type outputWriter struct {
	out      *sender
	category string
	// partial is the start of a character whose other bytes have yet to be written.
	partial []byte
}

func (w *outputWriter) Write(data []byte) (int, error) {
	text := append(w.partial, data...)
	whole := len(text)
	for i := max(0, len(text)-utf8.UTFMax); i < whole; i++ {
		if !utf8.FullRune(text[i:]) { // a byte that cannot start a character counts as a full one
			whole = i
		}
	}
	w.partial = text[whole:]
	if whole > 0 {
		w.out.print(w.category, string(text[:whole]))
	}
	return len(data), nil
}
