package lifetime

import (
	"slices"

	"rtdb/runtime"
)

// Retains are all alike, so which release balances which is a matter of evidence. Each pass pairs what the passes
// before it left, on weaker evidence than theirs. An autorelease counts as the release, since that is where its caller
// gives the reference up; the pool's own release only follows from it.

// evidence is what two events have in common.
type evidence struct {
	holder    uint64
	call      call
	byLibrary bool
}

// passes give an event's evidence, or false if it has none of that kind.
var passes = []func(*Event) (evidence, bool){
	func(e *Event) (evidence, bool) { return evidence{e.Holder, e.call, e.ByLibrary}, e.isStored },
	func(e *Event) (evidence, bool) { return evidence{holder: e.Holder}, e.isStored },
	func(e *Event) (evidence, bool) { return evidence{e.Holder, e.call, e.ByLibrary}, true },
	// What a block's copy helper retains is for its dispose helper to release, and not for its body.
	func(e *Event) (evidence, bool) { return evidence{holder: e.Holder}, e.Holder != 0 && e.isGenerated },
	func(e *Event) (evidence, bool) { return evidence{holder: e.Holder}, e.Holder != 0 },
	func(e *Event) (evidence, bool) { return evidence{call: e.call, byLibrary: e.ByLibrary}, e.isLoose() },
	func(e *Event) (evidence, bool) { return evidence{byLibrary: e.ByLibrary}, e.isLoose() },
	// A library may take over a reference that it made for the program, or the other way round.
	func(e *Event) (evidence, bool) {
		return evidence{}, e.Kind == runtime.Created || e.Gives() && !e.AfterFree
	},
}

// isLoose reports whether an event's reference could be anyone's. What the program stores, only its holder releases.
func (e *Event) isLoose() bool { return e.Gives() || !e.isStored || e.ByLibrary }

// Takes reports whether the event gains its cause a reference.
func (e *Event) Takes() bool { return e.Kind == runtime.Created || e.Kind == runtime.Retained }

// Gives reports whether the event gives a reference up.
func (e *Event) Gives() bool { return e.Kind == runtime.Released || e.Kind == runtime.Autoreleased }

func pair(events []Event) {
	for _, evidenceOf := range passes {
		waiting := map[evidence][]int{}
		for i := range events {
			e := &events[i]
			if e.Partner >= 0 || !e.Takes() && !e.Gives() {
				continue
			}
			key, ok := evidenceOf(e)
			switch open := waiting[key]; {
			case !ok:
			case e.Takes():
				waiting[key] = append(open, i)
			case len(open) > 0:
				link(events, open[len(open)-1], i)
				waiting[key] = open[:len(open)-1]
				if len(open) == 1 {
					delete(waiting, key) // most keys are of one call, which never comes again
				}
			}
		}
	}
	swapPartners(events)
	var inPool []int
	for i := range events {
		if events[i].Kind == runtime.Autoreleased {
			inPool = append(inPool, i)
		} else if last := len(inPool) - 1; events[i].Kind == runtime.Drained && last >= 0 {
			events[i].Partner = inPool[last]
			inPool = inPool[:last]
		}
	}
}

// swapPartners mends a guess that left a release over, and a later retain that could be anyone's. If a pair spans the
// two, the release takes that pair's retain, and the retain its release.
func swapPartners(events []Event) {
	const mostSearches = 64 // each reads all the events
	searches := 0
	for release := range events {
		if !events[release].Gives() || events[release].Partner >= 0 || searches == mostSearches {
			continue
		}
		searches++
		retain := slices.IndexFunc(events[release:], func(e Event) bool {
			return e.Takes() && e.Partner < 0 && e.isLoose() && !e.ByLibrary
		})
		if retain < 0 {
			return
		}
		retain += release
		spanning := slices.IndexFunc(events[:release], func(e Event) bool {
			return e.Takes() && e.Partner > retain && e.isLoose() && !e.ByLibrary
		})
		if spanning >= 0 {
			link(events, retain, events[spanning].Partner)
			link(events, spanning, release)
		}
	}
}

func link(events []Event, retain, release int) {
	events[retain].Partner = release
	events[release].Partner = retain
}
