package runtime

// An EventKind is a stage of dispatch.
type EventKind uint8

// The stages that an observer hears of.
const (
	// Sent comes when a messenger has probed the cache for a receiver other than nil.
	Sent EventKind = iota
	// Searched comes when the slow path has its answer, for a send or for any other lookup.
	Searched
	// Resolving comes before a resolver is asked for Sel.
	Resolving
)

// An Event is a stage of one message or lookup.
type Event struct {
	Kind EventKind
	// Class is where the search begins.
	Receiver, Sel, Class uint64
	// Hit is for Sent.
	Hit bool
	// IMP is what the slow path found, in the lists or the cache of Implementer.
	IMP, Implementer uint64
	// Forwards says that the IMP is the forwarding entry.
	Forwards bool
	// Depth is that of the innermost frame: for Sent, the sender's.
	Depth int
}

// Observe has observer called for each Event from now on, or with nil no longer.
// The observer may use readers, inside Machine.Try.
func (r *Runtime) Observe(observer func(Event)) {
	r.observer = observer
	r.Messengers.OnSend(nil)
	if observer != nil {
		r.Messengers.OnSend(func(receiver, cls, sel uint64, hit bool) {
			r.notify(Event{Kind: Sent, Receiver: receiver, Sel: sel, Class: cls, Hit: hit})
		})
	}
}

func (r *Runtime) notify(e Event) {
	if r.observer == nil || r.Machine.Trying() {
		return
	}
	top := r.Machine.Top()
	if top != nil && r.Messengers.IsSend(top.Fn) {
		top = top.Outer()
	}
	if top != nil {
		e.Depth = top.Depth
	}
	r.observer(e)
}
