package lldb

import (
	"strings"
	"unicode/utf8"
)

// tidy undoes what a web page or a word processor does to a command: a prompt before it, and typographic spaces,
// quotes and dashes. Text inside quotes is left alone.
func tidy(line string) string {
	if utf8.RuneCountInString(line) < len(line) { // it is not all ASCII
		line = plainPunctuation(line)
	}
	line = strings.TrimSpace(line)
	return strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(line, "(lldb)"), "(rtdb)"))
}

func plainPunctuation(line string) string {
	var plain strings.Builder
	var closer, straight rune // of the quote that is open
	for _, r := range line {
		switch {
		case closer != 0 && (r == closer || r == straight):
			r, closer = straight, 0
		case closer != 0:
		case r == '"' || r == '\'':
			closer, straight = r, r
		case r == '“':
			r, closer = '"', '”'
			straight = r
		case r == '‘':
			r, closer = '\'', '’'
			straight = r
		case r == '\u00a0' || r == '\u3000' || r == '\ufeff':
			r = ' '
		case r == '—':
			plain.WriteByte('-')
			r = '-'
		case r == '–':
			r = '-'
		}
		plain.WriteRune(r)
	}
	return plain.String()
}
