package main

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"rtdb/arch"
)

func targetsCommand(s *streams) *cobra.Command {
	return &cobra.Command{
		Use:     "targets [ARCH/PLATFORM/RELEASE]...",
		Short:   "List the systems and objc4 releases that rtdb simulates",
		Long:    "List the systems and objc4 releases that rtdb simulates, or describe the named targets side by side.",
		Example: "  rtdb targets\n  rtdb targets x86_64/macos/781 arm64/ios/818.2",
		RunE: func(_ *cobra.Command, specs []string) error {
			if len(specs) == 0 {
				return listTargets(s.stdout)
			}
			targets, err := parseTargets(specs)
			if err != nil {
				return err
			}
			return describeTargets(s.stdout, targets)
		},
	}
}

func columns(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

func listTargets(w io.Writer) error {
	table := columns(w)
	fmt.Fprint(table, "--arch\t--platform\t--objc4")
	for _, t := range arch.All() {
		if t.Release != arch.Releases()[0] {
			continue
		}
		fmt.Fprintf(table, "\n%s\t%s", t.Arch, t.Platform)
		for _, release := range arch.Releases() {
			fmt.Fprint(table, "\t", release)
			if t.WithRelease(release).NeverShipped {
				fmt.Fprint(table, "*")
			}
		}
	}
	fmt.Fprintf(table, "\n\n* Apple never built this one; it behaves as objc4's source says.\nThe default is %s.\n",
		arch.Default())
	return table.Flush()
}

func describeTargets(w io.Writer, targets []*arch.Target) error {
	rows := []string{"target"}
	for _, fact := range targets[0].Facts() {
		rows = append(rows, fact.Name)
	}
	for _, t := range targets {
		rows[0] += "\t" + t.String()
		if t.NeverShipped {
			rows[0] += " (never shipped)"
		}
		for i, fact := range t.Facts() {
			rows[i+1] += "\t" + fact.Value
		}
	}
	table := columns(w)
	for _, row := range rows {
		fmt.Fprintln(table, row)
	}
	return table.Flush()
}
