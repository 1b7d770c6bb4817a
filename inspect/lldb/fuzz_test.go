package lldb

import (
	"flag"
	"io"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"rtdb/inspect/control"
	"rtdb/inspect/internal/cmdline"
)

var randomSessions = flag.Uint64("sessions", 20, "how many sessions TestRandomCommands runs")

// survive holds that a line does not make a session panic, outlast an interrupt, or stop answering.
func survive(t *testing.T, s *Session, line string) {
	defer func() {
		if cause := recover(); cause != nil {
			t.Fatalf("%v, after:\n%s\n%s", cause, strings.Join(s.history, "\n"), debug.Stack())
		}
	}()
	s.Complete(line)
	impatience := time.AfterFunc(100*time.Millisecond, s.Interrupt)
	_ = s.Execute(line)
	impatience.Stop()
	if s.debugger.State() != control.NotLaunched && s.dispatch("process status") != nil {
		t.Fatalf("after %q the process has no status", line)
	}
}

// TestRandomCommands gives each command's own options values from the edges of their ranges.
func TestRandomCommands(t *testing.T) {
	t.Parallel()
	var commands []*node
	commandTree().walk(func(n *node) { commands = append(commands, n) })
	values := strings.Fields(
		`0 1 2 3 7 11 16 -1 1.1 1-2 65536 4294967295 0xffffffffffffffff 0x100000000 true false "" . ( ` +
			`robot *robot &count count robot->_name Robot cache_t wave main main.m objc_msgSend lookUpImpOrForward ` +
			`$pc $sp $0 x0 v0 ` +
			`x f s i c F I A U Y int16_t[] 3gx 2i read c bt @42 prompt target.max-children-count ` +
			`stop-line-count-before json svg`)
	session := func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		value := func() string { return values[random.IntN(len(values))] }
		s := sessionOn(t, fstest.MapFS{}, io.Discard, Options{})
		for range 60 {
			n := commands[random.IntN(len(commands))]
			line, options := n.name, slices.Concat(n.options...)
			for range random.IntN(min(len(options), 3) + 1) {
				o := options[random.IntN(len(options))]
				line += " --" + o.Long
				if o.Kind != cmdline.Flag {
					line += "=" + value()
				}
			}
			if options != nil {
				line += " --"
			}
			for range random.IntN(min(len(n.args), 2) + 1) {
				line += " " + value()
			}
			survive(t, s, line)
		}
	}
	for seed := range *randomSessions {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) { session(t, seed) })
	}
}

func FuzzExecute(f *testing.F) {
	commandTree().walk(func(n *node) {
		if n.example != "" {
			f.Add(n.example)
		}
	})
	for _, script := range []string{
		"p/x `count` + 1\nx/4gx robot\nx\nparray 2 &count", "v -P 2 -T -L\nv -F *robot\nta v -r .",
		"br s -n wave -C c -G 1\nbr mod -i 2 1.1\nbr l -v\nc\nc",
		"w s v -w read count\nw l -v\nn\ndisplay count\nfinish",
		"b objc_msgSend\nc\nsi -c 3\ndi -b\nre r -a\nre w x1 0\nbt\nup\nthread return",
		"memory find -e count -c 2 $sp $sp+64\nmemory region -a\nmemory write -f d -s 4 &count 7",
		"list main\nlist -\nimage lookup -va $pc\n!!\nhistory -c 1",
		"command alias a p %1 + %2\na 1 2\nhelp a\napropos a\nsettings set prompt 'x'\nlanguage objc class-table " +
			"dump -v Robot",
	} {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		s := sessionOn(t, fstest.MapFS{}, io.Discard, Options{})
		for line := range strings.Lines(script) {
			survive(t, s, line)
		}
	})
}
