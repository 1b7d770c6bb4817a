package main

import (
	"io"

	"github.com/spf13/cobra"

	"rtdb/arch"
	"rtdb/inspect/lldb"
	"rtdb/inspect/view/report"
)

// viewFlags choose the targets of a view, and how and where it is written.
type viewFlags struct {
	on             []string
	format, output string
}

func (v *viewFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&v.on, "on", nil,
		"a target, as `ARCH/PLATFORM/RELEASE`; parts may be left out, and the flag repeated")
	flags.StringVar(&v.format, "format", "", "the `FORMAT`: text (default), markdown, json or svg")
	flags.StringVar(&v.output, "output", "", "write to `FILE`, whose extension is the default format")
}

// parse gives the targets of --on, or with none those of the defaults.
func (v *viewFlags) parse(defaults ...string) (targets []*arch.Target, format report.Format, err error) {
	if len(v.on) > 0 {
		defaults = v.on
	}
	format, err = report.ParseFormat(v.format, v.output)
	if err != nil {
		return nil, "", usageError{err}
	}
	targets, err = parseTargets(defaults)
	return targets, format, err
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
