package dap

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	protocol "github.com/google/go-dap"

	"rtdb/arch"
	"rtdb/inspect"
	"rtdb/inspect/control"
)

// A session is the worker's state.
type session struct {
	client  client
	d       *inspect.Debugger
	console *console
	prompt  *prompt // made on first use
	// The program starts once it is built and the client has configured it, in either order.
	configured, started bool
	stopOnEntry         bool
	noDebug             bool
	disconnected        bool

	// motion is how the program is to run next. It is nil while the client believes it stopped.
	motion func() (*control.Stop, error)
	// yielded tells that the program was interrupted only so that a request could be answered.
	yielded bool
	// entry is the breakpoint that stopOnEntry sets.
	entry *control.Breakpoint

	afterResponse []func()
	breakpoints   breakpoints
	references    references
	// outlines has the names of those that the client has heard of. Each one's sourceReference is its index plus 1.
	outlines []string
}

type initializeArguments struct {
	// Both are true if absent, which go-dap's own type cannot tell from false.
	LinesStartAt1   *bool  `json:"linesStartAt1"`
	ColumnsStartAt1 *bool  `json:"columnsStartAt1"`
	PathFormat      string `json:"pathFormat"`
	Invalidates     bool   `json:"supportsInvalidatedEvent"`
}

func (s *server) initialize(a initializeArguments) (responseBody, error) {
	s.client = client{
		linesFrom0:   a.LinesStartAt1 != nil && !*a.LinesStartAt1,
		columnsFrom0: a.ColumnsStartAt1 != nil && !*a.ColumnsStartAt1,
		usesURIs:     a.PathFormat == "uri", invalidates: a.Invalidates,
	}
	s.laterEvent("initialized", nil)
	return protocol.Capabilities{
		SupportsConfigurationDoneRequest:  true,
		SupportsFunctionBreakpoints:       true,
		SupportsConditionalBreakpoints:    true,
		SupportsHitConditionalBreakpoints: true,
		SupportsLogPoints:                 true,
		SupportsDataBreakpoints:           true,
		SupportsInstructionBreakpoints:    true,
		SupportsExceptionInfoRequest:      true,
		SupportsStepBack:                  true,
		SupportsSteppingGranularity:       true,
		SupportsDelayedStackTraceLoading:  true,
		SupportsEvaluateForHovers:         true,
		SupportsValueFormattingOptions:    true,
		SupportsSetVariable:               true,
		SupportsReadMemoryRequest:         true,
		SupportsWriteMemoryRequest:        true,
		SupportsDisassembleRequest:        true,
		SupportsTerminateRequest:          true,
		SupportsCompletionsRequest:        true,
		CompletionTriggerCharacters:       []string{".", ">", " "},
		ExceptionBreakpointFilters: []protocol.ExceptionBreakpointsFilter{{Filter: throwFilter,
			Label: "Objective-C Throw"}},
	}, nil
}

// later has an event sent after the response to the current request.
func (s *server) later(send func()) { s.afterResponse = append(s.afterResponse, send) }

func (s *server) laterEvent(name string, body responseBody) {
	s.later(func() { s.out.event(name, body) })
}

func (s *server) announceLater(stop *control.Stop) { s.later(func() { s.announce(stop) }) }

type launchArguments struct {
	Program     string            `json:"program"`
	Sources     []string          `json:"sources"`
	Files       []inspect.File    `json:"files"`
	Cwd         string            `json:"cwd"`
	Args        []string          `json:"args"`
	Env         map[string]string `json:"env"`
	Arch        string            `json:"arch"`
	Platform    string            `json:"platform"`
	Objc4       release           `json:"objc4"`
	Objc4Source string            `json:"objc4Source"`
	Include     []string          `json:"includeDirs"`
	Defines     []string          `json:"defines"`
	NoARC       bool              `json:"noARC"`
	Seed        uint64            `json:"seed"`
	HeapLimit   uint32            `json:"heapLimit"` // in MiB
	Sanitize    string            `json:"sanitize"`
	JustMyCode  *bool             `json:"justMyCode"`
	StopOnEntry bool              `json:"stopOnEntry"`
	NoDebug     bool              `json:"noDebug"`
}

// A release is written as a string or, as people will, as a number.
type release string

func (r *release) UnmarshalJSON(text []byte) error {
	if string(text) != "null" {
		*r = release(strings.Trim(string(text), `"`))
	}
	return nil
}

func (s *server) launch(a launchArguments) (responseBody, error) {
	options, err := a.options()
	if err != nil {
		return nil, err
	}
	options.Stdout, options.Stderr = s.programOutput()
	d, err := inspect.Open(options)
	if err != nil {
		return nil, s.reportBuild(err)
	}
	if warnings := d.Warnings(); warnings != "" {
		s.out.print("console", warnings)
	}
	s.d = d
	s.console = newConsole(d)
	s.stopOnEntry = a.StopOnEntry && !a.NoDebug
	s.noDebug = a.NoDebug
	d.StepsIntoRuntime = a.JustMyCode != nil && !*a.JustMyCode
	for _, b := range s.breakpoints.all { // those that came before the launch
		s.install(b)
	}
	s.later(s.reportNewLocations)
	return nil, s.startWhenReady()
}

func (s *server) programOutput() (stdout, stderr io.Writer) {
	return &outputWriter{out: s.out, category: "stdout"}, &outputWriter{out: s.out, category: "stderr"}
}

func (a launchArguments) options() (inspect.Options, error) {
	if a.Program == "" && len(a.Files) == 0 {
		return inspect.Options{}, errors.New(`launch needs "program": a source file or a folder`)
	}
	options := inspect.Options{
		IncludeDirs: a.absolutes(a.Include), Defines: a.Defines, NoARC: a.NoARC, Args: a.Args, Seed: a.Seed,
		Arch: arch.Arch(a.Arch), Release: arch.Release(a.Objc4),
		SanitizeThreads: a.Sanitize == "thread",
		HeapLimit:       uint64(a.HeapLimit) << 20,
	}
	if a.Objc4Source != "" {
		options.ObjC4Source = a.absolute(a.Objc4Source)
	}
	if len(a.Files) > 0 {
		options.Name, options.Files = "demo", a.Files
		options.FS = fstest.MapFS{} // whoever sent the text may not be the one who owns the files
	} else {
		options.Sources = a.absolutes(append([]string{a.Program}, a.Sources...))
	}
	target, err := arch.New(a.Arch, a.Platform, string(a.Objc4))
	if a.Platform != "" { // otherwise an Xcode project chooses it
		options.Target = target
	}
	for _, name := range slices.Sorted(maps.Keys(a.Env)) {
		options.Env = append(options.Env, name+"="+a.Env[name])
	}
	return options, err
}

// absolute resolves a path, so that frames name their files as the editor does.
func (a launchArguments) absolute(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(a.Cwd, path)
	}
	path, _ = filepath.Abs(path) // without a working directory the file is simply not found
	return path
}

func (a launchArguments) absolutes(paths []string) (resolved []string) {
	for _, path := range paths {
		resolved = append(resolved, a.absolute(path))
	}
	return resolved
}

// reportBuild sends the compiler's messages as output, and returns the first as the launch's error.
func (s *server) reportBuild(err error) error {
	build, ok := errors.AsType[*inspect.BuildError](err)
	if !ok || len(build.Diagnostics) == 0 {
		return err
	}
	first := build.Diagnostics[0]
	all, _ := json.Marshal(build.Diagnostics) // strings and numbers cannot fail
	s.out.event("output", protocol.OutputEventBody{
		Category: "stderr", Output: build.Text, Data: all,
		Source: s.client.source(first.File), Line: s.client.line(first.Line),
	})
	return fmt.Errorf("%s:%d:%d: error: %s", first.File, first.Line, first.Column, first.Message)
}

func (s *server) configurationDone(noArguments) (responseBody, error) {
	s.configured = true
	return nil, s.startWhenReady()
}

func (s *server) startWhenReady() error {
	if s.d == nil || !s.configured || s.started {
		return nil
	}
	if _, err := s.d.Launch(); err != nil {
		return err
	}
	s.started, s.motion = true, s.d.Continue
	s.laterEvent("process", protocol.ProcessEventBody{Name: s.d.Name(), StartMethod: "launch", PointerSize: 64})
	if !s.stopOnEntry {
		return nil
	}
	entry, err := s.d.SetBreakpoint(inspect.BreakpointSpec{Names: []string{"main"}})
	if err == nil {
		s.entry, entry.OneShot = entry, true
	}
	return err
}

func (s *server) terminate(noArguments) (responseBody, error) {
	s.motion = nil
	stop, err := s.d.Kill()
	if err != nil {
		s.laterEvent("terminated", nil)
		return nil, nil //nolint:nilerr // with no process there is nothing left to end
	}
	s.announceLater(stop)
	return nil, nil
}

func (s *server) disconnect(noArguments) (responseBody, error) {
	s.disconnected = true
	return nil, nil
}

func (s *server) close() {
	if s.prompt != nil {
		s.prompt.close()
	}
	if s.d != nil {
		s.d.Close()
	}
}
