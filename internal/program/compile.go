// Package program drives the stages: it builds sources into a Program, and loads that into a Process.
package program

import (
	"fmt"
	"strings"

	"rtdb/arch"
	"rtdb/internal/compiler/check"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/source"
	"rtdb/internal/image"
	"rtdb/internal/project"
	"rtdb/internal/sdk"
	"rtdb/layout"
)

// A Program is built and linked. It holds no process state, so it can be loaded any number of times.
type Program struct {
	Name    string
	Target  *arch.Target
	Types   *layout.ObjC4
	Sources *source.Set
	System  *check.System
	Files   []*check.File
	// Warnings is the compiler's text, or empty.
	Warnings string

	// usesFoundation says that some file imports a framework, and so links CoreFoundation.
	usesFoundation bool
	concurrent     bool // it may start threads

	project *project.Project
	sdk     *sdk.SDK
	image   *image.Image
	bundle  *bundle // nil if the user named no folder
}

// Check compiles a project and does not link it, so the result cannot be loaded. If it does not compile, the error
// wraps a *source.Diagnostics with every unit's messages.
func Check(sources *project.Project) (*Program, error) {
	target := sources.Target
	p := &Program{Target: target, Sources: &source.Set{}, project: sources, sdk: sdk.New(target)}
	if len(sources.Folders) > 0 {
		p.bundle = &bundle{disk: sources.Disk(), folders: sources.Folders}
	}
	env := sources.NewEnv(p.Sources, p.sdk.Index)
	p.System = check.NewSystem(env)
	p.Types = p.System.ObjC4()

	all := &source.Diagnostics{Files: p.Sources}
	allParsed := sources.Parse(env)
	p.concurrent = p.mayStartThreads() // before the checker adds the built-in rows that it reads
	for _, parsed := range allParsed {
		if !parsed.Diagnostics.Stopped() {
			file := p.System.Check(parsed.File, parsed.Preprocessor, parsed.Diagnostics)

			p.Files = append(p.Files, file)
		}
		p.usesFoundation = p.usesFoundation || p.sdk.SeesFramework(parsed.Visible)
		all.Merge(parsed.Diagnostics)
	}
	notes := strings.Join(append(sources.Notes, ""), "\n")
	if err := all.Err(); err != nil {
		return nil, fmt.Errorf("%s%w", notes, err)
	}
	p.Name, p.Warnings = sources.Name, notes+all.Error()
	return p, nil
}

// Compile checks a project and links it.
func Compile(sources *project.Project) (*Program, error) {
	p, err := Check(sources)
	if err != nil {
		return nil, err
	}
	units := make([]*ir.Unit, len(p.Files))
	for i, file := range p.Files {
		units[i] = file.Unit
	}
	p.image, err = image.Link(p.Target, p.Sources, units)
	if err != nil {
		return nil, err
	}
	if p.image.Main() == nil && !sources.IsTests() {
		return nil, fmt.Errorf("error: no source file of %s defines main", p.Name)
	}
	return p, nil
}
