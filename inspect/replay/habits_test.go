package replay_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"rtdb/arch"
	"rtdb/inspect/replay"
)

// Each rule of replay has a small article here that fails without it. A chunk of an archive is the article, a line
// ==>, and lines that the report must have or, after a !, must not. Before those, a line "--on TARGET..." replaces the
// usual Intel Mac, with no target for a free choice, and "--at LINE" gives a stop. {{lamp}} stands for lampProgram.

const lampProgram = `@implementation Lamp { long watts; }
- (void)glow {}
@end
int main(void) {
    Lamp *lamp = [Lamp alloc];
    [lamp glow];
    return 0;
}`

type sample struct {
	name, text string
	options    replay.Options
	want       []string // in the report
}

func TestAuthorsHabits(t *testing.T) {
	t.Parallel()
	for _, a := range articles(t) {
		t.Run(a.name, func(t *testing.T) {
			_, out := run(t, a.text, a.options)
			expect(t, out, a.want...)
		})
	}
}

func articles(t *testing.T) (all []sample) {
	for _, a := range [][2]string{{"cache.md", "x86_64/818.2"}, {"growth.md", "x86_64/781"},
		{"arm64.md", "arm64/818.2"}} {
		options := replay.Options{Targets: []*arch.Target{arch.MustParse(a[1])}}
		all = append(all, sample{name: a[0], text: load(t, a[0]), options: options})
	}
	for _, archive := range strings.Fields("addresses habits inside listings slots standins stops targets verdicts") {
		for _, f := range txtar.Parse([]byte(load(t, archive+".txtar"))).Files {
			all = append(all, parseSample(f))
		}
	}
	return all
}

func parseSample(f txtar.File) sample {
	text, want, _ := strings.Cut(string(f.Data), "==>\n")
	s := sample{name: f.Name, text: strings.ReplaceAll(text, "{{lamp}}", lampProgram), options: intel()}
	s.options.Name = "article.md"
	for line := range strings.SplitSeq(strings.TrimSpace(want), "\n") {
		switch flag, value, _ := strings.Cut(line, " "); flag {
		case "--on":
			s.options.Targets = nil
			for target := range strings.FieldsSeq(value) {
				s.options.Targets = append(s.options.Targets, arch.MustParse(target))
			}
		case "--at":
			number, _ := strconv.Atoi(value) // replay refuses line 0
			s.options.At = append(s.options.At, replay.Line{File: s.options.Name, Number: number})
		default:
			if _, err := strconv.Atoi(flag); err == nil && (value == "same" || value == "skipped") {
				line += "  " // it is a step's verdict, and not one of the counts at the end
			}
			s.want = append(s.want, line)
		}
	}
	return s
}
