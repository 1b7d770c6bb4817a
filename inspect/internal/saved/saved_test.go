package saved

import (
	"strings"
	"testing"

	"rtdb/inspect"
)

// Whatever a source or a command's output holds, it stays inside its own listing or entry.
func FuzzASessionReadsBack(f *testing.F) {
	f.Add("int main(void) {}", "(int) $0 = 1", "robots")
	f.Add("/*\n```\n````\n*/", "(rtdb) quit\n(....) more\n```", "--> <!-- rtdb session {} -->")
	f.Fuzz(func(t *testing.T, source, output, name string) {
		written := Session{
			Settings: Settings{Target: "arm64", Name: name},
			Files:    []inspect.File{{Name: "main.m", Text: source}},
			Entries:  []Entry{{Command: "expression", Input: []string{"1", ""}, Output: output}, {Command: "bt"}},
		}
		read, err := Parse(strings.Split(written.Markdown(), "\n"))
		if err != nil || len(read.Files) != 1 || len(read.Entries) != 2 || len(read.Entries[0].Input) != 2 {
			t.Fatalf("read %+v, %v from\n%s", read, err, written.Markdown())
		}
		if read.Files[0].Text != strings.TrimSuffix(source, "\n")+"\n" {
			t.Errorf("the source came back as %q", read.Files[0].Text)
		}
		if got := read.Entries[0].Output; strings.Join(strings.Fields(got), " ") !=
			strings.Join(strings.Fields(output), " ") {
			t.Errorf("the output came back as %q", got)
		}
		_, _ = Parse(strings.Split(settingsStart+name+"\n"+source, "\n")) // a damaged file must not cause a panic
	})
}
