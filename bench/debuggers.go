package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A dialect is how one debugger is started and told things.
type dialect struct {
	name string
	argv func(script string) []string
	// Each command is a format.
	print, assign, breakIf, watchIf string
}

// A workload is n operations. Its cost is the time that they add to the same script with none.
type workload struct {
	name string
	// peers and ours are how many operations LLDB and GDB do, and rtdb, for the time to be measurable.
	peers, ours int
	script      func(d dialect, n int) string
}

func expressions(d dialect, n int) string {
	var script strings.Builder
	for i := range n {
		fmt.Fprintf(&script, d.print+"\n", fmt.Sprintf("points[%d].y * seed + %d", i%4, i))
	}
	return script.String()
}

// runRounds gives the debuggee's loop n rounds, runs the commands and prints the total.
func runRounds(d dialect, n int, commands string) string {
	return fmt.Sprintf(d.assign+"\n%s\n"+d.print+"\n", "rounds", n, commands, "total")
}

const toTheEnd = "\nb done\ncontinue"

var workloads = []workload{
	{"an expression", 1000, 20000, expressions},
	{"a false breakpoint condition", 2000, 2000000, func(d dialect, n int) string {
		return runRounds(d, n, fmt.Sprintf(d.breakIf, "visit", "i < 0")+toTheEnd)
	}},
	{"a watchpoint hit with a condition", 2000, 1000000, func(d dialect, n int) string {
		return runRounds(d, n, fmt.Sprintf(d.watchIf, "watched", "watched < 0")+toTheEnd)
	}},
	{"next", 400, 40000, func(d dialect, n int) string {
		return runRounds(d, n+1, strings.TrimSpace(strings.Repeat("next\n", n)))
	}},
}

// peerCount is how many of the dialects are not rtdb's. They come first.
const peerCount = 2

func (b *bench) dialects() ([]dialect, error) {
	source, binary := filepath.Join(programs, "debuggee.c"), filepath.Join(b.scratch, "debuggee")
	if _, err := execute("clang-19", "-g", "-O0", "-o", binary, source); err != nil {
		return nil, err
	}
	lldb := dialect{
		name: "LLDB", argv: func(script string) []string {
			return []string{"lldb-19", "--no-lldbinit", "-b", "-s", script, binary}
		},
		print: "expression -- %s", assign: "expression -- (void)(%s = %d)", breakIf: "breakpoint set -n %s -c '%s'",
		watchIf: "watchpoint set variable %s\nwatchpoint modify -c '%s'",
	}
	rtdbAt := func(name, path string) dialect {
		d := lldb
		d.name = name
		d.argv = func(script string) []string { return []string{path, "--arch", "x86_64", "-b", "-s", script, source} }
		return d
	}
	gdb := dialect{
		name: "GDB", argv: func(script string) []string {
			return []string{"gdb", "-nx", "-batch", "-x", script, binary}
		},
		print: "print %s", assign: "set var %s = %d", breakIf: "break %s if %s", watchIf: "watch %s if %s",
	}
	all := []dialect{lldb, gdb, rtdbAt("rtdb", b.rtdb)}
	if b.earlier != "" {
		all = append(all, rtdbAt("earlier", b.earlier))
	}
	return all, nil
}

func (b *bench) command(d dialect, name, script string) ([]string, error) {
	path, err := b.write(d.name+"-"+name, "b start\nrun\n"+script)
	return d.argv(path), err
}

// sideBySide runs one script in each debugger, and checks that they print the same values.
func (b *bench) sideBySide(dialects []dialect, name string, script func(dialect) string) ([]result, error) {
	commands := make([][]string, len(dialects))
	for i, d := range dialects {
		var err error
		commands[i], err = b.command(d, name, script(d))
		if err != nil {
			return nil, err
		}
	}
	results, err := b.medians(wallTime, commands...)
	for i := range results {
		if first, this := answers(results[0].output), answers(results[i].output); !slices.Equal(first, this) {
			return nil, fmt.Errorf("%s: %s prints %v and %s %v", name, dialects[0].name, first, dialects[i].name, this)
		}
	}
	return results, err
}

func answers(output string) (values []string) {
	for _, match := range regexp.MustCompile(`(?m)\$\d+ = (-?\d+)$`).FindAllStringSubmatch(output, -1) {
		values = append(values, match[1])
	}
	return values
}

func (b *bench) debuggers() error {
	dialects, err := b.dialects()
	if err != nil {
		return err
	}
	fmt.Printf("\n%-36s %10s %10s %10s %9s %9s %11s\n", "work", "rtdb", "LLDB", "GDB", "to LLDB", "to GDB",
		"to earlier")
	whole, err := b.sideBySide(dialects, "walkthrough", func(d dialect) string { return expressions(d, 20) })
	if err != nil {
		return err
	}
	var times []time.Duration
	for _, r := range whole {
		times = append(times, r.elapsed)
	}
	printRow("start, break, run, 20 prints, quit", times)
	for _, w := range workloads {
		peers, err := b.perOperation(dialects, w, w.peers) // rtdb runs this too, for its answers
		if err != nil {
			return err
		}
		ours, err := b.perOperation(dialects[peerCount:], w, w.ours)
		if err != nil {
			return err
		}
		printRow(w.name, append(peers[:peerCount], ours...))
	}
	return nil
}

// perOperation gives each debugger's cost for one of n operations.
func (b *bench) perOperation(dialects []dialect, w workload, n int) ([]time.Duration, error) {
	idle, err := b.sideBySide(dialects, w.name, func(d dialect) string { return w.script(d, 0) })
	if err != nil {
		return nil, err
	}
	busy, err := b.sideBySide(dialects, w.name, func(d dialect) string { return w.script(d, n) })
	costs := make([]time.Duration, len(busy))
	for i := range busy {
		costs[i] = (busy[i].elapsed - idle[i].elapsed) / time.Duration(n)
	}
	return costs, err
}

// printRow takes a time for each dialect.
func printRow(name string, times []time.Duration) {
	lldb, gdb := times[0], times[1]
	ours := times[peerCount]
	fmt.Printf("%-36s %10v %10v %10v %8.0fx %8.1fx",
		name, rounded(ours), rounded(lldb), rounded(gdb), float64(lldb)/float64(ours), float64(gdb)/float64(ours))
	for _, earlier := range times[peerCount+1:] {
		fmt.Printf(" %10.2fx", float64(earlier)/float64(ours))
	}
	fmt.Println()
}
