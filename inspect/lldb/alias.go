package lldb

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rtdb/inspect/internal/cmdline"
)

// An alias stands for the start of a command line. Its expansion begins with a command's full name.
type alias struct{ name, expansion, help string }

func standardAliases() []alias {
	return []alias{
		{"attach", "process attach", ""},
		{"b", "_regexp-break", ""},
		{"bt", "_regexp-bt", ""},
		{"c", "process continue", ""},
		{"call", "expression --", ""},
		{"continue", "process continue", ""},
		{"detach", "process detach", ""},
		{"di", "disassemble", ""},
		{"dis", "disassemble", ""},
		{"display", "_regexp-display", ""},
		{"down", "_regexp-down", ""},
		{"e", "expression", ""},
		{"env", "_regexp-env", ""},
		{"exit", "quit", ""},
		{"f", "frame select", ""},
		{"file", "target create", ""},
		{"finish", "thread step-out", ""},
		{"h", "help", ""},
		{"history", "session history", ""},
		{"image", "target modules", ""},
		{"j", "thread jump", ""},
		{"jump", "thread jump", ""},
		{"kill", "process kill", ""},
		{"l", "_regexp-list", ""},
		{"list", "_regexp-list", ""},
		{"n", "thread step-over", ""},
		{"next", "thread step-over", ""},
		{"nexti", "thread step-inst-over", ""},
		{"ni", "thread step-inst-over", ""},
		{"p", "expression --", ""},
		{"parray", "expression -Z %1 --", "Show COUNT elements at a pointer: parray COUNT EXPRESSION."},
		{"po", "expression -O --", "Evaluate an expression and print the object's own description."},
		{"poarray", "expression -O -Z %1 --", "Describe COUNT objects at a pointer: poarray COUNT EXPRESSION."},
		{"print", "expression --", ""},
		{"q", "quit", ""},
		{"r", "process launch --", ""},
		{"rbreak", "breakpoint set -r %1", "Stop in every function that matches a regular expression."},
		{"rc", "reverse-continue", ""},
		{"re", "register", ""},
		{"run", "process launch --", ""},
		{"s", "thread step-in", ""},
		{"script", "scripting", ""},
		{"shell", "platform", ""},
		{"si", "thread step-inst", ""},
		{"sif", "thread step-in -e block -t %1", "Run on through the block, and step into the named function."},
		{"step", "thread step-in", ""},
		{"stepi", "thread step-inst", ""},
		{"t", "thread select", ""},
		{"tbreak", "_regexp-tbreak", ""},
		{"undisplay", "target stop-hook delete", "Stop showing an expression at every stop."},
		{"until", "thread until", ""},
		{"up", "_regexp-up", ""},
		{"v", "frame variable", ""},
		{"var", "frame variable", ""},
		{"vo", "frame variable -O", "Print the own description of objects in variables."},
		{"x", "memory read", ""},
	}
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

func (s *Session) alias(name string) *alias {
	for i := range s.aliases {
		if s.aliases[i].name == name {
			return &s.aliases[i]
		}
	}
	return nil
}

// expand returns the command line that the alias and its arguments stand for.
func (a *alias) expand(rest string) (string, error) {
	if !strings.Contains(a.expansion, "%") {
		return a.expansion + " " + rest, nil
	}
	parts := strings.Split(a.expansion, " ")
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
		arguments, rest = append(arguments, strings.TrimSpace(rest[:len(rest)-len(after)])), after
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

// forget removes the alias or regex command of that name, and reports whether there was one.
func (s *Session) forget(name string) bool {
	before := len(s.aliases) + len(s.root.children)
	s.aliases = slices.DeleteFunc(s.aliases, func(a alias) bool { return a.name == name })
	s.root.children = slices.DeleteFunc(s.root.children, func(n *node) bool { return n.custom && n.word == name })
	return len(s.aliases)+len(s.root.children) < before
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
	s.aliases = append(s.aliases, alias{name.Text, strings.TrimSpace(expansion + " " + r.rest), c.Text("help")})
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

func removeRegexCommand(s *Session, c *call) error {
	if len(c.Args) == 0 {
		return failure(
			"must call 'command delete' with one or more valid user defined regular expression command names")
	}
	switch n := s.root.child(c.Args[0]); {
	case n == nil:
		return unknownCommand(c.Args[0])
	case !n.custom:
		return failf("'%s' is a permanent debugger command and cannot be removed.", n.name)
	}
	s.forget(c.Args[0])
	return nil
}

type rewrite struct {
	pattern     *regexp.Regexp
	replacement string
}

func defineRegexCommand(s *Session, c *call) error {
	if len(c.Args) == 0 {
		return failure("usage: 'command regex <command-name> [s/<regex1>/<subst1>/ s/<regex2>/<subst2>/ ...]'")
	}
	name, texts := c.Args[0], c.Args[1:]
	if err := s.checkNewName(name); err != nil {
		return err
	}
	if len(texts) == 0 {
		texts = s.readLines("Enter one or more rules of the form s/<regex>/<subst>/, then an empty line.", "")
	}
	rules := make([]rewrite, len(texts))
	for i, text := range texts {
		var err error
		rules[i], err = parseRewrite(text)
		if err != nil {
			return err
		}
	}
	noMatch := failure(name)
	if c.Has("syntax") {
		noMatch = failure(c.Text("syntax"))
	}
	s.forget(name)
	s.root.add(&node{custom: true, command: &command{name: name, args: "<text>", help: c.Text("help"), input: verbatim,
		run: func(s *Session, c *call) error {
			for _, rule := range rules {
				if groups := rule.pattern.FindStringSubmatch(c.raw); groups != nil {
					return s.runRewritten(rule, groups)
				}
			}
			return noMatch
		}}})
	return nil
}

func (s *Session) runRewritten(rule rewrite, groups []string) error {
	var pairs []string
	for i, group := range slices.Backward(groups) { // %10 must be tried before %1
		pairs = append(pairs, "%"+strconv.Itoa(i), group)
	}
	line := strings.NewReplacer(pairs...).Replace(rule.replacement)
	const maxLength = 1 << 20 // a rule that calls itself can double its input at each level
	if len(line) > maxLength {
		return failf("the rewritten command is longer than %d bytes", maxLength)
	}
	return s.dispatch(strings.TrimSpace(line))
}

func parseRewrite(text string) (rewrite, error) {
	if len(text) < 2 {
		return rewrite{}, failf("regular expression substitution string is too short: '%s'", text)
	}
	if text[0] != 's' {
		return rewrite{}, failf("regular expression substitutions must start with 's': '%s'", text)
	}
	separator := text[1:2]
	parts := strings.SplitN(text[2:], separator, 3)
	switch {
	case len(parts) == 1:
		return rewrite{}, failf("missing second '%s' separator char after '%s' in '%s'", separator, parts[0], text)
	case len(parts) == 2:
		return rewrite{}, failf("missing third '%s' separator char after '%s' in '%s'", separator, parts[1], text)
	case strings.TrimSpace(parts[2]) != "":
		return rewrite{}, failf("extra data found after the '%s' regular expression substitution string: '%s'",
			strings.TrimSuffix(text, parts[2]), parts[2])
	case parts[0] == "" || parts[1] == "":
		return rewrite{}, failf("<regex> and <subst> can't be empty in 's/<regex>/<subst>/' string: '%s'", text)
	}
	pattern, err := regexp.Compile(parts[0])
	return rewrite{pattern, parts[1]}, err
}
