package libc

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"rtdb/arch"
	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
)

// Wide strings. In the "C" locale a byte is the wide character of the same value, and only ASCII has classes.

const wcharSize = 4

var wcharHeader = builtin.Header{
	Path: "wchar.h", Includes: []string{"stdio.h", "stdlib.h", "string.h", "time.h", "wctype.h"},
	Text: []string{
		"#define WCHAR_MAX __WCHAR_MAX__", "#define WCHAR_MIN (-WCHAR_MAX - 1)",
		"static inline wchar_t *wmemcpy(wchar_t *to, const wchar_t *s, size_t n) { return memcpy(to, s, 4 * n); }",
		"static inline wchar_t *wmemmove(wchar_t *to, const wchar_t *s, size_t n) { return memmove(to, s, 4 * n); }",
		"static inline wchar_t *wmemset(wchar_t *to, wchar_t c, size_t n) { while (n--) to[n] = c; return to; }",
		"static inline wchar_t *wcscpy(wchar_t *to, const wchar_t *s) { return wmemcpy(to, s, wcslen(s) + 1); }",
		"static inline wchar_t *wcscat(wchar_t *to, const wchar_t *s) { wcscpy(to + wcslen(to), s); return to; }",
		"static inline wchar_t *wcsdup(const wchar_t *s) { return wcscpy(malloc(4 * wcslen(s) + 4), s); }",
		"static inline wchar_t *wcsncpy(wchar_t *to, const wchar_t *s, size_t n) { " +
			"return wmemcpy(wmemset(to, 0, n), s, wcsnlen(s, n)); }",
		"static inline int wcscmp(const wchar_t *a, const wchar_t *b) { return wcsncmp(a, b, -1); }",
		"static inline wint_t btowc(int c) { return c == EOF ? WEOF : (unsigned char)c; }",
		"static inline int wctob(wint_t c) { return (unsigned)c < 256 ? c : EOF; }",
	},
	Functions: []row{
		{"size_t wcslen(const wchar_t *s)", func(c *call) { c.ReturnInt(len(wideArg(c, 0, math.MaxUint64))) }},
		{"size_t wcsnlen(const wchar_t *s, size_t n)", func(c *call) { c.ReturnInt(len(wideArg(c, 0, c.Arg(1)))) }},
		{"int wcsncmp(const wchar_t *a, const wchar_t *b, size_t n)", func(c *call) {
			c.ReturnInt(slices.Compare(wideArg(c, 0, c.Arg(2)), wideArg(c, 1, c.Arg(2))))
		}},
		{"wchar_t *wcschr(const wchar_t *s, wchar_t c)", func(c *call) {
			returnWideAt(c, slices.Index(append(wideArg(c, 0, math.MaxUint64), 0), rune(c.Arg(1))))
		}},
		{"wchar_t *wcsrchr(const wchar_t *s, wchar_t c)", wcsrchr},
		{"wchar_t *wcsstr(const wchar_t *s, const wchar_t *part)", wcsstr},
	},
}

var wctypeHeader = builtin.Header{
	Path: "wctype.h", Includes: []string{"ctype.h", "stddef.h"},
	Text: []string{
		"typedef int wint_t;", "#define WEOF ((wint_t)-1)",
		"static inline wint_t towlower(wint_t c) { return isascii(c) ? tolower(c) : c; }",
		"static inline wint_t towupper(wint_t c) { return isascii(c) ? toupper(c) : c; }",
	},
	TargetText: func(*arch.Target) (rows []string) {
		for class := range strings.FieldsSeq(
			"alnum alpha blank cntrl digit graph lower print punct space upper xdigit") {
			rows = append(rows, "static inline int isw"+class+"(wint_t c) { return isascii(c) && is"+class+"(c); }")
		}
		return rows
	},
}

// wideArg reads a wide string, as far as its terminator or a limit.
func wideArg(c *call, i int, limit uint64) (text []rune) {
	for addr := c.Arg(i); uint64(len(text)) < limit && c.Mem.U32(addr) != 0; addr += wcharSize {
		text = append(text, rune(c.Mem.U32(addr)))
	}
	return text
}

// returnWideAt returns a pointer to a character of the first argument, or null for a negative index.
func returnWideAt(c *call, index int) {
	c.Return(pick.If(index < 0, 0, c.Arg(0)+wcharSize*uint64(index)))
}

func wcsrchr(c *call) {
	text := append(wideArg(c, 0, math.MaxUint64), 0)
	last := len(text) - 1
	for last >= 0 && text[last] != rune(c.Arg(1)) {
		last--
	}
	returnWideAt(c, last)
}

func wcsstr(c *call) {
	before, _, found := strings.Cut(string(wideArg(c, 0, math.MaxUint64)), string(wideArg(c, 1, math.MaxUint64)))
	returnWideAt(c, pick.If(found, utf8.RuneCountInString(before), -1))
}

func mbstowcs(c *call) {
	text, written := c.StringArg(1), uint64(0)
	if c.Arg(0) == 0 {
		c.ReturnInt(len(text))
		return
	}
	for ; written < min(c.Arg(2), uint64(len(text)+1)); written++ {
		c.Mem.SetU32(c.Arg(0)+wcharSize*written, uint32(c.Mem.U8(c.Arg(1)+written)))
	}
	c.Return(min(written, uint64(len(text))))
}

func wcstombs(c *call) {
	limit := pick.If(c.Arg(0) == 0, math.MaxUint64, c.Arg(2))
	var text []byte
	for _, r := range wideArg(c, 1, limit) {
		if uint32(r) > math.MaxUint8 {
			c.ReturnInt(-1)
			return
		}
		text = append(text, byte(r))
	}
	if c.Arg(0) != 0 {
		c.Mem.Write(c.Arg(0), append(text, 0)[:min(uint64(len(text)+1), limit)])
	}
	c.ReturnInt(len(text))
}
