package narration

import (
	"fmt"
	"strconv"
	"strings"

	"rtdb/arch"
	"rtdb/internal/pick"
	"rtdb/machine"
	"rtdb/runtime"
	"rtdb/runtime/messenger"
)

// This file words the stages of dispatch. Everything here runs among the runtime's readers.

func (w *walk) say(format string, args ...any) {
	w.plan.Tell(fmt.Sprintf(format, args...))
	w.told = true
}

func (w *walk) selector(sel uint64) string {
	const longest = 256
	if name, err := w.rt.Machine.Mem.PeekCString(sel, longest); err == nil {
		return strconv.Quote(name)
	}
	return fmt.Sprintf("%#x", sel)
}

func (w *walk) class(cls uint64) string {
	if !w.rt.IsKnownClass(cls) {
		return fmt.Sprintf("the unknown class %#x", cls)
	}
	return w.rt.BareName(cls) + pick.If(w.rt.IsKnownMetaclass(cls), "'s metaclass", "")
}

func (w *walk) object(obj uint64) string {
	if w.rt.IsKnownClass(obj) {
		return "the class " + w.rt.BareName(obj)
	}
	return w.rt.DescribeObject(obj)
}

func (w *walk) function(imp uint64) string {
	name := w.rt.DescribeFunction(imp)
	if name == w.rt.Messengers.ForwardImpcache.Name {
		return name + `, which stands for "no method"`
	}
	return name
}

// methodFor names what a class would run for a selector.
func (w *walk) methodFor(cls, sel uint64) string {
	if method, _ := w.rt.FindMethod(cls, sel); method != 0 {
		return w.function(w.rt.MethodIMP(method))
	}
	return w.selector(sel)
}

func (w *walk) tellSend(f *machine.Frame) {
	send := w.rt.Messengers.State(f.Fn)
	if w.rt.Messengers.StageAt(f.PC) == messenger.ReadSuper {
		send.Receiver = w.rt.Machine.Mem.U64(send.Receiver)
	}
	w.say("send: %s to %s, through %s", w.selector(send.Selector), w.object(send.Receiver), f.Fn.Name)
}

// tellMessengerStage has the registers as the stage found them and as it left them, and the event after it.
func (w *walk) tellMessengerStage(stage messenger.Stage, before, after messenger.State, next *machine.Frame) {
	switch following := w.rt.Messengers.StageAt(next.PC); stage {
	case messenger.TestReceiver:
		w.tellReceiver(before.Receiver, following)
	case messenger.ReturnNil:
		w.say("nil: return zero, without touching any cache")
	case messenger.ReadTag:
		w.say("tag: there is no isa to read; the table of tagged classes gives %s", w.class(after.Class))
	case messenger.ReadIsa:
		w.tellIsa(w.rt.Machine.Mem.U64(before.Receiver), after.Class)
	case messenger.ReadSuper:
		w.say("super: the receiver stays the same, but the search starts at %s", w.class(after.Class))
	case messenger.ReadCache:
		w.tellCache(before.Class)
	case messenger.Hash:
		w.tellHash(after)
	case messenger.Probe:
		w.tellProbe(before, after, following)
	case messenger.Wrap:
		w.say("wrap: go on from bucket %d", w.bucketIndex(after))
	case messenger.Hit:
		w.tellHit(before, next.Fn.Addr)
	case messenger.Miss:
		w.say("miss: save the argument registers and call %s", next.Fn.Name)
	case messenger.Resume:
		w.tellUncached(after)
		w.say("jump: restore the arguments and go to %s", w.function(next.Fn.Addr))
	case messenger.Forward:
		w.say("forward: hand the message to %s", next.Fn.Name)
	}
}

func (w *walk) tellReceiver(receiver uint64, following messenger.Stage) {
	switch following {
	case messenger.ReturnNil:
		w.say("receiver: nil")
	case messenger.ReadTag:
		w.say("receiver: %#x & %#x is not 0, so it is a tagged pointer", receiver, w.rt.Target.Tags.Mask)
	default:
		w.say("receiver: %#x is neither nil nor tagged", receiver)
	}
}

func (w *walk) tellIsa(isa, cls uint64) {
	switch rules := &w.rt.Target.Isa; {
	case !rules.Packed:
		w.say("isa: %#x is %s", isa, w.class(cls))
	case isa&rules.Mask != cls:
		w.say("isa: %#x & %#x, without its signature, = %#x, %s", isa, rules.Mask, cls, w.class(cls))
	default:
		w.say("isa: %#x & %#x = %#x, %s", isa, rules.Mask, cls, w.class(cls))
	}
}

func (w *walk) tellCache(cls uint64) {
	if c := w.rt.Cache(cls); w.rt.IsConstantEmpty(c) {
		w.say("cache: %s has no table of its own, only the shared empty one; mask %d", w.class(cls), c.Mask)
	} else {
		w.say("cache: %s has %d buckets at %#x, %d in use; mask %d", w.class(cls), c.Capacity(), c.Buckets, c.Occupied,
			c.Mask)
	}
}

func (w *walk) bucketIndex(s messenger.State) uint64 {
	return (s.Bucket - w.rt.Cache(s.Class).Buckets) / w.rt.Types.Size("bucket_t")
}

func (w *walk) tellHash(s messenger.State) {
	if !w.rt.Target.CPU.ARM { // there the same instructions read the cache
		w.tellCache(s.Class)
	}
	hashed := fmt.Sprintf("%#x", s.Selector)
	if w.rt.Target.Cache.ShiftXorHash {
		hashed = fmt.Sprintf("(%s ^ %#x)", hashed, s.Selector>>7)
	}
	w.say("hash: %s & %d = %d", hashed, w.rt.Cache(s.Class).Mask, w.bucketIndex(s))
}

func (w *walk) tellProbe(before, after messenger.State, following messenger.Stage) {
	index := w.bucketIndex(before)
	held := w.rt.Bucket(w.rt.Cache(before.Class), uint32(index)).Sel
	finding := fmt.Sprintf("holds %s, not %s", w.selector(held), w.selector(before.Selector))
	switch {
	case held == before.Selector:
		finding = "holds " + w.selector(held)
	case held == 0:
		finding = "is empty"
	case held == runtime.EndMarker && w.rt.Target.Cache.EndMarker != arch.NoEndMarker:
		finding = "is the end marker"
	}
	switch {
	case following == messenger.Hit:
		w.say("bucket %d %s: hit", index, finding)
	case following == messenger.Probe:
		w.say("bucket %d %s: try bucket %d", index, finding, w.bucketIndex(after))
	case following == messenger.Wrap:
		w.say("bucket %d %s: wrap around", index, finding)
	case held == 0:
		w.say("bucket %d %s: miss", index, finding)
	default:
		w.say("bucket %d %s, and every bucket has been tried: miss", index, finding)
	}
}

func (w *walk) tellHit(s messenger.State, to uint64) {
	switch w.rt.Target.Cache.IMPEncoding {
	case arch.IMPXorClass:
		w.say("jump: the stored IMP %#x ^ the class %#x = %#x, %s", s.Stored, s.Class, to, w.function(to))
	case arch.IMPSigned:
		w.say("jump: the stored IMP %#x authenticates as %#x, %s", s.Stored, to, w.function(to))
	default:
		w.say("jump: the stored IMP is %#x, %s", to, w.function(to))
	}
}

// tellUncached says why the slow path left the cache without the selector, if it did.
func (w *walk) tellUncached(s messenger.State) {
	cls := s.Class &^ 7 // the messenger may have marked its low bits
	switch _, cached := w.rt.Probe(w.rt.Cache(cls), s.Selector); {
	case cached:
	case w.rt.LogsSends():
		w.say("not cached: while sends are logged, nothing is")
	default:
		w.say("not cached: %s had not finished +initialize when the lookup began", w.rt.BareName(cls))
	}
}

func (w *walk) tellRealized(cls uint64) {
	w.say("realize: this is the first use of %s, which gets its class_rw_t at %#x", w.class(cls), w.rt.Data(cls))
}

func (w *walk) tellInitialized(cls uint64) {
	w.say("initialize: before its first message, %s ran %s", w.class(cls),
		w.methodFor(w.rt.Isa(cls), w.rt.FindSelector("initialize")))
}

func (w *walk) tellCacheProbe(cls, sel, imp uint64) {
	if imp == 0 {
		w.say("search: the cache of %s does not hold %s", w.class(cls), w.selector(sel))
	} else {
		w.say("search: the cache of %s holds %s: %s", w.class(cls), w.selector(sel), w.function(imp))
	}
}

func (w *walk) tellSearch(cls, sel, method uint64) {
	switch super := w.rt.Superclass(cls); {
	case method != 0:
		w.say("search: the methods of %s include %s: %s", w.class(cls), w.selector(sel),
			w.function(w.rt.MethodIMP(method)))
	case super != 0:
		w.say("search: the methods of %s do not include %s: go up to %s", w.class(cls), w.selector(sel), w.class(super))
	default:
		w.say("search: the methods of %s do not include %s, and it has no superclass", w.class(cls), w.selector(sel))
	}
}

func (w *walk) tellResolved(cls, sel uint64, forClass bool) {
	name, searched := "resolveInstanceMethod:", w.rt.Isa(cls)
	if forClass {
		name, searched = "resolveClassMethod:", cls
	}
	if resolver, _ := w.rt.FindMethod(searched, w.rt.FindSelector(name)); resolver == 0 {
		w.say("resolve: there is no +%s to ask", name)
		return
	}
	outcome := "added no method"
	if method, _ := w.rt.FindMethod(cls, sel); method != 0 {
		outcome = "added " + w.methodFor(cls, sel)
	}
	w.say("resolve: %s was asked for %s, and %s", w.methodFor(searched, w.rt.FindSelector(name)), w.selector(sel),
		outcome)
}

// tellChanges says what has happened to the cache of a class, or for 0 of any, since a count of steps.
func (w *walk) tellChanges(cls, since uint64) {
	changes, _ := w.rt.History(cls)
	for _, c := range changes {
		switch {
		case c.Steps < since || c.Actor != "":
		case c.Kind == runtime.Inserted:
			w.say("insert: bucket %d of %s now holds %s: %s", c.Slot, w.class(c.Class), w.selector(c.Sel),
				w.function(c.IMP))
		case c.Kind == runtime.Allocated:
			w.say("allocate: %s gets a table of %d buckets", w.class(c.Class), c.NewCapacity)
		case c.Kind == runtime.Grew:
			w.say("grow: %s goes from %d buckets to %d, and loses %s", w.class(c.Class), c.OldCapacity, c.NewCapacity,
				w.dropped(c))
		case c.Kind == runtime.Flushed:
			w.say("flush: %s loses %s", w.class(c.Class), w.dropped(c))
		}
	}
}

func (w *walk) dropped(c runtime.CacheChange) string {
	const mostNamed = 8
	if len(c.Dropped) == 0 || c.DroppedCount > mostNamed {
		return fmt.Sprintf("its %d entries", c.DroppedCount)
	}
	var names []string
	for _, sel := range c.Dropped {
		names = append(names, w.selector(sel))
	}
	return strings.Join(names, ", ")
}

func (w *walk) tellTarget(method string, receiver, target uint64) {
	switch target {
	case 0:
		w.say("forward: %s returned nil: ask for a signature", method)
	case receiver:
		w.say("forward: %s returned the receiver, which counts as nil: ask for a signature", method)
	default:
		w.say("forward: %s returned %s: send the message there", method, w.object(target))
	}
}

func (w *walk) tellSignature(method string, signature uint64) {
	if signature == 0 {
		w.say("forward: %s returned nil, so the message cannot become an NSInvocation", method)
	} else {
		w.say("forward: %s returned %s: pack the arguments into an NSInvocation", method, w.object(signature))
	}
}
