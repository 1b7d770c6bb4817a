package dap_test

import (
	"strings"
	"testing"

	"rtdb/internal/expect"
)

const counter = "long turns;\nint main(void) {\n    for (;;) turns++;\n}\n"

type typeResponse struct {
	Prompt        string
	InterruptedAt int
}

type placeState struct {
	Path string
	Line int
}

type stateResponse struct {
	Description string
	Breakpoints []struct {
		Options string
		Places  []placeState
	}
}

func launchFiles(t *testing.T, text string) *client {
	c := start(t, robot, nil)
	c.call("launch", object{"files": []object{{"name": "main.c", "text": text}}})
	return c
}

func (c *client) typeLine(line string) typeResponse {
	return decode[typeResponse](c.call("rtdb/type", object{"line": line}))
}

func TestAPromptTakesACommandOfSeveralLines(t *testing.T) {
	t.Parallel()
	c := launchFiles(t, counter)
	expect.Equal(t, "the prompt for more", c.typeLine("expression").Prompt, "> ")
	c.typeLine("6 * 7")
	expect.Equal(t, "the usual prompt", c.typeLine("").Prompt, "(rtdb) ")
	expect.Equal(t, "the result", c.printed["console"], "(int) $0 = 42\n")

	c.typeLine("breakpoint set -l 3 -c 'turns == 5'")
	c.typeLine("run")
	state := decode[stateResponse](c.call("rtdb/state", nil))
	expect.Equal(t, "the stop", state.Description, "breakpoint 1.1")
	expect.Equal(t, "the breakpoint's place", state.Breakpoints[0].Places[0], placeState{"main.c", 3})
	expect.Equal(t, "its options", state.Breakpoints[0].Options, `-c "turns == 5"`)
}

func TestAnInterruptRepeats(t *testing.T) {
	t.Parallel()
	c := launchFiles(t, counter)
	stopped := decode[typeResponse](c.call("rtdb/type", object{"line": "run", "interruptAt": 100_000}))
	expect.Equal(t, "the count of steps", stopped.InterruptedAt, 100_000)
	expect.Equal(t, "a step afterwards", c.typeLine("stepi").InterruptedAt, 0)
}

func TestAProgramGivenAsTextGetsNoFiles(t *testing.T) {
	t.Parallel()
	c := launchFiles(t, counter)
	c.typeLine("session save " + t.TempDir() + "/notes.md")
	if refusal := c.printed["important"]; !strings.Contains(refusal, "not allowed here") {
		t.Errorf("the command printed %q", refusal)
	}
}
