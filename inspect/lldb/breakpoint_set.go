package lldb

import (
	"cmp"
	"slices"
	"strconv"

	"rtdb/inspect"
	"rtdb/inspect/control"
)

var placeOptions = optionSet{
	textOption('f', "file", "source-file", "The file. By default a line is in the one last shown."),
	countOption('l', "line", "line", "A line or, with --name, a statement of one of libobjc's functions."),
	countOption('u', "column", "column", "A column of that line."),
	textOption('y', "joint-specifier", "file:line", "A file, a line and perhaps a column."),
	textOption('n', "name", "function",
		"A function, a method such as '-[Robot wave]', or a selector. It may be repeated."),
	textOption('F', "fullname", "function", "The same as --name."),
	textOption('b', "basename", "function", "The same as --name."),
	textOption('M', "method", "function", "A C++ member function."),
	textOption('S', "selector", "selector", "Every method with this selector."),
	textOption('r', "func-regex", "regex", "Every function whose name matches."),
	textOption('p', "source-pattern-regexp", "regex", "Every line of the file whose text matches."),
	flagOption('A', "all-files", "With -p, search every file."),
	textOption('X', "source-regexp-function", "function", "With -p, search only this function."),
	textOption('a', "address", "address", "An address."),
	textOption('E', "language-exception", "objc", "Where an exception is thrown."),
	textOption('s', "shlib", "module", "Only in this module."),
	boolOption('m', "move-to-nearest-code", "Whether a line with no code stands for the next that has some."),
	boolOption('K', "skip-prologue", "With false, stop at a function's first address and not at its first statement."),
	textOption('N', "breakpoint-name", "name", "A name by which other commands can refer to it."),
}

func setBreakpoint(s *Session, c *call) error {
	spec, err := s.breakpointSpec(c)
	if err != nil {
		return err
	}
	for _, name := range c.All("breakpoint-name") {
		if err := checkBreakpointName(name); err != nil {
			return err
		}
	}
	threadID, err := s.threadID(c)
	if err != nil {
		return err
	}
	b, err := s.debugger.SetBreakpoint(spec)
	if err != nil {
		return err
	}
	s.lastBreakpoint, b.Names = b, c.All("breakpoint-name")
	changeTrigger(&b.Trigger, c, threadID)
	s.tell(func(l Listener) { l.Breakpoint(b) })
	switch len(b.Locations) {
	case 0:
		s.printf(
			"Breakpoint %d: no locations (pending).\nWARNING:  Unable to resolve breakpoint to any actual locations.\n",
			b.ID)
	case 1:
		s.printf("Breakpoint %d: %saddress = 0x%016x\n", b.ID, where(b.Locations[0]), b.Locations[0].Address)
	default:
		s.printf("Breakpoint %d: %d locations.\n", b.ID, len(b.Locations))
	}
	if b.Note != "" {
		s.println("note: " + b.Note)
	}
	return nil
}

func where(l *control.Location) string {
	if l.Symbol == "" {
		return ""
	}
	return "where = " + l.String() + ", "
}

func (s *Session) breakpointSpec(c *call) (spec inspect.BreakpointSpec, err error) {
	spec = inspect.BreakpointSpec{
		Line: c.Int("line", 0), Column: c.Int("column", 0),
		Exact:   !c.Bool("move-to-nearest-code", s.flag("target.move-to-nearest-code")),
		Names:   slices.Concat(c.All("name"), c.All("fullname"), c.All("basename")),
		Members: c.All("method"), AtEntry: !c.Bool("skip-prologue", true),
		Selector: c.Text("selector"), Regex: c.Text("func-regex"), SourceRegex: c.Text("source-pattern-regexp"),
		Exception: c.Has("language-exception"), Files: c.All("file"), Modules: c.All("shlib"),
		Functions: c.All("source-regexp-function"),
	}
	// The options must say where to stop in exactly one way. A name with a line is one: a statement of a function.
	ways := min(1, len(spec.Names))
	for _, way := range [...]string{"method", "line", "joint-specifier", "selector", "func-regex",
		"source-pattern-regexp", "address", "language-exception"} {
		if c.Has(way) {
			ways++
		}
	}
	isStatement := c.Has("line") && len(spec.Names) > 0
	switch language := c.Text("language-exception"); {
	case isStatement && ways == 2:
	case ways != 1:
		err = errCombination
	case spec.Exception && language != "objc" && language != "objective-c":
		err = failf("Unsupported language type: '%s' for exception breakpoint", language)
	case c.Has("address"):
		spec.Address, err = s.debugger.EvaluateAddress(c.Text("address"))
	case c.Has("joint-specifier"):
		err = parseJointSpecifier(c.Text("joint-specifier"), &spec)
	case c.Has("line") && len(spec.Files) > 1:
		err = failure("Only one file at a time is allowed for file and line breakpoints.")
	case c.Has("line"):
		spec.File, spec.Files = cmp.Or(c.Text("file"), s.fileOfLine(spec.Line)), nil
	case spec.SourceRegex != "" && spec.Files == nil && !c.Has("all-files"):
		spec.Files = []string{s.currentFile()}
	}
	return spec, err
}

func parseJointSpecifier(text string, spec *inspect.BreakpointSpec) error {
	file, line, column := cutLine(text)
	if line == "" {
		return failf("Line specifier must include file and line: '%s'", text)
	}
	spec.File, spec.Files = file, nil
	spec.Line, _ = strconv.Atoi(line) // too many digits give the largest int, which no file reaches
	if column != "" {
		spec.Column, _ = strconv.Atoi(column)
	}
	return nil
}
