package dap

import (
	"testing/fstest"

	"rtdb/arch"
	"rtdb/inspect"
	"rtdb/inspect/replay"
)

type replayArguments struct {
	Article string `json:"article"`
	// Files are the program. With none it comes from the article's listings.
	Files []inspect.File `json:"files"`
}

type replayResponse struct {
	Report *replay.Report `json:"report"`
	Target Target         `json:"target,omitzero"`
	Files  []inspect.File `json:"files,omitempty"`
}

// A Target is an arch.Target as the arguments of a launch name it.
type Target struct {
	Arch     arch.Arch     `json:"arch"`
	Platform arch.Platform `json:"platform"`
	Release  arch.Release  `json:"objc4"`
}

// TargetOf names a target for a client.
func TargetOf(t *arch.Target) Target { return Target{t.Arch, t.Platform, t.Release} }

// replay stands in for a launch: it checks an article, and leaves the debugger where the article's last run ended.
func (s *server) replay(a replayArguments) (responseBody, error) {
	report, err := replay.Run(a.Article, replay.Options{Program: inspect.Options{Files: a.Files}})
	if err != nil {
		return nil, s.reportBuild(err)
	}
	d, err := report.Debugger()
	if err != nil {
		return replayResponse{Report: report}, nil //nolint:nilerr // the report says why there is no program
	}
	d.SetFS(fstest.MapFS{})
	d.SetOutput(s.programOutput())
	s.d, s.console = d, newConsole(d)
	s.started = true
	return replayResponse{report, TargetOf(d.Target()), d.Listings()}, nil
}
