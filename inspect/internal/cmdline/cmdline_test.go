package cmdline

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for line, want := range map[string]string{
		`a  b	c`:            "a|b|c",
		`"a b"c 'd "e'`:     `a bc|d "e`,
		`a\ b \n "\"\n" ''`: `a b|\n|"\n|`,
		"-c `x + 1` \"open": "-c|x + 1|open",
	} {
		var got []string
		for _, word := range Split(line) {
			got = append(got, word.Text)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("Split(%q) = %q, want %q", line, got, want)
		}
	}
}

func TestQuotedTextIsOneWord(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const alphabet = "a -\t\"'`\\"
	for range 2000 {
		text := make([]byte, random.IntN(8))
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		if words := Split(Quote(string(text))); len(words) != 1 || words[0].Text != string(text) {
			t.Fatalf("%q came back as %v", text, words)
		}
	}
}

func TestSplitRaw(t *testing.T) {
	for line, want := range map[string]string{"-1": "-1", "-f x -- a -- b": "a -- b", "a -- b": "a -- b",
		`-h "--" -- c`: "c"} {
		if _, raw := SplitRaw(line); raw != want {
			t.Errorf("SplitRaw(%q) leaves %q, want %q", line, raw, want)
		}
	}
}

func TestParse(t *testing.T) {
	sets := [][]Option{{{Short: 'f', Long: "format", Kind: Text}, {Short: 'r', Long: "force"},
		{Short: 'c', Long: "count", Kind: Count}}}
	for _, line := range []string{"-rfx -c0x10 a b", "a --form=x --forc --c 16 b", "-format x -r -c 16 -- a b"} {
		v, err := Parse(Split(line), sets)
		if err != nil || v.Text("format") != "x" || !v.Has("force") || v.Int("count", 0) != 16 ||
			!slices.Equal(v.Args, []string{"a", "b"}) {
			t.Errorf("Parse(%q) = %v, %v", line, v, err)
		}
	}
	for line, want := range map[string]string{
		"--for x": "unknown or ambiguous option",
		"-c":      "last option requires an argument",
		"-c x":    "Invalid value ('x') for -c (count): Failed to parse as integer",
	} {
		if _, err := Parse(Split(line), sets); err == nil || err.Error() != want {
			t.Errorf("Parse(%q) fails with %v, want %s", line, err, want)
		}
	}
}
