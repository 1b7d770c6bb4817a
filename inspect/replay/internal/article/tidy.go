package article

import (
	"html"
	"strconv"
	"strings"

	"rtdb/inspect/replay/internal/pattern"
)

var (
	ruledGutter = pattern.Lazy(`^\s*\|?\s*\d+\s*\|( ?)(.*?)\s*\|?\s*$`)
	plainGutter = pattern.Lazy(`^\s*(\d+)[.:]?(?:\s|$)`)
	entity      = pattern.Lazy(`&(#\d+|#x[0-9a-fA-F]+|lt|gt|amp|quot);`)
)

// tidy removes what sites add to a listing: line numbers, the copy button's
// label, entities that were escaped twice, and spaces that only look like one.
func (b *block) tidy() {
	for i := range b.lines {
		text := b.lines[i].Text
		for _, space := range []string{"\u00a0", "\u2002", "\u2003", "\u3000"} {
			text = strings.ReplaceAll(text, space, " ")
		}
		text = strings.TrimRight(strings.ReplaceAll(text, "\u200b", ""), " \t")
		for _, label := range []string{"复制代码", "複製代碼", "Copy the code", "Copy code"} {
			text = strings.TrimSuffix(text, label)
		}
		if strings.Contains(text, "&") {
			text = entity().ReplaceAllStringFunc(text, html.UnescapeString)
		}
		if strings.Contains(text, "|") {
			if m := ruledGutter().FindStringSubmatch(text); m != nil {
				text = m[2]
			}
		}
		b.lines[i].Text = text
	}
	b.dropLineNumbers()
}

// dropLineNumbers removes numbers that count up at the start of consecutive lines.
func (b *block) dropLineNumbers() {
	numberOf := func(i int) (n, length int) {
		if text := strings.TrimSpace(b.lines[i].Text); text != "" && text[0] >= '1' && text[0] <= '9' {
			if m := plainGutter().FindStringSubmatch(b.lines[i].Text); m != nil {
				n, _ = strconv.Atoi(m[1])
				return n, len(m[0])
			}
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
