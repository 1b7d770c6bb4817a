package unistr

import (
	"fmt"
	"slices"
	"strings"
)

// Quoted gives t as it stands in a collection's description: bare if it is all
// ASCII letters and digits, and otherwise in quotes, with escapes.
func (t Text) Quoted() string {
	if len(t) > 0 && !slices.ContainsFunc(t, needsQuotes) {
		return t.String()
	}
	var out strings.Builder
	out.WriteByte('"')
	for _, unit := range t {
		const plain, letters = "\"\\\a\b\f\n\t\v", `"\abfntv`
		if unit >= 0x80 {
			fmt.Fprintf(&out, `\U%04x`, unit)
		} else if i := strings.IndexByte(plain, byte(unit)); i >= 0 {
			out.WriteByte('\\')
			out.WriteByte(letters[i])
		} else {
			out.WriteByte(byte(unit))
		}
	}
	out.WriteByte('"')
	return out.String()
}

func needsQuotes(unit uint16) bool {
	letter := unit | 0x20
	return (letter < 'a' || letter > 'z') && (unit < '0' || unit > '9')
}
