package inspect

import (
	"slices"

	"rtdb/inspect/control"
	"rtdb/machine"
)

// A Frame is one call on the stack. It is valid until the process runs again.
type Frame struct {
	Index int
	// Place is where the frame is; its Address is the pc.
	control.Place
	// HasCode tells that the function is real instructions. HasVariables tells that it has debug
	// information, so LLDB would show "name(arguments)" and not "name + offset".
	HasCode, HasVariables bool
	// InlinedIn names the caller, if the real function is compiled into it.
	InlinedIn string

	d   *Debugger
	raw *machine.Frame
}

// call is the machine's record of a frame that may be nil.
func (f *Frame) call() *machine.Frame {
	if f == nil {
		return nil
	}
	return f.raw
}

// Frame returns one frame, counting from the innermost, or nil if there is none. It costs nothing for the frames
// beyond.
func (d *Debugger) Frame(index int) *Frame {
	if index < 0 || index >= d.NumFrames() {
		return nil
	}
	if d.framesAt != d.Version() {
		d.frames, d.framesAt = nil, d.Version()
	}
	for len(d.frames) <= index {
		raw := d.current().M.Top()
		if n := len(d.frames); n > 0 {
			raw = d.frames[n-1].raw.Caller
		}
		fn := raw.Fn
		f := &Frame{
			Index: len(d.frames), Place: d.placeIn(fn, raw.PC), d: d, raw: raw,
			HasCode: fn.IsMachineCode(), HasVariables: fn.IsUsers() || fn.Info != nil,
		}
		if fn.Info != nil && fn.Info.Inlined {
			f.InlinedIn = raw.Caller.Fn.Name
		}
		d.frames = append(d.frames, f)
	}
	return d.frames[index]
}

// Frames is the stack, innermost first. It is empty unless the process is stopped.
func (d *Debugger) Frames() []*Frame {
	if d.Frame(d.NumFrames()-1) == nil {
		return nil
	}
	return slices.Clone(d.frames)
}

// SelectedFrame is the frame in which expressions and steps happen, or nil.
func (d *Debugger) SelectedFrame() *Frame { return d.Frame(d.Selected()) }

// SelectFrame selects a frame. Each stop selects frame 0.
func (d *Debugger) SelectFrame(index int) (*Frame, error) {
	if err := d.Select(index); err != nil {
		return nil, err
	}
	return d.Frame(index), nil
}
