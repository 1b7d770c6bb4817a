package replay_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"rtdb/inspect/replay/internal/article"
	"rtdb/inspect/replay/internal/output"
	"rtdb/inspect/replay/internal/transcript"
	"rtdb/internal/pick"
)

var update = flag.Bool("update", false, "rewrite what reading.txtar expects; read the difference before you keep it")

// TestReading runs no program. Each chunk of the archive is an article, a line ==>, and all that replay finds in it.
func TestReading(t *testing.T) {
	t.Parallel()
	archive := txtar.Parse([]byte(load(t, "reading.txtar")))
	for i, f := range archive.Files {
		t.Run(f.Name, func(t *testing.T) {
			text, want, _ := strings.Cut(string(f.Data), "==>\n")
			got := outline(t, text)
			archive.Files[i].Data = []byte(text + "==>\n" + got)
			if got != want && !*update {
				t.Errorf("got\n%swant\n%s", got, want)
			}
		})
	}
	if *update {
		if err := os.WriteFile("testdata/reading.txtar", txtar.Format(archive), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// outline has a line for each piece of code, run, step and fact.
func outline(t *testing.T, text string) string {
	read, err := article.Read(text)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, p := range read.Pieces {
		kind := [...]string{"interface", "implementation", "method", "main", "statements", "helper"}[p.Kind]
		code := strings.Join(strings.Fields(p.Text()), " ")
		lines = append(lines, fmt.Sprintf("%d %s %v%s: %s", p.Start(), kind, p.Names, p.Category, code))
	}
	runs := transcript.SplitRuns(transcript.Parse(read.Steps), read.Pieces)
	for i, run := range runs {
		if i > 0 {
			lines = append(lines, pick.If(transcript.IsRebuilt(runs[i-1], run), "a new build", "a new run"))
		}
		for _, s := range run {
			lines = append(lines, fmt.Sprintf("%d (lldb) %s%s", s.Line, s.Command, traits(s)))
			lines = append(lines, findings(s.Want)...)
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

// when is a word with a space before it, or nothing.
func when(holds bool, format string, args ...any) string {
	return pick.If(holds, " "+fmt.Sprintf(format, args...), "")
}

func traits(s *transcript.Step) string {
	words := when(s.AfterBreak, "pause") + when(s.MovedOn, "moved") + when(s.Revisits, "revisits") +
		when(s.Launches(), "launches") + when(s.Moves(), "moves") + when(s.Controls(), "controls") +
		when(s.ReadsRegisters(), "register(%s)", s.Register()) + when(s.Variables != nil, "%v", s.Variables)
	return when(words != "", " |%s", words)
}

func findings(out output.Output) (lines []string) {
	kind := [...]string{"", "result", "memory", "registers", "frames", "text", "code", "error"}[out.Kind]
	if kind != "" {
		lines = append(lines, "    "+kind+when(out.Type != "", "(%s)", out.Type)+
			when(out.Number >= 0, "$%d", out.Number)+when(output.IsAddress(out.Pointer()), "at %#x", out.Pointer())+
			when(out.Kind == output.Error, "%v", out.Failure))
	}
	for _, f := range append(out.Status, out.Facts...) {
		if out.Kind == output.Text {
			f.Summary = ""
			for _, item := range output.Items(f.Text) {
				f.Summary += pick.If(item.HasNumber, "#", "") + item.Text + "·"
			}
		}
		lines = append(lines, "     "+when(f.Name != "", "%s:", f.Name)+when(f.Size > 0, "+%d/%d", f.Offset, f.Size)+
			when(f.HasNumber, "%#x", f.Number)+when(f.Summary != "", "%s", f.Summary)+when(f.IsBlank(), "(blank)")+
			when(f.Selector() != "", "@selector(%s)", f.Selector())+when(f.Optional, "(optional)")+
			when(f.IsInLibrary(), "(library)"))
	}
	for _, log := range out.Logs {
		lines = append(lines, "    log "+log)
	}
	return lines
}
