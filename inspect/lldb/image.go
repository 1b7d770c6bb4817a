package lldb

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rtdb/inspect"
	"rtdb/inspect/control"
	"rtdb/internal/pick"
	"rtdb/internal/plural"
)

var imageCommands = []command{
	{name: "target modules", help: "Commands for the program's image and the system's libraries."},
	{name: "target modules list", args: "[<module> ...]", help: "List the images and their addresses.",
		run: listModules,
		options: optionSets{{
			flagOption('o', "offset", "Show each one's slide, which is always 0, in place of its address."),
			flagOption('f', "fullpath", "Show paths. This is the default."),
			flagOption('b', "basename", "Show names without their folders."),
		}}},
	{name: "target modules lookup", args: "[<module> ...]",
		help: "Find what is at an address, or where a function, symbol, line or type is.", run: lookUp,
		example: "image lookup -rn Robot", options: optionSets{{
			textOption('a', "address", "address", "An address."),
			textOption('n', "name", "function", "A function, method or selector."),
			textOption('F', "function", "function", "The same as --name."),
			textOption('s', "symbol", "symbol", "A function or variable."),
			flagOption('r', "regex", "Take the name as a regular expression."),
			textOption('t', "type", "type", "A type."),
			textOption('f', "file", "source-file", "With -l, a file."),
			countOption('l', "line", "line", "With -f, a line.").RejectedAs("invalid line number string '%s'"),
			flagOption('v', "verbose", "Add the module, the symbol's range and the line."),
		}}},
}

// modulesNamed gives all for no names.
func (s *Session) modulesNamed(names []string) []inspect.Module {
	return slices.DeleteFunc(s.debugger.Modules(), func(m inspect.Module) bool {
		return len(names) > 0 && !slices.Contains(names, m.Name)
	})
}

func listModules(s *Session, c *call) error {
	modules := s.modulesNamed(c.Args)
	for i, m := range modules {
		if c.Has("offset") {
			m.Address = 0
		}
		if c.Has("basename") {
			m.Path = m.Name
		}
		s.printf("[%3d] %s %s\n", i, pointerText(m.Address), m.Path)
	}
	if len(modules) == 0 {
		return failf("no modules found that match '%s'", strings.Join(c.Args, " "))
	}
	return nil
}

func lookUp(s *Session, c *call) error {
	d := s.debugger
	switch name := c.Text("name") + c.Text("function"); {
	case c.Has("address"):
		address, err := d.EvaluateAddress(c.Text("address"))
		if p := d.PlaceOf(address); err == nil && p.Module != "" {
			s.printPlace(c, "      ", p)
			return nil
		}
		return cmp.Or[error](err, errReported) // when it finds nothing, LLDB fails without a word
	case c.Has("type"):
		t, err := d.LookupType(c.Text("type"))
		if err != nil {
			return errReported
		}
		s.printf("Best match found in %s:\nname = %q, byte-size = %d, compiler_type = \"%s\"\n\n", d.Name(),
			c.Text("type"), t.Size, definition(t))
		return nil
	case c.Has("file") && c.Has("line"):
		return s.printMatches(c, d.LinePlaces(c.Text("file"), c.Int("line", 0)), "match found in", "matches found in",
			" "+filepath.Base(c.Text("file"))+":"+c.Text("line")+" in")
	case c.Has("symbol"):
		places, err := s.symbolsMatching(c.Text("symbol"), c.Has("regex"))
		if err != nil {
			return err
		}
		phrase := pick.If(c.Has("regex"), "symbols match the regular expression '", "symbols match '")
		return s.printMatches(c, places, phrase, phrase, c.Text("symbol")+"' in")
	case name != "":
		places, err := s.functionsMatching(name, c.Has("regex"))
		if err != nil {
			return err
		}
		return s.printMatches(c, places, "match found in", "matches found in", "")
	}
	return errCombination
}

func (s *Session) symbolsMatching(text string, isRegex bool) ([]control.Place, error) {
	if !isRegex {
		return s.debugger.Symbols(func(name string) bool { return name == text }), nil
	}
	pattern, err := regexp.Compile(text)
	if err != nil {
		return nil, err
	}
	return s.debugger.Symbols(pattern.MatchString), nil
}

func (s *Session) functionsMatching(text string, isRegex bool) ([]control.Place, error) {
	if !isRegex {
		return s.debugger.Functions(text), nil
	}
	places, err := s.symbolsMatching(text, true)
	return slices.DeleteFunc(places, func(p control.Place) bool { return !p.IsFunction }), err
}

// printMatches lists places by module, under a heading that counts them.
func (s *Session) printMatches(c *call, places []control.Place, one, many, tail string) (err error) {
	err = errReported
	for _, m := range s.modulesNamed(c.Args) {
		inside := slices.DeleteFunc(slices.Clone(places), func(p control.Place) bool { return p.Module != m.Name })
		if len(inside) == 0 {
			continue
		}
		s.printf("%s%s %s:\n", plural.Count(len(inside), one, many), tail, m.Path)
		for _, p := range inside {
			s.printPlace(c, "        ", p)
		}
		err = nil
	}
	return err
}

func (s *Session) printPlace(c *call, indent string, p control.Place) {
	s.printf("%sAddress: %s[%s] (%[2]s.%[4]s + %d)\n", indent, p.Module, pointerText(p.Address), p.Section,
		p.SectionOffset)
	s.printf("%sSummary: %s\n", indent, p)
	if !c.Has("verbose") {
		return
	}
	bounds := functionRange(p)
	s.printf("%s Module: file = %q, arch = %q\n", indent, p.Module, s.debugger.Target().Arch)
	if p.Line > 0 {
		s.printf("%sLineEntry: [%s-%s): %s:%s\n", indent[2:], pointerText(p.Address), pointerText(s.endOfLine(p)),
			p.File, lineAndColumn(p))
	}
	s.printf("%s Symbol: range = [%s-%s), name=%q\n", indent, pointerText(bounds.start), pointerText(bounds.end),
		p.Symbol)
}
