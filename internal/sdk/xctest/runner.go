package xctest

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"rtdb/internal/pick"
	"rtdb/internal/plural"
	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
)

// The runner takes these arguments, each followed by a value.
const (
	onlyArgument   = "-XCTest"
	skipArgument   = "-XCTestSkip"
	resumeArgument = "-XCTestResume"
)

var runnerHeader = builtin.Header{Module: module, Functions: []row{{"int _XCTestMain(void)", runAll}}}

// A tally counts the tests of a suite.
type tally struct{ Tests, Failures, Unexpected, Skipped int }

// progress is what a new process needs to go on after one that crashed.
type progress struct {
	// Next is the index of the first test that has not ended.
	Next       int
	Suite, All tally
	// Crashed names the test that ended the last process.
	Crashed string
}

func (g *progress) count(add func(*tally)) {
	add(&g.Suite)
	add(&g.All)
}

func (g *progress) countFailure(isExpected bool) {
	g.count(func(t *tally) {
		t.Failures++
		if !isExpected {
			t.Unexpected++
		}
	})
}

// Resumption gives the arguments with which a new process goes on after the test that was running, which has failed.
func Resumption(p *builtin.Process) []string {
	s := stateOf(p)
	if !s.isRunning {
		return nil
	}
	after := s.progress
	after.count(func(t *tally) { t.Tests++ })
	after.countFailure(false)
	after.Next, after.Crashed = after.Next+1, s.name
	encoded, _ := json.Marshal(after) // its types always encode
	return []string{resumeArgument, string(encoded)}
}

func valuesOf(args []string, argument string) (values []string) {
	for i := 1; i < len(args); i++ {
		if args[i-1] == argument {
			values = append(values, args[i])
		}
	}
	return values
}

// A suite is a class with the tests of it that are to be run.
type suite struct {
	class       uint64
	invocations []uint64
}

// chooseSuites also gives a name that the arguments have and no test does, if there is one.
func chooseSuites(p *process) (suites []suite, unknown string) {
	only, skipped := valuesOf(p.Args, onlyArgument), valuesOf(p.Args, skipArgument)
	unmatched := slices.Concat(only, skipped)
	base := p.Class("XCTestCase")
	// objc_copyClassList would also write out every built-in class, which costs more than most suites do.
	for _, class := range p.Runtime.Classes() {
		p.Runtime.Realize(class)
	}
	classes := slices.DeleteFunc(p.Runtime.RealizedClasses(), func(class uint64) bool {
		return class == base || !p.Runtime.Inherits(class, base)
	})
	slices.SortFunc(classes, func(a, b uint64) int { return byName(p.ClassName(a), p.ClassName(b)) })
	for _, class := range classes {
		chosen := suite{class: class}
		for _, invocation := range foundation.Elements(p, p.Send(class, "testInvocations")) {
			className, method := p.ClassName(class), p.SelName(p.Send(invocation, "selector"))
			isNamed := func(name string) bool {
				return name == className || name == method || name == className+"/"+method
			}
			unmatched = slices.DeleteFunc(unmatched, isNamed)
			if (only == nil || slices.ContainsFunc(only, isNamed)) && !slices.ContainsFunc(skipped, isNamed) {
				chosen.invocations = append(chosen.invocations, invocation)
			}
		}
		if chosen.invocations != nil {
			suites = append(suites, chosen)
		}
	}
	return suites, cmp.Or(unmatched...)
}

func runAll(c *call) {
	p, s := c.Process, stateOf(c.Process)
	c.Runtime.PushPool()
	suites, unknown := chooseSuites(p)
	if unknown != "" || suites == nil {
		p.Note(strings.TrimSuffix("found no test to run named "+unknown, " named "))
		c.Return(1)
		return
	}
	s.runnerThread = p.ThreadID()
	c.InvokeNamed("atexit", c.FunctionPointer(c.Internal(module, "_XCTCheckExit", checkExit).Addr))
	whole := "All tests"
	if slices.Contains(p.Args, onlyArgument) || slices.Contains(p.Args, skipArgument) {
		whole = "Selected tests"
	}
	bundle, start := p.Name+".xctest", p.Uptime()
	if json.Unmarshal([]byte(cmp.Or(valuesOf(p.Args, resumeArgument)...)), &s.progress) == nil {
		say(p, "\nRestarting after unexpected exit, crash, or test timeout in %s; "+
			"summary will include totals from previous launches.\n", s.Crashed)
	} else {
		announce(p, whole, "started")
		announce(p, bundle, "started")
	}
	first := 0
	for _, each := range suites {
		s.runSuite(c, each, s.Next-first)
		first += len(each.invocations)
	}
	summarize(p, bundle, s.All, start)
	summarize(p, whole, s.All, start)
	c.ReturnBool(s.All.Failures > 0)
}

// checkExit keeps a test that calls exit from passing for the end of the run.
func checkExit(c *call) {
	if s := stateOf(c.Process); s.isRunning {
		c.Abort("the process exited during " + s.name)
	}
}

// runSuite leaves out that many tests, which earlier processes have run.
func (s *state) runSuite(c *call, tests suite, done int) {
	p, name := c.Process, c.ClassName(tests.class)
	start, wasInterrupted := p.Uptime(), strings.HasPrefix(s.Crashed, "-["+name+" ")
	if done >= len(tests.invocations) && !wasInterrupted {
		return
	}
	if !wasInterrupted {
		s.Suite = tally{}
		announce(p, name, "started")
	}
	remaining := tests.invocations[min(max(done, 0), len(tests.invocations)):]
	for i, invocation := range remaining {
		s.name, s.isRunning = testName(p, tests.class, invocation), true
		// As in Xcode, a test case lives until the run ends.
		s.test = p.Send(p.Send(tests.class, "alloc"), "initWithInvocation:", invocation)
		if i == 0 {
			guarded(c, func() { p.Send(tests.class, "setUp") })
		}
		s.runTest(c)
		if i == len(remaining)-1 {
			guarded(c, func() { p.Send(tests.class, "tearDown") })
		}
		s.count(func(t *tally) { t.Tests++ })
		s.Next++
	}
	s.test, s.isRunning = 0, false
	summarize(p, name, s.Suite, start)
}

func (s *state) runTest(c *call) {
	p := c.Process
	start, failures := p.Uptime(), s.All.Failures
	s.isSkipped = false
	say(p, "Test Case '%s' started.", s.name)
	// There is one pool for setUp, the test and tearDown, which code without ARC relies on.
	p.WithPool(func() { guarded(c, func() { p.Send(s.test, "invokeTest") }) })
	verdict := "passed"
	if s.All.Failures > failures {
		verdict = "failed"
	} else if s.isSkipped {
		verdict = "skipped"
		s.count(func(t *tally) { t.Skipped++ })
	}
	say(p, "Test Case '%s' %s (%.3f seconds).", s.name, verdict, (p.Uptime() - start).Seconds())
}

func announce(p *process, name, event string) {
	say(p, "Test Suite '%s' %s at %s.", name, event, p.Now().Format("2006-01-02 15:04:05.000"))
}

func summarize(p *process, name string, t tally, start time.Duration) {
	announce(p, name, pick.If(t.Failures > 0, "failed", "passed"))
	with := plural.Count(t.Failures, "failure", "failures")
	if t.Skipped > 0 {
		with = plural.Count(t.Skipped, "test", "tests") + " skipped and " + with
	}
	seconds := (p.Uptime() - start).Seconds()
	say(p, "\t Executed %s, with %s (%d unexpected) in %.3f (%.3f) seconds", plural.Count(t.Tests, "test", "tests"),
		with, t.Unexpected, seconds, seconds)
}
