package dap_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	protocol "github.com/google/go-dap"

	"rtdb/internal/expect"
)

const robot = "../testdata/robot.m"

func TestWholeRun(t *testing.T) {
	t.Parallel()
	c, frame := launchTo(t, robot, "send", object{"arch": "x86_64", "objc4": 781})
	expect.Equal(t, "the file", frame.Source.Path, c.path)
	expect.Equal(t, "the function", c.move("stepIn", nil, "step").Name, "-[Robot wave]")
	frame = c.move("stepOut", nil, "step")
	expect.Equal(t, "the line", frame.Line, c.line("again"))
	expect.Equal(t, "the output", c.printed["stdout"], "wave\n")

	instance := c.expand(c.scope(frame, "Locals"), "robot")
	expect.Equal(t, "the type", instance.Type, "Robot *")
	cache := c.expand(instance, "isa", "cache")
	expect.Equal(t, "the mask", c.expand(cache, "_mask").Value, "3")
	buckets := c.children(c.expand(cache, "buckets"))
	expect.Equal(t, "the last bucket", buckets[3].Value, "end marker")
	i := slices.IndexFunc(buckets, func(b protocol.Variable) bool { return strings.HasPrefix(b.Value, `"wave"`) })
	if i < 0 || !strings.Contains(c.expand(buckets[i], "imp").Value, "-[Robot wave]") {
		t.Errorf("the buckets are %+v", buckets)
	}

	set := c.call("setVariable",
		object{"variablesReference": instance.VariablesReference, "name": "waves", "value": "0x40 + 1.5"})
	expect.Equal(t, "the new value", decode[protocol.SetVariableResponseBody](set).Value, "65")
	memory := c.call("readMemory", object{"memoryReference": instance.MemoryReference, "offset": 8, "count": 3})
	expect.Equal(t, "the ivar's bytes", decode[protocol.ReadMemoryResponseBody](memory).Data, "QQAA")

	frame = c.move("stepIn", object{"granularity": "instruction"}, "step")
	expect.Equal(t, "the function", frame.Name, "objc_msgSend")
	expect.Equal(t, "a reference from the last stop being accepted",
		c.try("variables", object{"variablesReference": cache.VariablesReference}).Success, false)
	if rsi := c.expand(c.scope(frame, "Registers"), "rsi").Value; !strings.HasSuffix(rsi, `"wave"`) {
		t.Errorf("rsi is %s", rsi)
	}
	rows := decode[protocol.DisassembleResponseBody](c.call("disassemble", object{
		"memoryReference": frame.InstructionPointerReference, "instructionOffset": -3, "instructionCount": 500,
	})).Instructions
	expect.Equal(t, "the number of rows", len(rows), 500)
	expect.Equal(t, "the row at the pc", rows[3].Address+" "+rows[3].Instruction,
		frame.InstructionPointerReference+" testq  %rdi, %rdi")

	c.move("stepOut", nil, "step")
	expect.Equal(t, "the line after a step back", c.move("stepBack", nil, "step").Line, c.line("again"))
	expect.Equal(t, "the ivar there", c.evaluate("watch", "robot->waves"), "65")
	expect.Equal(t, "the line after running back", c.move("reverseContinue", nil, "breakpoint").Line, c.line("send"))

	c.call("continue", nil)
	expect.Equal(t, "the status", decode[protocol.ExitedEventBody](c.await("exited")).ExitCode, 147)
	c.await("terminated")
	expect.Equal(t, "the output", c.printed["stdout"], "wave\nwave\nbow\n")
	c.call("disconnect", nil)
}

func TestDisassemblingAProgramsFunction(t *testing.T) {
	t.Parallel()
	c, frame := launchTo(t, robot, "send", object{})
	rows := decode[protocol.DisassembleResponseBody](c.call("disassemble", object{
		"memoryReference": frame.InstructionPointerReference, "instructionCount": 3,
	})).Instructions
	expect.Equal(t, "the first row's address", rows[0].Address, frame.InstructionPointerReference)
	i := slices.IndexFunc(rows, func(row protocol.DisassembledInstruction) bool {
		return strings.Contains(row.Instruction, "objc_msgSend")
	})
	if i < 0 || rows[i].Line != c.line("send") {
		t.Errorf("the rows are %+v", rows)
	}
}

func TestBreakpoints(t *testing.T) {
	t.Parallel()
	c := start(t, robot, nil)
	early := c.setBreakpoints(
		object{"line": c.line("add"), "condition": "n % 2", "hitCondition": "3"},
		object{"line": c.line("loop"), "condition": "i < 2", "logMessage": "turn {i} of {robot.name} {"},
		object{"line": 999})
	expect.Equal(t, "a breakpoint's being verified before the launch", early[0].Verified, false)
	c.call("launch", object{"program": c.path, "stopOnEntry": true, "args": []string{"crash"}})
	changed := decode[protocol.BreakpointEventBody](c.await("breakpoint")).Breakpoint
	expect.Equal(t, "the breakpoint", [2]int{changed.Id, changed.Line}, [2]int{early[0].Id, c.line("add")})
	c.call("setExceptionBreakpoints", object{"filters": []string{"objc_throw"}})
	c.call("setFunctionBreakpoints",
		object{"breakpoints": []object{{"name": "cache_t::insert", "condition": "sel == @selector(bow)"}}})
	expect.Equal(t, "the first line", c.move("configurationDone", nil, "entry").Line, c.line("first"))

	frame := c.move("continue", nil, "function breakpoint")
	expect.Equal(t, "the runtime's argument", c.expand(c.scope(frame, "Locals"), "sel").Value, `"bow"`)
	frame = c.move("continue", nil, "breakpoint")
	expect.Equal(t, "n at the third odd one", c.evaluate("hover", "n"), "5")
	expect.Equal(t, "the log", c.printed["console"],
		"turn 0 of @\"unit 4 of the line\" {\nturn 1 of @\"unit 4 of the line\" {\n")

	c.setBreakpoints()
	info := c.call("dataBreakpointInfo",
		object{"variablesReference": c.scope(frame, "Globals").VariablesReference, "name": "total"})
	c.call("setDataBreakpoints",
		object{"breakpoints": []object{{"dataId": decode[protocol.DataBreakpointInfoResponseBody](info).DataId}}})
	c.move("continue", nil, "data breakpoint")
	expect.Equal(t, "total", c.evaluate("hover", "total"), "15")
	c.call("setDataBreakpoints", object{"breakpoints": []object{}})

	expect.Equal(t, "the function", c.move("continue", nil, "exception").Name, "objc_exception_throw")
	if thrown := decode[protocol.ExceptionInfoResponseBody](c.call("exceptionInfo",
		nil)); !strings.Contains(thrown.Description, "on purpose") {
		t.Errorf("the exception is %+v", thrown)
	}
	expect.Equal(t, "the line of the crash", c.move("continue", nil, "exception").Line, c.line("crash"))
	c.call("continue", nil)
	expect.Equal(t, "the status", decode[protocol.ExitedEventBody](c.await("exited")).ExitCode, 139)
}

func TestConsole(t *testing.T) {
	t.Parallel()
	c, _ := launchTo(t, robot, "add", object{})
	expect.Equal(t, "a variable with a command's name", c.evaluate("repl", "n + 2"), "2")
	expect.Equal(t, "p", c.evaluate("repl", "p/x n + 2"), "(int) $0 = 0x00000002")
	expect.Equal(t, "a hover that calls being evaluated",
		c.try("evaluate", object{"expression": "add(1)", "context": "hover"}).Success, false)
	expect.Equal(t, "an error", c.try("evaluate", object{"expression": "frame select 99", "context": "repl"}).Message,
		"Frame index (99) out of range.")
	expect.Equal(t, "the line after a step in the console",
		c.move("evaluate", object{"expression": "`n", "context": "repl"}, "step").Line, c.line("add")+1)

	targets := decode[protocol.CompletionsResponseBody](c.call("completions",
		object{"text": "p 1 + tot", "column": 10})).Targets
	expect.Equal(t, "the completion", targets[0], protocol.CompletionItem{Label: "total", Text: "total", Length: 3})
	options := c.call("completions", object{"text": "br list --bri", "column": 14})
	expect.Equal(t, "an option", decode[protocol.CompletionsResponseBody](options).Targets[0],
		protocol.CompletionItem{Label: "--brief", Text: "brief", Length: 3})

	void := c.call("evaluate", object{"expression": "(void)0", "context": "repl"})
	expect.Equal(t, "a void result", decode[protocol.EvaluateResponseBody](void).Result, "")
}

func writeProgram(t testing.TB, text string) string {
	path := filepath.Join(t.TempDir(), "main.c")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

const endless = `int big[1000000];
int main(void) {
    big[999999] = 7;
    /* 杭州 */ big[1] = 1; // @stop
    for (;;)
        big[0]++; // @turn
}
`

func TestLongArraysArePaged(t *testing.T) {
	t.Parallel()
	c, frame := launchTo(t, writeProgram(t, endless), "stop", object{})
	big := c.expand(c.scope(frame, "Globals"), "big")
	expect.Equal(t, "the length", big.IndexedVariables, 1000000)
	page := decode[protocol.VariablesResponseBody](c.call("variables", object{
		"variablesReference": big.VariablesReference, "filter": "indexed", "start": 999998, "count": 100,
	})).Variables
	expect.Equal(t, "the page's length", len(page), 2)
	expect.Equal(t, "its end", page[1].EvaluateName+" = "+page[1].Value, "big[999999] = 7")
	expect.Equal(t, "the rows for a client that does not page", len(c.children(big)), 1000)
	expect.Equal(t, "the element in the last range", c.expand(big, "[999000..999999]", "[999999]").Value, "7")
}

func TestRequestsWhileRunning(t *testing.T) {
	t.Parallel()
	c, _ := launchTo(t, writeProgram(t, endless), "stop", object{})
	c.call("continue", nil)
	c.call("threads", nil)
	expect.Equal(t, "the refusal", c.try("stackTrace", object{"threadId": 1}).Message, "notStopped")
	expect.Equal(t, "the function", c.move("pause", nil, "pause").Name, "main")
	c.call("continue", nil)
	c.setBreakpoints(object{"line": c.line("turn")})
	expect.Equal(t, "the reason", decode[protocol.StoppedEventBody](c.await("stopped")).Reason, "breakpoint")
	c.setBreakpoints()
	c.call("continue", nil)
	c.end()
}

func TestClientsThatCountFromZero(t *testing.T) {
	t.Parallel()
	c := start(t, writeProgram(t, endless),
		object{"linesStartAt1": false, "columnsStartAt1": false, "pathFormat": "uri"})
	c.call("launch", object{"program": filepath.Dir(c.path)})
	uri := "file:///" + strings.TrimPrefix(filepath.ToSlash(c.path), "/")
	c.call("setBreakpoints", object{"source": object{"path": uri}, "breakpoints": []object{{"line": 3}}})
	frame := c.move("configurationDone", nil, "breakpoint")
	expect.Equal(t, "the path", frame.Source.Path, uri)
	expect.Equal(t, "the line", frame.Line, 3)
	if operand, operator := len("    /* .. */ "),
		len("    /* .. */ big[1] "); frame.Column != operand && frame.Column != operator {
		t.Errorf("the column is %d, which does not count UTF-16 units", frame.Column)
	}
}

func TestBadRequests(t *testing.T) {
	t.Parallel()
	c := start(t, writeProgram(t, "int main(void) {\n  return x;\n}\n"), nil)
	for _, text := range []string{framed("{"), framed(`{"seq":"x","type":"request"}`), framed(`[]`),
		"Content-Length: many\r\n\r\n{}"} {
		c.write(text)
		expect.Equal(t, "the success of "+text, c.response().Success, false)
	}
	for _, command := range []string{"frobnicate", "next", "variables", "launch", "attach"} {
		expect.Equal(t, "the success of "+command, c.try(command, nil).Success, false)
	}
	expect.Equal(t, "the success of wrong types", c.try("launch", object{"program": 3}).Success, false)
	expect.Equal(t, "the success of a wrong target", c.try("launch", object{"program": c.path, "arch": "z80"}).Success,
		false)
	expect.Equal(t, "the refusal", c.try("launch", object{"program": c.path}).Message,
		c.path+":2:10: error: use of undeclared identifier 'x'")
	if !strings.Contains(c.printed["stderr"], "return x;") {
		t.Errorf("the compiler's output is %q", c.printed)
	}
}

// TestDocumentedSettings launches with the manual's example, and holds the manual's table to the extension's manifest.
func TestDocumentedSettings(t *testing.T) {
	t.Parallel()
	manual := string(expect.Must(os.ReadFile("../../docs/editors.md")))
	_, example, _ := strings.Cut(manual, "```json\n")
	example, _, _ = strings.Cut(example, "```")
	launchTo(t, robot, "send", decode[object](message{Body: json.RawMessage(example)}))

	manifest := decode[struct {
		Contributes struct {
			Debuggers []struct {
				ConfigurationAttributes struct{ Launch struct{ Properties object } }
			}
		}
	}](message{Body: expect.Must(os.ReadFile("../../editors/vscode/package.json"))})
	for name := range manifest.Contributes.Debuggers[0].ConfigurationAttributes.Launch.Properties {
		expect.Equal(t, "the manual's naming "+name, strings.Contains(manual, "`"+name+"`"), true)
	}
}

// BenchmarkLaunch runs from starting the adapter to the stack at the first stop.
func BenchmarkLaunch(b *testing.B) {
	for b.Loop() {
		c, _ := launchTo(b, robot, "send", object{})
		c.end()
	}
}

func BenchmarkStep(b *testing.B) {
	c, _ := launchTo(b,
		writeProgram(b,
			"#include <stdio.h>\nint main(int argc, char **argv) {\n  long a = 0, "+
				"b = 1;\n  for (;;) {\n    a += b; // @stop\n    b = a % 7;\n  }\n}\n"), "stop", object{})
	c.setBreakpoints()
	for b.Loop() {
		c.children(c.scope(c.move("next", nil, "step"), "Locals"))
	}
}

func BenchmarkEvaluate(b *testing.B) {
	c, _ := launchTo(b, robot, "send", object{})
	for i := 0; b.Loop(); i++ {
		c.call("evaluate", object{"expression": fmt.Sprint("(long)robot + ", i), "context": "watch"})
	}
}

const twoThreads = `#include <pthread.h>
void *work(void *argument) {
    int depth = 2;
    depth++; // @stop
    return 0;
}
int main(void) {
    int depth = 1;
    pthread_t worker;
    pthread_create(&worker, 0, work, 0);
    return pthread_join(worker, 0);
}
`

func TestThreads(t *testing.T) {
	t.Parallel()
	c := start(t, writeProgram(t, twoThreads), nil)
	c.call("launch", object{"program": c.path})
	c.setBreakpoints(object{"line": c.line("stop")})
	c.call("configurationDone", nil)
	expect.Equal(t, "the thread that stopped", decode[protocol.StoppedEventBody](c.await("stopped")).ThreadId, 2)
	expect.Equal(t, "the threads", len(decode[protocol.ThreadsResponseBody](c.call("threads", nil)).Threads), 2)

	worker := decode[protocol.StackTraceResponseBody](c.call("stackTrace", object{"threadId": 2})).StackFrames[0]
	frames := c.stack()
	main := frames[slices.IndexFunc(frames, func(f protocol.StackFrame) bool { return f.Name == "main" })]
	workerLocals, mainLocals := c.scope(worker, "Locals"), c.scope(main, "Locals")
	expect.Equal(t, "the worker's variable", c.expand(workerLocals, "depth").Value, "2")
	expect.Equal(t, "main's variable", c.expand(mainLocals, "depth").Value, "1")
	expect.Equal(t, "the console's variable", c.evaluate("repl", "depth"), "2")

	c.call("next", object{"threadId": 2})
	expect.Equal(t, "the thread that stepped", decode[protocol.StoppedEventBody](c.await("stopped")).ThreadId, 2)
}

func TestAnOutlineIsASource(t *testing.T) {
	t.Parallel()
	c := start(t, "../testdata/robot.m", nil)
	c.call("launch", object{"program": c.path})
	c.call("setFunctionBreakpoints", object{"breakpoints": []object{{"name": "cache_t::insert"}}})
	frame := c.move("configurationDone", nil, "function breakpoint")
	expect.Equal(t, "the first line", frame.Line, 1)
	expect.Equal(t, "a local", c.expand(c.scope(frame, "Locals"), "m").Value, "<not yet assigned>")

	source := object{"sourceReference": frame.Source.SourceReference}
	lines := strings.Split(decode[protocol.SourceResponseBody](c.call("source", source)).Content, "\n")
	hash := 1 + slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "m = capacity - 1") })
	c.call("setFunctionBreakpoints", object{"breakpoints": []object{}})
	c.call("setBreakpoints", object{"source": source, "breakpoints": []object{{"line": hash}}})
	expect.Equal(t, "the breakpoint's line", c.move("continue", nil, "breakpoint").Line, hash)
	expect.Equal(t, "the next line", c.move("next", nil, "step").Line, hash+1)
	expect.Equal(t, "the line before", c.move("stepBack", nil, "breakpoint").Line, hash)
}

func TestStepInCanEnterTheRuntime(t *testing.T) {
	t.Parallel()
	const source = "#include <objc/runtime.h>\n#include <objc/objc.h>\nid objc_retain(id);\n" +
		"int main(void) {\n    objc_retain(0); // @stop\n    return 0;\n}\n"
	for justMyCode, want := range map[bool]string{true: "main", false: "objc_retain"} {
		c, _ := launchTo(t, writeProgram(t, source), "stop", object{"justMyCode": justMyCode})
		expect.Equal(t, "where a step ends", c.move("stepIn", nil, "step").Name, want)
	}
}
