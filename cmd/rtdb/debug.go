package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"rtdb/inspect"
	"rtdb/inspect/console"
	"rtdb/inspect/demo"
)

// scriptFlags are -o and -s, kept in the order in which they were given.
type scriptFlags []scriptPart

type scriptPart struct {
	text   string
	isFile bool
}

func (parts *scriptFlags) addTo(command *cobra.Command) {
	add := func(isFile bool) func(string) error {
		return func(text string) error {
			*parts = append(*parts, scriptPart{text, isFile})
			return nil
		}
	}
	command.Flags().FuncP("one-line", "o", "run this `COMMAND` first", add(false))
	command.Flags().FuncP("source", "s", "run the commands in `FILE` first", add(true))
}

// script joins the commands and the files' contents, a line each.
func (parts scriptFlags) script() (script string, _ error) {
	for _, part := range parts {
		if part.isFile {
			text, err := os.ReadFile(part.text)
			if err != nil {
				return "", err
			}
			part.text = string(text)
		}
		script += part.text + "\n"
	}
	return script, nil
}

// files lists the paths of -s.
func (parts scriptFlags) files() (paths []string) {
	for _, part := range parts {
		if part.isFile {
			paths = append(paths, part.text)
		}
	}
	return paths
}

func debugCommand(s *streams) *cobra.Command {
	var program programFlags
	var scripts scriptFlags
	var batch bool
	command := &cobra.Command{
		Use:   "rtdb [flags] [SOURCE|FOLDER]... [-- ARGS]",
		Short: "An LLDB-style debugger for a simulated Objective-C runtime",
		Long: `rtdb runs Objective-C source on a simulated runtime with objc4's real memory layouts, and takes
LLDB's commands. With no source it opens a built-in example. At the prompt, 'help' lists the commands.`,
		Example: `  rtdb demo
  rtdb main.m
  rtdb --arch x86_64 --objc4 781 -b -o 'b main.m:18' -o run -o 'p/x cls' main.m`,
		Args: cobra.ArbitraryArgs,
		RunE: func(command *cobra.Command, args []string) error {
			options, err := program.parse(command, args)
			if err != nil {
				return err
			}
			return s.debug(options, scripts, batch)
		},
	}
	program.addTo(command)
	command.Flags().BoolVarP(&batch, "batch", "b", false, "leave after the commands of -o and -s")
	scripts.addTo(command)
	return command
}

func (s *streams) debug(options inspect.Options, scripts scriptFlags, batch bool) error {
	script, err := scripts.script()
	if err != nil {
		return err
	}
	isExample := len(options.Sources) == 0
	if isExample {
		lesson, _ := demo.Find(demo.Names()[0]) // it is built in
		options.Name, options.Files = "demo", []inspect.File{lesson.Source}
	}
	if batch { // otherwise the input holds commands
		options.Stdin = s.stdin
	}
	debugger, err := s.open(options)
	if err != nil {
		return err
	}
	defer debugger.Close()
	c := console.New(debugger,
		console.Options{Stdin: s.stdin, Output: s.output, Batch: batch, Args: options.Args, Env: options.Env})
	defer c.Close()
	c.Protect(scripts.files()...)
	if c.Interactive() {
		_, _ = fmt.Fprintf(s.stdout, "Current executable set to '%s' (%s).\n", debugger.Name(), debugger.Target())
		if isExample {
			_, _ = fmt.Fprintln(s.stdout,
				"This is the built-in example. Try 'list', 'b 18', 'run' and 'objc cache Robot', or 'help'.")
		}
	}
	err = c.Source(script)
	if !batch {
		return exitStatus(c.Interact())
	}
	if err != nil {
		return exitStatus(statusFailure)
	}
	status, _ := c.Quit()
	return exitStatus(status)
}
