package foundation

import (
	"cmp"

	"rtdb/internal/sdk/builtin"
)

// The defaults are those of a first launch.
var defaultsHeader = builtin.Header{Path: "Foundation/NSUserDefaults.h", Module: builtin.Foundation, Includes: basics,
	Classes: []builtin.Class{{
		Decl: "@interface NSUserDefaults : NSObject", Methods: []row{
			{"@property (class, readonly, strong) NSUserDefaults *standardUserDefaults",
				sharedInstance("NSUserDefaults")},
			{"- (id)objectForKey:(NSString *)key", func(c *call) { c.Return(defaultValue(c)) }},
			{"- (id)valueForKey:(NSString *)key", sends("objectForKey:")},
			{"- (NSString *)stringForKey:(NSString *)key", func(c *call) {
				if value := defaultValue(c); c.IsKindOf(value, "NSNumber") {
					c.Send(value, "stringValue")
				} else {
					c.Return(defaultOfClass(c, "NSString"))
				}
			}},
			{"- (NSArray *)arrayForKey:(NSString *)key", func(c *call) { c.Return(defaultOfClass(c, "NSArray")) }},
			{"- (NSDictionary<NSString *, id> *)dictionaryForKey:(NSString *)key", func(c *call) {
				c.Return(defaultOfClass(c, "NSDictionary"))
			}},
			{"- (NSData *)dataForKey:(NSString *)key", func(c *call) { c.Return(defaultOfClass(c, "NSData")) }},
			{"- (NSInteger)integerForKey:(NSString *)key", readingNumber("integerValue")},
			{"- (BOOL)boolForKey:(NSString *)key", readingNumber("boolValue")},
			{"- (double)doubleForKey:(NSString *)key", readingNumber("doubleValue")},
			{"- (void)setObject:(id)value forKey:(NSString *)key", func(c *call) {
				if c.Arg(2) != 0 && plistValue(c.Process, c.Arg(2), 0) == nil {
					Raise(c.Process, InvalidArgument, "Attempt to insert non-property list object %s for key %s",
						Describe(c.Process, c.Arg(2)), StringArg(c, 3))
				}
				changeEntry(c, defaults(c), keyArg(c, 3), c.Autorelease(c.Send(c.Arg(2), "copy")))
			}},
			{"- (void)setValue:(id)value forKey:(NSString *)key", sends("setObject:forKey:")},
			{"- (void)setInteger:(NSInteger)value forKey:(NSString *)key", settingNumber('q', 3)},
			{"- (void)setBool:(BOOL)value forKey:(NSString *)key", settingNumber('B', 3)},
			{"- (void)setDouble:(double)value forKey:(NSString *)key", settingNumber('d', 2)},
			{"- (void)removeObjectForKey:(NSString *)key", func(c *call) { changeEntry(c, defaults(c), c.Arg(2), 0) }},
			{"- (void)setFloat:(float)value forKey:(NSString *)key", settingNumber('f', 2)},
			{"- (float)floatForKey:(NSString *)key", readingNumber("floatValue")},
			{"- (void)registerDefaults:(NSDictionary<NSString *, id> *)fallbacks", func(c *call) {
				keys, values := Entries(c.Process, c.Arg(2))
				for i, key := range keys {
					registeredDefaults(c).put(key, values[i])
				}
			}},
			{"- (BOOL)synchronize", builtin.Yes},
		},
	}}}

func defaults(c *call) table { return store(c.Process, "defaults") }

func registeredDefaults(c *call) table { return store(c.Process, "registered defaults") }

func defaultValue(c *call) uint64 {
	return cmp.Or(defaults(c).value(c.Arg(2)), registeredDefaults(c).value(c.Arg(2)))
}

func defaultOfClass(c *call, class string) uint64 {
	if value := defaultValue(c); c.IsKindOf(value, class) {
		return value
	}
	return 0
}

// settingNumber is a method that stores a number of that type. The key is that integer argument.
func settingNumber(encoding byte, key int) builtin.Func {
	return func(c *call) {
		c.Send(c.Self(), "setObject:forKey:", box(c.Process, numberArg(c, encoding)), c.Arg(key))
	}
}

// readingNumber is a method that sends that getter to the value for a key.
func readingNumber(getter string) builtin.Func {
	return func(c *call) { c.Send(defaultValue(c), getter) }
}
