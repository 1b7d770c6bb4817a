// Package transcript says what each of an article's commands does and shows, and where the author started the program
// again.
package transcript

import (
	"slices"
	"strconv"
	"strings"

	"rtdb/inspect/replay/internal/article"
	"rtdb/inspect/replay/internal/output"
	"rtdb/inspect/replay/internal/pattern"
)

// A Step is a command of the article, with the facts of its output.
type Step struct {
	article.Step
	Number int    // in the whole article, from 1
	Verb   string // "p" of "p/x cls"
	// Operand is what follows the verb and any options; in a command that evaluates, an expression.
	Operand string
	Want    output.Output
	Uses    []int // the N of each $N
	// Revisits says that the article has shown something else for the same command, so the program has changed.
	Revisits bool
	// Variables are the names in an expression, or after frame variable, that are not members of something else.
	Variables []string
}

var (
	commandParts = pattern.Lazy(`^([\w-]*)(?:/\w+)?\s*(?:-.*?\s--\s)?\s*(.*)`)
	// Item finds a command's strings, names, $N and numbers.
	Item     = pattern.Lazy(`"(?:[^"\\]|\\.)*"|[$\pL_][\pL\w]*|\d[\w.]*`)
	register = pattern.Lazy(`(?:\$|register read )([xw]\d+|r[a-ds][xi]|r\d+)\b`)
)

// Parse reads the commands and outputs of an article.
func Parse(raw []article.Step) []*Step {
	steps := make([]*Step, len(raw))
	for i := range raw {
		s := &Step{Step: raw[i], Number: i + 1}
		s.Verb, s.Operand = Cut(s.Command)
		s.Want = output.Parse(s.Output, s.Describes())
		s.Variables = s.findVariables()
		for _, item := range Item().FindAllString(s.Command, -1) {
			if n, ok := ResultNumber(item); ok {
				s.Uses = append(s.Uses, n)
			}
		}
		steps[i] = s
	}
	return steps
}

// Cut returns the verb and the operand of a command.
func Cut(command string) (verb, operand string) {
	m := commandParts().FindStringSubmatch(command)
	return m[1], m[2]
}

// ResultNumber reads "$12".
func ResultNumber(item string) (int, bool) {
	n, err := strconv.Atoi(strings.TrimPrefix(item, "$"))
	return n, err == nil && strings.HasPrefix(item, "$")
}

// Literal reads an integer constant, and returns its suffix.
func Literal(item string) (n uint64, suffix string, ok bool) {
	digits := strings.TrimRight(item, "uUlL")
	n, ok = output.ParseNumber(digits)
	return n, item[len(digits):], ok
}

// VerbIs reports whether the verb is one of these.
func (s *Step) VerbIs(verbs ...string) bool { return slices.Contains(verbs, s.Verb) }

// Describes reports whether the command prints an object's description.
func (s *Step) Describes() bool {
	return s.Verb == "po" || s.Prints() && pattern.ContainsAny(s.Command, " -O ", " -o ")
}

// Prints reports whether the command is p or one of its kin.
func (s *Step) Prints() bool {
	return s.VerbIs("p", "print", "call", "dwim-print") || s.Verb != "" && strings.HasPrefix("expression", s.Verb)
}

// Evaluates reports whether the operand is an expression.
func (s *Step) Evaluates() bool { return s.Prints() || s.VerbIs("po", "x", "memory") }

// Launches reports whether the command starts the program.
func (s *Step) Launches() bool {
	return s.VerbIs("r", "run") || s.Verb == "process" && strings.HasPrefix(s.Operand, "la")
}

// Moves reports whether the command runs the program or changes the frame.
func (s *Step) Moves() bool {
	return s.Launches() ||
		s.VerbIs("c", "continue", "n", "next", "s", "step", "si", "ni", "finish", "up", "down", "f", "thread")
}

// Controls reports whether the command steers the program, and so prints a status and not a value.
func (s *Step) Controls() bool {
	return s.Moves() || s.VerbIs("b", "tbreak", "br", "bre", "break", "breakpoint", "watchpoint")
}

// Register returns the first register that the command names, or "".
func (s *Step) Register() string {
	if m := register().FindStringSubmatch(s.Command); m != nil {
		return m[1]
	}
	return ""
}

// ReadsRegisters reports whether the output depends on the very instruction at which the program stands.
func (s *Step) ReadsRegisters() bool {
	return s.Want.Kind == output.Registers || strings.Contains(s.Command, "$arg") || s.Register() != ""
}

// Names returns the identifiers of the operand.
func (s *Step) Names() []string {
	return slices.DeleteFunc(Item().FindAllString(s.Operand, -1), func(item string) bool {
		return strings.ContainsAny(item[:1], `"$0123456789`)
	})
}

// addresses returns the numbers in the operand that could hold an address.
func (s *Step) addresses() (all []uint64) {
	for _, item := range Item().FindAllString(s.Operand, -1) {
		if n, _, ok := Literal(item); ok && output.HoldsAddress(n) {
			all = append(all, n)
		}
	}
	return all
}

// HasAddress reports whether the command names its subject by an address or a $N.
func (s *Step) HasAddress() bool { return s.Uses != nil || s.addresses() != nil }

// ShowsMembers reports whether the output follows from a class's declaration alone.
func (s *Step) ShowsMembers() bool {
	return pattern.ContainsAny(s.Want.Type,
		"list", "array_t", "property_t", "ivar_t", "method_t", "class_ro_t", "protocol_")
}

// IsClassVariable reports whether a variable's name says that it holds a class.
func IsClassVariable(name string) bool {
	return pattern.IsIdentifier(name) && pattern.ContainsAny(strings.ToLower(name), "cls", "class", "meta")
}

// ClassNames collects what `p/x cls` has shown, by the author's address.
func ClassNames(steps []*Step) map[uint64]string {
	classes := map[uint64]string{}
	for _, s := range steps {
		if s.Want.Type == "Class" && len(s.Want.Facts) > 0 && s.Want.Facts[0].Summary != "" {
			classes[s.Want.Pointer()] = s.Want.Facts[0].Summary
		}
	}
	return classes
}

func (s *Step) findVariables() (names []string) {
	if !s.Evaluates() && !s.VerbIs("v", "var", "frame") {
		return nil
	}
	for _, span := range Item().FindAllStringIndex(s.Operand, -1) {
		before, item := s.Operand[:span[0]], s.Operand[span[0]:span[1]]
		isMember := strings.HasSuffix(before, ".") || strings.HasSuffix(before, "->")
		if !isMember && pattern.IsIdentifier(item) {
			names = append(names, item)
		}
	}
	return names
}
