package lldb

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rtdb/inspect"
	"rtdb/inspect/control"
	"rtdb/inspect/internal/cmdline"
	"rtdb/inspect/value"
	"rtdb/internal/pick"
)

// A line becomes a call in three stages. resolve follows its first words down the tree of commands, parse reads the
// rest as that command's row says, and dispatch checks that the process is in a state for it and runs it.

// maxDepth bounds commands that run commands, such as a script that sources itself.
const maxDepth = 64

// dispatch runs one command and returns its error unprinted.
func (s *Session) dispatch(line string) error {
	if line == "" {
		return nil
	}
	if s.depth >= maxDepth {
		return failf("commands are nested more than %d deep", maxDepth)
	}
	s.depth++
	defer func() { s.depth-- }()
	s.repeat = ""
	r, err := s.resolve(line)
	switch {
	case err != nil:
		return err
	case r.missing:
		return r.unsupported()
	case r.run == nil && r.rest != "":
		word, _ := cmdline.Cut(r.rest)
		return failf("invalid command '%s %s'. Valid subcommands are: %s.", r.name, word.Text,
			strings.Join(wordsOf(r.listed()), ", "))
	case r.run == nil:
		s.describe(r.node, r.name)
		return nil
	}
	c, err := s.parse(r)
	if err == nil {
		err = s.require(r.needs)
	}
	if err != nil {
		return err
	}
	err = r.run(s, c)
	if r.repeats && s.repeat == "" {
		s.repeat = line
	}
	return err
}

func wordsOf(nodes []*node) (names []string) {
	for _, n := range nodes {
		names = append(names, n.word)
	}
	return names
}

func (s *Session) require(n need) error {
	switch state := s.debugger.State(); {
	case n == needsNothing || state == control.Stopped:
		return nil
	case state == control.NotLaunched:
		return errNoProcess
	case n == needsLaunch:
		return nil
	case n == needsProcess:
		return errNotLaunched
	}
	return errNotStopped
}

// resolved is a command line whose command has been found.
type resolved struct {
	*node
	rest      string
	gdbFormat string // what followed a slash
}

// cutName splits off a command's name, which ends at the first character that cannot be part of one.
func cutName(line string) (name, rest string) {
	end := strings.IndexFunc(line, func(r rune) bool { return r < utf8.RuneSelf && r != '-' && !isIdentifier(byte(r)) })
	if end <= 0 {
		word, rest := cmdline.Cut(line)
		return word.Text, rest
	}
	return line[:end], line[end:]
}

func isIdentifier(c byte) bool {
	return c == '_' || c >= utf8.RuneSelf || unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))
}

// resolve expands an alias and follows the line's words, or unique starts of them, down the tree.
func (s *Session) resolve(line string) (r resolved, err error) {
	name, rest := cutName(line)
	r.takeSuffix(rest)
	name, err = s.fullName(name)
	if err != nil {
		return r, err
	}
	if expansion := s.aliases.expansions[name]; expansion != "" {
		line, err = expandAlias(expansion, r.rest)
		if err != nil {
			return r, errors.Join(err, failf("'%s' is not a valid command.", name))
		}
		name, rest = cutName(line)
		r.takeSuffix(rest)
	}
	r.node = s.root.child(name)
	if r.node == nil {
		return r, failf("'%s' is not a valid command.", name)
	}
	for len(r.children) > 0 && r.rest != "" {
		name, rest = cutName(r.rest)
		matches := r.starting(name)
		if len(matches) == 0 {
			break
		}
		if len(matches) > 1 {
			list := strings.Join(matches, "\n\t")
			return r, bareFailure("ambiguous command '" + r.name + " " + name + "'. Possible completions:\n\t" + list)
		}
		r.node = r.child(matches[0])
		r.takeSuffix(rest)
	}
	return r, nil
}

func (r *resolved) takeSuffix(rest string) {
	if suffix, ok := strings.CutPrefix(rest, "/"); ok {
		var word cmdline.Word
		word, rest = cmdline.Cut(suffix)
		r.gdbFormat = word.Text
	}
	r.rest = strings.TrimSpace(rest)
}

// fullName finds the one command or alias that a first word means.
func (s *Session) fullName(prefix string) (string, error) {
	if s.isDefined(prefix) {
		return prefix, nil
	}
	matches := s.root.starting(prefix)
	matches = append(matches, cmdline.Starting(slices.Collect(maps.Keys(s.aliases.expansions)), prefix)...)
	switch {
	case len(matches) == 0 || prefix == "":
		return "", failf("'%s' is not a valid command.", prefix)
	case len(matches) > 1:
		list := strings.Join(matches, "\n\t")
		return "", bareFailure("Ambiguous command '" + prefix + "'. Possible matches:\n\t" + list)
	}
	return matches[0], nil
}

// parse reads the options and arguments of a resolved command.
func (s *Session) parse(r resolved) (c *call, err error) {
	c = &call{raw: r.rest}
	var given []cmdline.Word
	switch {
	case r.input == words:
		given = cmdline.Split(r.rest)
	case r.input == loose:
		given, c.raw = cmdline.SplitLoose(r.rest, r.options)
		c.raw = strings.ReplaceAll(c.raw, "`", "")
		if c.raw == "" && r.args[0] != '[' {
			return nil, failf("'%s' takes %s, as in '%s'", r.name, r.args, r.example)
		}
	case r.options != nil:
		given, c.raw = cmdline.SplitRaw(r.rest)
	}
	for i, word := range given {
		if word.Quote == '`' {
			given[i].Text, err = s.backtick(word.Text)
			if err != nil {
				return nil, err
			}
		}
	}
	if r.input == raw {
		c.raw, err = s.expandBackticks(c.raw)
		if err != nil {
			return nil, err
		}
	}
	c.Values, err = cmdline.Parse(given, r.options)
	if err != nil {
		return nil, r.explainOption(err)
	}
	if r.args == "" && len(c.Args) > 0 {
		return nil, failf("'%s' doesn't take any arguments.", r.name)
	}
	if r.gdbFormat != "" {
		if cmdline.Find(r.options, "--gdb-format") == nil {
			return nil, failf("the '%s' command doesn't support the --gdb-format option", r.name)
		}
		c.Set("gdb-format", r.gdbFormat)
	}
	return c, nil
}

func (s *Session) expandBackticks(text string) (string, error) {
	done := ""
	for {
		before, after, _ := strings.Cut(text, "`")
		expression, after, paired := strings.Cut(after, "`")
		if !paired {
			return done + text, nil
		}
		if escaped, ok := strings.CutSuffix(before, `\`); ok {
			done += escaped + "`"
			text = text[len(before)+1:]
			continue
		}
		value, err := s.backtick(expression)
		if err != nil {
			return "", err
		}
		done += before + value
		text = after
	}
}

// backtick returns the number that an expression in backticks stands for.
func (s *Session) backtick(expression string) (string, error) {
	result, err := s.debugger.Evaluate(expression, inspect.EvalOptions{})
	if err != nil {
		return "", err
	}
	v := result.Value
	switch {
	case v == nil || !v.Type.IsScalar():
		return "", failf("expression value didn't result in a scalar value for the expression '%s'", expression)
	case v.Type.IsArithmetic() && !v.Type.IsInteger():
		return v.Text(value.FormatFloat), nil
	}
	return v.Text(pick.If(v.Type.Signed, value.FormatDecimal, value.FormatUnsigned)), nil
}
