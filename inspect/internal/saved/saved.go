// Package saved writes and reads the file of `session save`: Markdown that people can read and publish, with enough in
// it to run the session again. A comment holds the format's version and the settings; a fenced listing follows for each
// source file, and one more for the commands and what they printed.
package saved

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rtdb/inspect"
)

const (
	version = 1

	settingsStart = "<!-- rtdb session "
	settingsEnd   = " -->"
	// These begin a command, and a further line that it asked for.
	commandMark = "(rtdb) "
	inputMark   = "(....) "
)

// A Session is what a file holds.
type Session struct {
	Settings Settings
	// Files are the program. There are none if it was a folder or a project, which then has to be named.
	Files   []inspect.File
	Entries []Entry
}

// Settings say how the program was built and started.
type Settings struct {
	Version int    `json:"version"`
	Target  string `json:"target"`
	Name    string `json:"name"`
	Seed    uint64 `json:"seed,omitempty"`
	// Switches are the compiler's, as in "no-objc-arc".
	Switches []string `json:"switches,omitempty"`
	Defines  []string `json:"defines,omitempty"`
	Args     []string `json:"args,omitempty"`
	Env      []string `json:"env,omitempty"`
	// Files name the listings, in order.
	Files []string `json:"files,omitempty"`
}

// An Entry is one command.
type Entry struct {
	Command string
	// Input is the further lines that it read.
	Input  []string
	Output string
	// Line is where it stands in a file that was read.
	Line int
}

// Markdown is the file's text.
func (s Session) Markdown() string {
	s.Settings.Version = version
	for _, file := range s.Files {
		s.Settings.Files = append(s.Settings.Files, filepath.Base(file.Name))
	}
	settings, _ := json.Marshal(s.Settings) // it cannot fail, and it escapes ">", so nothing ends the comment early
	text := "# An rtdb session on " + s.Settings.Target + "\n\n" + settingsStart + string(settings) + settingsEnd + "\n"
	for _, file := range s.Files {
		text += fenced("objc", file.Text)
	}
	var transcript strings.Builder
	for _, entry := range s.Entries {
		transcript.WriteString(commandMark + entry.Command + "\n")
		for _, line := range entry.Input {
			transcript.WriteString(inputMark + line + "\n")
		}
		for line := range strings.Lines(entry.Output) {
			if strings.HasPrefix(line, commandMark) || strings.HasPrefix(line, inputMark) {
				line = " " + line
			}
			transcript.WriteString(strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	return text + fenced("text", transcript.String())
}

// fenced uses a fence that is longer than any in the text.
func fenced(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence[:len(fence)/2]
	}
	return "\n" + fence + language + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence + "\n"
}

// Parse reads a file's lines. For any other kind of article it returns nil and no error.
func Parse(lines []string) (*Session, error) {
	start := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, settingsStart) })
	if start < 0 {
		return nil, nil
	}
	s := &Session{}
	settings := strings.TrimSuffix(strings.TrimSpace(lines[start][len(settingsStart):]), settingsEnd)
	if err := json.Unmarshal([]byte(settings), &s.Settings); err != nil {
		return nil, fmt.Errorf("line %d: the session's settings are damaged: %w", start+1, err)
	}
	if s.Settings.Version > version {
		return nil, errors.New("the session was saved by a newer rtdb")
	}
	for start++; start < len(lines); start++ {
		fence := strings.TrimSuffix(lines[start], strings.TrimLeft(lines[start], "`"))
		if len(fence) < len("```") {
			continue
		}
		body := lines[start+1:]
		if end := slices.IndexFunc(body, func(line string) bool { return strings.TrimSpace(line) == fence }); end >= 0 {
			body = body[:end]
		}
		if names := s.Settings.Files; len(s.Files) < len(names) {
			s.Files = append(s.Files, inspect.File{Name: names[len(s.Files)], Text: strings.Join(body, "\n") + "\n"})
		} else {
			s.addEntries(body, start+2)
		}
		start += len(body) + 1
	}
	return s, nil
}

func (s *Session) addEntries(lines []string, firstLine int) {
	var output []string
	for i, line := range slices.Backward(lines) {
		command, isCommand := strings.CutPrefix(line, commandMark)
		if !isCommand {
			output = append(output, line)
			continue
		}
		slices.Reverse(output)
		entry := Entry{Command: command, Line: firstLine + i}
		// An editor may have cut the space after the mark of an empty line.
		for len(output) > 0 && strings.HasPrefix(output[0]+" ", inputMark) {
			entry.Input = append(entry.Input, output[0][min(len(inputMark), len(output[0])):])
			output = output[1:]
		}
		entry.Output = strings.Join(output, "\n")
		s.Entries = append(s.Entries, entry)
		output = nil
	}
	slices.SortFunc(s.Entries, func(a, b Entry) int { return a.Line - b.Line })
}
