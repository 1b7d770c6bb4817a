package foundation

var mutableStringMethods = []row{
	{"- (void)replaceCharactersInRange:(NSRange)range withString:(NSString *)string", abstract},
	{"+ (NSMutableString *)stringWithCapacity:(NSUInteger)capacity", via("init")},
	{"- (NSMutableString *)initWithCapacity:(NSUInteger)capacity", sends("init")},
	{"- (void)appendString:(NSString *)string", appendString},
	{"- (void)insertString:(NSString *)string atIndex:(NSUInteger)index", insertString},
	{"- (void)deleteCharactersInRange:(NSRange)range", deleteCharacters},
	{"- (void)appendFormat:(NSString *)format, ...", func(c *call) {
		tail := formatArg(c, c.Varargs(3))
		editString(c, span{wholeString(c).length, 0}, tail)
		c.Release(tail)
	}},
	{"- (void)setString:(NSString *)string", func(c *call) { editString(c, wholeString(c).span, c.Arg(2)) }},
	{"- (NSUInteger)replaceOccurrencesOfString:(NSString *)target withString:(NSString *)replacement " +
		"options:(NSStringCompareOptions)options range:(NSRange)range", func(c *call) {
		old := substringArg(c, 5)
		parts, count := appendReplaced(nil, c, old, optionsArg(c, 4))
		replacement := joinStrings(c.Process, parts...)
		editString(c, old.span, replacement)
		c.Release(replacement)
		c.ReturnInt(count)
	}},
}

func replaceCharacters(c *call) { editString(c, rangeArg(c, 2), c.Arg(4)) }
func insertString(c *call)      { editString(c, span{c.Arg(3), 0}, c.Arg(2)) }
func deleteCharacters(c *call)  { editString(c, rangeArg(c, 2), Constant(c.Process, "")) }
func appendString(c *call)      { editString(c, span{wholeString(c).length, 0}, c.Arg(2)) }

// editString replaces a range of the receiver. A literal and an immutable
// __NSCFString inherit from NSMutableString, so they come here too.
func editString(c *call, old span, with uint64) {
	p, s := c.Process, c.Self()
	switch k := kindOf(p, s); {
	case with == 0:
		Raise(p, InvalidArgument, "%s: nil argument", methodName(c))
	case !k.isString():
		c.Send(s, "replaceCharactersInRange:withString:", old.start, old.length, with)
	case isFixedString(p, s, k):
		Raise(p, InvalidArgument, "Attempt to mutate immutable object with %s", c.SelName(c.Cmd()))
	case !old.within(c.Field(stringLength)):
		Raise(p, OutOfRange, "%s: Range or index out of bounds", methodName(c))
	default:
		spliceString(p, s, old, stringAt(p, with))
	}
}
