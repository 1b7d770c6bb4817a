package lldb

import (
	"slices"
	"strings"

	"rtdb/inspect/internal/cmdline"
)

// families lists every file's rows. A row that groups others must come before them.
func families() [][]command {
	return [][]command{
		breakpointCommands, watchpointCommands, processCommands, threadCommands, stepCommands, reverseCommands,
		frameCommands,
		expressionCommands, memoryCommands, registerCommands, disassembleCommands, sourceCommands,
		targetCommands, imageCommands, typeCommands, languageCommands, objcCommands, viewCommands(),
		traceCommands, pastCommands,
		aliasCommands, shorthandCommands, settingsCommands, helpCommands, sessionCommands,
	}
}

// An optionSet is options that go together, which several commands may share.
type (
	optionSet  = []cmdline.Option
	optionSets = []optionSet
)

// These make the rows of an optionSet. The short name is 0 if there is none, and value is what help calls the argument.

func flagOption(short byte, long, help string) cmdline.Option {
	return cmdline.Option{Short: short, Long: long, Help: help}
}

func textOption(short byte, long, value, help string) cmdline.Option {
	return cmdline.Option{Short: short, Long: long, Kind: cmdline.Text, Value: value, Help: help}
}

func countOption(short byte, long, value, help string) cmdline.Option {
	return cmdline.Option{Short: short, Long: long, Kind: cmdline.Count, Value: value, Help: help}
}

func boolOption(short byte, long, help string) cmdline.Option {
	return cmdline.Option{Short: short, Long: long, Kind: cmdline.Boolean, Value: "boolean", Help: help}
}

// A command is one row of the table. A row with no run function groups the rows whose names extend its own.
type command struct {
	name    string // all its words: "breakpoint set"
	args    string // the syntax of its arguments; empty if it takes none
	help    string // the first sentence is the summary
	example string
	options optionSets
	input   input
	needs   need
	repeats bool // an empty line runs it again, unless run sets Session.repeat to something else
	// complete offers the words that can stand as an argument.
	complete completer
	run      runner
}

// A runner carries out a command. It returns its error unprinted.
type runner = func(*Session, *call) error

// input says how the text after a command's name is read.
type input uint8

const (
	words    input = iota // options and arguments
	raw                   // options up to "--", then free text in which `expression` is replaced by its value
	verbatim              // like raw, but backticks stay
	loose                 // long options anywhere, and the rest is one expression, so backticks add nothing
)

// need says what must exist before a command can run.
type need uint8

const (
	needsNothing need = iota
	needsLaunch       // a process, even if it has exited
	needsFrame        // a stopped process
	needsProcess      // the same, with the other of LLDB's two messages once it has exited
)

// A call is one use of a command.
type call struct {
	cmdline.Values
	raw string // the free text of a raw command
}

// A node is a command in the tree of words.
type node struct {
	*command
	word     string
	children []*node
	missing  bool // LLDB has it and rtdb does not
	custom   bool // made by "command regex"
}

func commandTree() *node {
	root := &node{command: &command{}}
	for _, family := range families() {
		for i := range family {
			root.add(&node{command: &family[i]})
		}
	}
	for _, lack := range lacking {
		for word := range strings.FieldsSeq(lack.words) {
			root.add(&node{command: &command{name: strings.TrimSpace(lack.group + " " + word), help: lack.instead},
				missing: true})
		}
	}
	return root
}

// add puts a command below the nodes that its first words name. It leaves out a command that is there already, so a new
// row takes the place of its entry in lacking.
func (n *node) add(added *node) {
	word, rest, nested := strings.Cut(added.name, " ")
	for nested {
		n = n.child(word)
		word, rest, nested = strings.Cut(rest, " ")
	}
	if n.child(word) == nil {
		added.word = word
		n.children = append(n.children, added)
	}
}

func (n *node) child(word string) *node {
	for _, child := range n.children {
		if child.word == word {
			return child
		}
	}
	return nil
}

// hidden reports a command that is only meant to be reached through its alias.
func (n *node) hidden() bool { return strings.HasPrefix(n.word, "_") }

// listed returns the subcommands that help and completion show, by name.
func (n *node) listed() []*node {
	shown := slices.DeleteFunc(slices.Clone(n.children), func(c *node) bool { return c.missing || c.hidden() })
	slices.SortFunc(shown, func(a, b *node) int { return strings.Compare(a.word, b.word) })
	return shown
}

// walk visits the listed commands below n, each before its own subcommands.
func (n *node) walk(visit func(*node)) {
	for _, child := range n.listed() {
		visit(child)
		child.walk(visit)
	}
}

// starting returns the subcommand of that name, or else all that start with it.
func (n *node) starting(prefix string) []string {
	if n.child(prefix) != nil {
		return []string{prefix}
	}
	return cmdline.Starting(wordsOf(n.children), prefix)
}

func (c *command) summary() string {
	return strings.TrimSuffix(strings.SplitAfter(c.help, ". ")[0], " ")
}
