package cause_test

import (
	"testing"

	"rtdb/cause"
	"rtdb/inspect"
	"rtdb/internal/expect"
)

func open(body string) (*inspect.Debugger, error) {
	const class = "#import <Foundation/Foundation.h>\n@interface Lamp : NSObject @end @implementation Lamp @end\n"
	text := class + "int main(void) { Lamp *lamp = [Lamp new];\n" + body + "\n}"
	return inspect.Open(inspect.Options{Files: []inspect.File{{Name: "main.m", Text: text}}})
}

func checkCause(t *testing.T, text string, err error, want cause.Cause) {
	t.Helper()
	if err == nil {
		t.Fatalf("%s did not fail", text)
	}
	got := cause.Of(err)
	want.Message = got.Message
	if got != want || got.Message == "" {
		t.Errorf("%s: got %+v, want %+v", text, got, want)
	}
}

func TestBuilds(t *testing.T) {
	for body, want := range map[string]cause.Cause{
		"Torch *torch;":    {Kind: cause.NoName, Name: "Torch"},
		"lamp.watts = 1;":  {Kind: cause.NoMethod, Name: "watts", Owner: "Lamp"},
		"lamp->watts = 1;": {Kind: cause.NoMember, Name: "watts", Owner: "Lamp"},
		"struct box b;":    {Name: "box"},
		"return 1 +;":      {},
	} {
		_, err := open(body)
		checkCause(t, body, err, want)
	}
}

func TestExpressions(t *testing.T) {
	d := expect.Must(open("return 0;"))
	defer d.Close()
	expect.Must(d.SetBreakpoint(inspect.BreakpointSpec{File: "main.m", Line: 4}))
	expect.Must(d.Launch())
	expect.Must(d.Continue())
	for text, want := range map[string]cause.Cause{
		"torch":                       {Kind: cause.NoName, Name: "torch"},
		"((cache_t *)lamp)->watts":    {Kind: cause.NoMember, Name: "watts", Owner: "cache_t"},
		"((bucket_t *)lamp)->imp()":   {Kind: cause.BadArgCount},
		"*(int *)8":                   {Kind: cause.BadAccess},
		"(void)abort()":               {Kind: cause.Aborted},
		"(void)[(id)lamp switchOver]": {Kind: cause.NoMethod},
	} {
		_, err := d.Evaluate(text, inspect.EvalOptions{})
		checkCause(t, text, err, want)
	}
	_, err := d.EvaluateAddress("torch")
	checkCause(t, "an address", err, cause.Cause{Kind: cause.NoName, Name: "torch"})
}
