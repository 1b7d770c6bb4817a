// Package inspect is rtdb's debugger engine. It builds a program, runs it in a simulated process,
// stops it, and answers questions about it with values. It prints nothing: the LLDB commands, the
// views, replay and the debug adapter are front ends to it.
//
// This package builds the program and knows its source: files, lines, symbols, frames and variables. Beneath it,
// package control runs and stops the process, package value reads and formats it, and two internal packages evaluate
// expressions and narrate dispatch. Where LLDB has words for something, an error's text is LLDB's.
package inspect

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"strings"

	"rtdb/arch"
	"rtdb/cause"
	"rtdb/inspect/control"
	"rtdb/inspect/internal/expression"
	"rtdb/inspect/value"
	"rtdb/internal/compiler/source"
	"rtdb/internal/objc4source"
	"rtdb/internal/program"
	"rtdb/internal/project"
	"rtdb/machine"
)

// Options say what to build and how to run it.
type Options struct {
	// Sources are files, folders and Xcode projects, in link order.
	Sources []string
	// Files, if there are any, are the program instead. They can import each other, and nothing else of the user's.
	Files []File
	// FS, unless it is nil, stands in for the host's files: Sources and their headers are read from it, and so are the
	// files that commands name. Nothing is written.
	FS fs.FS
	// Pasted treats the sources as fragments of a program, even if one has a main.
	Pasted bool
	// Tests runs the XCTest cases of the sources, or of an Xcode project's test target, in place of main.
	Tests bool
	// Name names the program's module. By default it comes from the sources.
	Name string
	// Target is what to build for. If it is nil, an Xcode project's SDKROOT chooses the platform, and the rest is Arch
	// and Release. With none of those it is arch.Default().
	Target  *arch.Target
	Arch    arch.Arch
	Release arch.Release
	// ObjC4Source is a folder with a copy of objc4, whose lines then stand for libobjc's outlines.
	ObjC4Source string
	// IncludeDirs, Defines and Includes are the compiler's -I, -D and -include.
	IncludeDirs, Defines, Includes []string
	// ARC is on unless NoARC is set or an Xcode project turns it off. ForceARC overrides the project.
	NoARC, ForceARC bool
	// Weak, ARCExceptions and UnsignedChar are -fobjc-weak, -fobjc-arc-exceptions and -funsigned-char.
	Weak, ARCExceptions, UnsignedChar bool
	// PlainSends is -fno-objc-convert-messages-to-runtime-calls.
	PlainSends bool

	// Args and Env (NAME=VALUE) are the program's.
	Args, Env []string
	// Stdin, if set, is the program's input. It is read once, as the program asks, and every run gets the same.
	Stdin io.Reader
	// Stdout and Stderr receive what the program prints. Nil discards it.
	Stdout, Stderr io.Writer
	// SanitizeThreads is -fsanitize=thread.
	SanitizeThreads bool
	// Seed chooses another, equally repeatable set of addresses and schedule of threads.
	Seed uint64
	// Selectors puts some selectors at chosen addresses, which decide their buckets.
	Selectors map[string]uint64
	// StepBudget, unless it is 0, ends the run and each expression after that many steps.
	StepBudget uint64
	// HeapLimit, unless it is 0, replaces the default bound on what the program can allocate.
	HeapLimit uint64
}

// A File is a source file's name and text.
type File struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// A BuildError is the compiler's refusal. Its text is clang's form: position, message, source line and caret.
type BuildError struct {
	Text string
	// Diagnostics are the errors one by one.
	Diagnostics []Diagnostic

	first cause.Cause
}

func (e *BuildError) Error() string { return e.Text }

// Unwrap gives the cause of the first error.
func (e *BuildError) Unwrap() error { return &cause.Error{Cause: e.first, Text: e.Text} }

// A Diagnostic is one of the compiler's messages.
type Diagnostic struct {
	File         string
	Line, Column int
	Message      string
}

// A Debugger holds one program and, once launched, its process. Only Interrupt may be called from another goroutine.
type Debugger struct {
	*control.Controller
	values      *value.Reader
	expressions *expression.Evaluator

	options Options
	program *program.Program
	files   []*source.File
	objc4   *objc4source.Copy // nil without Options.ObjC4Source
	// units are what the program was built from. A fork has none.
	units []project.Unit

	// frames are those that have been asked for since the controller's version was framesAt.
	frames   []*Frame
	framesAt uint64
	// lines are those of the text that was last listed, which the next stop is likely to list again.
	lines   []string
	linesOf string
}

// Open builds a program. A program that does not compile gives a *BuildError.
func Open(options Options) (*Debugger, error) {
	sources, err := options.load()
	if err != nil {
		return nil, err
	}
	return build(options, sources)
}

// Fork returns another debugger for the same program, without building it again. Of the options, only those
// that say how to run it count. The two share nothing that changes, but must be used by one goroutine at a time.
func (d *Debugger) Fork(options Options) (*Debugger, error) {
	options.Name = cmp.Or(options.Name, d.options.Name)
	options.FS = d.options.FS
	return newDebugger(d.program, options)
}

func newDebugger(built *program.Program, o Options) (*Debugger, error) {
	o.Name = cmp.Or(o.Name, built.Name)
	d := &Debugger{options: o, program: built, files: filesOf(built.Sources)}
	if err := d.openObjC4(); err != nil {
		return nil, err
	}
	d.values = value.NewReader(host{d})
	d.Controller = control.New(host{d}, d.values, machine.Config{
		Seed: o.Seed, HeapLimit: o.HeapLimit, SanitizeThreads: o.SanitizeThreads,
		Name: o.Name, Args: o.Args, Env: o.Env, Stdin: o.Stdin, Stdout: o.Stdout, Stderr: o.Stderr,
	}, o.StepBudget)
	d.expressions = expression.New(d.Controller, d.values)
	d.expressions.SetProgram(built)
	if err := d.Load(d.expressions); err != nil {
		return nil, buildError(err)
	}
	return d, nil
}

// current is the stopped process or, if there is none, the program as loaded.
func (d *Debugger) current() *program.Process { return d.expressions.Loaded() }

func (o Options) project() project.Config {
	config := project.Config{
		Disk: source.Disk{FS: o.FS}, Paths: o.Sources, Pasted: o.Pasted, Tests: o.Tests,
		Defines: o.Defines, IncludeDirs: o.IncludeDirs, Includes: o.Includes,
		Target: o.Target, Arch: o.Arch, Release: o.Release,
	}
	if o.NoARC || o.ForceARC {
		config.ARC = new(!o.NoARC)
	}
	if len(o.Files) > 0 {
		config.Paths = nil
		texts := map[string]string{}
		for _, file := range o.Files {
			config.Paths = append(config.Paths, file.Name)
			texts[file.Name] = file.Text
		}
		config.Disk = source.InMemory(texts)
	}
	return config
}

// buildError lists the compiler's messages in an error.
func buildError(err error) error {
	build := &BuildError{Text: asLines(err.Error()), first: cause.Of(err)}
	if all, ok := errors.AsType[*source.Diagnostics](err); ok {
		for _, message := range all.List {
			if at := all.Files.Position(message.Pos); message.Severity >= source.Error && at.File != nil {
				build.Diagnostics = append(build.Diagnostics,
					Diagnostic{at.File.Name, at.Line, at.Column, message.Message})
			}
		}
	}
	return build
}

// Name is the name of the program's module.
func (d *Debugger) Name() string { return d.options.Name }

// FS is what stands in for the host's files, or nil.
func (d *Debugger) FS() fs.FS { return d.options.FS }

// SetFS changes which files commands can use from now on.
func (d *Debugger) SetFS(files fs.FS) { d.options.FS = files }

// Target is what the program was built for.
func (d *Debugger) Target() *arch.Target { return d.program.Target }

// Warnings is what the compiler had to say of a program that it accepted, and of a copy of objc4 that is another
// release's.
func (d *Debugger) Warnings() string { return asLines(d.program.Warnings) + d.objc4Warning() }

// asLines ends any text with a newline.
func asLines(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
