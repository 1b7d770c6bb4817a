package dap

import (
	"fmt"
	"strings"

	"rtdb/inspect/control"
	"rtdb/inspect/internal/cmdline"
	"rtdb/inspect/view"
	"rtdb/inspect/view/report"
	"rtdb/internal/pick"
)

// A client that drives the debugger by commands does not know what they have done. These requests tell it.

type stateResponse struct {
	Process     string            `json:"process"`
	Description string            `json:"description"`
	ThreadID    int               `json:"threadId"`
	Frame       int               `json:"frame"`
	Breakpoints []breakpointState `json:"breakpoints"`
}

type breakpointState struct {
	ID int `json:"id"`
	// Options are those of `breakpoint set` for one like it in an edited program. They leave out a file and a line,
	// which the edit may have moved.
	Options  string       `json:"options"`
	IsByName bool         `json:"isByName"`
	Places   []placeState `json:"places"`
}

type placeState struct {
	// Path is a file, or a function that has an outline.
	Path string `json:"path"`
	Line int    `json:"line"`
}

func (s *server) state(noArguments) (responseBody, error) {
	state := stateResponse{Process: "none", ThreadID: s.d.SelectedThread().Number, Breakpoints: []breakpointState{}}
	switch s.d.State() {
	case control.Stopped:
		state.Process, state.Description = "stopped", s.d.LastStop().Description
	case control.Exited:
		state.Process, state.Description = "exited", fmt.Sprint("status ", s.d.LastStop().Status)
	}
	if f := s.d.SelectedFrame(); f != nil {
		state.Frame = f.Index
	}
	for _, b := range s.d.Breakpoints() {
		if !b.Disabled {
			state.Breakpoints = append(state.Breakpoints, stateOf(b))
		}
	}
	return state, nil
}

func stateOf(b *control.Breakpoint) breakpointState {
	state := breakpointState{ID: b.ID, Places: []placeState{}}
	var options []string
	for _, name := range b.Spec.Names {
		options = append(options, "-n", cmdline.Quote(name))
	}
	for _, l := range b.Locations {
		if path, line := l.Listing(); line > 0 {
			state.Places = append(state.Places, placeState{pick.If(l.Line > 0, path, l.Symbol), line})
		}
		if l.Statement > 0 && b.Spec.Line > 0 {
			options = []string{"-n", cmdline.Quote(l.Symbol), "-l", fmt.Sprint(l.Statement)}
		}
	}
	state.IsByName = options != nil
	if b.Condition != "" {
		options = append(options, "-c", cmdline.Quote(b.Condition))
	}
	state.Options = strings.Join(options, " ")
	return state
}

type sceneArguments struct {
	Subject string `json:"subject"`
	Width   int    `json:"width"`
}

type sceneResponse struct {
	Subjects []string          `json:"subjects"`
	Identity string            `json:"identity"`
	Pictures map[string]string `json:"pictures"`
	Problem  string            `json:"problem,omitempty"`
}

func (s *server) scene(a sceneArguments) (responseBody, error) {
	s.interruptible.Store(s.d)
	defer s.interruptible.Store(nil)
	scene, err := view.SceneOf(s.d, a.Subject, view.Options{Width: a.Width})
	response := sceneResponse{Subjects: append([]string{}, scene.Subjects...),
		Identity: memoryReference(scene.Address), Pictures: map[string]string{}}
	if err != nil {
		response.Problem = err.Error()
	}
	for name, r := range map[string]*report.Report{"cache": scene.Cache, "object": scene.Object, "graph": scene.Graph} {
		if r == nil {
			continue
		}
		// A view that met corruption early has drawn nothing.
		if svg, err := r.Render(report.SVG); err == nil {
			response.Pictures[name] = svg
		}
	}
	return response, nil
}
