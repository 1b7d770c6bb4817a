package keyvalue

import (
	"fmt"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
	"rtdb/machine"
)

const codingPath = "Foundation/NSKeyValueCoding.h"

var codingHeader = builtin.Header{
	Path: codingPath, Module: builtin.Foundation,
	Includes: []string{
		"Foundation/NSArray.h", "Foundation/NSDictionary.h", "Foundation/NSSet.h", "Foundation/NSOrderedSet.h",
		"Foundation/NSException.h", "Foundation/NSError.h",
	},
	Variables: []builtin.Variable{{"const NSExceptionName NSUndefinedKeyException", foundation.Named(unknownKey)}},
	Classes: []builtin.Class{{
		Decl: "@interface NSObject (NSKeyValueCoding)",
		Methods: []row{
			{"+ (BOOL)accessInstanceVariablesDirectly", builtin.Yes},
			{"- (id)valueForKey:(NSString *)key", valueForKey},
			{"- (void)setValue:(id)value forKey:(NSString *)key", setValueForKey},
			{"- (id)valueForKeyPath:(NSString *)path", following(2, "valueForKey:")},
			{"- (void)setValue:(id)value forKeyPath:(NSString *)path", following(3, "setValue:forKey:")},
			{"- (id)valueForUndefinedKey:(NSString *)key", func(c *call) { raiseUndefined(c, c.Arg(2)) }},
			{"- (void)setValue:(id)value forUndefinedKey:(NSString *)key", func(c *call) {
				raiseUndefined(c, c.Arg(3))
			}},
			{"- (void)setNilValueForKey:(NSString *)key", setNilValue},
			{"- (BOOL)validateValue:(id *)value forKey:(NSString *)key error:(NSError **)error", validate},
			{"- (NSMutableArray *)mutableArrayValueForKey:(NSString *)key",
				mutableProxy("Array", &insertOne, &insertMany)},
			{"- (NSMutableArray *)mutableArrayValueForKeyPath:(NSString *)path",
				following(2, "mutableArrayValueForKey:")},
			{"- (NSMutableOrderedSet *)mutableOrderedSetValueForKey:(NSString *)key",
				mutableProxy("OrderedSet", &insertOne, &insertMany)},
			{"- (NSMutableOrderedSet *)mutableOrderedSetValueForKeyPath:(NSString *)path",
				following(2, "mutableOrderedSetValueForKey:")},
			{"- (NSMutableSet *)mutableSetValueForKey:(NSString *)key", mutableProxy("Set", &addMember, &addMembers)},
			{"- (NSMutableSet *)mutableSetValueForKeyPath:(NSString *)path", following(2, "mutableSetValueForKey:")},
			{"- (BOOL)validateValue:(id *)value forKeyPath:(NSString *)path error:(NSError **)error",
				following(3, "validateValue:forKey:error:")},
			{"- (NSDictionary *)dictionaryWithValuesForKeys:(NSArray *)keys", dictionaryWithValues},
			{"- (void)setValuesForKeysWithDictionary:(NSDictionary *)values", setValuesWithDictionary},
		},
	}},
}

const unknownKey = "NSUnknownKeyException"

// identify names an object as these exceptions do.
func identify(p *process, object uint64) string {
	return fmt.Sprintf("<%s %#x>", p.ClassName(p.Send(object, "class")), object)
}

func keyArg(c *call, i int, verb string) string {
	if c.Arg(i) == 0 {
		foundation.Raise(c.Process, foundation.InvalidArgument, "-[%s %s]: attempt to %s a value for a nil key",
			c.ClassNameOf(c.Self()), c.SelName(c.Cmd()), verb)
	}
	return foundation.StringArg(c, i)
}

func valueForKey(c *call) {
	key := keyArg(c, 2, "retrieve")
	getter := stateOf(c).getter(c.Self(), key)
	if getter == nil || getter.ivar != 0 {
		if class := readingProxyClass(c.Process, c.Self(), key); class != "" {
			returnProxy(c, class)
			return
		}
	}
	if getter == nil {
		c.Send(c.Self(), "valueForUndefinedKey:", c.Arg(2))
	} else {
		c.Return(getter.get(c.Self()))
	}
}

func setValueForKey(c *call) {
	s := stateOf(c)
	object, value := c.Self(), c.Arg(2)
	key := keyArg(c, 3, "set")
	setter := s.setter(object, key)
	// A setter method notifies by itself, since the notifying class overrides it.
	notifies := (setter == nil || setter.ivar != 0) && s.notifiesAutomatically(object, key)
	if notifies {
		c.Send(object, "willChangeValueForKey:", c.Arg(3))
	}
	switch {
	case setter == nil:
		c.Send(object, "setValue:forUndefinedKey:", value, c.Arg(3))
	case value == 0 && !setter.valueType.IsRetainable():
		c.Send(object, "setNilValueForKey:", c.Arg(3))
	default:
		setter.set(c.ClassOf(object), object, value)
	}
	if notifies {
		c.Send(object, "didChangeValueForKey:", c.Arg(3))
	}
}

// followPath sends the selector, with the same arguments, for a path of one key. For a longer
// one it sends the current message to the first key's value. pathAt says which argument is the path.
func followPath(c *call, pathAt int, forKey string) {
	args := []uint64{c.Arg(2), c.Arg(3), c.Arg(4)}
	first, rest := foundation.CutKeyPath(c.Process, c.Arg(pathAt))
	if rest == 0 {
		c.Send(c.Self(), forKey, args...)
		return
	}
	args[pathAt-2] = rest
	c.SendSel(c.Send(c.Self(), "valueForKey:", first), c.Cmd(), args...)
}

func following(pathAt int, forKey string) builtin.Func {
	return func(c *call) { followPath(c, pathAt, forKey) }
}

func raiseUndefined(c *call, key uint64) {
	p := c.Process
	reason := fmt.Sprintf("[%s %s]: this class is not key value coding-compliant for the key %s.",
		identify(p, c.Self()), c.SelName(c.Cmd()), foundation.Describe(p, key))
	info := foundation.Dictionary(p,
		[]uint64{foundation.Constant(p, "NSTargetObjectUserInfoKey"), foundation.Constant(p, "NSUnknownUserInfoKey")},
		[]uint64{c.Self(), orNull(p, key)})
	foundation.Throw(p, foundation.Exception(p, unknownKey, reason, info))
}

func setNilValue(c *call) {
	foundation.Raise(c.Process, foundation.InvalidArgument,
		"[%s setNilValueForKey]: could not set nil as the value for the key %s.",
		identify(c.Process, c.Self()), foundation.Describe(c.Process, c.Arg(2)))
}

// sendIfImplemented sends a message whose name was made from a key, and reports whether the receiver has the method.
func sendIfImplemented(p *process, receiver uint64, name string,
	args ...uint64) (result uint64, implemented bool) {
	sel := p.Runtime.RegisterName(name)
	if p.Runtime.InstanceMethod(p.ClassOf(receiver), sel) == 0 {
		return 0, false
	}
	return p.SendSel(receiver, sel, args...), true
}

func validate(c *call) {
	valid, implemented := sendIfImplemented(c.Process, c.Self(),
		"validate"+capitalized(keyArg(c, 3, "validate"))+":error:", c.Arg(2), c.Arg(4))
	c.ReturnBool(!implemented || machine.IsTrue(valid))
}

func orNull(p *process, object uint64) uint64 {
	if object == 0 {
		return foundation.Null(p)
	}
	return object
}

func dictionaryWithValues(c *call) {
	keys := foundation.Elements(c.Process, c.Arg(2))
	values := make([]uint64, len(keys))
	for i, key := range keys {
		values[i] = orNull(c.Process, c.Send(c.Self(), "valueForKey:", key))
	}
	c.Return(foundation.Dictionary(c.Process, keys, values))
}

func setValuesWithDictionary(c *call) {
	keys, values := foundation.Entries(c.Process, c.Arg(2))
	for i, value := range values {
		if value == foundation.Null(c.Process) {
			value = 0
		}
		c.Send(c.Self(), "setValue:forKey:", value, keys[i])
	}
}
