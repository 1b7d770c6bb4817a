// Package replay runs the LLDB transcript of a published article, and checks
// each step against what the article shows.
//
// A transcript leaves much unsaid: the CPU and objc4 release, where the program
// was stopped, and where the author's linker put each selector. A plan is one
// guess at all that. An attempt runs the commands under a plan, learning which
// of rtdb's addresses each of the author's stands for. Runs repeat exactly and
// cost about a millisecond, so replay tries plans until the steps agree best.
package replay

import (
	"cmp"
	"errors"
	"fmt"

	"rtdb/arch"
	"rtdb/inspect"
	"rtdb/inspect/replay/internal/article"
)

// The limits. An article is not trusted, and the search runs it many times.
const (
	MaxArticleSize = article.MaxSize
	// MaxSteps is the most commands that an article may have.
	MaxSteps = 2000

	stepBudget = 3_000_000 // for the program, and for each expression
	heapLimit  = 256 << 20
)

// ErrNoTranscript is the answer for an article without one LLDB command.
var ErrNoTranscript = errors.New("the article has no LLDB transcript in its text; replay cannot read screenshots")

// Options say what to replay an article on.
type Options struct {
	// Program names the sources and their flags; its Target is not used. With no
	// sources, the program is put together from the article's listings.
	Program inspect.Options
	// Targets are those to choose from. None means all that Apple shipped.
	Targets []*arch.Target
	// At lists the stops in order. With none, replay looks for them.
	At []Line
	// Name is the article's file name. In At, it stands for the article's own lines.
	Name string
}

// A Line is a line of a source file.
type Line struct {
	File   string
	Number int
}

// Run replays an article, which is Markdown, HTML or plain text. A program that
// is given and does not compile gives an *inspect.BuildError.
func Run(text string, options Options) (*Report, error) {
	read, err := article.Read(text)
	switch {
	case err != nil:
		return nil, err
	case len(read.Steps) == 0:
		return nil, ErrNoTranscript
	case len(read.Steps) > MaxSteps:
		return nil, fmt.Errorf("the article has %d commands; the limit is %d", len(read.Steps), MaxSteps)
	}
	steps := parseSteps(read.Steps)
	r := replayer{options: options, pieces: read.Pieces, targets: newTargetList(options.Targets, text, steps), classes: classAddresses(steps)}
	r.lastLine = steps[len(steps)-1].Line
	report := &Report{}
	for _, run := range splitRuns(steps, read.Pieces) {
		if err := r.replay(run, report); err != nil {
			return nil, err
		}
	}
	return report, nil
}

// replayer holds what the runs of one article share.
type replayer struct {
	options  Options
	pieces   []article.Piece
	targets  *targetList
	classes  map[uint64]string // the author's class addresses, from anywhere in the article
	lastLine int               // of the last command
	previous *program          // of the last run that had one
	work     int               // done so far, in commands
}

// replay adds one run to the report.
func (r *replayer) replay(steps []*step, report *Report) error {
	targets, clues := r.targets.narrow(steps)
	programs, missing := r.programs(steps, targets[0])
	var chosen *search
	var failure error
	for _, built := range programs {
		s, err := r.searchEitherARC(built, steps, targets)
		if err != nil {
			failure = cmp.Or(failure, err)
			continue
		}
		if built.doubtful && (s.best.wrong > 0 || s.best.same*2 <= len(steps)) {
			continue
		}
		if chosen == nil || s.best.same > chosen.best.same {
			chosen = s
		}
		if s.best.perfect() || s.tired() {
			break
		}
	}
	if chosen == nil {
		report.add(skippedRun(steps, missing))
		return failure
	}
	r.previous = chosen.program
	r.targets.prefer(chosen.best.plan.target)
	report.add(chosen.describe(clues))
	report.resume = chosen.resume
	return nil
}

// programs returns those that a run may have been made with, or says what the article lacks.
func (r *replayer) programs(steps []*step, target *arch.Target) (programs []*program, missing string) {
	if options := r.options.Program; len(options.Sources) > 0 || len(options.Files) > 0 {
		return []*program{cmp.Or(r.previous, newProgram(options))}, ""
	}
	if r.work > 2*maxWork {
		return nil, "the article has too many runs and listings to search; name the sources"
	}
	programs, missing = r.assemble(steps, target)
	if r.previous != nil && (programs == nil || programs[0].doubtful) {
		again := *r.previous
		again.doubtful, programs = true, append(programs, &again)
	}
	return programs, missing
}

// searchEitherARC also tries an article's code without ARC. A listing does not show
// whether it was on, but a class's flags and methods do.
func (r *replayer) searchEitherARC(built *program, steps []*step, targets []*arch.Target) (*search, error) {
	s, err := r.search(built, steps, targets)
	if manual := built.withoutARC(); err == nil && manual != nil && s.best.hintsAtARC() {
		if other, err := r.search(manual, steps, targets); err == nil && other.best.same > s.best.same {
			return other, nil
		}
	}
	return s, err
}

func (r *replayer) search(built *program, steps []*step, targets []*arch.Target) (*search, error) {
	s := &search{replayer: r, program: built, steps: steps, endless: map[*step]bool{}}
	if err := s.findStops(targets[0]); err != nil {
		return nil, err
	}
	s.chooseTarget(targets)
	return s, s.best.failure
}
