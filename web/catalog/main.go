// Catalog prints the targets and the lessons as JSON. The page is built with that, so that it can show them before its
// engine has loaded.
package main

import (
	"encoding/json"
	"log"
	"os"

	"rtdb/arch"
	"rtdb/inspect/dap"
	"rtdb/inspect/demo"
)

type catalog struct {
	DefaultTarget dap.Target   `json:"defaultTarget"`
	Targets       []dap.Target `json:"targets"`
	Lessons       []lesson     `json:"lessons"`
}

type lesson struct {
	Name    string                   `json:"name"`
	Source  string                   `json:"source"`
	Scripts map[demo.Language]script `json:"scripts"`
}

type script struct {
	Summary string `json:"summary"`
	Steps   []step `json:"steps"`
}

type step struct {
	Narration []string `json:"narration"`
	Commands  []string `json:"commands"`
}

func main() {
	c := catalog{DefaultTarget: dap.TargetOf(arch.Default())}
	for _, t := range arch.All() {
		if !t.NeverShipped {
			c.Targets = append(c.Targets, dap.TargetOf(t))
		}
	}
	for _, name := range demo.Names() {
		c.Lessons = append(c.Lessons, lessonNamed(name))
	}
	if err := json.NewEncoder(os.Stdout).Encode(c); err != nil {
		log.Fatal(err)
	}
}

func lessonNamed(name string) lesson {
	l := lesson{Name: name, Scripts: map[demo.Language]script{}}
	for _, language := range []demo.Language{demo.English, demo.Chinese} {
		found, err := language.Find(name)
		if err != nil {
			log.Fatal(err)
		}
		s := script{Summary: found.Summary}
		for _, each := range found.Steps {
			// The copies are never nil, which JSON would write as null.
			s.Steps = append(s.Steps, step{append([]string{}, each.Narration...), append([]string{}, each.Commands...)})
		}
		l.Source = found.Source.Text
		l.Scripts[language] = s
	}
	return l
}
