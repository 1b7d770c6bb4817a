package foundation

import (
	"cmp"
	"slices"
	"sort"

	"rtdb/internal/sdk/builtin"
)

// A concrete attributed string is a mutable string, and an array that has for each
// run of like attributes the index where it ends, and then their dictionary.
const (
	attributedText = 8
	attributedRuns = 16

	// The bit of NSAttributedStringEnumerationOptions that spares joining like runs.
	shortRunsSuffice = 1 << 20
)

var attributedStringHeader = builtin.Header{
	Path: "Foundation/NSAttributedString.h", Module: builtin.Foundation,
	Includes: []string{"Foundation/NSDictionary.h"},
	Text: []string{
		"typedef NSString *NSAttributedStringKey;",
		`typedef enum NSAttributedStringEnumerationOptions : NSUInteger { NSAttributedStringEnumerationReverse = 2,
			NSAttributedStringEnumerationLongestEffectiveRangeNotRequired = 1 << 20
		} NSAttributedStringEnumerationOptions;`,
	},
	Classes: []builtin.Class{
		{Decl: "@interface NSAttributedString : NSObject <NSCopying, NSMutableCopying, NSSecureCoding>",
			Methods: attributedMethods},
		{Decl: "@interface NSMutableAttributedString : NSAttributedString", Methods: mutableAttributedMethods},
		{Decl: "@interface NSConcreteAttributedString : NSAttributedString", Hidden: true, Size: attributedRuns + 8,
			Methods: concreteAttributedMethods},
		{Decl: "@interface NSConcreteMutableAttributedString : NSMutableAttributedString", Hidden: true,
			Size: attributedRuns + 8,
			Methods: append([]row{
				{"- (void)replaceCharactersInRange:(NSRange)range withString:(NSString *)string",
					replaceAttributedText},
				{"- (void)setAttributes:(NSDictionary *)attributes range:(NSRange)range", func(c *call) {
					old := attributedRangeArg(c, 3)
					spliceRuns(c, old, attributeRun{old, c.Arg(2)})
				}},
			}, concreteAttributedMethods...)},
	},
}

var attributedMethods = []row{
	{"@property (readonly, copy) NSString *string", abstract},
	{"- (NSDictionary<NSAttributedStringKey, id> *)attributesAtIndex:(NSUInteger)index " +
		"effectiveRange:(NSRangePointer)range", abstract},
	{"- (instancetype)initWithString:(NSString *)string", abstract},
	{"- (instancetype)initWithString:(NSString *)string " +
		"attributes:(NSDictionary<NSAttributedStringKey, id> *)attributes", abstract},
	{"- (instancetype)initWithAttributedString:(NSAttributedString *)other", abstract},

	{"+ (instancetype)allocWithZone:(NSZone *)zone", allocConcrete("NSAttributedString", "NSConcreteAttributedString")},
	{"@property (readonly) NSUInteger length", func(c *call) { c.Return(attributedLength(c.Process, c.Self())) }},
	{"- (id)attribute:(NSAttributedStringKey)name atIndex:(NSUInteger)index effectiveRange:(NSRangePointer)range",
		func(c *call) {
			c.Return(objectForKey(c.Process, c.Send(c.Self(), "attributesAtIndex:effectiveRange:", c.Arg(3), c.Arg(4)),
				c.Arg(2)))
		}},
	{"- (NSAttributedString *)attributedSubstringFromRange:(NSRange)range", func(c *call) {
		c.Return(c.Autorelease(copyAttributed(c, "NSConcreteAttributedString", attributedRangeArg(c, 2))))
	}},
	{"- (void)enumerateAttributesInRange:(NSRange)range options:(NSAttributedStringEnumerationOptions)options " +
		"usingBlock:(void (^)(NSDictionary<NSAttributedStringKey, id> *attributes, NSRange range, BOOL *stop))block",
		func(c *call) {
			visitRuns(c, runsOf(c.Process, c.Self(), attributedRangeArg(c, 2)), c.Arg(4), c.Arg(5))
		}},
	{"- (void)enumerateAttribute:(NSAttributedStringKey)name inRange:(NSRange)range " +
		"options:(NSAttributedStringEnumerationOptions)options " +
		"usingBlock:(void (^)(id value, NSRange range, BOOL *stop))block", func(c *call) {
		runs := runsOf(c.Process, c.Self(), attributedRangeArg(c, 3))
		for i, run := range runs {
			runs[i].value = objectForKey(c.Process, run.value, c.Arg(2))
		}
		visitRuns(c, runs, c.Arg(5), c.Arg(6))
	}},
	{"- (BOOL)isEqual:(id)object", equalIf("NSAttributedString", "isEqualToAttributedString:")},
	{"- (BOOL)isEqualToAttributedString:(NSAttributedString *)other", func(c *call) {
		p := c.Process
		isSame := func(a, b attributeRun) bool { return a.span == b.span && equal(p, a.value, b.value) }
		c.ReturnBool(equal(p, c.Send(c.Self(), "string"), c.Send(c.Arg(2), "string")) &&
			slices.EqualFunc(joinedRuns(p, allRuns(p, c.Self())), joinedRuns(p, allRuns(p, c.Arg(2))), isSame))
	}},
	{"- (NSUInteger)hash", func(c *call) { c.Return(hashOf(c.Process, c.Send(c.Self(), "string"))) }},
	{"- (NSString *)description", func(c *call) {
		p := c.Process
		var parts []substring
		for _, run := range allRuns(p, c.Self()) {
			parts = append(parts, stringAt(p, c.Send(c.Self(), "string")).part(run.span),
				stringAt(p, description(p, run.value, implements)))
		}
		returnJoined(c, parts...)
	}},
	{"- (id)copyWithZone:(NSZone *)zone", func(c *call) {
		c.Return(copyAttributed(c, "NSConcreteAttributedString", wholeAttributed(c)))
	}},
	{"- (id)mutableCopyWithZone:(NSZone *)zone", func(c *call) {
		c.Return(copyAttributed(c, "NSConcreteMutableAttributedString", wholeAttributed(c)))
	}},
}

var mutableAttributedMethods = []row{
	{"- (void)replaceCharactersInRange:(NSRange)range withString:(NSString *)string", abstract},
	{"- (void)setAttributes:(NSDictionary<NSAttributedStringKey, id> *)attributes range:(NSRange)range", abstract},

	{"+ (instancetype)allocWithZone:(NSZone *)zone",
		allocConcrete("NSMutableAttributedString", "NSConcreteMutableAttributedString")},
	{"- (void)addAttribute:(NSAttributedStringKey)name value:(id)value range:(NSRange)range", func(c *call) {
		if c.Arg(3) == 0 {
			Raise(c.Process, InvalidArgument, "%s addAttribute:value:range:: nil value", c.ClassNameOf(c.Self()))
		}
		editAttributes(c, attributedRangeArg(c, 4), "setObject:forKey:", c.Arg(3), c.Arg(2))
	}},
	{"- (void)addAttributes:(NSDictionary<NSAttributedStringKey, id> *)attributes range:(NSRange)range", func(c *call) {
		editAttributes(c, attributedRangeArg(c, 3), "addEntriesFromDictionary:", c.Arg(2))
	}},
	{"- (void)removeAttribute:(NSAttributedStringKey)name range:(NSRange)range", func(c *call) {
		editAttributes(c, attributedRangeArg(c, 3), "removeObjectForKey:", c.Arg(2))
	}},
	{"- (void)replaceCharactersInRange:(NSRange)range withAttributedString:(NSAttributedString *)other", func(c *call) {
		replaceAttributed(c, rangeArg(c, 2), c.Arg(4))
	}},
	{"- (void)insertAttributedString:(NSAttributedString *)other atIndex:(NSUInteger)index", func(c *call) {
		replaceAttributed(c, span{c.Arg(3), 0}, c.Arg(2))
	}},
	{"- (void)appendAttributedString:(NSAttributedString *)other", func(c *call) {
		replaceAttributed(c, span{attributedLength(c.Process, c.Self()), 0}, c.Arg(2))
	}},
	{"- (void)setAttributedString:(NSAttributedString *)other", func(c *call) {
		replaceAttributed(c, wholeAttributed(c), c.Arg(2))
	}},
	{"- (void)deleteCharactersInRange:(NSRange)range", func(c *call) { replaceAttributed(c, rangeArg(c, 2), 0) }},
	{"- (void)beginEditing", builtin.Nothing},
	{"- (void)endEditing", builtin.Nothing},
}

var concreteAttributedMethods = []row{
	{"- (instancetype)init", func(c *call) { initAttributed(c, Constant(c.Process, ""), 0) }},
	{"- (instancetype)initWithString:(NSString *)string", func(c *call) { initAttributed(c, c.Arg(2), 0) }},
	{"- (instancetype)initWithString:(NSString *)string attributes:(NSDictionary *)attributes", func(c *call) {
		initAttributed(c, c.Arg(2), c.Arg(3))
	}},
	{"- (instancetype)initWithAttributedString:(NSAttributedString *)other", func(c *call) {
		p := c.Process
		c.Return(fillAttributed(p, c.Self(), stringAt(p, c.Send(c.Arg(2), "string")), allRuns(p, c.Arg(2))))
	}},
	{"- (NSString *)string", builtin.Getter(attributedText)},
	{"- (NSDictionary *)attributesAtIndex:(NSUInteger)index effectiveRange:(NSRangePointer)range", func(c *call) {
		requireAttributedRange(c, span{c.Arg(2), 1})
		run := storedRun(c, runIndex(c, c.Arg(2)))
		setRangeOut(c.Process, c.Arg(3), run.span)
		c.Return(run.value)
	}},
	{"- (void)dealloc", releasing(attributedText, attributedRuns)},
}

// An attributeRun is a range with its dictionary, or with the value of one attribute.
type attributeRun struct {
	span
	value uint64
}

func attributedLength(p *process, object uint64) uint64 {
	return stringAt(p, p.Send(object, "string")).length
}

func wholeAttributed(c *call) span { return span{0, attributedLength(c.Process, c.Self())} }

func attributedRangeArg(c *call, i int) span { return requireAttributedRange(c, rangeArg(c, i)) }

func requireAttributedRange(c *call, part span) span {
	if !part.within(attributedLength(c.Process, c.Self())) {
		Raise(c.Process, OutOfRange, "NSMutableRLEArray objectAtIndex:effectiveRange:: Out of bounds")
	}
	return part
}

// runsOf lists the runs in a range of any attributed string, cut to that range.
func runsOf(p *process, object uint64, part span) (runs []attributeRun) {
	withWords(p, []uint64{0, 0}, func(effective uint64) uint64 {
		for index := part.start; index < part.end(); index = runs[len(runs)-1].end() {
			attributes := p.Send(object, "attributesAtIndex:effectiveRange:", index, effective)
			end := min(max(p.Mem.U64(effective)+p.Mem.U64(effective+8), index+1), part.end())
			runs = append(runs, attributeRun{span{index, end - index}, p.Autorelease(p.Retain(attributes))})
		}
		return 0
	})
	return runs
}

func allRuns(p *process, object uint64) []attributeRun {
	return runsOf(p, object, span{0, attributedLength(p, object)})
}

// joinedRuns makes one of neighbours with equal values, and drops what is empty. It looks only at their lengths.
func joinedRuns(p *process, runs []attributeRun) (joined []attributeRun) {
	for _, run := range runs {
		if last := len(joined) - 1; last >= 0 && equal(p, joined[last].value, run.value) {
			joined[last].length += run.length
		} else if run.length > 0 {
			joined = append(joined, run)
		}
	}
	return joined
}

func visitRuns(c *call, runs []attributeRun, options, block uint64) {
	if options&shortRunsSuffice == 0 {
		runs = joinedRuns(c.Process, runs)
	}
	if options&reverseOption != 0 {
		slices.Reverse(runs)
	}
	v := newVisitor(c, block)
	for i := 0; i < len(runs) && !v.stopped(); i++ {
		v.visit(runs[i].value, runs[i].start, runs[i].length)
	}
}

// storedForm lays runs end to end from an index, as they are kept. A nil dictionary becomes an empty one.
func storedForm(p *process, start uint64, runs []attributeRun) (items []uint64) {
	for i, run := range runs {
		runs[i].value = cmp.Or(p.Autorelease(p.Send(run.value, "copy")), Dictionary(p, nil, nil))
	}
	for _, run := range joinedRuns(p, runs) {
		start += run.length
		items = append(items, Int(p, int64(start)), run.value)
	}
	return items
}

func fillAttributed(p *process, object uint64, s substring, runs []attributeRun) uint64 {
	p.SetWords(object+attributedText, []uint64{newMutableString(p, s), newMutableArray(p, storedForm(p, 0, runs))})
	return object
}

func initAttributed(c *call, contents, attributes uint64) {
	if contents == 0 {
		Raise(c.Process, InvalidArgument, "%s initWithString:: nil value", c.ClassNameOf(c.Self()))
	}
	s := stringAt(c.Process, contents)
	c.Return(fillAttributed(c.Process, c.Self(), s, []attributeRun{{s.span, attributes}}))
}

func copyAttributed(c *call, class string, part span) uint64 {
	runs := runsOf(c.Process, c.Self(), part)
	return fillAttributed(c.Process, c.New(class, 0), stringAt(c.Process, c.Send(c.Self(), "string")).part(part), runs)
}

func runCount(c *call) uint64 { return countOf(c.Process, c.Field(attributedRuns)) / 2 }

func storedRun(c *call, i uint64) attributeRun {
	p, items := c.Process, c.Field(attributedRuns)
	var start uint64
	if i > 0 {
		start = numberOf(p, objectAt(p, items, 2*i-2)).bits
	}
	return attributeRun{span{start, numberOf(p, objectAt(p, items, 2*i)).bits - start}, objectAt(p, items, 2*i+1)}
}

// runIndex finds the run that has a character.
func runIndex(c *call, character uint64) uint64 {
	return uint64(sort.Search(int(runCount(c)), func(i int) bool { return storedRun(c, uint64(i)).end() > character }))
}

// spliceRuns puts one run in place of a range. It rewrites those from there on, so appending is quick.
func spliceRuns(c *call, old span, with attributeRun) {
	first := runIndex(c, max(old.start, 1)-1)
	var before, after []attributeRun
	start := old.start
	for i := first; i < runCount(c); i++ {
		run := storedRun(c, i)
		start = min(start, run.start)
		before = append(before, attributeRun{run.intersect(span{0, old.start}), run.value})
		after = append(after, attributeRun{run.intersect(span{old.end(), notFound}), run.value})
	}
	items := storedForm(c.Process, start, slices.Concat(before, []attributeRun{with}, after))
	deque{c.Process, c.Field(attributedRuns)}.splice(span{2 * first, 2 * (runCount(c) - first)}, items)
}

// replaceAttributedText gives new text the attributes of what it replaces, or else of what comes before.
func replaceAttributedText(c *call) {
	old, with := attributedRangeArg(c, 2), requiredString(c, 4)
	model, attributes := old.start, uint64(0)
	if old.length == 0 && model > 0 {
		model--
	}
	if runCount(c) > 0 {
		attributes = storedRun(c, runIndex(c, model)).value
	}
	spliceRuns(c, old, attributeRun{with.span, attributes})
	spliceString(c.Process, c.Field(attributedText), old, with)
}

func replaceAttributed(c *call, old span, other uint64) {
	runs := allRuns(c.Process, other)
	c.Send(c.Self(), "replaceCharactersInRange:withString:", old.start, old.length,
		cmp.Or(c.Send(other, "string"), Constant(c.Process, "")))
	for _, run := range runs {
		c.Send(c.Self(), "setAttributes:range:", run.value, old.start+run.start, run.length)
	}
}

// editAttributes sends a message to a mutable copy of each dictionary in the range.
func editAttributes(c *call, part span, selector string, args ...uint64) {
	for _, run := range runsOf(c.Process, c.Self(), part) {
		attributes := c.Autorelease(c.Send(run.value, "mutableCopy"))
		c.Send(attributes, selector, args...)
		c.Send(c.Self(), "setAttributes:range:", attributes, run.start, run.length)
	}
}
