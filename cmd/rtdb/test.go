package main

import (
	"slices"

	"github.com/spf13/cobra"

	"rtdb/inspect"
	"rtdb/inspect/control"
	"rtdb/inspect/lldb"
)

// stopAtFailure is what --debug starts with. The assertion's frame is two above the one that stops.
var stopAtFailure = scriptFlags{{text: "breakpoint set -n _XCTFailureBreakpoint -C 'up 2'"}}

func testCommand(s *streams) *cobra.Command {
	var program programFlags
	var scripts scriptFlags
	var only, skipped []string
	var debug bool
	command := &cobra.Command{
		Use:   "test [flags] SOURCE|FOLDER...",
		Short: "Run XCTest cases",
		Long: `Run the XCTest cases of the sources, or of an Xcode project's test target, and print what xctest does.
It exits 1 if a test fails or crashes. A NAME is a class, a method, or both as Class/method.`,
		Example: "  rtdb test MyLibrary\n  rtdb test --debug --filter ParserTests/testEmpty Sources Tests",
		RunE: func(command *cobra.Command, args []string) error {
			options, err := program.parseWithSources(command, args, "that has tests")
			if err != nil {
				return err
			}
			if len(scripts) > 0 && !debug {
				return usagef("-o and -s need --debug")
			}
			options.Tests = true
			for _, name := range only {
				options.Args = append(options.Args, "-XCTest", name)
			}
			for _, name := range skipped {
				options.Args = append(options.Args, "-XCTestSkip", name)
			}
			if debug {
				return s.debug(options, slices.Concat(stopAtFailure, scripts, scriptFlags{{text: "run"}}), false)
			}
			return s.runTests(options)
		},
	}
	command.Flags().StringSliceVar(&only, "filter", nil, "run only the tests of this `NAME`")
	command.Flags().StringSliceVar(&skipped, "skip", nil, "leave out the tests of this `NAME`")
	command.Flags().BoolVar(&debug, "debug", false, "open the prompt, and stop at each failure")
	scripts.addTo(command)
	program.addTo(command)
	return command
}

// runTests starts the program again after a test that crashes, as Xcode does.
func (s *streams) runTests(options inspect.Options) error {
	debugger, err := s.open(options)
	options.Stdout, options.Stderr = s.output.Program()
	chosen := options.Args
	for err == nil {
		var stop *control.Stop
		stop, err = debugger.Run()
		if err != nil {
			break
		}
		if stop.Reason == control.ReasonExit {
			debugger.Close()
			return exitStatus(stop.Status & 0xff)
		}
		lldb.ReportCrash(debugger, s.stderr)
		remaining := debugger.RemainingTests()
		debugger.Close()
		if remaining == nil {
			return exitStatus(statusFailure)
		}
		options.Args = slices.Concat(chosen, remaining)
		debugger, err = debugger.Fork(options)
	}
	return err
}
