package foundation

import (
	"fmt"
	"iter"
	"strings"

	"rtdb/internal/sdk/builtin"
)

var indexSetHeader = builtin.Header{Path: "Foundation/NSIndexSet.h", Module: builtin.Foundation, Includes: basics,
	Classes: []builtin.Class{{
		Decl: "@interface NSIndexSet : NSObject <NSCopying, NSMutableCopying, NSSecureCoding>", Size: rangesSize,
		Methods: []row{
			{"+ (instancetype)indexSet", via("init")},
			{"+ (instancetype)indexSetWithIndex:(NSUInteger)index", via("initWithIndex:")},
			{"+ (instancetype)indexSetWithIndexesInRange:(NSRange)range", via("initWithIndexesInRange:")},
			{"- (instancetype)initWithIndex:(NSUInteger)index", func(c *call) { initRanges(c, ranges{{c.Arg(2), 1}}) }},
			{"- (instancetype)initWithIndexesInRange:(NSRange)range", func(c *call) {
				initRanges(c, ranges{}.with(rangeArg(c, 2)))
			}},
			{"- (instancetype)initWithIndexSet:(NSIndexSet *)other", func(c *call) { initRanges(c, rangesArg(c)) }},
			{"@property (readonly) NSUInteger count", builtin.Getter(rangesTotal)},
			{"@property (readonly) NSUInteger firstIndex", func(c *call) { c.Return(indexFrom(c, 0)) }},
			{"@property (readonly) NSUInteger lastIndex", func(c *call) { c.Return(indexBelow(c, notFound)) }},
			{"- (NSUInteger)indexGreaterThanIndex:(NSUInteger)index", func(c *call) {
				c.Return(indexFrom(c, c.Arg(2)+1))
			}},
			{"- (NSUInteger)indexGreaterThanOrEqualToIndex:(NSUInteger)index", func(c *call) {
				c.Return(indexFrom(c, c.Arg(2)))
			}},
			{"- (NSUInteger)indexLessThanIndex:(NSUInteger)index", func(c *call) { c.Return(indexBelow(c, c.Arg(2))) }},
			{"- (NSUInteger)indexLessThanOrEqualToIndex:(NSUInteger)index", func(c *call) {
				c.Return(indexBelow(c, c.Arg(2)+1))
			}},
			{"- (BOOL)containsIndex:(NSUInteger)index", func(c *call) { isMember(c, c.Arg(2)) }},
			{"- (BOOL)containsIndexesInRange:(NSRange)range", func(c *call) {
				c.ReturnBool(storedContains(c.Process, c.Self(), rangeArg(c, 2)))
			}},
			{"- (BOOL)containsIndexes:(NSIndexSet *)other", containsRanges},
			{"- (BOOL)intersectsIndexesInRange:(NSRange)range", func(c *call) {
				c.ReturnBool(indexFrom(c, c.Arg(2)) < rangeArg(c, 2).end())
			}},
			{"- (NSUInteger)getIndexes:(NSUInteger *)buffer maxCount:(NSUInteger)limit " +
				"inIndexRange:(NSRangePointer)range", getIndexes},
			{"- (void)enumerateRangesUsingBlock:(void (^)(NSRange range, BOOL *stop))block", func(c *call) {
				v := newVisitor(c, c.Arg(2))
				for i := uint64(0); i < c.Field(rangesCount) && !v.stopped(); i++ {
					part := storedRange(c.Process, c.Self(), i)
					v.visit(part.start, part.length)
				}
			}},
			{"- (void)enumerateIndexesUsingBlock:(void (^)(NSUInteger index, BOOL *stop))block", func(c *call) {
				visitAll(c, indexSetVisit{c.Arg(2), 0, anyIndex})
			}},
			{"- (void)enumerateIndexesWithOptions:(NSEnumerationOptions)options " +
				"usingBlock:(void (^)(NSUInteger index, BOOL *stop))block", func(c *call) {
				visitAll(c, indexSetVisit{c.Arg(3), c.Arg(2), anyIndex})
			}},
			{"- (void)enumerateIndexesInRange:(NSRange)range options:(NSEnumerationOptions)options " +
				"usingBlock:(void (^)(NSUInteger index, BOOL *stop))block", func(c *call) {
				visitAll(c, indexSetVisit{c.Arg(5), c.Arg(4), rangeArg(c, 2)})
			}},
			{"- (NSUInteger)indexPassingTest:(BOOL (^)(NSUInteger index, BOOL *stop))test", func(c *call) {
				firstPassing(c, indexSetVisit{c.Arg(2), 0, anyIndex})
			}},
			{"- (NSUInteger)indexWithOptions:(NSEnumerationOptions)options " +
				"passingTest:(BOOL (^)(NSUInteger index, BOOL *stop))test", func(c *call) {
				firstPassing(c, indexSetVisit{c.Arg(3), c.Arg(2), anyIndex})
			}},
			{"- (NSUInteger)indexInRange:(NSRange)range options:(NSEnumerationOptions)options " +
				"passingTest:(BOOL (^)(NSUInteger index, BOOL *stop))test", func(c *call) {
				firstPassing(c, indexSetVisit{c.Arg(5), c.Arg(4), rangeArg(c, 2)})
			}},
			{"- (NSIndexSet *)indexesPassingTest:(BOOL (^)(NSUInteger index, BOOL *stop))test", func(c *call) {
				allPassing(c, indexSetVisit{c.Arg(2), 0, anyIndex})
			}},
			{"- (NSIndexSet *)indexesWithOptions:(NSEnumerationOptions)options " +
				"passingTest:(BOOL (^)(NSUInteger index, BOOL *stop))test", func(c *call) {
				allPassing(c, indexSetVisit{c.Arg(3), c.Arg(2), anyIndex})
			}},
			{"- (NSIndexSet *)indexesInRange:(NSRange)range options:(NSEnumerationOptions)options " +
				"passingTest:(BOOL (^)(NSUInteger index, BOOL *stop))test", func(c *call) {
				allPassing(c, indexSetVisit{c.Arg(5), c.Arg(4), rangeArg(c, 2)})
			}},
			{"- (BOOL)isEqualToIndexSet:(NSIndexSet *)other", equalRanges},
			{"- (BOOL)isEqual:(id)object", equalIf("NSIndexSet", "isEqualToIndexSet:")},
			{"- (NSUInteger)hash", sends("count")},
			{"- (NSString *)description", describeIndexSet},
			{"- (id)copyWithZone:(NSZone *)zone", func(c *call) { copyRanges(c, "NSIndexSet") }},
			{"- (id)mutableCopyWithZone:(NSZone *)zone", func(c *call) { copyRanges(c, "NSMutableIndexSet") }},
			{"- (void)dealloc", deallocRanges},
		},
	}, {
		Decl: "@interface NSMutableIndexSet : NSIndexSet", Methods: []row{
			{"- (void)addIndex:(NSUInteger)index", func(c *call) { editRanges(c, span{c.Arg(2), 1}, ranges.with) }},
			{"- (void)addIndexesInRange:(NSRange)range", addRange},
			{"- (void)addIndexes:(NSIndexSet *)other", addRanges},
			{"- (void)removeIndex:(NSUInteger)index", func(c *call) {
				editRanges(c, span{c.Arg(2), 1}, ranges.without)
			}},
			{"- (void)removeIndexesInRange:(NSRange)range", removeRange},
			{"- (void)removeIndexes:(NSIndexSet *)other", func(c *call) {
				editEachRange(c, rangesArg(c), ranges.without)
			}},
			{"- (void)removeAllIndexes", func(c *call) { setSelfRanges(c, nil) }},
			{"- (void)shiftIndexesStartingAtIndex:(NSUInteger)index by:(NSInteger)delta", shiftIndexes},
		},
	}}}

func initRanges(c *call, r ranges) {
	setSelfRanges(c, r)
	c.Return(c.Self())
}

// indexFrom is the receiver's first index that is at least n.
func indexFrom(c *call, n uint64) uint64 {
	if i := rangeReaching(c.Process, c.Self(), n); i < c.Field(rangesCount) {
		return max(n, storedRange(c.Process, c.Self(), i).start)
	}
	return notFound
}

// indexBelow is the receiver's last index that is less than n.
func indexBelow(c *call, n uint64) uint64 {
	if n > 0 && storedContains(c.Process, c.Self(), span{n - 1, 1}) {
		return n - 1
	}
	if i := rangeReaching(c.Process, c.Self(), n); i > 0 {
		return storedRange(c.Process, c.Self(), i-1).end() - 1
	}
	return notFound
}

// An indexSetVisit goes through the indexes that lie within a range.
type indexSetVisit struct {
	block, options uint64
	within         span
}

var anyIndex = span{0, notFound}

func (s indexSetVisit) passing(c *call) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		index, step := indexFrom(c, s.within.start), func(after uint64) uint64 { return indexFrom(c, after+1) }
		if s.options&reverseOption != 0 {
			index, step = indexBelow(c, s.within.end()), func(after uint64) uint64 { return indexBelow(c, after) }
		}
		for v := newVisitor(c, s.block); index != notFound && s.within.has(index) && !v.stopped(); index = step(index) {
			if v.visit(index) && !yield(index) {
				return
			}
		}
	}
}

// getIndexes leaves in the range argument what it has not copied.
func getIndexes(c *call) {
	rest, count := anyIndex, uint64(0)
	if c.Arg(4) != 0 {
		rest = span{c.Mem.U64(c.Arg(4)), c.Mem.U64(c.Arg(4) + 8)}
	}
	for ; count < c.Arg(3); count++ {
		index := indexFrom(c, rest.start)
		if index == notFound || !rest.has(index) {
			break
		}
		c.Mem.SetU64(c.Arg(2)+8*count, index)
		rest = span{index + 1, rest.end() - index - 1}
	}
	setRangeOut(c.Process, c.Arg(4), rest)
	c.Return(count)
}

// shiftIndexes overwrites what it moves onto, and drops what it moves below zero.
func shiftIndexes(c *call) {
	first, delta := c.Arg(2), int64(c.Arg(3))
	lowest := uint64(max(int64(first), -delta))
	shifted := selfRanges(c).without(span{uint64(max(0, int64(first)+min(delta, 0))), notFound})
	for _, part := range selfRanges(c).without(span{0, lowest}) {
		shifted = shifted.with(span{part.start + uint64(delta), part.length})
	}
	setSelfRanges(c, shifted)
}

func describeIndexSet(c *call) {
	r, head := selfRanges(c), Label(c.Process, c.Self())
	if len(r) == 0 {
		ReturnString(c, head+"(no indexes)")
		return
	}
	var parts []string
	for _, part := range r {
		if part.length == 1 {
			parts = append(parts, fmt.Sprint(part.start))
		} else {
			parts = append(parts, fmt.Sprintf("%d-%d", part.start, part.end()-1))
		}
	}
	ReturnString(c, fmt.Sprintf("%s[number of indexes: %d (in %d ranges), indexes: (%s)]", head, r.count(), len(r),
		strings.Join(parts, " ")))
}
