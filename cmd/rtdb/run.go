package main

import (
	"io"

	"github.com/spf13/cobra"

	"rtdb/inspect"
	"rtdb/inspect/control"
	"rtdb/inspect/lldb"
	"rtdb/inspect/view"
	"rtdb/inspect/view/report"
)

func runCommand(s *streams) *cobra.Command {
	var program programFlags
	var trace string
	var leaks bool
	command := &cobra.Command{
		Use:   "run [flags] SOURCE|FOLDER... [-- ARGS]",
		Short: "Run a program without the debugger",
		Long: `Run a program without the debugger, and exit with its status. A bad access exits 139, and an abort or
an uncaught exception 134, after a report of the cause and the frames. A compile error exits 1.`,
		Example: "  rtdb run main.m\n  rtdb run --platform ios -fno-objc-arc MyApp -- first second",
		RunE: func(command *cobra.Command, args []string) error {
			options, err := program.parseWithSources(command, args, "to run")
			if err != nil {
				return err
			}
			return s.runProgram(options, trace, leaks)
		},
	}
	program.addTo(command)
	command.Flags().StringVar(&trace, "trace", "",
		"list each send on standard error; --trace=`PATTERN` lists those that contain it")
	command.Flags().Lookup("trace").NoOptDefVal = "*"
	command.Flags().BoolVar(&leaks, "leaks", false,
		"list leaked objects at the exit, and end with status 1 if there are any")
	return command
}

func (s *streams) runProgram(options inspect.Options, trace string, checksLeaks bool) error {
	options.Stdin = s.stdin
	debugger, err := s.open(options)
	if err != nil {
		return err
	}
	defer debugger.Close()
	tracer := &view.Tracer{}
	if trace != "" {
		tracer, err = view.Trace(debugger, s.stderr, trace)
		if err != nil {
			return usageError{err}
		}
	}
	stop, err := debugger.Run()
	tracer.Flush()
	if err != nil {
		return err
	}
	if stop.Reason != control.ReasonExit {
		lldb.ReportCrash(debugger, s.stderr)
	} else if checksLeaks {
		if err := s.reportLeaks(debugger); err != nil {
			return err
		}
	}
	return exitStatus(stop.Status & 0xff)
}

// reportLeaks prints nothing unless something has leaked.
func (s *streams) reportLeaks(debugger *inspect.Debugger) error {
	found, err := view.Leaks(debugger, view.Options{})
	if err != nil || found.Fact("objects").Number == 0 {
		return err
	}
	text, _ := found.Render(report.Plain) // only a picture can fail
	_, _ = io.WriteString(s.stderr, text)
	return exitStatus(statusFailure)
}
