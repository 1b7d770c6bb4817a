package lldb

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rtdb/inspect/internal/cmdline"
)

const helpWidth = 80

var helpCommands = []command{
	{name: "help", args: "[<command>]", help: "List the commands, or explain one.", example: "help breakpoint set",
		run: help, complete: completeCommand},
	{name: "apropos", args: "<word>", help: "List the commands and settings whose help mentions a word.", run: apropos},
}

// An entry is a name and its explanation, in a list of them.
type entry struct{ name, help string }

func (s *Session) printEntries(indent int, entries []entry) {
	width := 0
	for _, e := range entries {
		width = max(width, len(e.name))
	}
	for _, e := range entries {
		s.printWrapped(fmt.Sprintf("%*s%-*s -- ", indent, "", width, e.name), e.help)
	}
}

// printWrapped prints text after a head, and continues it below its own start.
func (s *Session) printWrapped(head, text string) {
	line := head
	for i, word := range strings.Fields(text) {
		switch {
		case i == 0:
		case len(line)+1+len(word) >= helpWidth:
			s.println(line)
			line = strings.Repeat(" ", len(head))
		default:
			line += " "
		}
		line += word
	}
	s.println(line)
}

func summaries(nodes []*node) (entries []entry) {
	for _, n := range nodes {
		entries = append(entries, entry{n.word, n.summary()})
	}
	return entries
}

// aliasSummaries leaves out an alias whose command has been deleted, or is one that rtdb lacks.
func (s *Session) aliasSummaries() (entries []entry) {
	for _, name := range slices.Sorted(maps.Keys(s.aliases.expansions)) {
		if target, err := s.resolve(s.aliases.expansions[name]); err == nil && !target.missing {
			entries = append(entries, entry{name, cmp.Or(s.aliases.help[name], target.summary())})
		}
	}
	return entries
}

func unknownCommand(name string) error {
	return failf("'%s' is not a known command.\nTry 'help' to see a current list of commands.\n"+
		"Try 'apropos %[1]s' for a list of related commands.\n"+
		"Try 'type lookup %[1]s' for information on types, methods, functions, modules, etc.", name)
}

func help(s *Session, c *call) error {
	if len(c.Args) == 0 {
		s.println("Debugger commands:")
		s.printEntries(2, summaries(s.root.listed()))
		s.println("Current command abbreviations (type 'help command alias' for more info):")
		s.printEntries(2, s.aliasSummaries())
		s.println("For more information on any command, type 'help <command-name>'.")
		return nil
	}
	first, err := s.fullName(c.Args[0])
	if _, ambiguous := errors.AsType[bareFailure](err); ambiguous {
		return err
	}
	expansion := s.aliases.expansions[first]
	r, err := s.resolve(cmp.Or(expansion, first) + " " + strings.Join(c.Args[1:], " "))
	switch {
	case r.node == nil || first == "":
		return unknownCommand(c.Args[0])
	case err != nil:
		return err
	case r.missing:
		return r.unsupported()
	case r.run == nil && r.rest != "":
		s.printf("%v\nThe closest match is '%s'. Help on it follows.\n\n", unknownCommand(strings.Join(c.Args, " ")),
			r.name)
	}
	if expansion == "" || len(c.Args) > 1 {
		s.describe(r.node, r.name)
		return nil
	}
	if own := s.aliases.help[first]; own != "" {
		s.printWrapped("", own)
	}
	s.describe(r.node, first)
	s.printf("\n'%s' is an abbreviation for '%s'\n", first, expansion)
	return nil
}

func (n *node) syntax(name string) string {
	switch {
	case n.run == nil:
		return name + " <subcommand> [<subcommand-options>]"
	case n.options != nil && n.input != words && n.input != loose:
		name += " [<options> --]"
	case n.options != nil:
		name += " [<options>]"
	}
	return strings.TrimSpace(name + " " + n.args)
}

// optionUsage returns an option's short form, if it has one, and its long form.
func optionUsage(o cmdline.Option) (short, long string) {
	long = "--" + o.Long
	if o.Short != 0 {
		short = "-" + string(o.Short)
	}
	switch o.Kind {
	case cmdline.Flag:
		return short, long
	case cmdline.Optional:
		return short + "[<" + o.Value + ">]", long + "[=<" + o.Value + ">]"
	}
	if short != "" {
		short += " <" + o.Value + ">"
	}
	return short, long + " <" + o.Value + ">"
}

// describe prints the help of a command, under the name by which it was asked for.
func (s *Session) describe(n *node, name string) {
	s.printWrapped("", n.help)
	s.printf("\nSyntax: %s\n", n.syntax(name))
	if len(n.children) > 0 {
		s.print("\nThe following subcommands are supported:\n\n")
		s.printEntries(6, summaries(n.listed()))
		s.println("\nFor more help on any particular subcommand, type 'help <command> <subcommand>'.")
	}
	if n.options != nil {
		s.println("\nCommand Options Usage:")
	}
	for _, o := range slices.Concat(n.options...) {
		if short, long := optionUsage(o); short == "" {
			s.printf("\n       %s\n", long)
		} else {
			s.printf("\n       %s ( %s )\n", short, long)
		}
		s.printWrapped(strings.Repeat(" ", 12), o.Help)
	}
	if n.example != "" {
		s.printf("\nExample: %s\n", n.example)
	}
}

func apropos(s *Session, c *call) error {
	if len(c.Args) != 1 {
		return failure("'apropos' must be called with exactly one argument.")
	}
	word := c.Args[0]
	mentions := func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(word)) }
	isUnrelated := func(e entry) bool { return !mentions(e.name) && !mentions(e.help) }
	var commands []entry
	s.root.walk(func(n *node) {
		if !isUnrelated(entry{n.name, n.help}) {
			commands = append(commands, entry{n.name, n.summary()})
		}
	})
	commands = append(commands, slices.DeleteFunc(s.aliasSummaries(), isUnrelated)...)
	related := slices.DeleteFunc(settingEntries(settingRows), isUnrelated)
	if commands == nil {
		s.printf("No commands found pertaining to '%s'. Try 'help' to see a complete list of debugger commands.\n",
			word)
	} else {
		s.printf("The following commands may relate to '%s':\n", word)
		s.printEntries(2, commands)
	}
	if len(related) > 0 {
		s.printf("\nThe following settings variables may relate to '%s':\n\n", word)
		s.printEntries(2, related)
	}
	return nil
}
