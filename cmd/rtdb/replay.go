package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"rtdb/arch"
	"rtdb/inspect/console"
	"rtdb/inspect/replay"
)

func replayCommand(s *streams) *cobra.Command {
	var program programFlags
	var stops []string
	var format string
	var interactive bool
	command := &cobra.Command{
		Use:   "replay [flags] ARTICLE [SOURCE|FOLDER]...",
		Short: "Run an article's LLDB transcript and check each step",
		Long: `replay runs the LLDB transcript of an article saved as Markdown, HTML or text (- reads standard input),
and says of each step whether rtdb prints the same. With no source, the program comes from the article's
listings. It works out whatever the target flags leave open.

The exit status is 0 if a step was the same and none disagreed; 3 if steps disagree only with a program
that replay had to guess; 2 if there is no transcript; and otherwise 1.`,
		Example: "  rtdb replay article.md\n  rtdb replay --at main.m:18 --at main.m:21 -i article.html Demo/",
		RunE: func(command *cobra.Command, args []string) error {
			switch {
			case len(args) == 0:
				return usagef("name an article, saved as Markdown, HTML or text")
			case format != "text" && format != "json":
				return usagef("--format takes text or json, not %q", format)
			case interactive && args[0] == "-":
				return usagef("-i needs standard input for the prompt; save the article to a file")
			}
			options, err := replayOptions(&program, stops, command, args)
			if err != nil {
				return err
			}
			return s.replay(options, format, interactive)
		},
	}
	program.addTo(command)
	for _, name := range []string{"arch", "platform", "objc4"} {
		flag := command.Flags().Lookup(name)
		flag.Usage = strings.NewReplacer(" (default)", "", ", 818.2 by default", "").Replace(flag.Usage)
	}
	command.Flags().StringArrayVar(&stops, "at", nil, "stop at `FILE:LINE`; repeat it if the author moved on")
	command.Flags().StringVar(&format, "format", "text", "print the report as `text|json`")
	command.Flags().BoolVarP(&interactive, "interactive", "i", false, "stay at the prompt afterwards")
	return command
}

func replayOptions(program *programFlags, stops []string, command *cobra.Command,
	args []string) (options replay.Options, err error) {
	options.Program, err = program.parse(command, args)
	if err != nil {
		return options, err
	}
	if len(options.Program.Sources) == 0 {
		return options, usagef("name the article before --")
	}
	options.Name, options.Program.Sources = args[0], options.Program.Sources[1:]
	// The flags that are given filter the targets. What Apple never shipped is used only if nothing else is left.
	flags := program.targetFlags
	named, err := flags.target()
	if err != nil {
		return options, err
	}
	options.Targets = slices.DeleteFunc(arch.All(), func(t *arch.Target) bool {
		return t.NeverShipped || flags.arch != "" && t.Arch != named.Arch ||
			flags.platform != "" && t.Platform != named.Platform || flags.release != "" && t.Release != named.Release
	})
	if len(options.Targets) == 0 {
		options.Targets = []*arch.Target{named}
	}
	for _, stop := range stops {
		colon := strings.LastIndexByte(stop, ':')
		line, err := strconv.Atoi(stop[colon+1:])
		if colon < 1 || err != nil || line < 1 {
			return options, usagef("--at takes FILE:LINE, not %q", stop)
		}
		options.At = append(options.At, replay.Line{File: stop[:colon], Number: line})
	}
	return options, nil
}

func (s *streams) readArticle(path string) (string, error) {
	in := s.stdin
	if path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return "", err
		}
		defer f.Close()
		in = f
	}
	text, err := io.ReadAll(io.LimitReader(in, replay.MaxArticleSize+1))
	return string(text), err
}

// replayMemory is the soft limit on the memory of a search.
const replayMemory = 140 << 20

func (s *streams) replay(options replay.Options, format string, interactive bool) error {
	text, err := s.readArticle(options.Name)
	if err != nil {
		return err
	}
	// Each attempt leaves a whole process behind, faster than the collector would clear them at its usual pace.
	usual := debug.SetMemoryLimit(replayMemory)
	report, err := replay.Run(text, options)
	debug.SetMemoryLimit(usual)
	if errors.Is(err, replay.ErrNoTranscript) {
		_, _ = fmt.Fprintf(s.stderr, "rtdb: %s: %v\n", options.Name, err)
		return exitStatus(statusUsage)
	} else if err != nil {
		return err
	}
	if format == "json" {
		encoder := json.NewEncoder(s.stdout)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(report)
	} else {
		err = report.WriteText(s.stdout)
	}
	if err == nil && interactive {
		err = s.promptAfter(report, options)
	}
	switch {
	case err != nil || report.Passed():
		return err
	case report.Differ == 0 && report.Doubtful > 0:
		return exitStatus(statusDoubtful)
	}
	return exitStatus(statusFailure)
}

func (s *streams) promptAfter(report *replay.Report, options replay.Options) error {
	debugger, err := report.Debugger()
	if err != nil {
		return err
	}
	defer debugger.Close()
	debugger.SetOutput(s.output.Program())
	c := console.New(debugger,
		console.Options{Stdin: s.stdin, Output: s.output, Args: options.Program.Args, Env: options.Program.Env})
	defer c.Close()
	c.Interact()
	return nil
}
