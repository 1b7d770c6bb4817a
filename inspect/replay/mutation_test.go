package replay_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"rtdb/inspect/replay"
)

var allMutations = flag.Bool("all-mutations", false, "change every value of every article, and not a seeded sample")

var (
	// printedValue finds a value in a line of output: a word, a number, a string, a function or a class.
	printedValue = regexp.MustCompile("(?:= |: |0x\\w+ |`|^<?)(0x[0-9a-f]+|\\d+\\b|\"[\\w@:,]+\"|[-+]\\[\\w+ \\w+|" +
		"[A-Z][a-z]+(?:$|:)|YES|main\\b)")
	// notCompared finds what the manual says is not compared: the numbers of frames, arguments and line numbers,
	// what is below main, logs, and an IMP that is stored mixed with its class.
	notCompared = regexp.MustCompile(`frame #\d+: \w+|\(self=.*|at \w+\.m:.*|.*dyld.*|^2021.*|` +
		`= (?:3357760|11504|48904)|0+bf08`)
)

// A mutation is an article with one value of one step's output changed.
type mutation struct {
	article, line string
	step          int // its Number
}

func otherValue(value string, random *rand.Rand) string {
	if n, err := strconv.ParseUint(value, 10, 64); err == nil && n < 1<<32 {
		return fmt.Sprint(n + 40 + random.Uint64N(40))
	} else if err == nil {
		return "41"
	}
	switch {
	case strings.HasPrefix(value, "0x"): // any one address is as good as another, so it becomes a count
		return fmt.Sprintf("0x%0*x", len(value)-2, 41+2*random.IntN(40))
	case value == "YES":
		return "NO"
	}
	return value[:len(value)-1] + "x" + value[len(value)-1:]
}

func mutationsOf(article string, report *replay.Report, random *rand.Rand) (all []mutation) {
	lines := strings.Split(article, "\n")
	for _, run := range report.Runs {
		for _, step := range run.Steps {
			for i := step.Line; step.Verdict == replay.Same && i < len(lines); i++ {
				line := lines[i]
				if strings.HasPrefix(line, "(lldb)") || strings.HasPrefix(line, "```") {
					break
				}
				if strings.HasSuffix(line, "// not compared") {
					continue
				}
				blank := func(s string) string { return strings.Repeat("~", len(s)) }
				for _, at := range printedValue.FindAllStringSubmatchIndex(notCompared.ReplaceAllStringFunc(line,
					blank), -1) {
					lines[i] = line[:at[2]] + otherValue(line[at[2]:at[3]], random) + line[at[3]:]
					all = append(all, mutation{strings.Join(lines, "\n"), lines[i], step.Number})
				}
				lines[i] = line
			}
		}
	}
	return all
}

func verdictOf(report *replay.Report, number int) replay.Verdict {
	for _, run := range report.Runs {
		for _, step := range run.Steps {
			if step.Number == number {
				return step.Verdict
			}
		}
	}
	return ""
}

func TestNoChangedValuePasses(t *testing.T) {
	t.Parallel()
	const sampled, perArticle = 50, 1
	random, total := rand.New(rand.NewPCG(12, 3)), 0
	all := articles(t)
	if !*allMutations {
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		all = all[:sampled]
	}
	for _, a := range all {
		original, _ := run(t, a.text, a.options)
		mutations := mutationsOf(a.text, original, random)
		random.Shuffle(len(mutations), func(i, j int) { mutations[i], mutations[j] = mutations[j], mutations[i] })
		if !*allMutations {
			mutations = mutations[:min(len(mutations), perArticle)]
		}
		total += len(mutations)
		for _, m := range mutations {
			report, out := run(t, m.article, a.options)
			// A stand-in takes whatever name the output has, and the report says so.
			if isCopied := strings.Contains(out, "agreeing proves nothing"); report.Passed() && !isCopied ||
				verdictOf(report, m.step) == replay.Same && report.Differ == 0 {
				t.Errorf("%s: step %d passes with\n%s\n%s", a.name, m.step, m.line, out)
			}
		}
	}
	t.Logf("%d values changed", total)
	if total < 20 {
		t.Error("the test finds too few values to change")
	}
}
