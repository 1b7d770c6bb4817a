package keyvalue

import (
	"strings"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
)

var collectionsPart = builtin.Header{Path: codingPath, Module: builtin.Foundation, Classes: []builtin.Class{
	{Decl: "@interface NSArray (NSKeyValueCoding)", Methods: collectionMethods},
	{Decl: "@interface NSSet (NSKeyValueCoding)", Methods: collectionMethods},
	{Decl: "@interface NSOrderedSet (NSKeyValueCoding)", Methods: collectionMethods},
	{
		Decl: "@interface NSNull (NSKeyValueCoding)", Hidden: true,
		Methods: []row{{"- (id)valueForKey:(NSString *)key", builtin.Identity}},
	},
	{Decl: "@interface NSDictionary (NSKeyValueCoding)", Methods: []row{
		{"- (id)valueForKey:(NSString *)key", dictionaryValue},
	}},
	{
		Decl:    "@interface NSMutableDictionary (NSKeyValueCoding)",
		Methods: []row{{"- (void)setValue:(id)value forKey:(NSString *)key", setDictionaryValue}},
	},
}}

var collectionMethods = []row{
	{"- (id)valueForKey:(NSString *)key", valuesOfElements},
	{"- (id)valueForKeyPath:(NSString *)path", applyOperator},
	{"- (void)setValue:(id)value forKey:(NSString *)key", setInElements},
	{"- (void)addObserver:(NSObject *)observer forKeyPath:(NSString *)path options:(NSUInteger)options " +
		"context:(void *)context", cannotObserve},
}

func cannotObserve(c *call) {
	foundation.Raise(c.Process, foundation.InvalidArgument,
		"[%s addObserver:forKeyPath:options:context:] is not supported. Key path: %s",
		identify(c.Process, c.Self()), foundation.Describe(c.Process, c.Arg(3)))
}

// ownValue handles a key that starts with @, which names a property of the collection itself.
func ownValue(c *call) bool {
	if !foundation.StartsWith(c.Process, c.Arg(2), '@') {
		return false
	}
	key := foundation.StringArg(c, 2)[1:]
	if getter := stateOf(c).getter(c.Self(), key); getter != nil {
		c.Return(getter.get(c.Self()))
	} else {
		c.Send(c.Self(), "valueForUndefinedKey:", foundation.String(c.Process, key))
	}
	return true
}

func dictionaryValue(c *call) {
	if !ownValue(c) {
		c.Send(c.Self(), "objectForKey:", c.Arg(2))
	}
}

func setDictionaryValue(c *call) {
	if c.Arg(2) == 0 {
		c.Send(c.Self(), "removeObjectForKey:", c.Arg(3))
	} else {
		c.Send(c.Self(), "setObject:forKey:", c.Arg(2), c.Arg(3))
	}
}

// collect asks each of self's elements for a value.
func collect(c *call, selector string, key uint64) []uint64 {
	values := foundation.Elements(c.Process, c.Self())
	for i, element := range values {
		values[i] = c.Send(element, selector, key)
	}
	return values
}

func valuesOfElements(c *call) {
	if ownValue(c) {
		return
	}
	values := collect(c, "valueForKey:", c.Arg(2))
	switch {
	case c.IsKindOf(c.Self(), "NSArray"):
		for i, value := range values {
			values[i] = orNull(c.Process, value)
		}
		c.Return(foundation.Array(c.Process, values...))
	case c.IsKindOf(c.Self(), "NSSet"):
		c.Return(foundation.Set(c.Process, foundation.WithoutNil(values)...))
	default:
		c.Return(orderedSet(c, foundation.WithoutNil(values)))
	}
}

func orderedSet(c *call, objects []uint64) uint64 {
	return c.Send(c.Class("NSOrderedSet"), "orderedSetWithArray:", foundation.Array(c.Process, objects...))
}

func setInElements(c *call) {
	for _, element := range foundation.Elements(c.Process, c.Self()) {
		c.Send(element, "setValue:forKey:", c.Arg(2), c.Arg(3))
	}
}

func applyOperator(c *call) {
	p := c.Process
	operator, path, more := strings.Cut(foundation.GoString(p, c.Arg(2)), ".")
	if !more || !strings.HasPrefix(operator, "@") {
		followPath(c, 2, "valueForKey:")
		return
	}
	if operator == "@count" {
		c.Send(c.Self(), "valueForKey:", foundation.Constant(p, operator))
		return
	}
	// An operator is a method, so a category can add one.
	if custom := "_" + operator[1:] + "ForKeyPath:"; p.Responds(c.Self(), custom) {
		c.Send(c.Self(), custom, foundation.String(p, path))
		return
	}
	values := foundation.WithoutNil(collect(c, "valueForKeyPath:", foundation.String(p, path)))
	switch operator {
	case "@sum":
		c.Return(foundation.DecimalSum(p, values, 1))
	case "@avg":
		count := int(c.Send(c.Self(), "count"))
		if count == 0 {
			c.Return(0)
		} else {
			c.Return(foundation.DecimalSum(p, values, count))
		}
	case "@max", "@min":
		c.Return(extreme(p, values, operator == "@max"))
	case "@unionOfObjects", "@distinctUnionOfObjects", "@unionOfArrays", "@distinctUnionOfArrays",
		"@distinctUnionOfSets":
		c.Return(union(c, values, operator))
	default:
		foundation.Raise(p, foundation.InvalidArgument,
			"[%s valueForKeyPath:]: this class does not implement the %s operation.", identify(p, c.Self()),
			operator[1:])
	}
}

func extreme(p *process, values []uint64, greatest bool) (best uint64) {
	for _, value := range values {
		if best == 0 {
			best = value
			continue
		}
		order := int64(p.Send(value, "compare:", best))
		if greatest && order > 0 || !greatest && order < 0 {
			best = value
		}
	}
	return best
}

func union(c *call, values []uint64, operator string) uint64 {
	if !strings.HasSuffix(operator, "Objects") {
		var flat []uint64
		for _, collection := range values {
			flat = append(flat, foundation.Elements(c.Process, collection)...)
		}
		values = flat
	}
	switch {
	case !strings.HasPrefix(operator, "@distinct"):
		return foundation.Array(c.Process, values...)
	case c.IsKindOf(c.Self(), "NSSet"):
		return foundation.Set(c.Process, values...)
	}
	return c.Send(foundation.Set(c.Process, values...), "allObjects")
}

// toElements passes a message on to the elements at some indexes, which are its second argument and are left out.
func toElements(selector string) builtin.Func {
	return func(c *call) {
		args := []uint64{c.Arg(2)}
		for len(args) < strings.Count(selector, ":") {
			args = append(args, c.Arg(3+len(args)))
		}
		for _, index := range foundation.Indexes(c.Process, c.Arg(3)) {
			c.Send(c.Send(c.Self(), "objectAtIndex:", index), selector, args...)
		}
	}
}
