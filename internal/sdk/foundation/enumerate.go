package foundation

import (
	"cmp"
	"iter"

	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
	"rtdb/machine"
)

const fastEnumeration = "- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState *)state " +
	"objects:(__unsafe_unretained id *)buffer count:(NSUInteger)length"

// The fields of NSFastEnumerationState.
const (
	stateProgress  = 0
	stateItems     = 8
	stateMutations = 16
	stateExtra     = 24
	stateWords     = 8
)

const concurrentOption, reverseOption = 1, 2 // NSEnumerationOptions

// batchLength is how many objects fast enumeration asks for at a time.
const batchLength = 16

// A reverse enumerator counts down. Any other is a for-in loop that has been turned inside out.
const (
	enumeratorSource = 8
	enumeratorNext   = 16 // an index in the array, or in the batch
	enumeratorCount  = 24 // of the batch
	// enumeratorMutations is what the collection's counter was at the start.
	enumeratorMutations = 32
	// enumeratorGivesValues is set for a dictionary's objectEnumerator.
	enumeratorGivesValues = 40
	enumeratorState       = 48
	enumeratorBatch       = enumeratorState + 8*stateWords
	enumeratorSize        = enumeratorBatch + 8*batchLength
)

var enumeratorHeader = builtin.Header{
	Path: "Foundation/NSEnumerator.h", Module: builtin.CoreFoundation, Includes: basics,
	Text: []string{`typedef struct { unsigned long state; __unsafe_unretained id *itemsPtr; unsigned long *mutationsPtr;
		unsigned long extra[5]; } NSFastEnumerationState;`},
	Classes: []builtin.Class{
		{Decl: "@protocol NSFastEnumeration", Methods: []row{{fastEnumeration, nil}}},
		{Decl: "@interface NSEnumerator<ObjectType> : NSObject <NSFastEnumeration>", Methods: []row{
			{"- (ObjectType)nextObject", abstract},
			{"@property (readonly, copy) NSArray<ObjectType> *allObjects", func(c *call) {
				returnArray(c, selfObjects(c))
			}},
			{fastEnumeration, func(c *call) { yieldOne(c, c.Send(c.Self(), "nextObject")) }},
		}},
		{Decl: "@interface __NSFastEnumerationEnumerator : NSEnumerator", Hidden: true, Size: enumeratorSize,
			Methods: []row{{"- (id)nextObject", nextObject}, {"- (void)dealloc", releasing(enumeratorSource)}}},
		{Decl: "@interface __NSArrayReverseEnumerator : NSEnumerator", Hidden: true, Size: enumeratorCount,
			Methods: []row{{"- (id)nextObject", previousObject}, {"- (void)dealloc", releasing(enumeratorSource)}}},
	},
}

func nextObject(c *call) {
	source, state := c.Field(enumeratorSource), c.Self()+enumeratorState
	counter := c.Mem.U64(state + stateMutations)
	if counter != 0 && c.Mem.U64(counter) != c.Field(enumeratorMutations) {
		raiseMutation(c.Process, source)
	}
	if c.Field(enumeratorNext) == c.Field(enumeratorCount) {
		count := c.Send(source, "countByEnumeratingWithState:objects:count:", state, c.Self()+enumeratorBatch,
			batchLength)
		if count == 0 {
			c.Mem.SetU64(state+stateMutations, 0)
			c.SetField(enumeratorSource, 0)
			c.Autorelease(source)
			c.Return(0)
			return
		}
		c.SetWords(c.Self()+enumeratorNext, []uint64{0, count, c.Mem.U64(c.Mem.U64(state + stateMutations))})
	}
	index := c.Field(enumeratorNext)
	c.SetField(enumeratorNext, index+1)
	object := c.Mem.U64(c.Mem.U64(state+stateItems) + 8*index)
	if c.Field(enumeratorGivesValues) != 0 {
		object = objectForKey(c.Process, source, object)
	}
	c.Return(object)
}

func previousObject(c *call) {
	source, index := c.Field(enumeratorSource), c.Field(enumeratorNext)
	if index >= countOf(c.Process, source) {
		c.Return(0)
		return
	}
	c.SetField(enumeratorNext, index-1)
	c.Return(objectAt(c.Process, source, index))
}

// enumerateSelf gives an enumerator of what a for-in loop over the receiver visits.
func enumerateSelf(c *call) {
	e := c.New("__NSFastEnumerationEnumerator", 0)
	c.Mem.SetU64(e+enumeratorSource, c.Retain(c.Self()))
	c.Return(c.Autorelease(e))
}

// enumerateValues gives an enumerator of the objects for those keys.
func enumerateValues(c *call) {
	enumerateSelf(c)
	c.Mem.SetU64(c.Result()+enumeratorGivesValues, 1)
}

func reverseEnumerator(p *process, sequence uint64) uint64 {
	e := p.New("__NSArrayReverseEnumerator", 0)
	p.SetWords(e+enumeratorSource, []uint64{p.Retain(sequence), countOf(p, sequence) - 1})
	return p.Autorelease(e)
}

// yield answers -countByEnumeratingWithState:objects:count:. With no counter of
// mutations, it points at a word of the state that never changes.
func yield(c *call, items, count, mutations uint64) {

	c.Mem.SetU64(c.Arg(2)+stateItems, items)
	c.Mem.SetU64(c.Arg(2)+stateMutations, cmp.Or(mutations, c.Arg(2)+stateExtra))
	c.Return(count)
}

func yieldOne(c *call, object uint64) {
	c.Mem.SetU64(c.Arg(3), object)
	yield(c, c.Arg(3), machine.Bool(object != 0), 0)
}

// enumerateSequence hands out the whole of a concrete array's storage at once.
func enumerateSequence(c *call) {
	progress := c.Arg(2) + stateProgress
	done, k := c.Mem.U64(progress), selfKind(c)
	if !k.isArray() && !k.isOrderedSet() {
		c.Mem.SetU64(progress, done+1)
		yieldOne(c, objectOrNil(c, done))
		return
	}
	if done != 0 {
		c.Return(0)
		return
	}
	c.Mem.SetU64(progress, 1)
	slots, count := storedObjects(c.Process, c.Self(), k)
	yield(c, slots, count, pick.If(kinds[k].mutable, c.Self()+dequeMutations, 0))
}

// enumerateVia is fast enumeration for a program's subclass, by the enumerator that is its primitive.
func enumerateVia(c *call, selector string) {
	progress := c.Arg(2) + stateProgress
	if c.Mem.U64(progress) == 0 {
		c.Mem.SetU64(progress, c.Send(c.Self(), selector))
	}
	yieldOne(c, c.Send(c.Mem.U64(progress), "nextObject"))
}

// fastEnumerated gives what a for-in loop would visit.
func fastEnumerated(p *process, collection uint64) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		withWords(p, make([]uint64, stateWords+batchLength), func(state uint64) uint64 {
			for {
				count := p.Send(collection, "countByEnumeratingWithState:objects:count:", state, state+8*stateWords,
					batchLength)
				if count == 0 {
					return 0
				}
				for i := range count {
					if !yield(p.Mem.U64(p.Mem.U64(state+stateItems) + 8*i)) {
						return 0
					}
				}
			}
		})
	}
}

func raiseMutation(p *process, collection uint64) {
	Raise(p, Generic, "*** Collection <%s: %#x> was mutated while being enumerated.", p.ClassNameOf(collection),
		collection)
}
