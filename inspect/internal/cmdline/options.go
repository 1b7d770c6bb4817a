package cmdline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Kind says what follows an option.
type Kind uint8

// The kinds of option.
const (
	Flag     Kind = iota // nothing
	Text                 // any word
	Count                // an unsigned 32-bit number
	Integer              // a signed 32-bit number
	Boolean              // true, yes, on, 1 or their opposites
	Optional             // a count, only if it is joined to the option
)

// An Option is one row of a command's options.
type Option struct {
	Short   byte // 0 if there is only a long name
	Long    string
	Kind    Kind
	Value   string // what help calls the argument
	Help    string
	Invalid string // the message for a bad argument, with %s for it, where LLDB has one of its own
}

// RejectedAs returns the option with that for its Invalid.
func (o Option) RejectedAs(message string) Option {
	o.Invalid = message
	return o
}

type given struct{ long, value string }

// Values holds the options that a command line gave, by long name, and its other words.
type Values struct {
	given []given
	Args  []string
}

// Parse reads words as getopt does for LLDB: options may follow arguments, short ones may be joined, and a long
// one may be shortened while it stays unique.
func Parse(words []Word, sets [][]Option) (Values, error) {
	p := parser{words: words, sets: sets}
	for len(p.words) > 0 {
		text := p.next()
		var err error
		switch {
		case len(sets) == 0 || len(text) < 2 || text[0] != '-':
			p.Args = append(p.Args, text)
		case text == "--":
			for len(p.words) > 0 {
				p.Args = append(p.Args, p.next())
			}
		case text[1] == '-':
			err = p.long(text[2:])
		case p.named(text[1:]) != nil:
			err = p.long(text[1:])
		default:
			err = p.short(text[1:])
		}
		if err != nil {
			return Values{}, err
		}
	}
	return p.Values, nil
}

type parser struct {
	Values
	words []Word
	sets  [][]Option
}

// An UnknownOption is the error for an option that is in no set. It holds the option as it was typed.
type UnknownOption string

func (UnknownOption) Error() string { return "unknown or ambiguous option" }

func (p *parser) next() string {
	text := p.words[0].Text
	p.words = p.words[1:]
	return text
}

// Find returns the option that is spelled in full as "-c" or "--count", or nil.
func Find(sets [][]Option, spelled string) *Option {
	p := parser{sets: sets}
	return p.find(func(o *Option) bool { return spelled == "--"+o.Long || spelled == "-"+string(o.Short) })
}

// find returns the only option that matches.
func (p *parser) find(matches func(*Option) bool) (found *Option) {
	for _, set := range p.sets {
		for i := range set {
			if matches(&set[i]) {
				if found != nil {
					return nil
				}
				found = &set[i]
			}
		}
	}
	return found
}

func (p *parser) named(long string) *Option {
	return p.find(func(o *Option) bool { return o.Long == long })
}

func (p *parser) starting(prefix string) *Option {
	return p.find(func(o *Option) bool { return strings.HasPrefix(o.Long, prefix) })
}

func (p *parser) long(text string) error {
	name, value, joined := strings.Cut(text, "=")
	option := cmp.Or(p.named(name), p.starting(name))
	if option == nil || joined && option.Kind == Flag {
		return UnknownOption("--" + name)
	}
	return p.take(option, value, joined)
}

func (p *parser) short(letters string) error {
	for i := range len(letters) {
		option := p.find(func(o *Option) bool { return o.Short != 0 && o.Short == letters[i] })
		if option == nil {
			return UnknownOption("-" + letters[i:i+1])
		}
		if option.Kind != Flag {
			return p.take(option, letters[i+1:], i+1 < len(letters))
		}
		p.Set(option.Long, "")
	}
	return nil
}

func (p *parser) take(option *Option, value string, joined bool) error {
	if !joined && option.TakesWord() {
		if len(p.words) == 0 {
			return errors.New("last option requires an argument")
		}
		value = p.next()
	}
	if wanted := option.Kind.rejects(value); wanted != "" {
		usual := "Invalid value ('%s') for " + option.spelling() + ": Failed to parse as " + wanted
		return fmt.Errorf(cmp.Or(option.Invalid, usual), value)
	}
	p.Set(option.Long, value)
	return nil
}

// TakesWord reports whether the word after the option is its argument.
func (o *Option) TakesWord() bool { return o.Kind != Flag && o.Kind != Optional }

func (o *Option) spelling() string {
	if o.Short == 0 {
		return "--" + o.Long
	}
	return "-" + string(o.Short) + " (" + o.Long + ")"
}

// rejects names what value should have been, or returns "" if it will do.
func (k Kind) rejects(value string) string {
	switch k {
	case Count, Optional:
		if _, err := strconv.ParseUint(value, 0, 32); err != nil && (k == Count || value != "") {
			return "integer"
		}
	case Integer:
		if _, err := strconv.ParseInt(value, 0, 32); err != nil {
			return "integer"
		}
	case Boolean:
		if _, ok := ParseBool(value); !ok {
			return "boolean"
		}
	}
	return ""
}

// ParseBool reads LLDB's words for true and false.
func ParseBool(text string) (value, ok bool) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "on", "1":
		return true, true
	case "false", "no", "off", "0":
		return false, true
	}
	return false, false
}

// Set adds an option as though it had been given last.
func (v *Values) Set(long, value string) { v.given = append(v.given, given{long, value}) }

// Any reports whether there was any option at all.
func (v *Values) Any() bool { return len(v.given) > 0 }

// Has reports whether the option was given.
func (v *Values) Has(long string) bool {
	return slices.ContainsFunc(v.given, func(g given) bool { return g.long == long })
}

// Text returns the option's last argument, or "".
func (v *Values) Text(long string) string { return v.TextOr(long, "") }

// TextOr returns the option's last argument, which may be empty, or otherwise if it was not given.
func (v *Values) TextOr(long, otherwise string) string {
	for _, g := range slices.Backward(v.given) {
		if g.long == long {
			return g.value
		}
	}
	return otherwise
}

// All returns the argument of each use of the option.
func (v *Values) All(long string) []string {
	var all []string
	for _, g := range v.given {
		if g.long == long {
			all = append(all, g.value)
		}
	}
	return all
}

// Int returns the option's number, or otherwise.
func (v *Values) Int(long string, otherwise int) int {
	if text := v.Text(long); text != "" {
		n, _ := strconv.ParseInt(text, 0, 0) // Parse has checked it
		return int(n)
	}
	return otherwise
}

// Bool returns the option's truth value, or otherwise.
func (v *Values) Bool(long string, otherwise bool) bool {
	if value, ok := ParseBool(v.Text(long)); ok {
		return value
	}
	return otherwise
}
