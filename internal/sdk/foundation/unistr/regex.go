package unistr

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2"
)

// Foundation's regular expressions are ICU's. Package regexp2 has .NET's, which agree on all
// but a few things: those are either rewritten here, or refused by name.

// RegexOptions are the bits of NSRegularExpressionOptions.
type RegexOptions uint64

// The options, with Foundation's values.
const (
	RegexIgnoresCase RegexOptions = 1 << iota
	RegexAllowsComments
	RegexIsLiteral
	RegexDotMatchesLineEnds
	RegexAnchorsMatchLines
)

// ErrBadPattern says that Foundation too would reject a pattern.
var ErrBadPattern = errors.New("not a regular expression")

// longestMatch bounds one attempt, which cannot be interrupted.
const longestMatch = 3 * time.Second

// A Regex is a compiled pattern.
type Regex struct {
	compiled *regexp2.Regexp
	// anchored matches only where the search starts, so that a failure does not cost a pass over the text.
	anchored func() *regexp2.Regexp
	// Groups has the name of each group, or "". The first is the whole match.
	Groups []string
}

// Decoded is text in the form that the matcher takes.
type Decoded struct {
	runes []rune
	units []int32 // before each rune, and after the last
}

// Decode prepares a text to be searched.
func Decode(t Text) Decoded {
	d := Decoded{make([]rune, 0, t.Len()), make([]int32, 1, t.Len()+1)}
	for i := 0; i < t.Len(); {
		character, length := t.RuneAt(i)
		i += length
		d.runes, d.units = append(d.runes, character), append(d.units, int32(i))
	}
	return d
}

// Slice shares the units from start up to end. It fails if either is outside the text, or inside a character.
func (d Decoded) Slice(start, end int) (part Decoded, ok bool) {
	byUnit := func(unit int32, wanted int) int { return cmp.Compare(int(unit), wanted) }
	first, hasStart := slices.BinarySearchFunc(d.units, start, byUnit)
	last, hasEnd := slices.BinarySearchFunc(d.units, end, byUnit)
	if !hasStart || !hasEnd {
		return Decoded{}, false
	}
	return Decoded{d.runes[first:last], d.units[first : last+1]}, true
}

// CompileRegex gives ErrBadPattern, or an error that names what rtdb lacks.
func CompileRegex(pattern string, options RegexOptions) (*Regex, error) {
	r := &Regex{Groups: []string{""}}
	if options&RegexIsLiteral != 0 {
		pattern = regexp2.Escape(pattern)
	}
	rewritten, err := r.rewrite(pattern)
	if err != nil {
		return nil, err
	}
	var flags regexp2.RegexOptions
	for option, flag := range map[RegexOptions]regexp2.RegexOptions{
		RegexIgnoresCase: regexp2.IgnoreCase, RegexAllowsComments: regexp2.IgnorePatternWhitespace,
		RegexDotMatchesLineEnds: regexp2.Singleline, RegexAnchorsMatchLines: regexp2.Multiline,
	} {
		if options&option != 0 {
			flags |= flag
		}
	}
	r.compiled, err = regexp2.Compile(rewritten, flags)
	if err != nil || pattern == "" {
		return nil, ErrBadPattern
	}
	r.compiled.MatchTimeout = longestMatch
	r.anchored = sync.OnceValue(func() *regexp2.Regexp {
		// The line break ends a comment, if the pattern ends in one. Otherwise the flag before it hides it.
		anchored, err := regexp2.Compile(`\G(?:`+rewritten+"(?x)\n)", flags)
		if err != nil {
			return r.compiled
		}
		anchored.MatchTimeout = longestMatch
		return anchored
	})
	return r, nil
}

// rewrite spells out quoted text, and numbers the named groups, which .NET would count after the others.
func (r *Regex) rewrite(pattern string) (string, error) {
	var out strings.Builder
	inSet := false
	for pattern != "" {
		starts := func(prefixes ...string) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(pattern, prefix) })
		}
		piece, rest := pattern[:1], pattern[1:]
		switch {
		case starts(`\h`, `\H`, `\R`, `\X`, `\N`, `\v`, `\V`, `\U`), inSet && starts("[", "&&", "--"),
			!inSet && starts("*+", "++", "?+", "}+", "[:"):
			return "", fmt.Errorf("rtdb's regular expressions have no %s", pattern[:min(2, len(pattern))])
		case starts(`\Q`):
			piece, rest, _ = strings.Cut(pattern[2:], `\E`)
			piece = regexp2.Escape(piece)
		case starts(`\k<`):
			piece, rest, _ = strings.Cut(pattern[3:], ">")
			piece = fmt.Sprintf(`\k<%d>`, slices.Index(r.Groups, piece))
		case starts(`\p{`, `\P{`, `\x{`):
			piece, rest, _ = strings.Cut(pattern, "}")
			piece += "}"
			if _, err := regexp2.Compile(piece, 0); err != nil {
				return "", fmt.Errorf("rtdb's regular expressions have no %s", piece)
			}
		case starts(`\_`):
			piece, rest = "_", rest[1:]
		case starts(`\`) && rest != "":
			piece, rest = pattern[:2], pattern[2:]
		case starts("[", "]"):
			inSet = piece == "["
		case inSet:
		case starts("(?<") && !starts("(?<=", "(?<!"):
			var name string
			name, rest, _ = strings.Cut(pattern[3:], ">")
			r.Groups = append(r.Groups, name)
		case starts("(") && !starts("(?"):
			r.Groups = append(r.Groups, "")
		}
		out.WriteString(piece)
		pattern = rest
	}
	return out.String(), nil
}

// Matches gives the ranges of each match's groups. That of a group which took no part starts at -1.
// An anchored match must follow the last.
func (r *Regex) Matches(d Decoded, isAnchored bool) iter.Seq2[[]Range, error] {
	return func(yield func([]Range, error) bool) {
		compiled, next := r.compiled, 0
		if isAnchored {
			compiled = r.anchored()
		}
		place := func(index int) int { return int(d.units[index] - d.units[0]) }
		match, err := compiled.FindRunesMatch(d.runes)
		for ; match != nil; match, err = compiled.FindNextMatch(match) {
			if isAnchored && match.Index != next {
				return
			}
			next = match.Index + match.Length
			var groups []Range
			for _, group := range match.Groups() {
				if len(group.Captures) == 0 {
					groups = append(groups, Range{-1, -1})
				} else {
					groups = append(groups, Range{place(group.Index), place(group.Index + group.Length)})
				}
			}
			if !yield(groups, nil) {
				return
			}
		}
		if err != nil {
			yield(nil,
				fmt.Errorf("a regular expression backtracked for more than %v, which is rtdb's limit", longestMatch))
		}
	}
}

// A TemplatePart is literal text or, if Group is not negative, what that group matched.
type TemplatePart struct {
	Range
	Group int
}

// Template divides a replacement, in which $1 is a group and a backslash quotes what follows.
func Template(t Text, groups int) (parts []TemplatePart) {
	for i := 0; i < t.Len(); i++ {
		group := -1
		if t.At(i) == '\\' && i+1 < t.Len() {
			i++
		} else if t.At(i) == '$' {
			for range len(strconv.Itoa(groups - 1)) {
				if t.skip(i+1, digits) > i+1 {
					i++
					group = 10*max(group, 0) + int(t.At(i)-'0')
				}
			}
		}
		if last := len(parts) - 1; group < 0 && last >= 0 && parts[last].Group < 0 && parts[last].End == i {
			parts[last].End++
		} else {
			parts = append(parts, TemplatePart{Range{i, i + 1}, group})
		}
	}
	return parts
}
