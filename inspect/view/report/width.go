package report

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

// Printable replaces control characters and bytes that are not UTF-8 with their escapes.
func Printable(s string) string {
	if isPlainASCII(s) {
		return s
	}
	var out strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if strconv.IsGraphic(r) && (r != utf8.RuneError || size > 1) {
			out.WriteString(s[:size])
		} else {
			out.WriteString(strings.Trim(strconv.Quote(s[:size]), `"`))
		}
		s = s[size:]
	}
	return out.String()
}

func isPlainASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' })
}

// Width is how many columns printable text takes. A Chinese character takes two.
func Width(s string) int {
	if isPlainASCII(s) {
		return len(s)
	}
	// With no locale, a character of ambiguous width takes one column, so that output is the same everywhere.
	return new(runewidth.Condition).StringWidth(s)
}

// Clip makes text printable, and ends it with "..." if it is wider than width.
func Clip(s string, width int) string {
	return new(runewidth.Condition).Truncate(Printable(s), width, "...")
}

// fitting returns the length of the longest start of s that fits the width, but at least one character's.
func fitting(s string, width int) int {
	for i, r := range s {
		width -= Width(string(r))
		if width < 0 && i > 0 {
			return i
		}
	}
	return len(s)
}

// Wrap breaks printable text into lines: at a space or after a selector's colon if there is one, else anywhere.
func Wrap(s string, width int) (wrapped []string) {
	for {
		end := fitting(s, width)
		if end == len(s) {
			return append(wrapped, s)
		}
		if at := strings.LastIndex(s[:end+1], " "); at > 0 {
			end = at
		} else if at := strings.LastIndex(s[:end], ":"); at > 0 {
			end = at + 1
		}
		wrapped = append(wrapped, s[:end])
		s = strings.TrimLeft(s[end:], " ")
		if s == "" {
			return wrapped
		}
	}
}
