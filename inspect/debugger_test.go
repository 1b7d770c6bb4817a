package inspect_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"rtdb/inspect"
	"rtdb/inspect/control"
	"rtdb/internal/expect"
)

func TestMemoryIsTheOnlyTruth(t *testing.T) {
	t.Parallel()
	for _, target := range []string{"arm64/818.2", "x86_64/818.2", "x86_64/750", "arm64/ios/951.1"} {
		s := openRobot(t, target)
		s.runTo("again")
		stored := s.eval("(uintptr_t)method_getImplementation((Method)class_copyMethodList(cls, 0)[1])").Uint()
		s.expect(fmt.Sprintf("(IMP)%d", stored), "(robot`-[Robot bow])")
		if !strings.HasSuffix(target, "750") {
			stored ^= s.eval("cls").Uint()
		}
		buckets, _ := s.eval("((objc_class *)cls)->cache").Buckets()
		for i := range buckets.Count {
			if b := buckets.At(i); b.SEL.Summary() == `"wave"` {
				addr, _ := b.Raw.Member("_imp").Address()
				expect.Equal(t, "the write's error", s.WriteMemory(addr, binary.LittleEndian.AppendUint64(nil, stored)),
					nil)
			}
		}
		s.arrives("more")(s.StepOver())
		expect.Equal(t, target+": the output", s.output.String(), "wave\nbow\n")
	}
}

func TestStepping(t *testing.T) {
	t.Parallel()
	for _, target := range []string{"arm64", "x86_64/781"} {
		s := openRobot(t, target)
		s.runTo("send")
		s.arrives("wave")(s.StepIn(""))
		// The call was all of its statement, so it returns to the next.
		s.arrives("again")(s.StepOut())
		expect.Must(s.StepInstruction(false))
		expect.Equal(t, "the function after si", s.Frame(0).Symbol, "objc_msgSend")
		s.arrives("more")(s.StepOut())
		s.runTo("four")
		s.arrives("doubled")(s.StepIn(""))
		expect.Equal(t, "the result", s.arrives("four")(s.StepOut()).Returned.Uint(), 4)

		s.runTo("try")
		expect.Must(s.StepOver())
		if line := s.Frame(0).Line; s.Frame(0).Symbol != "main" || line <= s.line("try") || line > s.line("caught") {
			t.Errorf("a step over a throw ended in %v", s.stack())
		}
	}
}

func TestWatchpointFiresInsideTheRuntime(t *testing.T) {
	t.Parallel()
	s := openRobot(t, "x86_64/818.2")
	s.runTo("send")
	s.watch("((objc_class *)cls)->cache._occupied")
	hit := expect.Must(s.Continue()).Watches[0]
	expect.Equal(t, "the function", s.Frame(0).Symbol, "cache_t::incrementOccupied")
	expect.Equal(t, "its caller", expect.Must(s.SelectFrame(1)).Symbol, "cache_t::insert")
	expect.Equal(t, "the values", [2]uint64{hit.Old.Uint(), hit.New.Uint()}, [2]uint64{0, 1})
	s.expect("sel", `"wave"`)
}

func TestWatchpointOnALocalEndsWithItsFrame(t *testing.T) {
	t.Parallel()
	s := openRobot(t, "arm64")
	s.runTo("add")
	w := s.watch("n")
	expect.Equal(t, "the reason", expect.Must(s.Continue()).Reason, control.ReasonExit)
	expect.Equal(t, "the watchpoint's being disabled", w.Disabled, true)
}

func TestConditions(t *testing.T) {
	t.Parallel()
	s := openRobot(t, "arm64")
	b := s.breakIn("lookUpImpOrForward")
	b.Condition = "sel == @selector(bow)"
	expect.Must(s.Launch())
	expect.Must(s.Continue())
	expect.Equal(t, "the sender's line", s.Frame(2).Line, s.line("more"))
	s.DeleteBreakpoint(b)

	b = s.breakAt("add")
	b.Condition = "*(int *)0 + n"
	notes := s.arrives("add")(s.Continue()).Notes
	if len(notes) != 1 || !strings.Contains(notes[0], "error evaluating condition of breakpoint 2.1") {
		t.Errorf("a condition that faults gave the notes %q", notes)
	}
	b.Condition = "n == 7"
	s.arrives("add")(s.Continue())
	s.expect("total", "21")
	expect.Equal(t, "the first result's name after conditions", s.eval("$0").Name, "$0")
}

func TestExpressionsThatFailLeaveTheStop(t *testing.T) {
	t.Parallel()
	s := openRobot(t, "arm64")
	s.runTo("loop")
	before := fmt.Sprint(s.stack(), s.eval("$sp").Uint())
	s.refuses("(int)strlen((char *)16)", inspect.EvalOptions{}, "EXC_BAD_ACCESS (code=1, address=0x10)")
	s.refuses("(void)[(id)16 wave]", inspect.EvalOptions{}, "invalid ObjC Object")
	s.refuses("fail()", inspect.EvalOptions{}, `@"on purpose"`)
	s.refuses("(void)abort()", inspect.EvalOptions{}, "signal SIGABRT")
	s.refuses("[robot wave]", inspect.EvalOptions{ReadOnly: true}, "could change the program")
	expect.Equal(t, "the stop", fmt.Sprint(s.stack(), s.eval("$sp").Uint()), before)
	expect.Equal(t, "the status", expect.Must(s.Continue()).Status, 147)
}

func TestStopsNest(t *testing.T) {
	t.Parallel()
	s := openRobot(t, "arm64")
	s.runTo("send")
	s.breakAt("add")
	s.refuses("add(5)", inspect.EvalOptions{StopAtBreakpoints: true}, "reason: breakpoint 2.1")
	s.refuses("add(n + 1)", inspect.EvalOptions{StopAtBreakpoints: true}, "has been left")
	s.expect("n", "6")
	s.arrives("add")(s.UnwindExpression())
	s.expect("n", "5")
	expect.Equal(t, "the result", s.arrives("send")(s.Continue()).Returned.Uint(), 5)

	// The expressions are part of the history.
	s.arrives("again")(s.StepOver())
	s.arrives("add")(s.ReverseContinue())
	s.expect("n", "6")
	s.DeleteBreakpoint(s.Breakpoints()[0])
	expect.Must(s.ReverseContinue())
	expect.Equal(t, "the status", expect.Must(s.Continue()).Status, 152)
}

func TestResultsOutliveTheProcess(t *testing.T) {
	t.Parallel()
	s := openRobot(t, "arm64")
	s.runTo("send")
	s.eval("add(2)")
	s.refuses("(void)exit(3)", inspect.EvalOptions{}, "exited with status = 3")
	s.expect("$0 + 1", "3")
}

func TestObjects(t *testing.T) {
	t.Parallel()
	s := openRobot(t, "arm64e/906")
	s.runTo("loop")
	f := s.Frame(0)
	expect.Equal(t, "the ivar", expect.Must(f.Variable("robot->_name")).Summary(), `@"unit 4 of the line"`)
	expect.Equal(t, "the isa", expect.Must(f.Variable("robot->isa")).Line(inspect.FormatDefault), "Robot")
	expect.Equal(t, "the array", expect.Must(f.Variable("parts")).Summary(), `@"2 elements"`)
	expect.Equal(t, "the element", expect.Must(f.Variable("parts[1]")).Summary(), "(int)7")
	expect.Equal(t, "the dynamic type", s.eval("(id)robot").TypeName(), "Robot *")
	expect.Equal(t, "a member of the object", s.eval("*robot").Member("waves").Uint(), 2)
	expect.Equal(t, "the description", expect.Must(s.Describe(s.eval("robot.name"))), "unit 4 of the line")
}

func TestVariableLengthArray(t *testing.T) {
	t.Parallel()
	s := open(t, "main.c",
		"int main(int n, char **argv) {\n int items[n + 2];\n items[2] = 7;\n return 0; // @stop\n}\n",
		inspect.Options{})
	s.runTo("stop")
	items := expect.Must(s.Frame(0).Variable("items"))
	expect.Equal(t, "the array", fmt.Sprint(items.TypeName(), items.NumChildren(), items.Child(2).Uint()), "int[]3 7")
}

func TestCompletion(t *testing.T) {
	t.Parallel()
	s := openRobot(t, "arm64")
	s.runTo("loop")
	s.eval("&((objc_class *)cls)->cache")
	for typed, want := range map[string]string{
		"$0->buck": "buckets()", "1 + rob": "robot", "robot->wa": "waves", "robot.na": "name",
		"[robot dou": "doubled:", "@selector(doubl": "doubled:", "[Rob": "Robot", "class_rw_e": "class_rw_ext_t",
	} {
		_, words := s.Complete(typed)
		if !strings.Contains(" "+strings.Join(words, " ")+" ", " "+want+" ") {
			t.Errorf("%q completes to %q, want %q among them", typed, words, want)
		}
	}
}

const endless = `long turns;
int forever(void) { for (;;) turns++; }
int deep(int n) { return deep(n + 1) + 1; }
int main(int argc, char **argv) {
    if (argc > 1) return deep(0); // @first
    for (;;)
        turns++; // @turn
}
`

// interrupting keeps interrupting until it is stopped, as it cannot know when the program starts to run.
func (s *session) interrupting() (stop func()) {
	quit, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for {
			select {
			case <-time.After(5 * time.Millisecond):
				s.Interrupt()
			case <-quit:
				return
			}
		}
	}()
	return func() { close(quit); <-done }
}

func TestInterrupt(t *testing.T) {
	t.Parallel()
	s := open(t, "main.c", endless, inspect.Options{})
	s.runTo("first")
	s.breakAt("turn").Condition = "turns < 0"
	stop := s.interrupting()
	s.refuses("forever()", inspect.EvalOptions{}, "signal SIGSTOP")
	halted := expect.Must(s.Continue())
	stop()
	expect.Equal(t, "the function", s.Frame(0).Symbol, "main")
	if halted.Reason != control.ReasonInterrupt && len(halted.Notes) == 0 {
		t.Errorf("stopped for %q", halted.Description)
	}

	// The interrupted expression gets exactly as far in a re-run.
	s.DeleteBreakpoint(s.Breakpoints()[0])
	turns := s.eval("turns").Uint()
	expect.Must(s.StepInstruction(false))
	expect.Must(s.ReverseStepInstruction())
	expect.Equal(t, "turns", s.eval("turns").Uint(), turns)
}

func TestStepBudget(t *testing.T) {
	t.Parallel()
	s := open(t, "main.c", endless, inspect.Options{StepBudget: 10000})
	expect.Equal(t, "the reason", expect.Must(s.Run()).Reason, control.ReasonBudget)
	s.refuses("forever()", inspect.EvalOptions{}, "step limit")
	s.refuses("while (1) {}", inspect.EvalOptions{}, "step limit")
	s.expect("turns > 0", "true")
}

func TestExpressionsWorkAtAStackOverflow(t *testing.T) {
	t.Parallel()
	s := open(t, "main.c", endless, inspect.Options{Args: []string{"deep"}})
	expect.Equal(t, "the status", expect.Must(s.Run()).Status, 139)
	expect.Must(s.SelectFrame(1))
	expect.Equal(t, "n + 4, the depth", s.eval("n + 4").Uint(), uint64(s.NumFrames()))
}

func TestBuildError(t *testing.T) {
	t.Parallel()
	_, err := inspect.Open(
		inspect.Options{Files: []inspect.File{{Name: "main.c", Text: "int main(void) {\n  return x;\n}\n"}}})
	var build *inspect.BuildError
	if !errors.As(err, &build) || len(build.Diagnostics) != 1 {
		t.Fatalf("got %#v", err)
	}
	expect.Equal(t, "the diagnostic", build.Diagnostics[0],
		inspect.Diagnostic{File: "main.c", Line: 2, Column: 10, Message: "use of undeclared identifier 'x'"})
}

// Code is kept once its text has come twice, so the third and later evaluations take another path than the first.
func TestRepeatedExpressionsStayRight(t *testing.T) {
	s := open(t, "main.c", "int n;\nint main(void) {\nfor (int i = 0; ; i++)\nn += i; // @turn\n}", inspect.Options{})
	for i := range 5 {
		s.runTo("turn")
		for k := range 600 { // more than there are slots
			s.expect(fmt.Sprint("i * 1000 + ", k), fmt.Sprint(i*1000+k))
			s.expect("n", fmt.Sprint(i*(i-1)/2))
		}
	}
}

func TestResultsAreFoundOnlyByTheirOwnName(t *testing.T) {
	s := open(t, "main.c", "int main(void) {\nreturn 0; // @end\n}", inspect.Options{})
	s.runTo("end")
	s.expect("40", "40")
	s.refuses("*(int *)0", inspect.EvalOptions{}, "couldn't read its memory")
	s.expect("$0 + 2", "42")
	s.expect("$2", "42")
	for _, name := range []string{"$1", "$00", "$3"} {
		s.refuses(name, inspect.EvalOptions{}, "undeclared identifier")
	}
}
