package replay

import (
	"cmp"
	"errors"
	"strings"
	"testing/fstest"

	"rtdb/inspect"
	"rtdb/inspect/internal/saved"
	"rtdb/inspect/lldb"
)

// A session that rtdb saved leaves nothing to guess: it names its target and its seed, and runs repeat exactly. So
// each line of it must come out the same, addresses and views included.

// sessionBudget is far above an article's, since a session is run only once.
const sessionBudget = 1_000_000_000

func replaySession(session *saved.Session, options inspect.Options) (*Report, error) {
	if err := session.Apply(&options); err != nil {
		return nil, err
	}
	if len(options.Sources) == 0 && len(options.Files) == 0 {
		return nil, errors.New("the session was of a folder or a project; name that after the article")
	}
	options.StepBudget = sessionBudget
	built, err := inspect.Open(options)
	if err != nil {
		return nil, err
	}
	defer built.Close()
	built.SetFS(fstest.MapFS{}) // the article's commands get no files
	d, steps, err := playSession(session, built, options)
	if err != nil {
		return nil, err
	}
	target := d.Target().String()
	d.Close()
	report := &Report{resume: func() (*inspect.Debugger, error) {
		d, _, err := playSession(session, built, options)
		if err == nil {
			forgetCommands(d)
		}
		return d, err
	}}
	report.add(Session{Target: target, Fits: []string{target}, Steps: steps,
		Notes: []string{"a session that rtdb saved: each line is compared"}})
	return report, nil
}

func playSession(session *saved.Session, built *inspect.Debugger,
	options inspect.Options) (*inspect.Debugger, []Step, error) {
	d, err := built.Fork(options)
	if err != nil {
		return nil, nil, err
	}
	var printed strings.Builder
	var input []string
	readLine := func(string) (line string, ok bool) {
		if len(input) == 0 {
			return "", false
		}
		line, input = input[0], input[1:]
		return line, true
	}
	commands := lldb.New(d, &printed, lldb.Options{ReadLine: readLine, Args: options.Args, Env: options.Env})
	var steps []Step
	for i, entry := range session.Entries {
		input = entry.Input
		printed.Reset()
		err := commands.Execute(entry.Command)
		step := Step{Number: i + 1, Line: entry.Line, Command: entry.Command, Ran: entry.Command,
			Output: printed.String(), Verdict: Skipped}
		step.Differences = differingLines(entry.Output, step.Output)
		switch {
		case errors.Is(err, lldb.ErrSealed):
			step.Differences, step.Reason = nil, "it would read or write a file of this computer"
		case step.Differences != nil:
			step.Verdict = Differs
		case step.Output == "":
			step.Reason = "it ran, and prints nothing to compare"
		default:
			step.Verdict = Same
		}
		steps = append(steps, step)
	}
	return d, steps, nil
}

// differingLines gives the first few lines that are not the same, whatever their spacing.
func differingLines(theirs, ours string) (differences []Difference) {
	const most = 5
	want, got := wordsByLine(theirs), wordsByLine(ours)
	at := func(lines []string, i int) string {
		if i < len(lines) {
			return lines[i]
		}
		return ""
	}
	for i := 0; i < max(len(want), len(got)) && len(differences) < most; i++ {
		if theirs, ours := at(want, i), at(got, i); theirs != ours {
			differences = append(differences,
				Difference{Article: cmp.Or(theirs, "no more"), Rtdb: cmp.Or(ours, "no more")})
		}
	}
	return differences
}

func wordsByLine(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return lines
}
