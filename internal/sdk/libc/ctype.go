package libc

import "rtdb/internal/sdk/builtin"

// The locale is always "C".
var ctypeHeader = builtin.Header{
	Path: "ctype.h", Module: builtin.LibC,
	Functions: []row{
		{"int isalpha(int c)", inRanges("azAZ")},
		{"int isdigit(int c)", inRanges("09")},
		{"int isnumber(int c)", inRanges("09")},
		{"int isalnum(int c)", inRanges("azAZ09")},
		{"int isxdigit(int c)", inRanges("afAF09")},
		{"int islower(int c)", inRanges("az")},
		{"int isupper(int c)", inRanges("AZ")},
		{"int isspace(int c)", inRanges("\t\r  ")},
		{"int isblank(int c)", inRanges("\t\t  ")},
		{"int ispunct(int c)", inRanges("!/:@[`{~")},
		{"int isprint(int c)", inRanges(" ~")},
		{"int isgraph(int c)", inRanges("!~")},
		{"int iscntrl(int c)", inRanges("\x00\x1f\x7f\x7f")},
		{"int isascii(int c)", inRanges("\x00\x7f")},
		{"int tolower(int c)", func(c *call) { c.ReturnInt(toLower(c.IntArg(0))) }},
		{"int toupper(int c)", func(c *call) { c.ReturnInt(toUpper(c.IntArg(0))) }},
	},
}

// inRanges tests a character against pairs of first and last characters.
func inRanges(pairs string) builtin.Func {
	return func(c *call) {
		char, inside := c.IntArg(0), false
		for i := 0; i < len(pairs); i += 2 {
			inside = inside || int(pairs[i]) <= char && char <= int(pairs[i+1])
		}
		c.ReturnBool(inside)
	}
}

func toLower(char int) int {
	if 'A' <= char && char <= 'Z' {
		return char - 'A' + 'a'
	}
	return char
}

func toUpper(char int) int {
	if 'a' <= char && char <= 'z' {
		return char - 'a' + 'A'
	}
	return char
}
