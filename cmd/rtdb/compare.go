package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"rtdb/inspect"
	"rtdb/inspect/control"
	"rtdb/inspect/lldb"
	"rtdb/inspect/view"
	"rtdb/inspect/view/report"
	"rtdb/internal/plural"
)

func compareCommand(s *streams) *cobra.Command {
	var flags viewFlags
	var build buildFlags
	var scripts scriptFlags
	command := &cobra.Command{
		Use:   "compare --on A --on B [flags] SOURCE|FOLDER... [-- ARGS]",
		Short: "Run the same commands on several targets, and show where the outputs differ",
		Long: `Run the same commands on each target, and show where the outputs differ apart from mere addresses.
With no commands, compare what the program prints. A command that fails on every target gives status 1.`,
		Example: "  rtdb compare --on x86_64 --on arm64 -o 'b 18' -o run -o 'objc cache Robot' main.m",
		RunE: func(command *cobra.Command, args []string) error {
			targets, format, err := flags.parse()
			switch {
			case err != nil:
				return err
			case len(targets) < 2:
				return usagef("name two targets or more, as in --on x86_64 --on arm64")
			case format == report.SVG:
				return usageError{report.ErrNoPicture}
			case len(scripts) == 0:
				scripts = scriptFlags{{text: "run"}}
			}
			script, err := scripts.script()
			if err != nil {
				return err
			}
			transcripts := make([]*view.Transcript, len(targets))
			var sources []string
			for i, target := range targets {
				options, err := build.optionsFor(target, command, args)
				if err != nil {
					return err
				}
				if len(options.Sources) == 0 {
					return usagef("name a source file or a folder")
				}
				transcripts[i], sources, err = transcribe(options, script, scripts.files())
				if err != nil {
					return err
				}
			}
			err = flags.write(s, view.Compare(transcripts...), format, append(sources, scripts.files()...))
			if failures := view.Failures(transcripts...); err == nil && failures != nil {
				return fmt.Errorf("%s failed on every target", plural.Count(len(failures), "command", "commands"))
			}
			return err
		},
	}
	flags.addTo(command)
	scripts.addTo(command)
	build.addTo(command)
	return command
}

// maxCompared is the most that the commands may print on one target, in bytes.
const maxCompared = 4 << 20

// A capture holds the output of one command. Once all of them have printed too much, it stops the session.
type capture struct {
	text    strings.Builder
	total   int
	session *lldb.Session
}

func (c *capture) Write(data []byte) (int, error) {
	c.total += len(data)
	if c.total > maxCompared {
		c.session.Interrupt()
		return len(data), nil
	}
	return c.text.Write(data)
}

// transcribe runs every command of a script. One that fails does not end it: its error is its output.
func transcribe(options inspect.Options, script string, files []string) (*view.Transcript, []string, error) {
	var output capture
	options.Stdout, options.Stderr = &output, &output
	debugger, err := inspect.Open(options)
	if err != nil {
		return nil, nil, err
	}
	defer debugger.Close()
	lines, err := lldb.ScriptLines(script)
	if err != nil {
		return nil, nil, err
	}
	next := func(string) (string, bool) {
		if len(lines) == 0 {
			return "", false
		}
		line := strings.TrimSpace(lines[0])
		lines = lines[1:]
		return line, true
	}
	session := lldb.New(debugger, &output, lldb.Options{ReadLine: next, Args: options.Args, Env: options.Env})
	session.Protect(files...)
	output.session = session
	transcript := view.NewTranscript(options.Target)
	setBy := map[*control.Breakpoint]int{}
	for line, ok := next(""); ok; line, ok = next("") {
		if line == "" || line[0] == '#' {
			continue
		}
		output.text.Reset()
		if session.Execute(line) != nil {
			transcript.Fail(transcript.Len())
		}
		if output.total > maxCompared {
			return nil, nil, fmt.Errorf("'%s' printed more than %d MiB on %s, which is too much to compare",
				line, maxCompared>>20, options.Target)
		}
		if _, quit := session.Quit(); quit {
			break
		}
		for _, b := range debugger.Breakpoints() {
			if _, seen := setBy[b]; !seen {
				setBy[b] = transcript.Len()
			}
		}
		if err := transcript.Add(debugger, line, output.text.String()); err != nil {
			return nil, nil, err
		}
	}
	// A breakpoint may find its place later in the run, so only now is it known to have none.
	for b, command := range setBy {
		if len(b.Locations) == 0 {
			transcript.Fail(command)
		}
	}
	return transcript, debugger.SourceFiles(), nil
}
