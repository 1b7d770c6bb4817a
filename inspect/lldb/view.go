package lldb

import (
	"cmp"
	"math"

	"rtdb/inspect"
	"rtdb/inspect/internal/cmdline"
	"rtdb/inspect/view"
	"rtdb/inspect/view/report"
)

var viewOptions = optionSet{
	flagOption(0, "how", "Add the plain LLDB commands that reach the same bytes."),
	textOption(0, "format", "text|markdown|json|svg",
		"How to write the view. SVG is for layout and objc cache, graph, object, pool and leaks."),
	textOption(0, "output", "file", "Save the view in a file, whose extension is the default format."),
	countOption(0, "count", "count", "Cut each listing after this many rows, not 64."),
	flagOption(0, "all", "Cut no listing. This is the default for JSON."),
}

// viewFlags are the options that only some views take.
var viewFlags = optionSet{
	flagOption(0, "meta", "Use the metaclass, which has the class methods."),
	flagOption(0, "instance", "Take a class to mean an instance of it."),
	countOption(0, "earlier", "count", "Take what was at the address this many objects ago."),
}

// viewCommands makes a command of each view in the catalog.
func viewCommands() (commands []command) {
	for _, v := range view.Catalog {
		c := command{name: v.Name, args: v.Args, help: v.Help, example: v.Example, run: viewOf(v.Show)}
		c.options = optionSets{viewOptions}
		if v.Args != "" {
			c.input, c.complete = loose, completeExpression
		}
		if own := cmdline.Find(optionSets{viewFlags}, "--"+v.Flags); own != nil {
			c.options = optionSets{{*own}, viewOptions}
		}
		switch v.Name {
		case "objc lookup":
			c.complete = completeLookup
		case "objc lifetime":
			c.options, c.run = append(optionSets{gotoOption}, c.options...), showLifetime
		}
		commands = append(commands, c)
	}
	return commands
}

var traceCommands = []command{
	{name: "objc trace", args: "on|off [<pattern>]", input: verbatim, complete: choices("on", "off"), run: traceSends,
		help: "List each message that the program sends, nested, with its hit, miss, resolution or forwarding. " +
			"With a pattern, list those whose -[Class selector] contains it; * stands for any text. " +
			"--format markdown writes a nested list, and json an object on each line. " +
			"With --how, print a plain LLDB command that lists the selectors instead.",
		example: "objc trace on Robot"},
}

// viewOf makes a command of a view.
func viewOf(show func(*inspect.Debugger, string, view.Options) (*report.Report, error)) runner {
	return func(s *Session, c *call) error {
		path := c.Text("output")
		format, err := report.ParseFormat(c.Text("format"), path)
		if err != nil {
			return err
		}
		options := view.Options{Limit: c.Int("count", 0), Meta: c.Has("meta"), Instance: c.Has("instance"),
			WithHow: c.Has("how"), Earlier: c.Int("earlier", 0)}
		if c.Has("all") || format == report.JSON && !c.Has("count") {
			options.Limit = math.MaxInt
		}
		r, err := show(s.debugger, c.raw, options)
		if err != nil {
			return err
		}
		text, err := r.Render(format)
		if err != nil || path == "" {
			s.print(text)
			return err
		}
		err = s.writeHostFile(path, []byte(text), false)
		if err == nil {
			s.printf("Wrote %s.\n", path)
		}
		return err
	}
}

func completeLookup(s *Session, text string) (int, []string) {
	if before, last := view.CutLastWord(text); before != "" {
		_, selectors := completeSelector(s, last)
		return len(text) - len(last), selectors
	}
	return completeExpression(s, text)
}

func traceSends(s *Session, c *call) error {
	howAndFormat := optionSets{viewOptions[:2]}
	given, rest := cmdline.SplitLoose(c.raw, howAndFormat)
	values, err := cmdline.Parse(given, howAndFormat)
	if err != nil {
		return err
	}
	if values.Has("how") {
		s.println("breakpoint set -n objc_msgSend -G true -C 'p (SEL)$arg2'")
		return nil
	}
	word, pattern := cmdline.Cut(rest)
	if word.Text != "on" && word.Text != "off" {
		return failure("'objc trace' takes 'on', with a pattern if you like, or 'off'")
	}
	format, err := report.ParseFormat(values.Text("format"), "")
	if err != nil || format == report.SVG {
		return cmp.Or(err, report.ErrNoPicture)
	}
	s.debugger.Observe(nil)
	if word.Text == "off" {
		return nil
	}
	tracer, err := view.Trace(s.debugger, s.out, unquoted(pattern))
	if err == nil {
		tracer.Format = format
	}
	return err
}
