// Package demo holds short narrated lessons, each a small program and the commands that explore it. They run on the
// live engine, so what they show is what objc4-818.2 does on the chosen CPU.
//
// A lesson is a folder under lessons with a main.m and a lesson.txt. In lesson.txt the first line is the summary, a
// line that starts with "(rtdb) " is a command, and all others are narration.
package demo

import (
	"embed"
	"fmt"
	"io"
	"slices"
	"strings"

	"rtdb/inspect"
)

//go:embed lessons
var files embed.FS

const commandMark = "(rtdb) "

// Names lists the lessons in the order in which they are best taken.
func Names() []string {
	return []string{"cache", "growth", "hashing", "sel-imp", "msgsend", "forwarding", "isa"}
}

// A Lesson is a program and a script for it.
type Lesson struct {
	Name, Summary string
	Source        inspect.File
	script        string
}

// Find returns the lesson of that name.
func Find(name string) (Lesson, error) {
	if !slices.Contains(Names(), name) {
		return Lesson{}, fmt.Errorf("there is no lesson %q; there are %s", name, strings.Join(Names(), ", "))
	}
	source, err := files.ReadFile("lessons/" + name + "/main.m")
	if err != nil {
		return Lesson{}, err
	}
	text, err := files.ReadFile("lessons/" + name + "/lesson.txt")
	summary, script, _ := strings.Cut(string(text), "\n")
	return Lesson{name, strings.TrimSpace(summary), inspect.File{Name: "main.m", Text: string(source)}, script}, err
}

// Play writes the narration to out as comments and gives each command to run. It ends at run's first error.
func (l Lesson) Play(out io.Writer, run func(command string) error) (err error) {
	for line := range strings.Lines(l.Summary + "\n" + l.script) {
		line = strings.TrimRight(line, "\r\n")
		if command, ok := strings.CutPrefix(line, commandMark); ok {
			err = run(command)
		} else if line == "" {
			_, err = io.WriteString(out, "\n")
		} else {
			_, err = io.WriteString(out, "# "+line+"\n")
		}
		if err != nil {
			return err
		}
	}
	return nil
}
