package keyvalue

import (
	"slices"
	"strings"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
)

// A to-many key can be offered through accessors, such as countOfItems and objectInItemsAtIndex:,
// with no collection behind them. Its value is then a proxy that calls those. A mutable proxy
// turns each change into a call of the owner's mutator, and lets observers hear of it.

const proxyContainer, proxyKey = 8, 16

var proxiesPart = builtin.Header{Module: builtin.Foundation, Classes: slices.Concat(
	[]builtin.Class{
		proxyClass("NSKeyValueArray", "NSArray", indexedReaders),
		proxyClass("NSKeyValueOrderedSet", "NSOrderedSet", indexedReaders),
		proxyClass("NSKeyValueSet", "NSSet", []row{
			{"- (NSUInteger)count", askContainer("countOf%s")},
			{"- (id)member:(id)object", askContainer("memberOf%s:")},
			{"- (NSEnumerator *)objectEnumerator", askContainer("enumeratorOf%s")},
		}),
	},
	mutableProxyClasses("Array", indexedEditors),
	mutableProxyClasses("OrderedSet", indexedEditors),
	mutableProxyClasses("Set", setEditors),
)}

func proxyClass(name, super string, methods []row) builtin.Class {
	dealloc := func(c *call) { c.FinishDealloc(name, proxyContainer, proxyKey) }
	return builtin.Class{
		Decl: "@interface " + name + " : " + super, Hidden: true, Size: proxyKey + 8,
		Ivars:   []builtin.Ivar{{"id _container", proxyContainer}, {"NSString *_key", proxyKey}},
		Methods: append(slices.Clip(methods), row{"- (void)dealloc", dealloc}),
	}
}

// mutableProxyClasses has a subclass for each way of making a change. Here they differ only in name.
func mutableProxyClasses(collection string, methods []row) []builtin.Class {
	base := "NSKeyValueMutable" + collection
	classes := []builtin.Class{proxyClass(base, "NSMutable"+collection, methods)}
	for _, way := range [...]string{"Notifying", "Fast", "Slow", "Ivar"} {
		decl := "@interface NSKeyValue" + way + "Mutable" + collection + " : " + base
		classes = append(classes, builtin.Class{Decl: decl, Hidden: true})
	}
	return classes
}

var indexedReaders = []row{
	{"- (NSUInteger)count", askContainer("countOf%s")},
	{"- (id)objectAtIndex:(NSUInteger)index", func(c *call) {
		container, key := containerAndKey(c)
		_, isSent := sendIfImplemented(c.Process, container, accessorName("objectIn%sAtIndex:", key), c.Arg(2))
		if !isSent {
			c.Send(c.Send(container, key+"AtIndexes:", oneIndex(c, c.Arg(2))), "objectAtIndex:", 0)
		}
	}},
}

var indexedEditors = []row{
	{"- (NSUInteger)count", askValue},
	{"- (id)objectAtIndex:(NSUInteger)index", askValue},
	{"- (void)insertObject:(id)object atIndex:(NSUInteger)index", editing(&insertOne)},
	{"- (void)insertObjects:(NSArray *)objects atIndexes:(NSIndexSet *)indexes", editing(&insertMany)},
	{"- (void)removeObjectAtIndex:(NSUInteger)index", editing(&removeOne)},
	{"- (void)removeObjectsAtIndexes:(NSIndexSet *)indexes", editing(&removeMany)},
	{"- (void)replaceObjectAtIndex:(NSUInteger)index withObject:(id)object", editing(&replaceOne)},
	{"- (void)replaceObjectsAtIndexes:(NSIndexSet *)indexes withObjects:(NSArray *)objects", editing(&replaceMany)},
}

var setEditors = []row{
	{"- (NSUInteger)count", askValue},
	{"- (id)member:(id)object", askValue},
	{"- (NSEnumerator *)objectEnumerator", askValue},
	{"- (void)addObject:(id)object", editing(&addMember)},
	{"- (void)removeObject:(id)object", editing(&removeMember)},
	{"- (void)unionSet:(NSSet *)other", editing(&addMembers)},
	{"- (void)minusSet:(NSSet *)other", editing(&removeMembers)},
	{"- (void)intersectSet:(NSSet *)other", editing(&keepMembers)},
	{"- (void)setSet:(NSSet *)other", editing(&setMembers)},
	{"- (void)addObjectsFromArray:(NSArray *)objects", func(c *call) {
		c.Send(c.Self(), "unionSet:", c.Send(c.Class("NSSet"), "setWithArray:", c.Arg(2)))
	}},
	{"- (void)removeAllObjects", func(c *call) { c.Send(c.Self(), "intersectSet:", foundation.Set(c.Process)) }},
}

// accessorName puts a key, with its first letter in upper case, in place of each %s.
func accessorName(pattern, key string) string {
	return strings.ReplaceAll(pattern, "%s", capitalized(key))
}

func hasMethod(p *process, object uint64, name string) bool {
	return p.Runtime.InstanceMethod(p.ClassOf(object), p.Runtime.RegisterName(name)) != 0
}

// readingProxyClass is the class of proxy that an object's accessors for a key call for, or "".
func readingProxyClass(p *process, object uint64, key string) string {
	has := func(pattern string) bool { return hasMethod(p, object, accessorName(pattern, key)) }
	if !has("countOf%s") {
		return ""
	}
	switch isIndexed := has("objectIn%sAtIndex:") || hasMethod(p, object, key+"AtIndexes:"); {
	case isIndexed && has("indexIn%sOfObject:"):
		return "NSKeyValueOrderedSet"
	case isIndexed:
		return "NSKeyValueArray"
	case has("enumeratorOf%s") && has("memberOf%s:"):
		return "NSKeyValueSet"
	}
	return ""
}

// mutableProxy is the method that gives one for that kind of collection.
func mutableProxy(collection string, adders ...*mutator) builtin.Func {
	return func(c *call) {
		s, key := stateOf(c), keyArg(c, 2, "retrieve")
		way := "Slow"
		switch setter := s.setter(c.Self(), key); {
		case s.notifiesAutomatically(c.Self(), key):
			way = "Notifying"
		case slices.ContainsFunc(adders, func(m *mutator) bool { return m.isImplemented(c.Process, c.Self(), key) }):
			way = "Fast"
		case setter != nil && setter.ivar != 0:
			way = "Ivar"
		}
		returnProxy(c, "NSKeyValue"+way+"Mutable"+collection)
	}
}

func returnProxy(c *call, class string) {
	proxy := c.New(class, 0)
	c.StoreStrong(proxy+proxyContainer, c.Self())
	c.Mem.SetU64(proxy+proxyKey, c.Send(c.Arg(2), "copy"))
	c.Return(c.Autorelease(proxy))
}

func containerAndKey(c *call) (uint64, string) {
	return c.Field(proxyContainer), foundation.GoString(c.Process, c.Field(proxyKey))
}

func askContainer(pattern string) builtin.Func {
	return func(c *call) {
		container, key := containerAndKey(c)
		c.Send(container, accessorName(pattern, key), c.Arg(2))
	}
}

func proxiedValue(c *call) uint64 {
	return c.Send(c.Field(proxyContainer), "valueForKey:", c.Field(proxyKey))
}

func askValue(c *call) { c.SendSel(proxiedValue(c), c.Cmd(), c.Arg(2)) }

// editing is a proxy's method, whose arguments are those of that mutator. It prefers the
// container's own mutators, which notify by themselves.
func editing(m *mutator) builtin.Func {
	return func(c *call) {
		container, key := containerAndKey(c)
		e := m.edit(c)
		switch {
		case e.sendTo(c.Process, container, key):
		case stateOf(c).notifiesAutomatically(container, key):
			e.announce(c.Process, container, c.Field(proxyKey), func() { editValue(c) })
		default:
			editValue(c)
		}
	}
}

// editValue gives the container's setter a changed copy or, if there is none, changes the value in place.
func editValue(c *call) {
	s, value := stateOf(c), proxiedValue(c)
	container, key := containerAndKey(c)
	setter := s.setter(container, key)
	inPlace := setter == nil || setter.ivar != 0 && value != 0
	switch {
	case inPlace:
	case value == 0:
		_, collection, _ := strings.Cut(c.ClassNameOf(c.Self()), "Mutable")
		value = c.Autorelease(c.Send(c.Class("NSMutable"+collection), "new"))
	default:
		value = c.Autorelease(c.Send(value, "mutableCopy"))
	}
	c.SendSel(value, c.Cmd(), c.Arg(2), c.Arg(3))
	if !inPlace {
		setter.set(s.originalClass(container), container, value)
	}
}
