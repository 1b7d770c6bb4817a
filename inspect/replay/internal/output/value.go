package output

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"rtdb/inspect"
	"rtdb/inspect/replay/internal/pattern"
	"rtdb/internal/pick"
)

// Value is a printed value: a number, a summary, or both.
type Value struct {
	Text      string // as it was printed
	Number    uint64
	HasNumber bool
	// Summary is a string in its quotes, a class's or a function's name, or any other text.
	Summary string
}

// IsNull reports whether the value is zero in any of its spellings.
func (v Value) IsNull() bool { return v.HasNumber && v.Number == 0 }

// IsBlank reports whether the value says nothing that can be compared.
func (v Value) IsBlank() bool { return !v.HasNumber && v.Summary == "" }

// IsString reports whether the summary is a C string or a selector.
func (v Value) IsString() bool { return strings.HasPrefix(v.Summary, `"`) }

// Selector returns the selector that a SEL or an IMP shows, or "".
func (v Value) Selector() string {
	if v.IsString() {
		return strings.Trim(v.Summary, `"`)
	}
	selector, isMethod := inspect.SelectorOf(v.Summary)
	return pick.If(isMethod, selector, "")
}

// IsNumeric reports whether the value is nothing but a number, whole or not.
func (v Value) IsNumeric() bool {
	_, err := strconv.ParseFloat(v.Text, 64)
	return err == nil
}

// Word is a word of a dump.
func Word(n uint64) Value {
	return Value{Text: fmt.Sprintf("0x%016x", n), Number: n, HasNumber: true}
}

// ParseNumber reads an integer as LLDB prints it and C writes it.
func ParseNumber(text string) (uint64, bool) {
	if n, err := strconv.ParseUint(text, 0, 64); err == nil {
		return n, true
	}
	n, err := strconv.ParseInt(text, 0, 64)
	return uint64(n), err == nil
}

var (
	quotedStart = pattern.Lazy(`^@?"(?:[^"\\]|\\.)*"`)
	controlByte = pattern.Lazy(`\\(?:U000000|x)([0-9a-f]{2})`)
)

// ParseValue reads a value, with whatever LLDB or the author put after it.
func ParseValue(text string) Value {
	v := Value{Text: strings.TrimSpace(text)}
	word, rest, _ := strings.Cut(v.Text, " ")
	switch word {
	case "nil", "NULL", "nullptr", "(null)", "<nil>", "false", "NO", `'\0'`:
		word = "0"
	case "true", "YES", `'\x01'`:
		word = "1"
	}
	// A remark may follow a number with no space between.
	if end := strings.IndexFunc(word, func(r rune) bool { return r >= utf8.RuneSelf }); end > 0 {
		word, rest = word[:end], ""
	}
	v.Number, v.HasNumber = ParseNumber(word)
	if !v.HasNumber {
		rest = v.Text
	}
	return v.With(rest)
}

// With adds the words that LLDB puts beside a value. A null has none that count.
func (v Value) With(words string) Value {
	if !v.IsNull() {
		v.Summary = summary(strings.TrimSpace(words))
	}
	return v
}

// summary keeps what all versions of LLDB agree on, and drops any remark after it.
func summary(text string) string {
	if quoted := quotedStart().FindString(text); quoted != "" {
		if strings.HasPrefix(quoted, `"T`) {
			quoted = strings.Replace(quoted, ",?", "", 1) // only newer compilers mark an optional property
		}
		return controlByte().ReplaceAllString(quoted, `\x$1`)
	}
	if _, function, ok := strings.Cut(text, "`"); ok {
		return functionName(function)
	}
	if pattern.StartsWithAny(text, "<", "(void *)") || strings.Contains(text, " @ ") {
		return ""
	}
	word, _, _ := strings.Cut(text, " ")
	word, _, _ = strings.Cut(word, "（")
	if f, err := strconv.ParseFloat(word, 64); err == nil {
		return strconv.FormatFloat(f, 'g', 6, 64)
	}
	return word
}

// Function is the value of a frame or of a breakpoint's place.
func Function(text string) Value {
	name := functionName(text)
	return Value{Text: name, Summary: name}
}

// functionName cuts a function's name from its arguments, offset and line.
func functionName(text string) string {
	text = strings.TrimPrefix(text, "::")
	if end := strings.IndexByte(text, ']'); end >= 0 && strings.Contains(text[:min(end, 2)], "[") {
		return text[:end+1]
	}
	return text[:strings.IndexAny(text+" ", " ()")]
}

var textItem = pattern.Lazy(`0x[0-9a-fA-F]+|-?\d+(?:\.\d+)?|[\pL_][\pL\w]*|\S`)

// Items cuts a line of text into numbers, words and marks.
func Items(text string) []Value {
	if before, function, ok := strings.Cut(text, "`"); ok && strings.Contains(before, "(") {
		text = before[:strings.LastIndexByte(before, '(')] + functionName(function)
	}
	if text == "nil" || text == "<nil>" {
		text = "0"
	}
	var items []Value
	for _, item := range textItem().FindAllString(text, -1) {
		n, ok := ParseNumber(item)
		items = append(items, Value{Text: item, Number: n, HasNumber: ok})
	}
	return items
}
