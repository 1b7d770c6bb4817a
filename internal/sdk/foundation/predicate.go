package foundation

import (
	"fmt"
	"slices"
	"strings"

	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
)

const (
	predicateBlock              = 8
	compoundKind, compoundParts = 8, 16
)

// The values of NSCompoundPredicateType.
const (
	negation = iota
	allOf
	anyOf
)

var connectives = map[uint64]string{allOf: "AND", anyOf: "OR"}

const (
	evaluatePredicate = "- (BOOL)evaluateWithObject:(id)object"
	predicateFormat   = "@property (readonly, copy) NSString *predicateFormat"
)

var predicateHeader = builtin.Header{Path: "Foundation/NSPredicate.h", Module: builtin.Foundation, Includes: basics,
	Classes: []builtin.Class{
		{Decl: "@interface NSPredicate : NSObject <NSCopying>", Methods: predicateMethods},
		{Decl: "@interface NSCompoundPredicate : NSPredicate", Size: compoundParts + 8, Methods: compoundMethods},
		{Decl: "@interface NSComparisonPredicate : NSPredicate", Size: comparisonOptions + 8, Methods: []row{
			{evaluatePredicate, evaluateComparison},
			{predicateFormat, describeComparison},
			{"- (void)dealloc", releasing(comparisonLeft, comparisonRight)},
		}},
		{Decl: "@interface NSBlockPredicate : NSPredicate", Size: predicateBlock + 8, Methods: []row{
			{evaluatePredicate, func(c *call) { c.Return(c.CallBlock(c.Field(predicateBlock), c.Arg(2), 0)) }},
			{predicateFormat, func(c *call) {
				ReturnString(c, fmt.Sprintf("BLOCKPREDICATE(%#x)", c.Field(predicateBlock)))
			}},
			{"- (void)dealloc", releasing(predicateBlock)},
		}},
		{Decl: "@interface NSTruePredicate : NSPredicate", Methods: []row{
			{evaluatePredicate, builtin.Yes},
			{predicateFormat, func(c *call) { ReturnString(c, "TRUEPREDICATE") }},
		}},
		{Decl: "@interface NSFalsePredicate : NSPredicate", Methods: []row{
			{evaluatePredicate, builtin.Nothing},
			{predicateFormat, func(c *call) { ReturnString(c, "FALSEPREDICATE") }},
		}},
	}}

var predicateMethods = []row{
	{"+ (NSPredicate *)predicateWithFormat:(NSString *)format, ...", func(c *call) {
		returnParsedPredicate(c, boxedArguments(c.Process, c.Varargs(3)))
	}},
	{"+ (NSPredicate *)predicateWithFormat:(NSString *)format arguments:(va_list)arguments", func(c *call) {
		returnParsedPredicate(c, boxedArguments(c.Process, c.VaListArg(3)))
	}},
	{"+ (NSPredicate *)predicateWithFormat:(NSString *)format argumentArray:(NSArray *)arguments", func(c *call) {
		var taken uint64
		returnParsedPredicate(c, func(string) uint64 {
			taken++
			return c.Send(c.Arg(3), "objectAtIndex:", taken-1)
		})
	}},
	{"+ (NSPredicate *)predicateWithValue:(BOOL)value", func(c *call) {
		c.Return(fixedPredicate(c.Process, c.BoolArg(2)))
	}},
	{"+ (NSPredicate *)predicateWithBlock:(BOOL (^)(id object, NSDictionary<NSString *, id> *bindings))block",
		func(c *call) {
			predicate := c.New("NSBlockPredicate", 0)
			c.Mem.SetU64(predicate+predicateBlock, c.CopyBlock(c.Arg(2)))
			c.Return(c.Autorelease(predicate))
		}},
	{evaluatePredicate, abstractPredicate},
	{predicateFormat, abstractPredicate},
	{"- (NSString *)description", sends("predicateFormat")},
	{"- (id)copyWithZone:(NSZone *)zone", retainSelf},
}

var compoundMethods = []row{
	{"+ (NSCompoundPredicate *)andPredicateWithSubpredicates:(NSArray<NSPredicate *> *)parts", func(c *call) {
		c.Return(compoundPredicate(c.Process, allOf, objectsArg(c, 2)...))
	}},
	{"+ (NSCompoundPredicate *)orPredicateWithSubpredicates:(NSArray<NSPredicate *> *)parts", func(c *call) {
		c.Return(compoundPredicate(c.Process, anyOf, objectsArg(c, 2)...))
	}},
	{"+ (NSCompoundPredicate *)notPredicateWithSubpredicate:(NSPredicate *)part", func(c *call) {
		c.Return(compoundPredicate(c.Process, negation, c.Arg(2)))
	}},
	{"@property (readonly, copy) NSArray *subpredicates", builtin.Getter(compoundParts)},
	{evaluatePredicate, func(c *call) {
		// AND looks for a part that fails, and OR and NOT for one that holds.
		kind := c.Field(compoundKind)
		isFound := slices.ContainsFunc(Elements(c.Process, c.Field(compoundParts)), func(part uint64) bool {
			return c.SendBool(part, "evaluateWithObject:", c.Arg(2)) == (kind != allOf)
		})
		c.ReturnBool(isFound == (kind == anyOf))
	}},
	{predicateFormat, describeCompound},
	{"- (void)dealloc", releasing(compoundParts)},
}

func abstractPredicate(c *call) {
	c.NotSimulated(methodName(c) + " is for a subclass of NSPredicate to define")
}

func fixedPredicate(p *process, value bool) uint64 {
	return p.Autorelease(p.New(pick.If(value, "NSTruePredicate", "NSFalsePredicate"), 0))
}

func compoundPredicate(p *process, kind uint64, parts ...uint64) uint64 {
	made := p.New("NSCompoundPredicate", 0)
	p.SetWords(made+compoundKind, []uint64{kind, newArray(p, parts)})
	return p.Autorelease(made)
}

func describeCompound(c *call) {
	var parts []string
	for _, part := range Elements(c.Process, c.Field(compoundParts)) {
		described := Describe(c.Process, part)
		if c.IsKindOf(part, "NSCompoundPredicate") {
			described = "(" + described + ")"
		}
		parts = append(parts, described)
	}
	switch kind := c.Field(compoundKind); {
	case parts == nil:
		ReturnString(c, Describe(c.Process, fixedPredicate(c.Process, kind == allOf)))
	case kind == negation:
		ReturnString(c, "NOT "+parts[0])
	default:
		ReturnString(c, strings.Join(parts, " "+connectives[kind]+" "))
	}
}

func satisfies(c *call, object uint64) bool {
	return c.SendBool(c.Arg(2), "evaluateWithObject:", object)
}

// filtered lists the receiver's objects that satisfy the predicate given as the argument.
func filtered(c *call) []uint64 {
	return slices.DeleteFunc(selfObjects(c), func(object uint64) bool { return !satisfies(c, object) })
}
