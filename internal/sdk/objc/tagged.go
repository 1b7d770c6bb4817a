package objc

import (
	"fmt"

	"rtdb/arch"
	"rtdb/internal/sdk/builtin"
	"rtdb/machine"
)

// This file is the part of objc-internal.h that makes and reads tagged pointers.

var taggedPart = builtin.Header{
	Path: internalPath,
	Text: []string{
		"#define OBJC_HAVE_TAGGED_POINTERS 1",
		"typedef uint16_t objc_tag_index_t;",
		"enum { OBJC_TAG_NSAtom, OBJC_TAG_1, OBJC_TAG_NSString, OBJC_TAG_NSNumber, OBJC_TAG_NSIndexPath, " +
			"OBJC_TAG_NSManagedObjectID, " +
			"OBJC_TAG_NSDate, OBJC_TAG_RESERVED_7, OBJC_TAG_First60BitPayload = 0, OBJC_TAG_Last60BitPayload = 6, " +
			"OBJC_TAG_First52BitPayload = 8, OBJC_TAG_Last52BitPayload = 263, OBJC_TAG_RESERVED_264 = 264, " +
			"OBJC_TAG_FirstUnobfuscatedSplitTag = 136, OBJC_TAG_Constant_CFString = 136 };",
	},
	TargetText: tagMacros,
	Functions: []row{
		{"bool _objc_taggedPointersEnabled(void)", func(c *call) {
			c.ReturnBool(c.Runtime.TaggedPointersEnabled())
		}},
		{"bool _objc_isTaggedPointer(const void *ptr)", func(c *call) {
			c.ReturnBool(c.Runtime.IsTagged(c.Arg(0)))
		}},
		{"void _objc_registerTaggedPointerClass(objc_tag_index_t tag, Class cls)", func(c *call) {
			c.Runtime.RegisterTag(tagArgument(c), c.Arg(1))
		}},
		{"Class _objc_getClassForTag(objc_tag_index_t tag)", func(c *call) {
			c.Return(c.Runtime.ClassForTag(tagArgument(c)))
		}},
		{"void *_objc_makeTaggedPointer(objc_tag_index_t tag, uintptr_t payload)", func(c *call) {
			c.Return(c.Runtime.MakeTagged(tagArgument(c), c.Arg(1)))
		}},
		{"uintptr_t _objc_decodeTaggedPointer(const void *ptr)", func(c *call) {
			c.Return(c.Runtime.DecodeTagged(c.Arg(0)))
		}},
		{"objc_tag_index_t _objc_getTaggedPointerTag(const void *ptr)", func(c *call) {
			tag, _, _ := c.Runtime.Untag(c.Arg(0))
			c.Return(tag)
		}},
		{"uintptr_t _objc_getTaggedPointerValue(const void *ptr)", func(c *call) {
			_, payload, _ := c.Runtime.Untag(c.Arg(0))
			c.Return(payload)
		}},
		{"intptr_t _objc_getTaggedPointerSignedValue(const void *ptr)", func(c *call) {
			_, _, payload := c.Runtime.Untag(c.Arg(0))
			c.Return(uint64(payload))
		}},
	},
	Classes: []builtin.Class{{Decl: "@interface __NSUnrecognizedTaggedPointer : NSObject", Hidden: true}},
}

func tagArgument(c *call) uint64 { return uint64(uint16(c.Arg(0))) }

func tagMacros(t *arch.Target) (rows []string) {
	tags := &t.Tags
	define := func(name string, value uint64) { rows = append(rows, fmt.Sprintf("#define %s %#xUL", name, value)) }
	define("OBJC_SPLIT_TAGGED_POINTERS", machine.Bool(tags.Split))
	define("OBJC_MSB_TAGGED_POINTERS", machine.Bool(tags.Mask != 1))
	define("_OBJC_TAG_MASK", tags.Mask)
	define("_OBJC_TAG_EXT_MASK", tags.ExtMask)
	shift := func(name string, bits uint) { rows = append(rows, fmt.Sprintf("#define _OBJC_TAG_%s %d", name, bits)) }
	shift("INDEX_SHIFT", tags.Index.Shift)
	shift("SLOT_SHIFT", tags.Slot.Shift)
	shift("EXT_INDEX_SHIFT", tags.ExtSlot.Shift)
	shift("PAYLOAD_LSHIFT", tags.PayloadLeftShift)
	shift("PAYLOAD_RSHIFT", tags.PayloadRightShift)
	shift("EXT_PAYLOAD_LSHIFT", tags.ExtPayloadLeftShift)
	shift("EXT_PAYLOAD_RSHIFT", tags.ExtPayloadRightShift)
	return rows
}

var splitTagsPart = builtin.Header{
	Path: internalPath, Only: func(t *arch.Target) bool { return t.Tags.Split },
	Functions: []row{{"void *_objc_getTaggedPointerRawPointerValue(const void *ptr)", func(c *call) {
		c.Return(c.Arg(0) & c.Runtime.Types.Value("_OBJC_TAG_CONSTANT_POINTER_MASK"))
	}}},
	Variables: []builtin.Variable{
		{"uint8_t objc_debug_tag60_permutations[8]", nil},
		{"uintptr_t objc_debug_constant_cfstring_tag_bits", func(p *builtin.Process, _ uint64) uint64 {
			const constantStringTag = 136
			return p.Runtime.MakeTagged(constantStringTag, 0)
		}},
	},
}
