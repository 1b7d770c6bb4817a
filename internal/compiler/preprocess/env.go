package preprocess

import (
	"fmt"
	"strings"
	"sync"

	"rtdb/arch"
	"rtdb/internal/compiler/header"
	"rtdb/internal/compiler/source"
)

// Env is what the units of one program share. It reads each file once, so a
// header has the same positions in every unit. It is safe for concurrent use.
type Env struct {
	Files   *source.Set
	Headers *header.Index
	Target  *arch.Target
	Disk    source.Disk
	// Libraries are the headers of all that the user named. Every unit may import them.
	Libraries []*HeaderMap

	mu     sync.Mutex
	byPath map[string]*text // nil for a path where there is no file
	alike  map[fileKey][]*text
}

// fileKey narrows down the files that may be one file by several paths.
type fileKey struct {
	size, modified int64
	name           string
}

// NewEnv returns an environment that reads from a disk.
func NewEnv(disk source.Disk, files *source.Set, headers *header.Index, target *arch.Target) *Env {
	return &Env{
		Files: files, Headers: headers, Target: target, Disk: disk,
		byPath: map[string]*text{}, alike: map[fileKey][]*text{},
	}
}

// open returns the file at path, in any letter case, or nil if there is none.
func (env *Env) open(path string) (*text, error) {
	env.mu.Lock()
	defer env.mu.Unlock()
	if t, ok := env.byPath[path]; ok {
		return t, nil
	}
	t, err := env.read(path)
	if err == nil {
		env.byPath[path] = t
	}
	return t, err
}

func (env *Env) read(path string) (*text, error) {
	path, info := env.Disk.Find(path)
	if info == nil || info.IsDir() {
		return nil, nil
	}
	key := fileKey{info.Size(), info.ModTime().UnixNano(), strings.ToLower(info.Name())}
	for _, known := range env.alike[key] {
		if env.Disk.Same(known.file.Name, path) {
			return known, nil
		}
	}
	content, err := env.Disk.ReadFile(path)
	if err != nil {
		return nil, err
	}
	t, err := env.add(path, content)
	if err == nil {
		env.alike[key] = append(env.alike[key], t)
	}
	return t, err
}

func (env *Env) add(name, content string) (*text, error) {
	file, err := env.Files.Add(name, content)
	if err != nil {
		return nil, err
	}
	return splice(file), nil
}

// Options are the flags of one unit.
type Options struct {
	ObjC, CPlusPlus bool
	ARC             bool
	Weak            bool // -fobjc-weak: __weak works without ARC
	ARCExceptions   bool // -fobjc-arc-exceptions: an exception releases strong locals
	UnsignedChar    bool // -funsigned-char
	PlainSends      bool // -fno-objc-convert-messages-to-runtime-calls

	// Defines holds NAME or NAME=VALUE, as after -D.
	Defines []string
	// Undefines are the predefined macros to remove, as after -U.
	Undefines []string
	// DeploymentTarget is the oldest system to build for, such as "10.9". By default it is the target's own.
	DeploymentTarget string
	// IncludeDirs are searched for both forms of #import, as after -I.
	IncludeDirs []string
	// Includes are imported before the first line: a path or a <header>.
	Includes []string
	// Headers are those of the unit's own folder. A quoted import looks there when the header is not beside the file.
	Headers *HeaderMap
	// Fragment marks text pasted from an article. A quoted header that is missing is skipped.
	Fragment bool
}

// Unit starts on the source file at path. Errors, a missing file among them,
// go to diags.
func (env *Env) Unit(path string, options Options, diags *source.Diagnostics) *Preprocessor {
	pp := env.start(options, env.Headers.None(), diags)
	pp.hasOperatorWords = options.CPlusPlus
	t, err := env.open(path)
	if t == nil && err == nil {
		err = fmt.Errorf("no such file or directory: '%s'", path)
	}
	pp.push(t, err, source.NoPos)
	if diags.Stopped() {
		return pp
	}
	pp.Main = t.file
	pp.mark(t.file, included)
	if prologue := options.prologue(); prologue != "" {
		pp.pushText("<command line>", prologue)
	}
	return pp
}

// prologue spells -D and -include as directives.
func (o *Options) prologue() string {
	var b strings.Builder
	for _, name := range o.Undefines {
		fmt.Fprintf(&b, "#undef %s\n", name)
	}
	for _, define := range o.Defines {
		define, _, _ = strings.Cut(define, "\n")
		name, value, ok := strings.Cut(define, "=")
		if !ok {
			value = "1"
		}
		// The blank line absorbs a backslash at the value's end.
		fmt.Fprintf(&b, "#define %s %s\n\n", name, value)
	}
	for _, name := range o.Includes {
		if !strings.HasPrefix(name, "<") {
			name = `"` + name + `"`
		}
		fmt.Fprintf(&b, "#import %s\n", name)
	}
	return b.String()
}

// Builtin starts on one row of a built-in header. The row sees every built-in
// macro and none of the program's.
func (env *Env) Builtin(h *header.Header, row string, diags *source.Diagnostics) *Preprocessor {
	pp := env.start(Options{ObjC: true, ARC: true}, env.Headers.All(), diags)
	pp.pushText("<"+h.Name+">", row)
	return pp
}

// Prompt starts on text typed at the prompt, which is Objective-C++. It sees
// every built-in macro, and those that stood at the end of unit, which may be nil.
// Diagnostics call the text by name.
func (env *Env) Prompt(name, typed string, unit *Preprocessor, diags *source.Diagnostics) *Preprocessor {
	pp := env.start(Options{ObjC: true, CPlusPlus: true}, env.Headers.All(), diags)
	if unit != nil {
		pp.inherited, pp.Options.ARC = unit.macros, unit.Options.ARC
	}
	pp.Main = pp.pushText(name, typed)
	return pp
}

func (env *Env) start(options Options, visible *header.Visible, diags *source.Diagnostics) *Preprocessor {
	return &Preprocessor{Env: env, Options: options, Visible: visible, Diagnostics: diags}
}
