package keyvalue

import (
	"slices"
	"strings"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
)

// A change is announced twice. Before it, each observer gets a notice that keeps the old value. After it, the new value
// is read and the notice is delivered. Changes may nest, so those in between wait on a stack.

// pendingChange is between a will and its did.
type pendingChange struct {
	link
	notices []notice
}

// notice is what one observer is going to hear. It retains its objects.
type notice struct {
	*observance
	kind         changeKind
	old, indexes uint64
	// added is what a change to a set brings. Any other new value is read afterwards.
	added uint64
}

// willChange remembers old values. The newest observer comes first, as on a Mac.
func willChange(c *call, key uint64, e edit) {
	s := stateOf(c)
	target := s.observed[c.Self()]
	if target == nil {
		return
	}
	change := pendingChange{link: link{c.Self(), foundation.GoString(c.Process, key)}}
	for _, o := range slices.Backward(slices.Clone(target.byKey[change.key])) {
		if o.removed {
			continue
		}
		n := s.prepareNotice(o, change.key, e)
		change.notices = append(change.notices, n)
		if o.options&wantsPrior != 0 {
			frame := c.EnterNamed(builtin.Foundation, "NSKeyValueWillChange")
			s.deliver(n, true)
			c.Leave(frame)
		}
	}
	if len(change.notices) > 0 {
		s.pending = append(s.pending, change)
	}
}

// prepareNotice gives the details of an edit only to an observer whose path ends with the edited key.
func (s *state) prepareNotice(o *observance, key string, e edit) notice {
	p, n := s.p, notice{observance: o, kind: setting}
	path := foundation.GoString(p, o.path)
	isAboutKey := path == key || strings.HasSuffix(path, "."+key)
	switch {
	case isAboutKey && e.mutation != 0:
		n.kind, n.old, n.added = setChange(p, e.mutation, p.Send(o.object, "valueForKeyPath:", o.path), e.objects)
	case isAboutKey:
		n.kind, n.indexes = e.kind, e.indexes
	}
	if o.options&wantsOld == 0 {
		n.old = 0
	} else if n.old == 0 && n.kind != insertion {
		n.old = s.currentValue(n)
	}
	for _, object := range n.objects() {
		p.Retain(object)
	}
	return n
}

func (n notice) objects() [3]uint64 { return [...]uint64{n.old, n.indexes, n.added} }

func didChange(c *call, key uint64) {
	s := stateOf(c)
	if len(s.pending) == 0 {
		return
	}
	changed := link{c.Self(), foundation.GoString(c.Process, key)}
	for i, change := range slices.Backward(s.pending) {
		if change.link == changed {
			s.pending = slices.Delete(s.pending, i, i+1)
			frame := c.EnterNamed(builtin.Foundation, "NSKeyValueDidChange")
			s.finish(change)
			c.Leave(frame)
			return
		}
	}
}

func (s *state) finish(change pendingChange) {
	for _, n := range change.notices {
		if !n.removed {
			if path := foundation.GoString(s.p, n.path); len(n.links) > 1 || path != change.key {
				s.relink(n.observance, s.linksOf(nil, n.object, path))
			}
			s.deliver(n, false)
		}
		for _, object := range n.objects() {
			s.p.Release(object)
		}
	}
}

func (s *state) currentValue(n notice) uint64 {
	value := s.p.Send(n.object, "valueForKeyPath:", n.path)
	if n.indexes != 0 {
		value = s.p.Send(value, "objectsAtIndexes:", n.indexes)
	}
	return orNull(s.p, value)
}

func (s *state) deliver(n notice, isPrior bool) {
	p := s.p
	var keys, values []uint64
	put := func(key string, value uint64) {
		if value != 0 {
			keys = append(keys, foundation.Constant(p, key))
			values = append(values, value)
		}
	}
	put("kind", foundation.Int(p, int64(n.kind)))
	if isPrior {
		put("notificationIsPrior", foundation.Bool(p, true))
	} else if n.options&wantsNew != 0 && n.added != 0 {
		put("new", n.added)
	} else if n.options&wantsNew != 0 && n.kind != removal {
		put("new", s.currentValue(n))
	}
	put("old", n.old)
	put("indexes", n.indexes)
	// The dictionary is gone, and with it the old value, as soon as the observer returns.
	var change uint64
	p.WithPool(func() { change = p.Retain(foundation.Dictionary(p, keys, values)) })
	frame := p.EnterNamed(builtin.Foundation, "NSKeyValueNotifyObserver")
	p.Send(n.observer, "observeValueForKeyPath:ofObject:change:context:", n.path, n.object, change, n.context)
	p.Leave(frame)
	p.Release(change)
}
