package keyvalue

import (
	"slices"
	"strings"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
	"rtdb/machine"
)

// An observance is linked to every key, of every object, that its path's value rests on. Each of those
// objects gets a notifying class, whose setters send willChange and didChange. The first finds the
// observances linked to the key and notes the old values. The second links them afresh, since the
// objects along the path may now be others, and calls the observers.

var observingHeader = builtin.Header{
	Path: "Foundation/NSKeyValueObserving.h", Module: builtin.Foundation,
	Includes: []string{codingPath, "Foundation/NSIndexSet.h"},
	Text: []string{
		"typedef NS_OPTIONS(NSUInteger, NSKeyValueObservingOptions) { NSKeyValueObservingOptionNew = 1, " +
			"NSKeyValueObservingOptionOld = 2, " +
			"NSKeyValueObservingOptionInitial = 4, NSKeyValueObservingOptionPrior = 8 };",
		"typedef NS_ENUM(NSUInteger, NSKeyValueChange) { NSKeyValueChangeSetting = 1, NSKeyValueChangeInsertion, " +
			"NSKeyValueChangeRemoval, NSKeyValueChangeReplacement };",
		`typedef NS_ENUM(NSUInteger, NSKeyValueSetMutationKind) { NSKeyValueUnionSetMutation = 1,
			NSKeyValueMinusSetMutation, NSKeyValueIntersectSetMutation, NSKeyValueSetSetMutation };`,
		"typedef NSString *NSKeyValueChangeKey;",
	},
	Variables: []builtin.Variable{
		{"const NSKeyValueChangeKey NSKeyValueChangeKindKey", foundation.Named("kind")},
		{"const NSKeyValueChangeKey NSKeyValueChangeNewKey", foundation.Named("new")},
		{"const NSKeyValueChangeKey NSKeyValueChangeOldKey", foundation.Named("old")},
		{"const NSKeyValueChangeKey NSKeyValueChangeIndexesKey", foundation.Named("indexes")},
		{"const NSKeyValueChangeKey NSKeyValueChangeNotificationIsPriorKey", foundation.Named("notificationIsPrior")},
	},
	Classes: []builtin.Class{
		{Decl: "@interface NSObject (NSKeyValueObserving)", Methods: []row{
			{"- (void)observeValueForKeyPath:(NSString *)path ofObject:(id)object change:(NSDictionary *)change " +
				"context:(void *)context", notHandled},
		}},
		{Decl: "@interface NSObject (NSKeyValueObserverRegistration)", Methods: []row{
			{"- (void)addObserver:(NSObject *)observer forKeyPath:(NSString *)path " +
				"options:(NSKeyValueObservingOptions)options context:(void *)context", addObserver},
			{"- (void)removeObserver:(NSObject *)observer forKeyPath:(NSString *)path", func(c *call) {
				removeObserver(c, false)
			}},
			{"- (void)removeObserver:(NSObject *)observer forKeyPath:(NSString *)path context:(void *)context",
				func(c *call) { removeObserver(c, true) }},
		}},
		{Decl: "@interface NSArray (NSKeyValueObserverRegistration)", Methods: []row{
			{"- (void)addObserver:(NSObject *)observer toObjectsAtIndexes:(NSIndexSet *)indexes " +
				"forKeyPath:(NSString *)path options:(NSKeyValueObservingOptions)options context:(void *)context",
				toElements("addObserver:forKeyPath:options:context:")},
			{"- (void)removeObserver:(NSObject *)observer fromObjectsAtIndexes:(NSIndexSet *)indexes " +
				"forKeyPath:(NSString *)path", toElements("removeObserver:forKeyPath:")},
			{"- (void)removeObserver:(NSObject *)observer fromObjectsAtIndexes:(NSIndexSet *)indexes " +
				"forKeyPath:(NSString *)path context:(void *)context",
				toElements("removeObserver:forKeyPath:context:")},
		}},
		{Decl: "@interface NSObject (NSKeyValueObserverNotification)", Methods: []row{
			{"- (void)willChangeValueForKey:(NSString *)key", func(c *call) { willChange(c, c.Arg(2), plainSetting) }},
			{"- (void)didChangeValueForKey:(NSString *)key", func(c *call) { didChange(c, c.Arg(2)) }},
			{"- (void)willChange:(NSKeyValueChange)kind valuesAtIndexes:(NSIndexSet *)indexes forKey:(NSString *)key",
				func(c *call) { willChange(c, c.Arg(4), edit{&mutator{kind: changeKind(c.Arg(2))}, 0, c.Arg(3)}) }},
			{"- (void)didChange:(NSKeyValueChange)kind valuesAtIndexes:(NSIndexSet *)indexes forKey:(NSString *)key",
				func(c *call) { didChange(c, c.Arg(4)) }},
			{"- (void)willChangeValueForKey:(NSString *)key withSetMutation:(NSKeyValueSetMutationKind)kind " +
				"usingObjects:(NSSet *)objects", func(c *call) {
				willChange(c, c.Arg(2), edit{&mutator{mutation: setMutation(c.Arg(3))}, c.Arg(4), 0})
			}},
			{"- (void)didChangeValueForKey:(NSString *)key withSetMutation:(NSKeyValueSetMutationKind)kind " +
				"usingObjects:(NSSet *)objects", func(c *call) { didChange(c, c.Arg(2)) }},
		}},
		{Decl: "@interface NSObject (NSKeyValueObservingCustomization)", Methods: []row{
			{"+ (BOOL)automaticallyNotifiesObserversForKey:(NSString *)key", automaticallyNotifies},
			{"+ (NSSet *)keyPathsForValuesAffectingValueForKey:(NSString *)key", affectingPaths},
			{"- (void *)observationInfo", observationInfo},
		}},
	},
}

// The bits of NSKeyValueObservingOptions.
const (
	wantsNew = 1 << iota
	wantsOld
	wantsInitial
	wantsPrior
)

// changeKind is an NSKeyValueChange.
type changeKind uint64

const (
	setting changeKind = iota + 1
	insertion
	removal
	replacement
)

// observance is one registration. It retains only its path.
type observance struct {
	object, observer, path uint64
	options, context       uint64
	// links has each key, of any object, whose change is a change of the path's value.
	links   []link
	removed bool
}

type link struct {
	object uint64
	key    string
}

// observed is what is known of an object that some observance links to.
type observed struct {
	registered []*observance            // those added to this object, oldest first
	byKey      map[string][]*observance // oldest first
}

func automaticallyNotifies(c *call) {
	answer, implemented := sendIfImplemented(c.Process, c.Self(),
		"automaticallyNotifiesObserversOf"+capitalized(foundation.StringArg(c, 2)))
	c.ReturnBool(!implemented || machine.IsTrue(answer))
}

func affectingPaths(c *call) {
	paths, implemented := sendIfImplemented(c.Process, c.Self(),
		"keyPathsForValuesAffecting"+capitalized(foundation.StringArg(c, 2)))
	if !implemented {
		paths = foundation.Set(c.Process)
	}
	c.Return(paths)
}

func notHandled(c *call) {
	describe := func(i int) string { return foundation.Describe(c.Process, c.Arg(i)) }
	foundation.Raise(c.Process, foundation.Inconsistency,
		"%s: An -observeValueForKeyPath:ofObject:change:context: message was received but not handled.\nKey path: "+
			"%s\nObserved object: %s\nChange: %s\nContext: %#x",
		describe(0), describe(2), describe(3), describe(4), c.Arg(5))
}

func addObserver(c *call) {
	s := stateOf(c)
	o := &observance{object: c.Self(), observer: c.Arg(2), path: c.Send(c.Arg(3), "copy"), options: c.Arg(4),
		context: c.Arg(5)}
	s.relink(o, s.linksOf(nil, o.object, foundation.GoString(c.Process, o.path)))
	s.observed[o.object].registered = append(s.observed[o.object].registered, o)
	if o.options&wantsInitial != 0 {
		frame := c.EnterNamed(builtin.Foundation,
			"-[NSObject(NSKeyValueObserverRegistration) _addObserver:forProperty:options:context:]", c.Self())
		s.deliver(notice{observance: o, kind: setting}, false)
		c.Leave(frame)
	}
}

func removeObserver(c *call, matchContext bool) {
	s, path := stateOf(c), foundation.StringArg(c, 3)
	if target := s.observed[c.Self()]; target != nil {
		for i, o := range slices.Backward(target.registered) {
			hasContext := !matchContext || o.context == c.Arg(4)
			if o.observer == c.Arg(2) && hasContext && foundation.GoString(c.Process, o.path) == path {
				target.registered = slices.Delete(target.registered, i, i+1)
				s.remove(o)
				return
			}
		}
	}
	foundation.Raise(c.Process, foundation.OutOfRange,
		"Cannot remove an observer %s for the key path \"%s\" from %s because it is not registered as an observer.",
		identify(c.Process, c.Arg(2)), path, identify(c.Process, c.Self()))
}

func (s *state) remove(o *observance) {
	o.removed = true
	s.relink(o, nil)
	s.p.Autorelease(o.path) // an observer may remove itself while it is using the path
}

// linksOf adds the keys along a path, and those that they depend on.
func (s *state) linksOf(links []link, object uint64, path string) []link {
	const mostLinks = 2000
	p := s.p
	if len(links) > mostLinks {
		p.NotSimulated("an observed key path depends on more than 2,000 keys, which is rtdb's limit")
	}
	key, rest, more := strings.Cut(path, ".")
	name := foundation.String(p, key)
	if first := (link{object, key}); !slices.Contains(links, first) {
		links = append(links, first)
		class := p.Runtime.NonMetaclass(s.originalClass(object))
		paths := p.Send(class, "keyPathsForValuesAffectingValueForKey:", name)
		for _, affecting := range foundation.Elements(p, paths) {
			links = s.linksOf(links, object, foundation.GoString(p, affecting))
		}
	}
	if more {
		next := p.Send(object, "valueForKey:", name)
		if next != 0 && !p.Runtime.IsTagged(next) {
			links = s.linksOf(links, next, rest)
		}
	}
	return links
}

// relink adds before it removes, so that an object which stays observed keeps its isa.
func (s *state) relink(o *observance, links []link) {
	old := o.links
	o.links = links
	for _, l := range links {
		if slices.Contains(old, l) {
			continue
		}
		if s.observed[l.object] == nil {
			s.observed[l.object] = &observed{byKey: map[string][]*observance{}}
		}
		byKey := s.observed[l.object].byKey
		byKey[l.key] = append(byKey[l.key], o)
		s.swizzle(l.object, l.key)
	}
	for _, l := range old {
		if target := s.observed[l.object]; target != nil && !slices.Contains(links, l) {
			s.unlink(target, l, o)
		}
	}
}

func (s *state) unlink(target *observed, l link, o *observance) {
	target.byKey[l.key] = slices.DeleteFunc(target.byKey[l.key], func(other *observance) bool { return other == o })
	if len(target.byKey[l.key]) == 0 {
		delete(target.byKey, l.key)
	}
	if len(target.byKey) == 0 {
		delete(s.observed, l.object)
		foundation.AnnounceChanges(s.p, l.object, false)
		if s.notifyingClassOf(l.object) != nil && s.notifying[s.p.ClassOf(l.object)] != nil {
			s.p.Runtime.SetClass(l.object, s.originalClass(l.object))
		}
	}
}
