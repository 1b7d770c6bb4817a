package lldb

import (
	"slices"
	"strconv"

	"rtdb/inspect"
	"rtdb/inspect/control"
	"rtdb/inspect/internal/cmdline"
)

var placeOptions = []cmdline.Option{
	{Short: 'f', Long: "file", Kind: cmdline.Text, Value: "source-file",
		Help: "The file. By default a line is in the one last shown."},
	{Short: 'l', Long: "line", Kind: cmdline.Count, Value: "line",
		Help: "A line or, with --name, a statement of one of libobjc's functions."},
	{Short: 'u', Long: "column", Kind: cmdline.Count, Value: "column", Help: "A column of that line."},
	{Short: 'y', Long: "joint-specifier", Kind: cmdline.Text, Value: "file:line",
		Help: "A file, a line and perhaps a column."},
	{Short: 'n', Long: "name", Kind: cmdline.Text, Value: "function",
		Help: "A function, a method such as '-[Robot wave]', or a selector. It may be repeated."},
	{Short: 'F', Long: "fullname", Kind: cmdline.Text, Value: "function", Help: "The same as --name."},
	{Short: 'b', Long: "basename", Kind: cmdline.Text, Value: "function", Help: "The same as --name."},
	{Short: 'M', Long: "method", Kind: cmdline.Text, Value: "function", Help: "A C++ member function."},
	{Short: 'S', Long: "selector", Kind: cmdline.Text, Value: "selector", Help: "Every method with this selector."},
	{Short: 'r', Long: "func-regex", Kind: cmdline.Text, Value: "regex", Help: "Every function whose name matches."},
	{Short: 'p', Long: "source-pattern-regexp", Kind: cmdline.Text, Value: "regex",
		Help: "Every line of the file whose text matches."},
	{Short: 'A', Long: "all-files", Help: "With -p, search every file."},
	{Short: 'X', Long: "source-regexp-function", Kind: cmdline.Text, Value: "function",
		Help: "With -p, search only this function."},
	{Short: 'a', Long: "address", Kind: cmdline.Text, Value: "address", Help: "An address."},
	{Short: 'E', Long: "language-exception", Kind: cmdline.Text, Value: "objc", Help: "Where an exception is thrown."},
	{Short: 's', Long: "shlib", Kind: cmdline.Text, Value: "module", Help: "Only in this module."},
	{Short: 'm', Long: "move-to-nearest-code", Kind: cmdline.Boolean, Value: "boolean",
		Help: "Whether a line with no code stands for the next that has some."},
	{Short: 'K', Long: "skip-prologue", Kind: cmdline.Boolean, Value: "boolean",
		Help: "With false, stop at a function's first address and not at its first statement."},
	{Short: 'N', Long: "breakpoint-name", Kind: cmdline.Text, Value: "name",
		Help: "A name by which other commands can refer to it."},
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
	ways := min(1, len(spec.Names))
	for _, way := range [...]string{"method", "line", "joint-specifier", "selector", "func-regex",
		"source-pattern-regexp",
		"address", "language-exception"} {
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
		spec.File, spec.Files = c.Text("file"), nil
		if spec.File == "" {
			spec.File = s.fileOfLine(spec.Line)
		}
	case spec.SourceRegex != "" && spec.Files == nil && !c.Has("all-files"):
		spec.Files = []string{s.currentFile()}
	}
	return spec, err
}

func parseJointSpecifier(text string, spec *inspect.BreakpointSpec) error {
	file, number, ok := cutNumber(text)
	if !ok {
		return failf("Line specifier must include file and line: '%s'", text)
	}
	spec.File, spec.Files = file, nil
	spec.Line, _ = strconv.Atoi(number) // digits; too many give the largest int, which no file reaches
	if file, line, hasColumn := cutNumber(file); hasColumn {
		spec.File, spec.Column = file, spec.Line
		spec.Line, _ = strconv.Atoi(line)
	}
	return nil
}
