package replay

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rtdb/arch"
	"rtdb/inspect"
)

// program is the source that a run is replayed on, built once for each target that is tried.
type program struct {
	options inspect.Options
	built   map[*arch.Target]*inspect.Debugger
	// origins gives, for each file put together from the article, the article's line for each of its own, or 0.
	origins map[string][]int
	notes   []string
	// doubtful says that this is not the code which the article gives for the run, only the best
	// that compiles. It can prove nothing wrong, so it counts only if no step differs.
	doubtful bool
}

func newProgram(options inspect.Options) *program {
	options.StepBudget = stepBudget
	if options.HeapLimit == 0 {
		options.HeapLimit = heapLimit
	}
	options.Stdout, options.Stderr = nil, nil
	return &program{options: options, built: map[*arch.Target]*inspect.Debugger{}}
}

// withoutARC returns the same program with ARC off, or nil if its flags are the user's to give.
func (p *program) withoutARC() *program {
	if p.origins == nil || p.options.NoARC || p.options.ForceARC {
		return nil
	}
	manual := newProgram(p.options)
	manual.options.NoARC, manual.origins, manual.doubtful = true, p.origins, p.doubtful
	manual.notes = append(slices.Clip(p.notes), "  it is built with -fno-objc-arc, which fits the output better")
	return manual
}

// build returns a debugger that is never launched, only forked.
func (p *program) build(target *arch.Target) (*inspect.Debugger, error) {
	if d := p.built[target]; d != nil {
		return d, nil
	}
	options := p.options
	options.Target = target
	d, err := inspect.Open(options)
	p.built[target] = d
	return d, err
}

// open returns a new debugger, with these selectors placed.
func (p *program) open(target *arch.Target, selectors map[string]uint64) (*inspect.Debugger, error) {
	d, err := p.build(target)
	if err != nil {
		return nil, err
	}
	options := p.options
	options.Selectors = selectors
	return d.Fork(options)
}

// articleLine returns the line of the article from which a line of source came, or 0.
func (p *program) articleLine(file string, line int) int {
	if origins := p.origins[filepath.Base(file)]; line >= 1 && line <= len(origins) {
		return origins[line-1]
	}
	return 0
}

// sourceLine is the reverse of articleLine.
func (p *program) sourceLine(articleLine int) (Line, bool) {
	for _, file := range p.options.Files {
		for i, origin := range p.origins[file.Name] {
			if origin == articleLine {
				return Line{file.Name, i + 1}, true
			}
		}
	}
	return Line{}, false
}

// label names a line of source for the user.
func (p *program) label(d *inspect.Debugger, file string, line int) string {
	place := fmt.Sprintf("%s:%d", filepath.Base(file), line)
	if n := p.articleLine(file, line); n > 0 {
		place = fmt.Sprintf("line %d of the article", n)
	} else if p.origins != nil {
		return "after the article's code"
	}
	if _, lines, ok := d.SourceLines(file); ok && line >= 1 && line <= len(lines) {
		place += ": " + strings.TrimSpace(lines[line-1])
	}
	return place
}
