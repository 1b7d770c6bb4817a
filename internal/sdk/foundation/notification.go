package foundation

import (
	"fmt"
	"maps"
	"slices"

	"rtdb/internal/sdk/builtin"
)

const (
	notificationName     = 8
	notificationObject   = 16
	notificationUserInfo = 24

	// A center owns its registrations through a hash table.
	centerObservers = 8

	// An __NSObserver is one registration. Its observer is weak, and with a block is itself.
	observerTarget   = 8
	observerSelector = 16
	observerBlock    = 24
	observerQueue    = 32
)

var notificationHeader = builtin.Header{
	Path: "Foundation/NSNotification.h", Module: builtin.Foundation, Includes: basics,
	Text: []string{"typedef NSString *NSNotificationName;"},
	Classes: []builtin.Class{{
		Decl: "@interface NSNotification : NSObject <NSCopying, NSCoding>", Methods: []row{
			{"@property (readonly, copy) NSNotificationName name", abstract},
			{"@property (readonly, retain) id object", abstract},
			{"@property (readonly, copy) NSDictionary *userInfo", abstract},
			{"+ (instancetype)notificationWithName:(NSNotificationName)name object:(id)object", func(c *call) {
				c.Return(notification(c, 0))
			}},
			{"+ (instancetype)notificationWithName:(NSNotificationName)name object:(id)object " +
				"userInfo:(NSDictionary *)userInfo", func(c *call) {
				c.Return(notification(c, c.Arg(4)))
			}},
			{"- (instancetype)initWithName:(NSNotificationName)name object:(id)object " +
				"userInfo:(NSDictionary *)userInfo", func(c *call) {
				if c.ClassOf(c.Self()) != c.Class("NSNotification") {
					abstract(c)
				}
				c.Release(c.Self())
				c.Return(c.Retain(notification(c, c.Arg(4))))
			}},
			{"- (id)copyWithZone:(NSZone *)zone", retainSelf},
		},
	}, {
		Decl: "@interface NSConcreteNotification : NSNotification", Hidden: true, Size: notificationUserInfo + 8,
		Methods: []row{
			{"- (NSString *)name", builtin.Getter(notificationName)},
			{"- (id)object", builtin.Getter(notificationObject)},
			{"- (NSDictionary *)userInfo", builtin.Getter(notificationUserInfo)},
			{"- (NSString *)description", describeNotification},
			{"- (void)dealloc", releasing(notificationName, notificationObject, notificationUserInfo)},
		},
	}, {
		Decl: "@interface __NSObserver : NSObject", Hidden: true, Size: observerQueue + 8,
		Methods: []row{
			{"- (void)_callBlockWith:(NSNotification *)note", func(c *call) {
				c.CallBlock(c.Field(observerBlock), c.Arg(2))
			}},
			{"- (void)dealloc", func(c *call) {
				c.Runtime.StoreWeak(c.Self()+observerTarget, 0)
				destroy(c, observerBlock, observerQueue)
			}},
		},
	}, {
		Decl: "@interface NSNotificationCenter : NSObject", Size: centerObservers + 8, Methods: []row{
			{"@property (class, readonly, strong) NSNotificationCenter *defaultCenter",
				sharedInstance("NSNotificationCenter")},
			{"- (void)addObserver:(id)observer selector:(SEL)selector name:(NSNotificationName)name " +
				"object:(id)object", func(c *call) {
				entry := c.New("__NSObserver", 0)
				c.Mem.SetU64(entry+observerSelector, c.Arg(3))
				register(c, entry, c.Arg(2), topicArg(c, 4))
			}},
			{"- (id<NSObject>)addObserverForName:(NSNotificationName)name object:(id)object queue:(id)queue " +
				"usingBlock:(void (^)(NSNotification *note))block", func(c *call) {
				entry := c.New("__NSObserver", 0)
				c.SetWords(entry+observerBlock, []uint64{c.CopyBlock(c.Arg(5)), c.Retain(c.Arg(4))})
				register(c, entry, entry, topicArg(c, 2))
				c.Return(entry)
			}},
			{"- (void)removeObserver:(id)observer", func(c *call) { unregister(c, topic{}) }},
			{"- (void)removeObserver:(id)observer name:(NSNotificationName)name object:(id)object", func(c *call) {
				unregister(c, topicArg(c, 3))
			}},
			{"- (void)postNotification:(NSNotification *)notification", func(c *call) { post(c, c.Arg(2)) }},
			{"- (void)postNotificationName:(NSNotificationName)name object:(id)object", func(c *call) {
				c.Send(c.Self(), "postNotificationName:object:userInfo:", c.Arg(2), c.Arg(3), 0)
			}},
			{"- (void)postNotificationName:(NSNotificationName)name object:(id)object " +
				"userInfo:(NSDictionary *)userInfo", func(c *call) {
				c.WithPool(func() { post(c, notification(c, c.Arg(4))) })
			}},
			{"- (void)dealloc", func(c *call) {
				delete(builtin.StateOf[centers](c.Process).indexes, c.Self())
				destroy(c, centerObservers)
			}},
		},
	}},
}

// notification makes one from the call's name and object.
func notification(c *call, userInfo uint64) uint64 {
	note := c.New("NSConcreteNotification", 0)
	c.SetWords(note+notificationName, []uint64{c.Send(c.Arg(2), "copy"), c.Retain(c.Arg(3)), c.Retain(userInfo)})
	return c.Autorelease(note)
}

func describeNotification(c *call) {
	line := fmt.Sprintf("NSConcreteNotification %#x {name = %s", c.Self(),
		Describe(c.Process, c.Field(notificationName)))
	if object := c.Field(notificationObject); object != 0 {
		line += "; object = " + Describe(c.Process, object)
	}
	if userInfo := c.Field(notificationUserInfo); userInfo != 0 {
		line += "; userInfo = " + Describe(c.Process, userInfo)
	}
	ReturnString(c, line+"}")
}

// A topic is what an observer wants to hear of. A part that is zero stands for any.
type topic struct {
	name    string
	isNamed bool
	sender  uint64
}

// topicArg reads a name, and the object that follows it.
func topicArg(c *call, i int) topic { return topic{StringArg(c, i), c.Arg(i) != 0, c.Arg(i + 1)} }

// A registration is what the index knows of an __NSObserver.
type registration struct {
	topic
	entry, observer uint64
	order           int
}

// A centerIndex finds a center's registrations without a search of them all.
type centerIndex struct {
	byTopic    map[topic]registrations
	byObserver map[uint64]registrations
	added      int
}

type registrations = map[*registration]bool

type centers struct{ indexes map[uint64]*centerIndex }

// Init implements builtin.State.
func (s *centers) Init(*process) { s.indexes = map[uint64]*centerIndex{} }

func selfIndex(c *call) *centerIndex {
	indexes := builtin.StateOf[centers](c.Process).indexes
	if indexes[c.Self()] == nil {
		indexes[c.Self()] = &centerIndex{byTopic: map[topic]registrations{}, byObserver: map[uint64]registrations{}}
		c.SetField(centerObservers,
			c.Send(c.Send(c.Class("NSHashTable"), "alloc"), "initWithOptions:capacity:", pointerPersonality, 0))
	}
	return indexes[c.Self()]
}

func centerEntries(c *call) table { return functionTable(c.Process, c.Field(centerObservers)) }

func addTo[K comparable](index map[K]registrations, key K, r *registration) {
	if index[key] == nil {
		index[key] = registrations{}
	}
	index[key][r] = true
}

func removeFrom[K comparable](index map[K]registrations, key K, r *registration) {
	delete(index[key], r)
	if len(index[key]) == 0 {
		delete(index, key)
	}
}

// inOrder lists registrations as they were added.
func inOrder(groups ...registrations) (all []*registration) {
	for _, group := range groups {
		all = slices.AppendSeq(all, maps.Keys(group))
	}
	slices.SortFunc(all, func(a, b *registration) int { return a.order - b.order })
	return slices.Compact(all)
}

// register takes over the caller's reference to the entry.
func register(c *call, entry, observer uint64, wanted topic) {
	index := selfIndex(c)
	index.added++
	r := &registration{wanted, entry, observer, index.added}
	addTo(index.byTopic, wanted, r)
	addTo(index.byObserver, observer, r)
	c.Runtime.StoreWeak(entry+observerTarget, observer)
	centerEntries(c).add(entry, 0)
	c.Release(entry)
}

func unregister(c *call, unwanted topic) {
	index := selfIndex(c)
	candidates := index.byObserver[c.Arg(2)]
	if exact := index.byTopic[unwanted]; unwanted.isNamed && unwanted.sender != 0 && len(exact) < len(candidates) {
		candidates = exact
	}
	for _, r := range inOrder(candidates) {
		sameName := !unwanted.isNamed || r.isNamed && r.name == unwanted.name
		if r.observer == c.Arg(2) && sameName && (unwanted.sender == 0 || unwanted.sender == r.sender) {
			index.remove(c, r)
		}
	}
}

func (index *centerIndex) remove(c *call, r *registration) {
	if index.byObserver[r.observer][r] {
		removeFrom(index.byTopic, r.topic, r)
		removeFrom(index.byObserver, r.observer, r)
		centerEntries(c).remove(r.entry)
	}
}

func post(c *call, note uint64) {
	index := selfIndex(c)
	name, sender := GoString(c.Process, c.Send(note, "name")), c.Send(note, "object")
	wanting := index.byTopic
	for _, r := range inOrder(wanting[topic{name, true, sender}], wanting[topic{name, true, 0}],
		wanting[topic{sender: sender}], wanting[topic{}]) {
		switch {
		case !index.byObserver[r.observer][r]: // an earlier observer removed it
		case c.Mem.U64(r.entry+observerTarget) == 0:
			index.remove(c, r)
		default:
			entry := c.Retain(r.entry)
			notify(c.Process, entry, note)
			c.Release(entry)
		}
	}
}

// notify waits for a block that has to run on another queue.
func notify(p *process, entry, note uint64) {
	block, queue := p.Mem.U64(entry+observerBlock), p.Mem.U64(entry+observerQueue)
	switch {
	case block == 0:
		p.SendSel(p.Mem.U64(entry+observerTarget), p.Mem.U64(entry+observerSelector), note)
	case queue == 0, queue == p.Send(p.Class("NSOperationQueue"), "currentQueue"):
		p.CallBlock(block, note)
	default:
		operation := p.Send(p.Class("NSInvocationOperation"), "alloc")
		operation = p.Send(operation, "initWithTarget:selector:object:", entry, p.Sel("_callBlockWith:"), note)
		p.Send(queue, "addOperation:", operation)
		p.Send(operation, "waitUntilFinished")
		p.Release(operation)
	}
}
