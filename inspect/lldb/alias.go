package lldb

import (
	"slices"
	"strconv"
	"strings"

	"rtdb/inspect/internal/cmdline"
)

// An aliasTable has the names that stand for the start of a command line.
type aliasTable struct {
	// expansions each begin with a command's full name.
	expansions map[string]string
	// help is for those that the help of their command would not explain.
	help map[string]string
}

func standardAliases() aliasTable {
	return aliasTable{expansions: map[string]string{
		"attach":    "process attach",
		"b":         "_regexp-break",
		"bt":        "_regexp-bt",
		"c":         "process continue",
		"call":      "expression --",
		"continue":  "process continue",
		"detach":    "process detach",
		"di":        "disassemble",
		"dis":       "disassemble",
		"display":   "_regexp-display",
		"down":      "_regexp-down",
		"e":         "expression",
		"env":       "_regexp-env",
		"exit":      "quit",
		"f":         "frame select",
		"file":      "target create",
		"finish":    "thread step-out",
		"h":         "help",
		"history":   "session history",
		"image":     "target modules",
		"j":         "thread jump",
		"jump":      "thread jump",
		"kill":      "process kill",
		"l":         "_regexp-list",
		"list":      "_regexp-list",
		"n":         "thread step-over",
		"next":      "thread step-over",
		"nexti":     "thread step-inst-over",
		"ni":        "thread step-inst-over",
		"p":         "expression --",
		"parray":    "expression -Z %1 --",
		"po":        "expression -O --",
		"poarray":   "expression -O -Z %1 --",
		"print":     "expression --",
		"q":         "quit",
		"r":         "process launch --",
		"rbreak":    "breakpoint set -r %1",
		"rc":        "reverse-continue",
		"re":        "register",
		"run":       "process launch --",
		"s":         "thread step-in",
		"script":    "scripting",
		"shell":     "platform",
		"si":        "thread step-inst",
		"sif":       "thread step-in -e block -t %1",
		"step":      "thread step-in",
		"stepi":     "thread step-inst",
		"t":         "thread select",
		"tbreak":    "_regexp-tbreak",
		"undisplay": "target stop-hook delete",
		"until":     "thread until",
		"up":        "_regexp-up",
		"v":         "frame variable",
		"var":       "frame variable",
		"vo":        "frame variable -O",
		"x":         "memory read",
	}, help: map[string]string{
		"parray":    "Show COUNT elements at a pointer: parray COUNT EXPRESSION.",
		"po":        "Evaluate an expression and print the object's own description.",
		"poarray":   "Describe COUNT objects at a pointer: poarray COUNT EXPRESSION.",
		"rbreak":    "Stop in every function that matches a regular expression.",
		"sif":       "Run on through the block, and step into the named function.",
		"undisplay": "Stop showing an expression at every stop.",
		"vo":        "Print the own description of objects in variables.",
	}}
}

var customHelpOptions = optionSet{
	textOption('h', "help", "text", "What help says of it."),
}

var aliasCommands = []command{
	{name: "command", help: "Commands for making your own commands."},
	{name: "command alias", args: "<name> <command> [<arguments>]", input: verbatim, run: defineAlias,
		help: "Give a command, with some of its arguments, another name. %1, " +
			"%2 and so on stand for the alias's arguments.",
		example: "command alias stopat breakpoint set -f %1 -l %2", options: optionSets{customHelpOptions}},
	{name: "command unalias", args: "<name>", help: "Remove an alias.", run: removeAlias, complete: completeCommand},
	{name: "command regex", args: "<name> [s/<regex>/<replacement>/ ...]", run: defineRegexCommand,
		help: "Make a command that rewrites its input with the first rule that matches, and runs the result. " +
			"%1, %2 and so on stand for the groups.",
		example: "command regex cache 's/(.+)/expression -- *(cache_t *)((long)%1 + 16)/'",
		options: optionSets{customHelpOptions, {
			textOption('s', "syntax", "text", "The usage line, which is also the error when no rule matches."),
		}}},
	{name: "command delete", args: "<name>", help: "Remove a command made by 'command regex'.", run: removeRegexCommand,
		complete: completeCommand},
	{name: "command source", args: "<file>", help: "Run the commands in a file.", run: sourceFile,
		complete: completeHostFile,
		options: optionSets{{
			boolOption('e', "stop-on-error", "End at a command that fails."),
			boolOption('c', "stop-on-continue", "End at a command that runs the program."),
			boolOption('s', "silent-run", "Do not echo the commands."),
		}}},
}

// expandAlias returns the command line that an alias and its arguments stand for.
func expandAlias(expansion, rest string) (string, error) {
	if !strings.Contains(expansion, "%") {
		return expansion + " " + rest, nil
	}
	parts := strings.Split(expansion, " ")
	needed := 0
	for _, part := range parts {
		needed = max(needed, placeholder(part))
	}
	var arguments []string
	for len(arguments) < needed {
		if rest == "" {
			return "", failf("Not enough arguments provided; you need at least %d arguments to use this alias.", needed)
		}
		_, after := cmdline.Cut(rest)
		arguments = append(arguments, strings.TrimSpace(strings.TrimSuffix(rest, after)))
		rest = after
	}
	for i, part := range parts {
		if n := placeholder(part); n > 0 {
			parts[i] = arguments[n-1]
		}
	}
	return strings.Join(parts, " ") + " " + rest, nil
}

// placeholder returns N for the word %N, and otherwise 0.
func placeholder(word string) int {
	digits, ok := strings.CutPrefix(word, "%")
	if n, err := strconv.ParseUint(digits, 10, 16); ok && err == nil {
		return int(n)
	}
	return 0
}

func (s *Session) checkNewName(name string) error {
	if n := s.root.child(name); n != nil && !n.custom {
		return failf("'%s' is a permanent debugger command and cannot be redefined.", name)
	}
	if whole, _ := cutName(name); whole != name || name == "" || name[0] == '-' {
		return failf("'%s' cannot be a command's name: use letters, digits, '_' and '-', and do not start with a dash",
			name)
	}
	return nil
}

// forget removes the alias or regex command of that name, and reports whether there was one. The name must not be a
// permanent command's.
func (s *Session) forget(name string) bool {
	existed := s.isDefined(name)
	delete(s.aliases.expansions, name)
	s.root.children = slices.DeleteFunc(s.root.children, func(n *node) bool { return n.word == name })
	return existed
}

// isDefined reports the whole name of a command or an alias.
func (s *Session) isDefined(name string) bool {
	return s.aliases.expansions[name] != "" || s.root.child(name) != nil
}

func defineAlias(s *Session, c *call) error {
	name, line := cmdline.Cut(c.raw)
	if line == "" {
		return failure("'command alias' requires at least two arguments")
	}
	if err := s.checkNewName(name.Text); err != nil {
		return err
	}
	r, err := s.resolve(line)
	if err != nil {
		return failf(
			"invalid command given to 'command alias'. '%s' does not begin with a valid command.  No alias created.",
			line)
	}
	expansion := r.name
	if r.gdbFormat != "" {
		expansion += "/" + r.gdbFormat
	}
	if s.forget(name.Text) {
		s.warnf("Overwriting existing definition for '%s'.", name.Text)
	}
	s.aliases.expansions[name.Text] = strings.TrimSpace(expansion + " " + r.rest)
	s.aliases.help[name.Text] = c.Text("help")
	return nil
}

func removeAlias(s *Session, c *call) error {
	if len(c.Args) == 0 {
		return failure("must call 'unalias' with a valid alias")
	}
	name := c.Args[0]
	switch n := s.root.child(name); {
	case n != nil && n.custom:
		return failf(
			"'%s' is not an alias, it is a debugger command which can be removed using the 'command delete' command.",
			name)
	case n != nil:
		return failf("'%s' is a permanent debugger command and cannot be removed.", name)
	case !s.forget(name):
		return failf("'%s' is not a known command.\nTry 'help' to see a current list of commands.", name)
	}
	return nil
}
