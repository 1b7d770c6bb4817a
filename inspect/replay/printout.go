package replay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rtdb/cause"
	"rtdb/inspect"
	"rtdb/inspect/control"
	"rtdb/inspect/internal/endian"
	"rtdb/inspect/replay/internal/output"
	"rtdb/inspect/replay/internal/transcript"
	"rtdb/inspect/value"
	"rtdb/machine"
)

// The article's facts are read from its text. rtdb's are not: the session tells a listener each value, row of memory
// and frame that it prints, and an error carries its cause. Only what is words by nature is taken as words: a
// description, a log line, a summary, and a value such as a character or an enumerator that shows no number.

// A printout is what rtdb gave for one command. It is the session's lldb.Listener.
type printout struct {
	output.Output
	process process

	text   string
	err    error
	name   string   // the result's $N, if it has one
	source uint64   // where in memory the result came from, or 0
	dumped []byte   // from Address
	path   []string // the names of the latest value and its parents, by depth
}

// execute runs a command that has been rewritten.
func (pl *player) execute(s *transcript.Step, command string) printout {
	pl.printed.Reset()
	pl.logged.Reset()
	got := &pl.listener
	*got = printout{process: pl.process}
	got.err = pl.session.Execute(command)
	got.text = pl.logged.String() + pl.printed.String()
	switch {
	case got.err != nil:
		got.Output = output.Output{Kind: output.Error, Failure: cause.Of(got.err)}
		got.Failure.Message = cmp.Or(got.Failure.Message, "the command failed") // some of LLDB's fail without a word
	case s.Describes():
		// The description comes after whatever the program prints on the way.
		got.Output = output.Parse(strings.Split(pl.logged.String()+"\n"+pl.printed.String(), "\n"), true)
		pl.hasDescribed = true
	}
	got.Logs = output.Parse(strings.Split(pl.logged.String(), "\n"), true).Logs
	return *got
}

// Value adds a fact for each leaf of a printed tree. As in the article's, a wrapper goes by its parent's name.
func (p *printout) Value(v *inspect.Value, depth int, format value.Format) {
	name := v.Name
	switch {
	case p.Kind == output.Nothing:
		p.Kind, p.Type = output.Result, v.TypeName()
		p.source, _ = v.Address()
		if _, isNumbered := transcript.ResultNumber(name); isNumbered {
			p.name = name
		}
		name = ""
	case depth > 0 && output.IsWrapper(name):
		name = p.path[depth-1]
	}
	p.path = append(p.path[:depth], name)
	if v.IsPointer() || v.NumChildren() == 0 || v.HidesChildren() {
		n, isNumber := v.Number(format)
		p.Facts = append(p.Facts, output.Fact{Name: name, Value: shown(v.Line(format), n, isNumber, v.Summary())})
	}
}

// Register adds a register, with the symbol or the string that it points at.
func (p *printout) Register(v *inspect.Value, format value.Format) {
	n, isNumber := v.Number(format)
	note := p.process.Note(n)
	p.Kind = output.Registers
	text := strings.TrimSpace(v.Text(format) + "  " + note)
	p.Facts = append(p.Facts, output.Fact{Name: v.Name, Value: shown(text, n, isNumber, note)})
}

// shown is a number with its summary, or else the words that stand in place of a number.
func shown(text string, n uint64, isNumber bool, summary string) output.Value {
	if !isNumber {
		return output.ParseValue(text)
	}
	return output.Value{Text: text, Number: n, HasNumber: true}.With(summary)
}

// Memory adds a row of a dump.
func (p *printout) Memory(address uint64, data []byte, format value.Format, text string) {
	if p.Kind != output.Memory {
		p.Kind, p.Address = output.Memory, address
	}
	n, isNumber := format.Number(data)
	p.dumped = append(p.dumped, data...)
	p.Facts = append(p.Facts, output.Fact{Offset: address - p.Address, Value: shown(text, n, isNumber, "")})
}

// dumpAt returns what rtdb's dump has in the place of one of the article's facts: a word or, with no size, a row.
func (p *printout) dumpAt(theirs output.Fact) (ours output.Fact, found bool) {
	if end := theirs.Offset + theirs.Size; theirs.Size > 0 && end <= uint64(len(p.dumped)) {
		return output.Fact{Value: output.Word(endian.Uint(p.dumped[theirs.Offset:end]))}, true
	}
	i := slices.IndexFunc(p.Facts, func(row output.Fact) bool { return row.Offset == theirs.Offset })
	if i < 0 || theirs.Size > 0 {
		return ours, false
	}
	return p.Facts[i], true
}

// Frame adds a frame. A value that a stop shows before it, such as a function's result, is not compared.
func (p *printout) Frame(f *inspect.Frame) {
	if p.Kind != output.Frames {
		p.Kind, p.Facts = output.Frames, nil
	}
	p.Facts = append(p.Facts, output.Fact{Value: output.Function(f.Symbol)})
}

// Stop adds an exit status or the reason for a stop.
func (p *printout) Stop(stop *control.Stop) {
	name, text := output.StopReason, stop.Description
	if stop.Reason == control.ReasonExit {
		name, text = output.ExitStatus, fmt.Sprint(stop.Status)
	}
	p.Status = append(p.Status, output.Fact{Name: name, Value: output.Value{Text: text, Summary: text}})
}

// Breakpoint adds where a new breakpoint is.
func (p *printout) Breakpoint(b *control.Breakpoint) {
	var function string
	if len(b.Locations) == 1 {
		function = b.Locations[0].Symbol
	}
	p.Status = append(p.Status, output.Fact{Name: output.Place, Value: output.PlaceOf(function, len(b.Locations) == 0)})
}

// halt is what ended an expression early. It is zero if nothing did.
func (p *printout) halt() machine.Stop {
	if run, ok := errors.AsType[*inspect.RunError](p.err); ok {
		return run.Halt
	}
	return machine.Stop{}
}
