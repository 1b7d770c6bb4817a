// Package demo holds short narrated lessons, each a small program and the commands that explore it. They run on the
// live engine, so what they show is what objc4-818.2 does on the chosen CPU.
//
// A lesson is a folder under lessons with a main.m, a lesson.txt in English and a lesson.zh.txt in Chinese. In a
// lesson's text the first line is the summary, a line that starts with "(rtdb) " or "(lldb) " is a command, and all
// others are narration.
package demo

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"rtdb/inspect"
	"rtdb/inspect/lldb"
	"rtdb/internal/pick"
)

//go:embed lessons
var files embed.FS

// Names lists the lessons in the order in which they are best taken.
func Names() []string {
	return []string{"cache", "growth", "hashing", "sel-imp", "msgsend", "forwarding", "isa", "alloc", "loading", "weak",
		"arc", "blocks", "race"}
}

// A Language is one that the lessons are written in.
type Language string

// The languages.
const (
	English Language = "en"
	Chinese Language = "zh"
)

// A Lesson is a program and a script for it.
type Lesson struct {
	Name, Summary string
	Source        inspect.File
	Steps         []Step
}

// A Step is some narration and the commands that follow it. Either may be missing.
type Step struct {
	// Narration is a line each, with an empty one between paragraphs.
	Narration []string
	Commands  []string
}

// Find returns the lesson of that name, in English.
func Find(name string) (Lesson, error) { return English.Find(name) }

// Find returns the lesson of that name.
func (language Language) Find(name string) (Lesson, error) {
	if !slices.Contains(Names(), name) {
		return Lesson{}, fmt.Errorf("there is no lesson %q; there are %s", name, strings.Join(Names(), ", "))
	}
	source, _ := files.ReadFile("lessons/" + name + "/main.m") // every lesson has one
	script := "lesson.txt"
	if language != English {
		script = "lesson." + string(language) + ".txt"
	}
	text, err := files.ReadFile("lessons/" + name + "/" + script)
	if err != nil {
		return Lesson{}, err
	}
	lesson, err := Parse(string(text))
	lesson.Name = name
	lesson.Source = inspect.File{Name: "main.m", Text: string(source)}
	return lesson, err
}

// Parse reads a lesson's text. The lesson has no name and no source yet.
func Parse(text string) (Lesson, error) {
	lines, err := lldb.ScriptLines(strings.TrimRight(text, " \t\r\n"))
	if err != nil {
		return Lesson{}, err
	}
	var lesson Lesson
	if _, isCommand := commandOf(lines[0]); !isCommand {
		lesson.Summary = strings.TrimSpace(lines[0])
		lines = lines[1:]
	}
	var step Step
	for _, line := range lines {
		if command, isCommand := commandOf(line); isCommand {
			step.Commands = append(step.Commands, command)
			continue
		}
		if step.Commands != nil {
			lesson.Steps = append(lesson.Steps, step)
			step = Step{}
		}
		step.Narration = append(step.Narration, strings.TrimSpace(line))
	}
	lesson.Steps = append(lesson.Steps, step)
	if lesson.Steps[0].Commands == nil {
		return Lesson{}, errors.New(`the lesson has no command; a command's line starts with "(rtdb) "`)
	}
	return lesson, nil
}

func commandOf(line string) (command string, ok bool) {
	for _, prompt := range []string{"(rtdb)", "(lldb)"} {
		command, ok = strings.CutPrefix(strings.TrimSpace(line), prompt)
		if ok {
			return strings.TrimSpace(command), true
		}
	}
	return "", false
}

// Play writes the narration to out as comments and gives each command to run. It ends at run's first error.
func (l Lesson) Play(out io.Writer, run func(command string) error) error {
	steps := l.Steps
	if l.Summary != "" {
		steps = append([]Step{{Narration: []string{l.Summary}}}, steps...)
	}
	for _, step := range steps {
		for _, line := range step.Narration {
			if _, err := fmt.Fprintln(out, pick.If(line == "", "", "# "+line)); err != nil {
				return err
			}
		}
		for _, command := range step.Commands {
			if err := run(command); err != nil {
				return err
			}
		}
	}
	return nil
}
