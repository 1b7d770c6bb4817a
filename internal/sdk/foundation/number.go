package foundation

import (
	"math"
	"slices"
	"strings"

	"rtdb/internal/sdk/builtin"
)

// numberTypes has the C types that a number can be made from and read as.
var numberTypes = [...]struct {
	name, cType string
	encoding    byte
}{
	{"Char", "char", 'c'}, {"UnsignedChar", "unsigned char", 'C'},
	{"Short", "short", 's'}, {"UnsignedShort", "unsigned short", 'S'},
	{"Int", "int", 'i'}, {"UnsignedInt", "unsigned int", 'I'},
	{"Long", "long", 'q'}, {"UnsignedLong", "unsigned long", 'Q'},
	{"LongLong", "long long", 'q'}, {"UnsignedLongLong", "unsigned long long", 'Q'},
	{"Integer", "NSInteger", 'q'}, {"UnsignedInteger", "NSUInteger", 'Q'},
	{"Float", "float", 'f'}, {"Double", "double", 'd'}, {"Bool", "BOOL", 'B'},
}

// typedNumberMethods declares +numberWithInt:, -initWithInt: and -intValue, and the same three for each other type.
func typedNumberMethods() []row {
	var makers, initializers, getters []row
	for _, t := range numberTypes {
		parameter := t.name + ":(" + t.cType + ")value"
		property := t.cType + " " + strings.ToLower(t.name[:1]) + t.name[1:] + "Value"
		makers = append(makers,
			row{"+ (NSNumber *)numberWith" + parameter, func(c *call) { numberWith(c, t.encoding) }})
		initializers = append(initializers,
			row{"- (NSNumber *)initWith" + parameter, func(c *call) { initNumber(c, t.encoding) }})
		getters = append(getters, row{"@property (readonly) " + property, func(c *call) { numberValue(c, t.encoding) }})
	}
	return slices.Concat(makers, initializers, getters)
}

var numberMethods = []row{

	{"@property (readonly) NSDecimal decimalValue", func(c *call) {
		s := returning(c, decimalEncoding)
		s.finish(packDecimal(c.Process, decimalOf(c.Process, s.args.Int())))
	}},

	{"@property (readonly, copy) NSString *stringValue", describeNumber},
	{"- (NSString *)description", describeNumber},
	{"- (NSString *)descriptionWithLocale:(id)locale", describeNumber},
	{"- (NSUInteger)hash", func(c *call) { c.Return(numberOf(c.Process, c.Self()).hash()) }},
	{"- (BOOL)isEqual:(id)object", equalIf("NSNumber", "isEqualToNumber:")},
	{"- (BOOL)isEqualToNumber:(NSNumber *)number", func(c *call) { c.ReturnBool(compareNumbers(c) == 0) }},
	{"- (NSComparisonResult)compare:(NSNumber *)number", func(c *call) { c.ReturnInt(compareNumbers(c)) }},
}

var concreteNumberHeader = builtin.Header{Module: builtin.CoreFoundation, Classes: []builtin.Class{
	{Decl: "@interface __NSCFNumber : NSNumber", Hidden: true, Size: numberSize, Methods: []row{
		{"- (const char *)objCType", numberObjCType},
		{"- (void)getValue:(void *)value", getNumberValue},
		{"- (NSUInteger)retainCount", func(c *call) {
			if c.Runtime.IsTagged(c.Self()) {
				c.Return(math.MaxInt64)
			} else {
				c.SendSuper(c.Self(), c.Class("__NSCFNumber"), "retainCount")
			}
		}},
	}},
	{Decl: "@interface __NSCFBoolean : NSNumber", Hidden: true, Methods: staticNumberMethods},
}}

var staticNumberMethods = immortal(
	row{"- (const char *)objCType", numberObjCType},
	row{"- (void)getValue:(void *)value", getNumberValue},
)

var nullHeader = builtin.Header{Path: "Foundation/NSNull.h", Module: builtin.CoreFoundation, Includes: basics,
	Classes: []builtin.Class{
		{Decl: "@interface NSNull : NSObject <NSCopying, NSSecureCoding>", Methods: immortal(
			row{"+ (NSNull *)null", func(c *call) { c.Return(Null(c.Process)) }},
			row{"+ (instancetype)allocWithZone:(NSZone *)zone", allocPlaceholder},
			row{"- (id)copyWithZone:(NSZone *)zone", builtin.Identity},
			row{"- (NSString *)description", func(c *call) { c.Return(Constant(c.Process, "<null>")) }},
		)},
	}}

func numberArg(c *call, encoding byte) number {
	if encoding == 'f' || encoding == 'd' {
		return scalar(encoding, c.Regs.V[0][0])
	}
	return scalar(encoding, c.Arg(2))
}

func numberWith(c *call, encoding byte) {
	n := numberArg(c, encoding)
	if kindOfClass(c.Process, c.Self()) == decimalNumber {
		returnDecimal(c, parseDecimal(n.String()))
	} else {
		c.Return(box(c.Process, n))
	}
}
func initNumber(c *call, encoding byte) {
	n := numberArg(c, encoding)
	if isDecimal(c.Process, c.Self()) {
		initDecimal(c, parseDecimal(n.String()))
	} else {
		c.Return(newNumber(c.Process, n))
	}
}

func numberValue(c *call, encoding byte) {
	switch n := numberOf(c.Process, c.Self()); encoding {
	case 'f':
		c.SetFloat(0, float32(n.float()))
	case 'd':
		c.ReturnDouble(n.float())
	default:
		c.Return(n.as(encoding))
	}
}

func describeNumber(c *call) { ReturnString(c, numberText(c.Process, c.Self())) }

func numberText(p *process, object uint64) string {
	if isDecimal(p, object) {
		return decimalText(decimalOf(p, object))
	}
	return numberOf(p, object).String()
}

func compareNumbers(c *call) int {
	p := c.Process
	if c.Arg(2) == 0 {
		Raise(p, InvalidArgument, "-[%s compare:]: nil argument", c.ClassNameOf(c.Self()))
	}
	if isDecimal(p, c.Self()) || isDecimal(p, c.Arg(2)) {
		if a, b := decimalOf(p, c.Self()), decimalOf(p, c.Arg(2)); a != nil && b != nil {
			return a.Cmp(b)
		}
	}
	return numberOf(p, c.Self()).compare(numberOf(p, c.Arg(2)))
}

func numberObjCType(c *call) {
	encoding := string(rune(numberOf(c.Process, c.Self()).encoding()))
	c.Return(c.Mem.U64(Constant(c.Process, encoding) + stringData))
}

func getNumberValue(c *call) {
	n := numberOf(c.Process, c.Self())
	c.Mem.SetUint(c.Arg(2), scalarSize(n.encoding()), n.as(n.encoding()))
}
