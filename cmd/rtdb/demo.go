package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rtdb/inspect"
	"rtdb/inspect/console"
	"rtdb/inspect/demo"
)

// A lessonPlayer is the demo command with its flags.
type lessonPlayer struct {
	*streams
	flags      targetFlags
	language   demo.Language
	list, step bool
}

func demoCommand(s *streams) *cobra.Command {
	p := &lessonPlayer{streams: s}
	command := &cobra.Command{
		Use:   "demo [flags] [LESSON | FILE [SOURCE|FOLDER]...]",
		Short: "Play a short lesson on a built-in program",
		Long: `Play a short narrated lesson on the live engine. With no name, play the cache walkthrough and list
the others. FILE is a lesson of your own: a summary, then narration and lines that start with
"(rtdb) ". Its program is the sources that follow, or else the main.m beside it.`,
		Example: `  rtdb demo
  rtdb demo msgsend --arch x86_64
  rtdb demo forwarding --step --lang zh
  rtdb demo lesson.txt main.m`,
		ValidArgs: demo.Names(),
		RunE:      func(_ *cobra.Command, args []string) error { return p.run(args) },
	}
	p.flags.addTo(command)
	flags := command.Flags()
	flags.StringVar((*string)(&p.language), "lang", "", "narrate in `en|zh`; by default, as the locale says")
	flags.BoolVar(&p.list, "list", false, "list the lessons")
	flags.BoolVar(&p.step, "step", false, "wait for Return at each command, and stay at the prompt afterwards")
	return command
}

// localeLanguage reads the variables that choose the language of messages, in POSIX's order.
func localeLanguage() demo.Language {
	if strings.HasPrefix(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG")), "zh") {
		return demo.Chinese
	}
	return demo.English
}

func (p *lessonPlayer) run(args []string) error {
	p.language = cmp.Or(p.language, localeLanguage())
	switch {
	case p.language != demo.English && p.language != demo.Chinese:
		return usagef("--lang takes en or zh, not %q", p.language)
	case p.list:
		return p.listLessons(demo.Names())
	case len(args) == 0:
		return p.playFirst()
	case len(args) > 1 || strings.ContainsAny(args[0], `./\`):
		return p.playFile(args[0], args[1:])
	}
	return p.playBuiltIn(args[0])
}

func (p *lessonPlayer) playFirst() error {
	if err := p.playBuiltIn(demo.Names()[0]); err != nil {
		return err
	}
	next := "'rtdb' opens this program at the prompt, and 'rtdb main.m' your own.\n" +
		"'rtdb demo NAME' plays another lesson:"
	if p.language == demo.Chinese {
		next = "'rtdb' 会在提示符下打开这个程序，'rtdb main.m' 则打开你自己的。\n" +
			"'rtdb demo NAME' 播放其他课程："
	}
	_, _ = fmt.Fprintln(p.stdout, "\n"+next)
	return p.listLessons(slices.Delete(demo.Names(), 0, 1))
}

func (p *lessonPlayer) listLessons(names []string) error {
	for _, name := range names {
		lesson, err := p.language.Find(name)
		if err != nil {
			return err
		}
		_, _ = fmt.Fprintf(p.stdout, "  %-11s %s\n", name, lesson.Summary)
	}
	return nil
}

func (p *lessonPlayer) playBuiltIn(name string) error {
	lesson, err := p.language.Find(name)
	if err != nil {
		return usageError{err}
	}
	return p.play(lesson, inspect.Options{Name: "demo", Files: []inspect.File{lesson.Source}})
}

func (p *lessonPlayer) playFile(path string, sources []string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	lesson, err := demo.Parse(string(text))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if len(sources) == 0 {
		sources = []string{filepath.Join(filepath.Dir(path), "main.m")}
	}
	return p.play(lesson, inspect.Options{Sources: sources})
}

func (p *lessonPlayer) play(lesson demo.Lesson, options inspect.Options) (err error) {
	options.Target, err = p.flags.target()
	if err != nil {
		return err
	}
	debugger, err := p.open(options)
	if err != nil {
		return err
	}
	defer debugger.Close()
	c := console.New(debugger, console.Options{Stdin: p.stdin, Output: p.output, Batch: !p.step})
	defer c.Close()
	err = lesson.Play(p.stdout, func(command string) error {
		if c.Interactive() {
			if !c.Offer(command) {
				return exitStatus(0)
			}
		} else if err := c.Source(command); err != nil {
			return exitStatus(statusFailure)
		}
		return nil
	})
	if err == nil && c.Interactive() {
		return exitStatus(c.Interact())
	}
	return err
}
