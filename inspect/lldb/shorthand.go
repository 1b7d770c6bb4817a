package lldb

import (
	"cmp"
	"strings"

	"rtdb/inspect/internal/cmdline"
	"rtdb/inspect/internal/narration"
)

const placeSyntax = "<file>:<line> | <line> | <name> | 0x<address> | /<source-regex>/"

// The short commands that come from GDB. Each rewrites its input as a full command.
var shorthandCommands = []command{
	{name: "_regexp-break", args: placeSyntax, input: verbatim, complete: completePlace, example: "b -[Robot wave]",
		help: "Set a breakpoint on a line, function, method, selector or address. A line may go on with :<column>. " +
			"With no argument, list the breakpoints.",
		run: breakShorthand("breakpoint set ")},
	{name: "_regexp-tbreak", args: placeSyntax, input: verbatim, complete: completePlace,
		help: "Set a breakpoint that is deleted when it is first hit.",
		run:  breakShorthand("breakpoint set -o true ")},
	{name: "_regexp-bt", args: "[<count> | all]", input: verbatim,
		help: "Show the call stack, its innermost frames, or the stacks of all threads.", run: backtraceShorthand},
	{name: "_regexp-up", args: "[<count>]", input: verbatim, repeats: true, help: "Select an older frame.",
		run: moveShorthand("up", "")},
	{name: "_regexp-down", args: "[<count>]", input: verbatim, repeats: true, help: "Select a newer frame.",
		run: moveShorthand("down", "-")},
	{name: "_regexp-list", args: "[<file>:<line> | <line> | <function> | 0x<address> | -[<count>]]", input: verbatim,
		complete: completePlace,
		help:     "List source code. With no argument, go on from the last listing; with a dash, go back.",
		run:      func(s *Session, c *call) error { return s.dispatch("source list " + listShorthand(c.raw)) }},
	{name: "_regexp-display", args: "<expression>", input: verbatim, complete: completeExpression,
		help: "Show an expression at every stop.",
		run: func(s *Session, c *call) error {
			if c.raw == "" {
				return failure("_regexp-display expression")
			}
			return s.dispatch("target stop-hook add -o " + cmdline.Quote("expr -- "+c.raw))
		}},
	{name: "_regexp-env", args: "[<name>=<value>]", input: verbatim,
		help: "Show the program's environment, or set a variable in it.",
		run: func(s *Session, c *call) error {
			if c.raw == "" {
				return s.dispatch("settings show target.env-vars")
			}
			return s.dispatch("settings append target.env-vars " + c.raw)
		}},
}

func isDecimal(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func isHexAddress(text string) bool {
	digits, ok := strings.CutPrefix(text, "0x")
	return ok && digits != "" && strings.Trim(digits, "0123456789abcdefABCDEF") == ""
}

// cutNumber splits "text:12" at its last colon. The number is empty if there is none.
func cutNumber(text string) (before, number string) {
	i := strings.LastIndexByte(text, ':')
	number = strings.TrimSpace(text[i+1:])
	if i < 0 || !isDecimal(number) {
		return text, ""
	}
	return strings.TrimSpace(text[:i]), number
}

// cutLine splits file:line or file:line:column. What is not there is empty.
func cutLine(text string) (file, line, column string) {
	before, last := cutNumber(text)
	file, line = cutNumber(before)
	if line == "" {
		return before, last, ""
	}
	return file, line, last
}

// placeOptionsFor turns the places that both `b` and `list` take into options: a line, with or without a file, or an
// address. It returns "" for anything else.
func placeOptionsFor(text string) string {
	file, line, column := cutLine(text)
	inFile := "--file " + cmdline.Quote(unquoted(file)) + " --line " + line
	switch address := strings.TrimPrefix(text, "*"); {
	case column != "":
		return inFile + " --column " + column
	case line != "":
		return inFile
	case isDecimal(text):
		return "--line " + text
	case isHexAddress(address):
		return "--address " + address
	}
	return ""
}

func unquoted(text string) string { return strings.Trim(text, `"'`) }

func breakShorthand(set string) runner {
	return func(s *Session, c *call) error {
		if c.raw == "" {
			return s.dispatch("breakpoint list --full")
		}
		return s.dispatch(set + breakOptionsFor(c.raw))
	}
}

func breakOptionsFor(text string) string {
	module, name, inModule := strings.Cut(text, "`")
	switch place := placeOptionsFor(text); {
	case narration.IsMethodName(unquoted(text)):
	case text[0] == '-':
		return text
	case place != "":
		return place
	case len(text) > 2 && text[0] == '/' && text[len(text)-1] == '/':
		return "--source-pattern-regexp " + cmdline.Quote(text[1:len(text)-1])
	case text[0] == '&':
		return "--skip-prologue false --name " + cmdline.Quote(text[1:])
	case inModule:
		return "--name " + cmdline.Quote(name) + " --shlib " + cmdline.Quote(module)
	}
	return "--name " + cmdline.Quote(unquoted(text))
}

func backtraceShorthand(s *Session, c *call) error {
	switch count := strings.TrimPrefix(c.raw, "-c "); {
	case isDecimal(count):
		return s.dispatch("thread backtrace -c " + count)
	case c.raw == "" || c.raw == "all":
		return s.dispatch("thread backtrace " + c.raw)
	}
	return failure("bt [<digit> | all]")
}

func moveShorthand(name, sign string) runner {
	return func(s *Session, c *call) error {
		count := cmp.Or(c.raw, "1")
		if !isDecimal(count) {
			return failf("_regexp-%s [<count>]", name)
		}
		return s.dispatch("frame select -r " + sign + count)
	}
}

func listShorthand(text string) string {
	switch place := placeOptionsFor(text); {
	case text == "" || place != "":
		return place
	case text == "-":
		return "--reverse"
	case text[0] == '-' && isDecimal(text[1:]):
		return "--reverse --count " + text[1:]
	}
	return "--name " + cmdline.Quote(text)
}
