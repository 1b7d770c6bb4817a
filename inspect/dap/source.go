package dap

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	protocol "github.com/google/go-dap"

	"rtdb/inspect/control"
)

// The outline of one of libobjc's functions is in no file, so a client gets a number by which to ask for its text.

// listing tells the client which text shows a place, and where in it. The source is nil if there is none.
func (s *server) listing(place control.Place) (source *protocol.Source, line, column int) {
	name, line := place.Listing()
	switch {
	case line == 0:
		return nil, 0, 0
	case place.Line > 0:
		return s.client.source(name), s.client.line(line), s.client.column(s.d, place)
	case !slices.Contains(s.outlines, name):
		s.outlines = append(s.outlines, name)
	}
	source = &protocol.Source{Name: place.Symbol, SourceReference: 1 + slices.Index(s.outlines, name),
		Origin: "outline"}
	return source, s.client.line(line), s.client.firstColumn()
}

// fileOf is the debugger's name for one of the client's sources.
func (s *server) fileOf(source protocol.Source) string {
	if number := source.SourceReference; number > 0 && number <= len(s.outlines) {
		return s.outlines[number-1]
	}
	return s.client.path(source)
}

func (s *server) sourceText(a protocol.SourceArguments) (responseBody, error) {
	source := cmp.Or(a.Source, &protocol.Source{SourceReference: a.SourceReference})
	if _, lines, ok := s.d.SourceLines(s.fileOf(*source)); ok {
		return protocol.SourceResponseBody{Content: strings.Join(lines, "\n") + "\n"}, nil
	}
	return nil, errors.New("there is no such source file in the program")
}
