package view

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"rtdb/arch"
	"rtdb/inspect"
	"rtdb/inspect/view/report"
	"rtdb/internal/plural"
	"rtdb/runtime"
)

// A Transcript is what some commands printed on one target.
type Transcript struct {
	target   string
	commands []string
	outputs  [][]outputLine
	failed   map[int]bool // by a command's index
}

// An outputLine is compared by its gist, which leaves out addresses, process numbers, times and spacing.
type outputLine struct{ text, gist string }

var incidental = sync.OnceValue(func() *regexp.Regexp {
	const (
		logPrefix = `^\d{4}-\d\d-\d\d \S+ \S+\[\d+:\d+\]`
		process   = `^Process \d+( launched:.*)?|objc\[\d+\]`
		rule      = `-{3,}`
		address   = `\b0x[0-9a-fA-F]+\b|\b\d{10,}\b`
	)
	return regexp.MustCompile(logPrefix + "|" + process + "|" + rule + "|" + address)
})

// NewTranscript starts an empty transcript.
func NewTranscript(target *arch.Target) *Transcript {
	return &Transcript{target: target.String(), failed: map[int]bool{}}
}

// Add records a command's output, which d has just printed.
func (t *Transcript) Add(d *inspect.Debugger, command, output string) error {
	var lines []outputLine
	err := d.Read(func(rt *runtime.Reader) {
		for line := range strings.Lines(output) {
			gist := incidental().ReplaceAllStringFunc(line, func(match string) string {
				return withoutAddress(rt, match)
			})
			gist = strings.Join(strings.Fields(gist), " ")
			if gist != "" {
				text := strings.ReplaceAll(strings.TrimRight(line, " \r\n"), "\t", "    ")
				lines = append(lines, outputLine{text, gist})
			}
		}
	})
	t.commands = append(t.commands, command)
	t.outputs = append(t.outputs, lines)
	return err
}

// Len is the number of commands so far.
func (t *Transcript) Len() int { return len(t.commands) }

// Fail records that the command with this index did not do what was asked.
func (t *Transcript) Fail(index int) { t.failed[index] = true }

// Failures lists the indexes of the commands that failed on every target. They compared nothing.
func Failures(transcripts ...*Transcript) (indexes []int) {
	for i := range transcripts[0].commands {
		if !slices.ContainsFunc(transcripts, func(t *Transcript) bool { return !t.failed[i] }) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// withoutAddress keeps of a number what is not an address: the mask beside a cache's pointer, the flags in an isa.
func withoutAddress(rt *runtime.Reader, match string) string {
	word, err := strconv.ParseUint(match, 0, 64)
	if err != nil {
		return "_"
	}
	a := &rt.Machine.Addresses
	for _, mask := range [...]uint64{1<<64 - 1, rt.Target.Cache.BucketsMask, rt.Target.Isa.AddressMask} {
		if slices.ContainsFunc([]arch.Range{a.Image, a.LibObjC, a.Debugger, a.Libraries, a.Heap, a.Stack},
			func(r arch.Range) bool { return r.Contains(word & mask) }) {
			return fmt.Sprintf("%#x|address", word&^mask)
		}
	}
	return match
}

// Compare shows, command by command, the lines that are not the same in all the transcripts.
func Compare(transcripts ...*Transcript) *report.Report {
	r := &report.Report{}
	var commands, targets []string
	for _, t := range transcripts {
		targets = append(targets, t.target)
		if len(t.commands) > len(commands) {
			commands = t.commands
		}
		part := &report.Report{Title: "outputs", Target: t.target}
		part.Tables = []*report.Table{{Key: "commands",
			Columns: []string{"command", "differs", "output", "differing_lines", "failed"}}}
		r.Parts = append(r.Parts, part)
	}
	r.Title = "comparing " + strings.Join(targets, ", ")
	summary, differing := &report.Table{Columns: []string{" ", "command", "output"}}, 0
	r.Tables = append(r.Tables, summary)
	failures := Failures(transcripts...)
	for i, command := range commands {
		outputs := make([][]outputLine, len(transcripts))
		for n, t := range transcripts {
			if i < len(t.outputs) {
				outputs[n] = t.outputs[i]
			}
		}
		differences, differs := differingLines(outputs)
		for n, part := range r.Parts {
			part.Tables[0].Add(report.Text(command), report.Flag(differs),
				report.Lines(textsOf(outputs[n])...), report.Lines(differences[n]...),
				report.Flag(transcripts[n].failed[i]))
		}
		mark, verdict := "", "the same"
		if slices.Contains(failures, i) {
			mark, verdict = "!", "fails"
			message := &report.Table{Title: "! " + command, Columns: []string{"on every target"}}
			message.Add(report.Lines(textsOf(outputs[0])...))
			r.Tables = append(r.Tables, message)
		} else if differs {
			mark, verdict = "*", "differs"
			differing++
			r.Tables = append(r.Tables, differenceTables(command, targets, differences)...)
		}
		summary.Add(report.Text(mark), report.Text(command), report.Text(verdict))
	}
	r.Notef("%d of %s differ, apart from addresses. Lines that all targets print are left out.", differing,
		plural.Count(len(commands)-len(failures), "output", "outputs"))
	return r
}

func textsOf(lines []outputLine) (texts []string) {
	for _, line := range lines {
		texts = append(texts, line.text)
	}
	return texts
}

// differingLines gives each output's lines that the others do not all have, or all its lines if only their order
// differs.
func differingLines(outputs [][]outputLine) (differences [][]string, differs bool) {
	differences = make([][]string, len(outputs))
	sameGist := func(a, b outputLine) bool { return a.gist == b.gist }
	if !slices.ContainsFunc(outputs, func(o []outputLine) bool { return !slices.EqualFunc(o, outputs[0], sameGist) }) {
		return differences, false
	}
	counts := make([]map[string]int, len(outputs))
	for n, output := range outputs {
		counts[n] = map[string]int{}
		for _, line := range output {
			counts[n][line.gist]++
		}
	}
	found := false
	for n, output := range outputs {
		for _, line := range output {
			hasOtherCount := func(other map[string]int) bool { return other[line.gist] != counts[n][line.gist] }
			if slices.ContainsFunc(counts, hasOtherCount) {
				differences[n] = append(differences[n], line.text)
				found = true
			}
		}
	}
	if !found {
		for n, output := range outputs {
			differences[n] = textsOf(output)
		}
	}
	return differences, true
}

// differenceTables puts the targets side by side if their lines fit, and otherwise one below another.
func differenceTables(command string, targets []string, differences [][]string) []*report.Table {
	row, width := make([]report.Cell, len(targets)), 0
	for i, lines := range differences {
		if lines == nil {
			lines = []string{"(nothing)"}
		}
		widest := len(targets[i])
		for _, line := range lines {
			widest = max(widest, report.Width(report.Printable(line)))
		}
		row[i] = report.Lines(lines...)
		width += widest + 2
	}
	tables := []*report.Table{{Columns: targets, Rows: [][]report.Cell{row}}}
	if width > report.PageWidth {
		tables = nil
		for i := range targets {
			tables = append(tables, &report.Table{Columns: targets[i : i+1], Rows: [][]report.Cell{row[i : i+1]}})
		}
	}
	tables[0].Title = "* " + command
	return tables
}
