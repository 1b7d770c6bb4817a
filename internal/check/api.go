// Package check turns syntax trees into typed ones, for programs and for the debugger's prompt.
package check

import (
	"errors"

	"rtdb/internal/ir"
	"rtdb/internal/source"
	"rtdb/layout"
)

// A System holds the built-in declarations that one program has used. It is safe for concurrent use.
type System struct{}

// A File is a checked unit, with the names that it declares.
type File struct{ *ir.Unit }

// A Prompt checks what is typed in one debugging session. It remembers the $ types declared there.
type Prompt struct{}

// NewPrompt returns a prompt that knows the program's files, objc4's private records and all the
// built-in headers.
func (s *System) NewPrompt(files []*File) *Prompt { return &Prompt{} }

// A Scope is where an expression is evaluated. The zero Scope has only globals.
type Scope struct {
	// Func and Pos are the selected frame's function and position, if it is the program's.
	Func *ir.Function
	Pos  source.Pos
	// Lookup, if set, is asked first about each name, and gives nil for one that it does not know. It
	// supplies $0, $name and registers (ir.Absolute) and the variables of a Go frame (ir.FrameSlot).
	// If it knows "this", that record's members are in scope too.
	Lookup func(name string) *ir.Var
}

// An Expression is checked text from the prompt.
type Expression struct {
	// Func takes no arguments. It returns the result or, if IsPlace is set, the result's address.
	Func    *ir.Function
	Type    *layout.Type // of the result; void if there is none
	IsPlace bool
	// Unit has Func, the functions of its blocks, and the statics and protocols that they use.
	Unit *ir.Unit
	// Declared has the $ variables that the text declares. They are ir.Absolute: give each an Address
	// before Func is lowered.
	Declared []*ir.Var
	// Fixed is the text after Fix-Its, or empty if it needed none.
	Fixed string
}

var errSoon = errors.New("the checker is not there yet")

// Expression checks statements, the last of which gives the result. name is what messages call the
// text, such as "<user expression 3>". An error reads as LLDB's does, starting with "error: ".
func (p *Prompt) Expression(name, text string, scope Scope) (*Expression, error) { return nil, errSoon }

// Condition is Expression with the result converted to a bool value.
func (p *Prompt) Condition(name, text string, scope Scope) (*Expression, error) { return nil, errSoon }

// Type returns the type that text spells: "cache_t", "struct Item *", "Kettle".
func (p *Prompt) Type(text string, scope Scope) (*layout.Type, error) { return nil, errSoon }

// Global returns the variable with static storage that the name means in scope, or nil.
func (p *Prompt) Global(name string, scope Scope) *ir.Var { return nil }

// Ivars returns the instance variables that the program or a built-in header declares for a class
// itself, and the name of its superclass.
func (p *Prompt) Ivars(class string) (ivars []*ir.Ivar, super string) { return nil, "" }

// Variables returns the named variables that are in scope at pos in fn, as "frame variable" lists
// them: parameters, a block's captures, and then locals (static ones too) from the outermost scope inwards.
func Variables(fn *ir.Function, pos source.Pos) []*ir.Var { return nil }
