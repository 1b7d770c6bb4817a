package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"rtdb/arch"
	"rtdb/inspect"
	"rtdb/inspect/view"
	"rtdb/inspect/view/report"
	"rtdb/runtime"
)

func layoutCommand(s *streams) *cobra.Command {
	var flags viewFlags
	var build buildFlags
	command := &cobra.Command{
		Use:   "layout TYPE [flags] [SOURCE|FOLDER]...",
		Short: "Show where a type's fields lie, on one target or several",
		Long: `Show the offsets, sizes, bit ranges and padding of one of objc4's records, or of a struct or class in
the sources. Several targets stand side by side, with the differences marked.`,
		Example: `  rtdb layout bucket_t --on arm64 --on x86_64
  rtdb layout cache_t --on 750 --on x86_64/951.1
  rtdb layout Robot main.m --output robot.svg`,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usagef("name a type, such as cache_t")
			}
			targets, format, err := flags.parse(arch.Default().String())
			if err != nil {
				return err
			}
			var parts []*report.Report
			var sources []string
			var failures []error
			for _, target := range targets {
				options, err := build.optionsFor(target, command, args[1:])
				if err != nil {
					return err
				}
				if len(options.Sources) == 0 {
					options.Files = []inspect.File{{Name: "main.m",
						Text: "#import <Foundation/Foundation.h>\nint main(void) { return 0; }\n"}}
				}
				debugger, err := inspect.Open(options)
				if err != nil {
					return err
				}
				part, err := finalLayout(debugger, args[0])
				if err != nil {
					part = view.NoLayout(args[0], target.String())
					failures = append(failures, err)
				}
				parts = append(parts, part)
				sources = debugger.SourceFiles()
				debugger.Close()
			}
			if len(failures) == len(targets) {
				return errors.New(strings.TrimSpace(failures[0].Error()))
			}
			return flags.write(s, report.SideBySide(parts...), format, sources)
		},
	}
	flags.addTo(command)
	build.addTo(command)
	return command
}

// finalLayout first realizes a class of that name, which settles its offsets. None of the program runs.
func finalLayout(debugger *inspect.Debugger, name string) (*report.Report, error) {
	const mostFields = 1 << 16 // nested records can multiply without end
	if _, err := debugger.Launch(); err != nil {
		return nil, err
	}
	if err := debugger.Call(func(rt *runtime.Runtime) { rt.GetClass(strings.TrimRight(name, "* ")) }); err != nil {
		return nil, err
	}
	return view.Layout(debugger, name, view.Options{Limit: mostFields})
}
