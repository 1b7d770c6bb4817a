package preprocess

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"rtdb/internal/compiler/header"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/source"
	"rtdb/internal/compiler/token"
	"rtdb/internal/pick"
)

// inclusion is what a unit has done with a file.
type inclusion uint8

const (
	unread inclusion = iota
	included
	onceOnly // by #import or #pragma once
)

// push starts reading t, or reports err.
func (pp *Preprocessor) push(t *text, err error, at source.Pos) {
	if err != nil {
		pp.Diagnostics.Fatalf(at, "%v", err)
		return
	}
	in := &input{lexer: newLexer(t, pp.Diagnostics), includer: pp.input, name: t.file.Name}
	if in.includer != nil {
		in.depth = in.includer.depth + 1
	}
	// Opening even an empty file is work.
	pp.included += len(t.content) + 1024
	switch {
	case in.depth >= source.MaxIncludeDepth:
		pp.Diagnostics.Fatalf(at, "#include nested too deeply; the limit is %d", source.MaxIncludeDepth)
	case pp.included > source.MaxIncludedSize:
		pp.Diagnostics.Fatalf(at, "the included text exceeds the limit of %d MiB", source.MaxIncludedSize>>20)
	default:
		pp.input = in
	}
}

// pushText starts reading text that is in no file on the disk. It returns nil after an error.
func (pp *Preprocessor) pushText(name, content string) *source.File {
	t, err := pp.Env.add(name, content)
	pp.push(t, err, source.NoPos)
	if err != nil {
		return nil
	}
	return t.file
}

func (pp *Preprocessor) mark(file *source.File, state inclusion) {
	lazy.Put(&pp.seen, file, max(pp.seen[file], state))
}

// include obeys #include, #import or #include_next.
func (pp *Preprocessor) include(directive token.Token) {
	in := pp.input
	in.peek()
	at := in.pos()
	name, angled, ok := headerName(pp.headerSpelling())
	if !ok {
		pp.Diagnostics.Fatalf(at, "%s", expectedHeader(in.file.Position(at)))
		return
	}
	t, builtin, err := pp.find(name, angled, directive.Text == "include_next")
	switch {
	case builtin != nil:
		pp.importBuiltin(builtin)
	case err != nil:
		pp.Diagnostics.Fatalf(at, "%v", err)
	case t != nil:
		state := pp.seen[t.file]
		pp.mark(t.file, pick.If(directive.Text == "import", onceOnly, included))
		if state == unread || pp.seen[t.file] != onceOnly {
			pp.push(t, nil, at)
		}
	case angled:
		pp.Diagnostics.Fatalf(at, "'%s' file not found", name).
			Notef(source.NoPos, "rtdb's built-in SDK is a subset of Apple's, and has no such header")
	case !pp.Options.Fragment:
		pp.Diagnostics.Fatalf(at, "'%s' file not found", name)
	}
}

func (pp *Preprocessor) importBuiltin(h *header.Header) {
	if rows := pp.Visible.Import(h); rows != "" {
		pp.pushText("<"+h.Name+">", rows)
	}
}

// expectedHeader words the error for a header's name that cannot be read.
func expectedHeader(at source.Position) string {
	for _, r := range at.File.Line(at.Line)[at.Column-1:] {
		if name, _ := lookalike(r); name != "" {
			return Explain(token.Token{Text: string(r)})
		}
	}
	return `expected "FILENAME" or <FILENAME>`
}

// headerSpelling reads a header's name with its delimiters. Written out, it is
// not made of tokens: a backslash or // in it means nothing.
func (pp *Preprocessor) headerSpelling() string {
	in := pp.input
	if closer, ok := map[byte]string{'<': ">", '"': `"`}[in.peek()]; ok {
		rest := in.src[in.at:]
		if end := strings.IndexAny(rest[1:], closer+"\n"); end >= 0 && rest[end+1] != '\n' {
			in.at += end + 2
			return rest[:end+2]
		}
	}
	var tokens []token.Token
	for t := pp.expanded(); t.Kind != token.EOF && pp.spend(weight(t), t.Pos); t = pp.expanded() {
		tokens = append(tokens, t)
	}
	return spell(tokens, false)
}

func headerName(spelling string) (name string, angled, ok bool) {
	if len(spelling) < 3 {
		return "", false, false
	}
	ends := spelling[:1] + spelling[len(spelling)-1:]
	return spelling[1 : len(spelling)-1], ends == "<>", ends == "<>" || ends == `""`
}

// find looks for a header. A quoted one is first sought beside the file and in the unit's own folder. Then come the -I
// folders, the SDK, and the other libraries. With next set, it looks only after the current file.
func (pp *Preprocessor) find(name string, angled, next bool) (*text, *header.Header, error) {
	const maxPath = 1024 // as on a Mac
	if len(name) > maxPath {
		return nil, nil, errors.New("the header's name is too long")
	}
	var paths []string
	if !angled {
		paths = []string{filepath.Join(filepath.Dir(pp.input.file.Name), name), pp.Options.Headers.Find(name)}
	}
	for _, dir := range pp.Options.IncludeDirs {
		paths = append(paths, filepath.Join(dir, name))
	}
	builtin := pp.Env.Headers.Header(name)
	if builtin == nil {
		for _, library := range pp.Env.Libraries {
			paths = append(paths, library.Find(name))
		}
	}
	if filepath.IsAbs(name) {
		paths = []string{name}
	}
	if next {
		paths = paths[slices.Index(paths, pp.input.file.Name)+1:]
	}
	for _, path := range paths {
		if path == "" {
			continue
		}
		t, err := pp.Env.open(path)
		if err != nil || t != nil && (!next || t.file != pp.input.file) {
			return t, nil, err
		}
	}
	if builtin == nil && !angled {
		// A demo that is a target of objc4's own Xcode project sees its headers by bare name.
		builtin = pp.Env.Headers.Header("objc/" + name)
	}
	return nil, builtin, nil
}

// ImportModule obeys @import, and reports whether a library or the SDK has the module. A part brings the whole.
func (pp *Preprocessor) ImportModule(name string, parts ...string) bool {
	if i := slices.IndexFunc(pp.Env.Libraries, func(m *HeaderMap) bool { return m.name == name }); i >= 0 {
		library := pp.Env.Libraries[i]
		imports := Options{Includes: append(library.module(), library.submodules(pp.Env.Disk, parts)...)}
		pp.pushText("<module-includes>", imports.prologue())
		return true
	}
	found := false
	for _, h := range pp.Env.Headers.Headers() {
		folder, file := filepath.Split(strings.TrimSuffix(h.Name, ".h"))
		if moduleOf(strings.TrimSuffix(folder, "/"), file) != name {
			continue
		}
		pp.importBuiltin(h)
		found = true
	}
	return found
}

// moduleOf returns the module that holds a built-in header.
func moduleOf(folder, file string) string {
	switch {
	case folder == "objc" || file == "Block":
		return "ObjectiveC"
	case folder == "dispatch":
		return "Dispatch"
	case folder == "mach-o":
		return "MachO"
	case folder == "os":
		return folder
	case folder == strings.ToLower(folder):
		return "Darwin"
	}
	return folder
}
