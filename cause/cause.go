// Package cause says why a build or a command failed. rtdb's messages copy the words of clang and LLDB, which change
// from version to version, so a program that acts on an error reads its Cause and not its text.
package cause

import (
	"errors"
	"strings"
)

// A Kind is one way to fail.
type Kind uint8

// The kinds.
const (
	Other       Kind = iota
	NoName           // no variable, function, class or type has the name
	NoMember         // of a record
	NoMethod         // or property
	BadArgCount      // in a call
	BadAccess
	Aborted // or stopped in any other way before its end
)

// A Cause is what an error says.
type Cause struct {
	Kind Kind
	// Name is what is missing, and Owner the record or class that lacks it, where those are known.
	Name, Owner string
	// Message is one line, without a position.
	Message string
}

// An Error is an error whose Cause is known.
type Error struct {
	Cause
	Text string // as it is printed
}

func (e *Error) Error() string { return e.Text }

// New returns an error whose message is the first line of its text.
func New(kind Kind, name, text string) *Error {
	message, _, _ := strings.Cut(text, "\n")
	return &Error{Cause{Kind: kind, Name: name, Message: message}, text}
}

// Of returns the cause of any error. Its kind is Other if no more is known.
func Of(err error) Cause {
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Cause
	}
	return New(Other, "", err.Error()).Cause
}
