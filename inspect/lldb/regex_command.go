package lldb

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A rewrite is one s/pattern/replacement/ of a command that `command regex` made.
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
	var rules []rewrite
	for _, text := range texts {
		rule, err := parseRewrite(text)
		if err != nil {
			return err
		}
		rules = append(rules, rule)
	}
	noMatch := failure(cmp.Or(c.Text("syntax"), name))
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
