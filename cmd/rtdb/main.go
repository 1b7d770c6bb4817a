// Rtdb is an LLDB-style debugger and memory-layout inspector for a simulated Objective-C runtime.
//
// Run "rtdb demo" for a tour, and "rtdb --help" for the commands.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"rtdb/inspect"
	"rtdb/inspect/console"
	"rtdb/inspect/lldb"
	"rtdb/internal/host"
)

// The exit statuses of rtdb's own.
const (
	statusFailure  = 1
	statusUsage    = 2
	statusDoubtful = 3 // of a replay
)

func main() {
	cobra.MousetrapHelpText = "" // started from Explorer, rtdb opens its prompt
	host.GrowStack()
	paceCollector()
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// streams are what a subcommand reads and writes. stdout and stderr are output's buffered ones.
type streams struct {
	stdin          io.Reader
	output         *console.Output
	stdout, stderr io.Writer
}

// An exitStatus ends rtdb with that status and no further word.
type exitStatus int

func (s exitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }

// A usageError is a mistake on the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// run is the whole program, and returns its exit status.
func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	s := &streams{stdin: stdin, output: console.NewOutput(stdout, stderr)}
	s.stdout, s.stderr = s.output.Debugger()
	root := debugCommand(s)
	root.AddCommand(
		runCommand(s),
		testCommand(s),
		demoCommand(s),
		rewriteCommand(s),
		layoutCommand(s),
		hashCommand(s),
		compareCommand(s),
		replayCommand(s),
		dapCommand(s, stdout),
		targetsCommand(s),
		versionCommand(s),
	)
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetArgs(fromClangSpelling(args))
	root.SetOut(s.stdout)
	root.SetErr(s.stderr)

	// cobra checks flags and arguments before it calls this, so an earlier error is the user's spelling.
	started := false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	command, err := root.ExecuteC()
	if err != nil && !started {
		err = usageError{err}
	}
	status := s.report(command, err)
	if err := s.output.Flush(); err != nil && status == 0 {
		_, _ = fmt.Fprintln(stderr, "rtdb:", err)
		return statusFailure
	}
	return status
}

// report prints what went wrong, if anything, and chooses the exit status.
func (s *streams) report(command *cobra.Command, err error) int {
	var status exitStatus
	var build *inspect.BuildError
	switch {
	case err == nil || errors.As(err, &status):
		return int(status)
	case errors.As(err, &usageError{}):
		_, _ = fmt.Fprintf(s.stderr, "rtdb: %v\nRun '%s --help' for usage.\n", err, command.CommandPath())
		return statusUsage
	case errors.As(err, &build):
		_, _ = io.WriteString(s.stderr, build.Text)
	default:
		_, _ = fmt.Fprintln(s.stderr, "rtdb:", err)
	}
	return statusFailure
}

func versionCommand(s *streams) *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Show which build of rtdb this is", Example: "  rtdb version", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprintln(s.stdout, lldb.Version())
			return err
		},
	}
}
