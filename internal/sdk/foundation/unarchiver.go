package foundation

import (
	"slices"

	"howett.net/plist"

	"rtdb/internal/sdk/builtin"
)

var unarchiverMethods = []row{
	{"+ (id)unarchiveObjectWithData:(NSData *)data", func(c *call) { unarchiveRoot(c, c.Arg(2)) }},
	{"+ (id)unarchiveObjectWithFile:(NSString *)path", func(c *call) { unarchiveRoot(c, readFile(c, c.Arg(2))) }},
	{"+ (id)unarchivedObjectOfClass:(Class)cls fromData:(NSData *)data error:(NSError **)error", func(c *call) {
		unarchiveSecurely(c, Set(c.Process, WithoutNil([]uint64{c.Arg(2)})...))
	}},
	{"+ (id)unarchivedObjectOfClasses:(NSSet<Class> *)classes fromData:(NSData *)data error:(NSError **)error",
		func(c *call) { unarchiveSecurely(c, c.Arg(2)) }},
	{"- (instancetype)initForReadingWithData:(NSData *)data", func(c *call) { initUnarchiver(c, false, 0) }},
	{"- (instancetype)initForReadingFromData:(NSData *)data error:(NSError **)error", func(c *call) {
		initUnarchiver(c, true, c.Arg(3))
	}},
	{"- (id)decodeObjectForKey:(NSString *)key", func(c *call) { decodeFor(c, StringArg(c, 2)) }},
	{"- (id)decodeObject", func(c *call) { decodeFor(c, selfArchive(c).nextUnkeyed()) }},
	{"- (id)decodeObjectOfClass:(Class)cls forKey:(NSString *)key", func(c *call) {
		decodeAllowing(c, []uint64{c.Arg(2)})
	}},
	{"- (id)decodeObjectOfClasses:(NSSet<Class> *)classes forKey:(NSString *)key", func(c *call) {
		decodeAllowing(c, objectsArg(c, 2))
	}},
	{"- (NSArray *)_decodeArrayOfObjectsForKey:(NSString *)key", func(c *call) {
		a, key := selfArchive(c), StringArg(c, 2)
		references, isList := a.current[key].([]any)
		if !isList {
			decodeNumbered(c)
			return
		}
		objects := make([]uint64, len(references))
		for i, reference := range references {
			objects[i] = a.decode(c, reference, key)
		}
		returnArray(c, WithoutNil(objects))
	}},
	{"- (BOOL)containsValueForKey:(NSString *)key", func(c *call) {
		c.ReturnBool(selfArchive(c).current[StringArg(c, 2)] != nil)
	}},
	{"- (void)finishDecoding", builtin.Nothing},
}

func initUnarchiver(c *call, isSecure bool, errorOut uint64) {
	a := selfArchive(c)
	value, _, _ := parsePlist(c.Process, c.Arg(2)) // any error gives nil
	whole, _ := value.(record)
	a.objects, _ = whole["$objects"].([]any)
	a.current, _ = whole["$top"].(record)
	a.isSecure, a.reportsErrors = isSecure, isSecure
	if a.current == nil {
		setDebugError(c.Process, errorOut, corruptArchiveError,
			"*** -[NSKeyedUnarchiver _initForReadingFromData:error:throwLegacyExceptions:]: incomprehensible archive")
		c.FailInit()
		return
	}
	c.Return(c.Self())
}

func unarchiveRoot(c *call, data uint64) {
	coder := c.Send(allocSelf(c), "initForReadingWithData:", data)
	root := c.Autorelease(c.Retain(c.Send(coder, "decodeObjectForKey:", Constant(c.Process, rootKey))))
	c.Release(coder)
	c.Return(root)
}

func unarchiveSecurely(c *call, classes uint64) {
	coder := c.Send(allocSelf(c), "initForReadingFromData:error:", c.Arg(3), c.Arg(4))
	root := c.Autorelease(c.Retain(c.Send(coder, "decodeObjectOfClasses:forKey:", classes,
		Constant(c.Process, rootKey))))
	if coder != 0 && archiveOf(c.Process, coder).failure != "" {
		setDebugError(c.Process, c.Arg(4), corruptArchiveError, archiveOf(c.Process, coder).failure)
		root = 0
	}
	c.Release(coder)
	c.Return(root)
}

func decodeFor(c *call, key string) {
	a := selfArchive(c)
	c.Return(a.decode(c, a.current[key], key))
}

func decodeAllowing(c *call, classes []uint64) {
	a := selfArchive(c)
	outer := a.allowed
	a.allowed = classes
	decodeFor(c, StringArg(c, 3))
	a.allowed = outer
}

// referent is what a reference stands for, or nil.
func (a *archive) referent(reference any) any {
	if index, ok := reference.(plist.UID); ok && index < plist.UID(len(a.objects)) && a.objects[index] != archivedNil {
		return a.objects[index]
	}
	return nil
}

// decode gives an object that the coder keeps alive. The value is a reference or a scalar.
func (a *archive) decode(c *call, value any, key string) uint64 {
	index, isReference := value.(plist.UID)
	if !isReference {
		return plistObject(c.Process, value, 0)
	}
	if _, known := a.decoded[index]; !known {
		if keys, isRecord := a.referent(index).(record); isRecord {
			object := a.decodeRecord(c, keys, index, key)
			a.decoded[index] = keep(c, object)
			c.Release(object)
		} else {
			a.decoded[index] = keep(c, plistObject(c.Process, a.referent(index), 0))
		}
	}
	return a.decoded[index]
}

// decodeRecord returns an object that the caller owns.
func (a *archive) decodeRecord(c *call, keys record, index plist.UID, key string) (object uint64) {
	classRecord, _ := a.referent(keys["$class"]).(record)
	name, _ := classRecord["$classname"].(string)
	class := c.Runtime.GetClass(name)
	isAllowed := func(allowed uint64) bool { return c.Runtime.Inherits(class, allowed) }
	switch {
	case class == 0:
		a.fail(c, "*** -[NSKeyedUnarchiver decodeObjectForKey:]: cannot decode object of class (%s) for key (%s) "+
			"because no class named \"%s\" was found", name, key, name)
	case !a.accepts(c, class):
	case a.isSecure && !slices.ContainsFunc(a.allowed, isAllowed):
		a.fail(c, "value for key '%s' was of unexpected class '%s'. Allowed classes are '%s'.",
			key, name, Describe(c.Process, Set(c.Process, WithoutNil(a.allowed)...)))
	default:
		a.decoded[index] = c.Send(class, "allocWithZone:", 0) // what it holds may refer back to it
		a.within(keys, index, func() { object = c.Send(a.decoded[index], "initWithCoder:", c.Self()) })
	}
	return object
}

// replaceDecoded tells a keyed unarchiver what the object that it is decoding has become.
func replaceDecoded(p *process, coder, object uint64) {
	if p.IsKindOf(coder, "NSKeyedUnarchiver") {
		a := archiveOf(p, coder)
		a.decoded[a.currentIndex] = object
	}
}
