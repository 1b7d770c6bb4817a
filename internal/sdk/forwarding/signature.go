package forwarding

import (
	"slices"
	"strings"

	"rtdb/heap"
	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
	"rtdb/layout"
	"rtdb/machine"
)

const signatureTypes = 8

var signatureHeader = builtin.Header{
	Path: "Foundation/NSMethodSignature.h", Module: builtin.CoreFoundation, Includes: []string{"Foundation/NSObject.h"},
	Classes: []builtin.Class{{
		Decl: "@interface NSMethodSignature : NSObject", Size: signatureTypes + 8,
		Ivars: []builtin.Ivar{{"const char *_typeString", signatureTypes}},
		Methods: []row{
			{"+ (NSMethodSignature *)signatureWithObjCTypes:(const char *)types", signatureWithTypes},
			{"@property (readonly) NSUInteger numberOfArguments", func(c *call) {
				c.ReturnInt(len(selfSignature(c).arguments))
			}},
			{"- (const char *)getArgumentTypeAtIndex:(NSUInteger)index", argumentType},
			{"@property (readonly) const char *methodReturnType", func(c *call) {
				c.Return(selfSignature(c).result.text)
			}},
			{"@property (readonly) NSUInteger methodReturnLength", func(c *call) {
				c.Return(selfSignature(c).result.Size)
			}},
			{"@property (readonly) NSUInteger frameLength", func(c *call) { c.Return(selfSignature(c).frameLength()) }},
			{"- (BOOL)isOneway", func(c *call) {
				c.ReturnBool(strings.HasPrefix(selfSignature(c).result.encoding, "V"))
			}},
			{"- (BOOL)isEqual:(id)other", signaturesEqual},
			{"- (NSUInteger)hash", func(c *call) { c.ReturnInt(len(selfSignature(c).arguments)) }},
			{"- (NSString *)debugDescription", describeSignature},
		},
	}},
}

// signature is a type string, decoded. Like Apple's, its object is shared and never freed.
type signature struct {
	object    uint64
	result    slot
	arguments []slot
	size      uint64 // of an invocation's buffer
	plan      *machine.Plan
	isStret   bool
}

// slot is an argument or the result.
type slot struct {
	*layout.Type
	encoding string
	text     uint64 // the encoding as a C string
	offset   uint64 // in an invocation's buffer
}

type signatures struct {
	byTypes  map[string]*signature
	byObject map[uint64]*signature
}

func (s *signatures) Init(*process) {
	s.byTypes, s.byObject = map[string]*signature{}, map[uint64]*signature{}
}

// largestValue bounds what a type string can make an invocation allocate.
const largestValue = 1 << 24

func signatureFor(p *process, types string) *signature {
	all := builtin.StateOf[signatures](p)
	if known := all.byTypes[types]; known != nil {
		return known
	}
	if types == "" {
		foundation.Raise(p, foundation.InvalidArgument,
			"+[NSMethodSignature signatureWithObjCTypes:]: type signature is empty.")
	}
	s := &signature{}
	var slots []slot
	var params []*layout.Type
	for rest := types; rest != ""; {
		t, after, err := layout.Decode(p.Target, rest)
		if err != nil || t.Size > largestValue {
			foundation.Raise(p, foundation.InvalidArgument,
				"+[NSMethodSignature signatureWithObjCTypes:]: unsupported type encoding spec '%c' in '%s'", rest[0],
				rest)
		}
		if t.Kind == layout.KindArray {
			t = layout.PointerTo(t.Elem)
		}
		encoding := strings.TrimRight(rest[:len(rest)-len(after)], "+-0123456789")
		slots = append(slots, slot{t, encoding, p.NewCString(encoding), s.size})
		params = append(params, t)
		s.size += heap.RoundUp(max(t.Size, 1), 16)
		rest = after
	}
	s.result, s.arguments = slots[0], slots[1:]
	s.plan = machine.NewPlan(p.Target.CPU, s.result.Type, params[1:], len(params))
	s.isStret = s.plan.Result.Indirect && p.Target.Messenger.Stret
	s.object = p.Retain(p.New("NSMethodSignature", 0))
	p.Mem.SetU64(s.object+signatureTypes, p.NewCString(types))
	all.byTypes[types], all.byObject[s.object] = s, s
	return s
}

func signatureOf(p *process, object uint64) *signature {
	s := builtin.StateOf[signatures](p).byObject[object]
	if s == nil {
		foundation.Raise(p, foundation.InvalidArgument, "%#x is not a method signature that has types", object)
	}
	return s
}

func selfSignature(c *call) *signature { return signatureOf(c.Process, c.Self()) }

// frameLength counts Apple's save area for the argument registers, which is the same size on both CPUs.
func (s *signature) frameLength() uint64 { return 224 + heap.RoundUp(s.plan.Rest.Stack, 8) }

func signatureWithTypes(c *call) {
	var types string
	if c.Arg(2) != 0 {
		types = c.StringArg(2)
	}
	c.Return(signatureFor(c.Process, types).object)
}

func argumentType(c *call) {
	arguments := selfSignature(c).arguments
	if c.Arg(2) >= uint64(len(arguments)) {
		foundation.Raise(c.Process, foundation.InvalidArgument,
			"-[NSMethodSignature getArgumentTypeAtIndex:]: index (%d) out of bounds [0, %d]", c.Arg(2),
			len(arguments)-1)
	}
	c.Return(arguments[c.Arg(2)].text)
}

func signaturesEqual(c *call) {
	a, b := selfSignature(c), builtin.StateOf[signatures](c.Process).byObject[c.Arg(2)]
	same := func(x, y slot) bool { return x.encoding == y.encoding }
	c.ReturnBool(b != nil && same(a.result, b.result) && slices.EqualFunc(a.arguments, b.arguments, same))
}

// code is the first character of the encoding after any qualifiers.
func (s slot) code() byte { return (strings.TrimLeft(s.encoding, "rnNoORV") + "?")[0] }
