package main

import (
	"github.com/spf13/cobra"

	"rtdb/inspect/view"
	"rtdb/inspect/view/report"
)

func hashCommand(s *streams) *cobra.Command {
	var flags viewFlags
	command := &cobra.Command{
		Use:   "hash [flags] SELECTOR...",
		Short: "Insert selectors into an empty method cache, and show each step",
		Long: "Insert selectors, in order, into the cache of a fresh class, " +
			"and show each hash, the probes, each growth and\n" +
			"the final table. A selector is a name, an address from " +
			"a real device, or name=ADDRESS. With no --on, the\n" +
			"targets are x86_64 macOS, arm64 macOS and arm64 iOS.",
		Example: "  rtdb hash wave walk talk\n  rtdb hash --on ios init=0x1ca6b541f 0x1f3a4c2d1 --output hash.svg",
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usagef("name some selectors, as in 'rtdb hash wave walk'")
			}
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
				parts[i], err = view.Hash(target, selectors)
				if err != nil {
					return err
				}
			}
			return flags.write(s, report.SideBySide(parts...), format, nil)
		},
	}
	flags.addTo(command)
	return command
}
