package article

import (
	"html"
	"strconv"
	"strings"

	"rtdb/inspect/replay/internal/pattern"
)

var (
	ruledGutter = pattern.Lazy(`^\s*\|?\s*\d+\s*\| ?(.*?)\s*\|?\s*$`)
	plainGutter = pattern.Lazy(`^\s*([1-9]\d*)[.:]?(?:\s|$)`)
	entity      = pattern.Lazy(`&(#\d+|#x[0-9a-fA-F]+|lt|gt|amp|quot);`)
	plainSpaces = strings.NewReplacer("\u00a0", " ", "\u2002", " ", "\u2003", " ", "\u3000", " ", "\u200b", "")
)

// tidy removes what sites add to a listing: line numbers, the copy button's
// label, entities that were escaped twice, and spaces that only look like one.
func (b *block) tidy() {
	for i := range b.lines {
		text := strings.TrimRight(plainSpaces.Replace(b.lines[i].Text), " \t")
		for _, label := range []string{"复制代码", "複製代碼", "Copy the code", "Copy code"} {
			text = strings.TrimSuffix(text, label)
		}
		text = entity().ReplaceAllStringFunc(text, html.UnescapeString)
		b.lines[i].Text = ruledGutter().ReplaceAllString(text, "$1")
	}
	b.dropLineNumbers()
}

// dropLineNumbers removes numbers that count up at the start of consecutive lines.
func (b *block) dropLineNumbers() {
	numberOf := func(i int) (n, length int) {
		if m := plainGutter().FindStringSubmatch(b.lines[i].Text); m != nil {
			n, _ = strconv.Atoi(m[1])
			return n, len(m[0])
		}
		return 0, 0
	}
	for start := 0; start < len(b.lines); start++ {
		first, _ := numberOf(start)
		end := start + 1
		for ; first > 0 && end < len(b.lines); end++ {
			if n, _ := numberOf(end); n != first+end-start {
				break
			}
		}
		if end-start < 2 {
			continue
		}
		for ; start < end; start++ {
			_, length := numberOf(start)
			b.lines[start].Text = b.lines[start].Text[length:]
		}
		start--
	}
}
