package main

import (
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"rtdb/arch"
	"rtdb/inspect"
	"rtdb/inspect/lldb"
	"rtdb/inspect/view"
	"rtdb/inspect/view/report"
	"rtdb/runtime"
)

// viewFlags choose the targets of a view, and how and where it is written.
type viewFlags struct {
	on             []string
	format, output string
}

func (v *viewFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&v.on, "on", nil, "a target, as `ARCH/PLATFORM/RELEASE`; parts may be left out, and the flag repeated")
	flags.StringVar(&v.format, "format", "", "the `FORMAT`: text (default), markdown, json or svg")
	flags.StringVar(&v.output, "output", "", "write to `FILE`, whose extension is the default format")
}

// parse gives the targets of --on, or with none those of the defaults.
func (v *viewFlags) parse(defaults ...string) (targets []*arch.Target, format report.Format, err error) {
	if len(v.on) > 0 {
		defaults = v.on
	}
	for _, spec := range defaults {
		target, err := arch.Parse(spec)
		if err != nil {
			return nil, "", usageError{err}
		}
		targets = append(targets, target)
	}
	if format, err = report.ParseFormat(v.format, v.output); err != nil {
		return nil, "", usageError{err}
	}
	return targets, format, nil
}

func (v *viewFlags) write(s *streams, r *report.Report, format report.Format, sources []string) error {
	text, err := r.Render(format)
	if err != nil {
		return err
	}
	if v.output != "" {
		return lldb.WriteFile(v.output, []byte(text), false, sources)
	}
	_, err = io.WriteString(s.stdout, text)
	return err
}

func layoutCommand(s *streams) *cobra.Command {
	var flags viewFlags
	var build buildFlags
	command := &cobra.Command{
		Use:   "layout TYPE [flags] [SOURCE|FOLDER]...",
		Short: "Show where a type's fields lie, on one target or several",
		Long: "Show the offsets, sizes, bit ranges and padding of one of objc4's records, or of a struct or class in\n" +
			"the sources. Several targets stand side by side, with the differences marked.",
		Example: "  rtdb layout bucket_t --on arm64 --on x86_64\n  rtdb layout cache_t --on 750 --on x86_64/951.1\n  rtdb layout Robot main.m --output robot.svg",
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
					options.Files = []inspect.File{{Name: "main.m", Text: "#import <Foundation/Foundation.h>\nint main(void) { return 0; }\n"}}
				}
				debugger, err := inspect.Open(options)
				if err != nil {
					return err
				}
				part, err := finalLayout(debugger, args[0])
				if err != nil {
					part, failures = view.NoLayout(args[0], target.String()), append(failures, err)
				}
				parts, sources = append(parts, part), debugger.SourceFiles()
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

func hashCommand(s *streams) *cobra.Command {
	var flags viewFlags
	command := &cobra.Command{
		Use:   "hash [flags] SELECTOR...",
		Short: "Insert selectors into an empty method cache, and show each step",
		Long: "Insert selectors, in order, into the cache of a fresh class, and show each hash, the probes, each growth and\n" +
			"the final table. A selector is a name, an address from a real device, or name=ADDRESS. With no --on, the\n" +
			"targets are x86_64 macOS, arm64 macOS and arm64 iOS.",
		Example: "  rtdb hash wave walk talk\n  rtdb hash --on ios init=0x1ca6b541f 0x1f3a4c2d1 --output hash.svg",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			targets, format, err := flags.parse("x86_64/macos", "arm64/macos", "arm64/ios")
			if err != nil {
				return err
			}
			selectors, err := view.ParseSelectors(args)
			if err != nil {
				return usageError{err}
			}
			parts := make([]*report.Report, len(targets))
			for i, target := range targets {
				if parts[i], err = view.Hash(target, selectors); err != nil {
					return err
				}
			}
			return flags.write(s, report.SideBySide(parts...), format, nil)
		},
	}
	flags.addTo(command)
	return command
}
