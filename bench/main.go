// Bench measures rtdb beside LLDB, GDB and CPython in one run, checks that each pair gives
// the same answers, and prints the ratios. Run it from the repository's root:
//
//	go run ./bench [-runs N] [-earlier RTDB] [debuggers] [programs] [scale]
//
// The debuggers need clang-19, lldb-19 and gdb; the programs need python3; scale needs GNU time.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

const programs = "bench/programs"

type bench struct {
	runs    int
	scratch string
	rtdb    string
	earlier string // another build of rtdb, or empty
}

func main() {
	runs := flag.Int("runs", 5, "how many times to run each side; the median counts")
	earlier := flag.String("earlier", "", "an earlier rtdb to measure too")
	flag.Parse()
	if err := run(*runs, *earlier, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(runs int, earlier string, chosen []string) error {
	scratch, err := os.MkdirTemp("", "rtdb-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	b := &bench{runs: max(runs, 1), scratch: scratch, rtdb: filepath.Join(scratch, "rtdb"), earlier: earlier}
	if _, err := execute("env", "CGO_ENABLED=0", "go", "build", "-o", b.rtdb, "./cmd/rtdb"); err != nil {
		return err
	}
	for _, part := range []struct {
		name    string
		measure func() error
	}{{"debuggers", b.debuggers}, {"programs", b.programs}, {"scale", b.scale}} {
		if len(chosen) == 0 || slices.Contains(chosen, part.name) {
			if err := part.measure(); err != nil {
				return err
			}
		}
	}
	return nil
}

// A result is one whole process.
type result struct {
	output        string
	elapsed, user time.Duration
}

func wallTime(r result) time.Duration { return r.elapsed }

func userTime(r result) time.Duration { return r.user }

func execute(argv ...string) (result, error) {
	command := exec.Command(argv[0], argv[1:]...)
	start := time.Now()
	output, err := command.CombinedOutput()
	if err != nil {
		return result{}, fmt.Errorf("%v: %w\n%s", argv, err, output[max(0, len(output)-2000):])
	}
	return result{output: string(output), elapsed: time.Since(start), user: command.ProcessState.UserTime()}, nil
}

// medians runs the commands in turn, so that a change in the machine's speed reaches them all.
func (b *bench) medians(measure func(result) time.Duration, commands ...[]string) ([]result, error) {
	all := make([][]result, len(commands))
	for range b.runs {
		for i, argv := range commands {
			r, err := execute(argv...)
			if err != nil {
				return nil, err
			}
			all[i] = append(all[i], r)
		}
	}
	medians := make([]result, len(commands))
	for i, results := range all {
		slices.SortFunc(results, func(x, y result) int { return int(measure(x) - measure(y)) })
		medians[i] = results[len(results)/2]
	}
	return medians, nil
}

func (b *bench) write(name, text string) (string, error) {
	path := filepath.Join(b.scratch, name)
	return path, os.WriteFile(path, []byte(text), 0o600)
}

// rounded keeps three significant digits.
func rounded(d time.Duration) time.Duration {
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit)
}
