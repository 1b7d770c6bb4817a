package lldb

import (
	"errors"
	"strings"
	"time"

	"rtdb/inspect"
	"rtdb/layout"
)

var expressionOptions = optionSet{
	boolOption('i', "ignore-breakpoints", "With false, stop at breakpoints in what the expression calls.").
		RejectedAs(`could not convert "%s" to a boolean value.`),
	boolOption('u', "unwind-on-error", "With false, stay where the expression crashed.").
		RejectedAs(`could not convert "%s" to a boolean value.`),
	boolOption('X', "apply-fixits", "Whether to repair small mistakes.").
		RejectedAs(`could not convert "%s" to a boolean value.`),
	countOption('t', "timeout", "microseconds", "Interrupt the expression after this long.").
		RejectedAs(`invalid timeout setting "%s"`),
	textOption('l', "language", "c|c++|objc|objc++", "Accepted for the C family, which rtdb reads as one language."),
	boolOption('a', "all-threads", "With true, let other threads run while the expression waits for them."),
	boolOption(0, "persistent-result", "Whether the result gets a $ number."),
}

var expressionCommands = []command{
	{name: "expression", args: "<expression>", input: raw, repeats: true, complete: completeExpression,
		help: "Evaluate C or Objective-C in the selected frame. Results are kept as $0, $1 and so on; " +
			"a variable or type whose name " +
			"starts with $ is kept too. Registers are $x0, $rdi, $arg1 and $pc. " +
			"objc4's own types and their member functions are known. " +
			"With no expression, read one of several lines, up to an empty one.",
		example: "expression -f x -- ((objc_class *)[Robot class])->cache.mask()",
		options: optionSets{formatOptions, displayOptions, expressionOptions},
		run:     func(s *Session, c *call) error { return s.evaluate(c, c.Bool("persistent-result", true)) }},
	{name: "dwim-print", args: "<expression>", input: raw, repeats: true, complete: completeExpression,
		help:    "Evaluate an expression without numbering its result, as p does in newer LLDBs.",
		options: optionSets{formatOptions, displayOptions, expressionOptions},
		run:     func(s *Session, c *call) error { return s.evaluate(c, c.Bool("persistent-result", false)) }},
}

func checkLanguage(name string) error {
	switch strings.TrimRight(strings.ToLower(name), "0123456789") {
	case "", "c", "c++", "objc", "objc++", "objective-c", "objective-c++":
		return nil
	}
	return failf("unknown language type: '%s' for expression. rtdb reads c, c++, objc and objc++.", name)
}

func (s *Session) evaluate(c *call, numbered bool) error {
	p, err := s.newPrinter("expression", c)
	if err == nil {
		err = checkLanguage(c.Text("language"))
	}
	if err != nil {
		return err
	}
	if c.raw == "" {
		lines := s.readLines("Enter expressions, then terminate with an empty line to evaluate:", "")
		c.raw = strings.Join(lines, "\n")
		if c.raw == "" {
			return nil
		}
	}
	if limit := c.Int("timeout", 0); limit > 0 {
		defer time.AfterFunc(time.Duration(limit)*time.Microsecond, s.debugger.Interrupt).Stop()
	}
	before := s.debugger.LastStop()
	result, err := s.debugger.Evaluate(c.raw, inspect.EvalOptions{
		Unnumbered:        !numbered,
		StopAtBreakpoints: !c.Bool("ignore-breakpoints", true),
		KeepOnError:       !c.Bool("unwind-on-error", true),
		AllThreads:        c.Bool("all-threads", false),
		NoFixIts:          !c.Bool("apply-fixits", s.flag("target.auto-apply-fixits")),
	})
	if result.Fixed != "" && s.flag("target.notify-about-fixits") {
		note := "  Evaluated this expression after applying Fix-It(s):\n    " + result.Fixed
		defer s.printError(note) // after a value, and before an error
	}
	if err != nil {
		if stop := s.debugger.LastStop(); stop != before {
			_ = s.reportError(err)
			s.printStop(stop)
			return errors.Join(err, errReported)
		}
		return err
	}
	if v := result.Value; v != nil {
		if p.describe && p.format == inspect.FormatDefault && isNilLiteral(c.raw) {
			s.print("<nil>\n\n")
			return nil
		}
		return p.printResult(v, numbered)
	}
	return nil
}

// isNilLiteral reports nil, or a whole word of zeros pasted from memory, such as the root class's superclass.
func isNilLiteral(text string) bool {
	return text == "nil" || text == "Nil" || text == "0x0000000000000000"
}

func (p *printer) printResult(v *inspect.Value, numbered bool) error {
	switch {
	case p.elements > 0 && v.Type.Kind != layout.KindPointer:
		return failure("expression cannot be used with --element-count as it does not refer to a pointer")
	case p.elements > 0 && v.Type.Elem.Kind == layout.KindVoid:
		return failure("expression cannot be used with --element-count as it refers to a pointer to void")
	case numbered:
		return p.print(v, v.Name)
	}
	return p.print(v, "")
}
