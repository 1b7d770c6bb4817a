package objc

import (
	"iter"
	"slices"
	"strings"

	"rtdb/heap"
	"rtdb/internal/sdk/builtin"
	"rtdb/runtime"
)

// membersPart is ivars and properties.
var membersPart = builtin.Header{Path: runtimeHeader, Functions: []row{
	{"Ivar class_getInstanceVariable(Class cls, const char *name)", func(c *call) {
		c.Return(ivarNamed(c, c.Arg(0)))
	}},
	{"Ivar class_getClassVariable(Class cls, const char *name)", func(c *call) {
		c.Return(ivarNamed(c, c.ClassOf(c.Arg(0))))
	}},
	{"Ivar *class_copyIvarList(Class cls, unsigned int *outCount)",
		copies(func(c *call, cls uint64) iter.Seq[uint64] {
			noteStandIn(c, cls)
			return c.Runtime.Ivars(c.Runtime.Realize(cls))
		})},
	{"BOOL class_addIvar(Class cls, const char *name, size_t size, uint8_t alignment, const char *types)",
		func(c *call) {
			c.ReturnBool(c.Runtime.AddIvar(c.Arg(0), c.Arg(1), c.Arg(2), uint8(c.Arg(3)), c.Arg(4)))
		}},
	{"const uint8_t *class_getIvarLayout(Class cls)", getIvarLayout(false)},
	{"const uint8_t *class_getWeakIvarLayout(Class cls)", getIvarLayout(true)},
	{"void class_setIvarLayout(Class cls, const uint8_t *layout)", setIvarLayout(false)},
	{"void class_setWeakIvarLayout(Class cls, const uint8_t *layout)", setIvarLayout(true)},
	{"const char *ivar_getName(Ivar v)", reads((*runtime.Runtime).IvarName)},
	{"const char *ivar_getTypeEncoding(Ivar v)", reads((*runtime.Runtime).IvarEncoding)},
	{"ptrdiff_t ivar_getOffset(Ivar v)", reads((*runtime.Runtime).IvarOffset)},
	{"id object_getIvar(id obj, Ivar ivar)", func(c *call) { c.Return(c.Runtime.GetIvar(c.Arg(0), c.Arg(1))) }},
	{"void object_setIvar(id obj, Ivar ivar, id value)", func(c *call) {
		c.Runtime.SetIvar(c.Arg(0), c.Arg(1), c.Arg(2), false)
	}},
	{"void object_setIvarWithStrongDefault(id obj, Ivar ivar, id value)", func(c *call) {
		c.Runtime.SetIvar(c.Arg(0), c.Arg(1), c.Arg(2), true)
	}},
	{"Ivar object_getInstanceVariable(id obj, const char *name, void **outValue)", getInstanceVariable},
	{"Ivar object_setInstanceVariable(id obj, const char *name, void *value)", setInstanceVariable(false)},
	{"Ivar object_setInstanceVariableWithStrongDefault(id obj, const char *name, void *value)",
		setInstanceVariable(true)},

	{"objc_property_t class_getProperty(Class cls, const char *name)", orZero(propertyNamed)},
	{"objc_property_t *class_copyPropertyList(Class cls, unsigned int *outCount)", copiesMembers(runtime.PropertyList)},
	{"BOOL class_addProperty(Class cls, const char *name, const objc_property_attribute_t *attributes, " +
		"unsigned int attributeCount)", addProperty(false)},
	{"void class_replaceProperty(Class cls, const char *name, const objc_property_attribute_t *attributes, " +
		"unsigned int attributeCount)", addProperty(true)},
	{"const char *property_getName(objc_property_t property)", func(c *call) {
		c.Return(c.Runtime.PropertyName(c.Arg(0)))
	}},
	{"const char *property_getAttributes(objc_property_t property)", func(c *call) {
		c.Return(c.Runtime.PropertyAttributes(c.Arg(0)))
	}},
	{"objc_property_attribute_t *property_copyAttributeList(objc_property_t property, unsigned int *outCount)",
		copyAttributeList},
	{"char *property_copyAttributeValue(objc_property_t property, const char *attributeName)", copyAttributeValue},
}, OnlyRead: []string{"ivar_getName", "ivar_getOffset"}}

func copiesMembers(kind runtime.ListKind) builtin.Func {
	return copies(func(c *call, cls uint64) iter.Seq[uint64] {
		noteStandIn(c, cls)
		return c.Runtime.Members(c.Runtime.Realize(cls), kind)
	})
}

// standIns are the built-in classes that a program has listed the members of.
type standIns struct{ noted map[string]bool }

// Init implements builtin.State.
func (s *standIns) Init(*builtin.Process) { s.noted = map[string]bool{} }

// noteStandIn says once that a framework class's members are not what a device would list.
func noteStandIn(c *call, cls uint64) {
	module, name := c.ModuleAt(cls), c.ClassName(cls)
	frameworks := []string{builtin.Foundation, builtin.CoreFoundation, builtin.UIKit}
	if module == nil || !slices.Contains(frameworks, module.Name) {
		return
	}
	if noted := builtin.StateOf[standIns](c.Process).noted; !noted[name] {
		noted[name] = true
		c.Note(name + " is built in: its ivars, properties and methods are rtdb's own, not Apple's")
	}
}

// ivarNamed takes the name from the second argument.
func ivarNamed(c *call, cls uint64) uint64 {
	if cls == 0 || c.Arg(1) == 0 {
		return 0
	}
	return c.Runtime.FindIvar(c.Runtime.Realize(cls), c.StringArg(1))
}

// ivarOfObject finds none in a tagged pointer.
func ivarOfObject(c *call) uint64 {
	if c.Runtime.IsTagged(c.Arg(0)) {
		return 0
	}
	return ivarNamed(c, c.ClassOf(c.Arg(0)))
}

func getInstanceVariable(c *call) {
	ivar := ivarOfObject(c)
	if out := c.Arg(2); out != 0 {
		c.Mem.SetU64(out, c.Runtime.GetIvar(c.Arg(0), ivar))
	}
	c.Return(ivar)
}

func setInstanceVariable(strongDefault bool) builtin.Func {
	return func(c *call) {
		ivar := ivarOfObject(c)
		c.Runtime.SetIvar(c.Arg(0), ivar, c.Arg(2), strongDefault)
		c.Return(ivar)
	}
}

func getIvarLayout(weak bool) builtin.Func {
	return orZero(func(c *call, cls uint64) uint64 { return c.Runtime.IvarLayout(cls, weak) })
}

func setIvarLayout(weak bool) builtin.Func {
	return func(c *call) {
		if c.Arg(0) != 0 {
			c.Runtime.SetIvarLayout(c.Arg(0), weak, c.Arg(1))
		}
	}
}

func propertyNamed(c *call, cls uint64) uint64 {
	if c.Arg(1) == 0 {
		return 0
	}
	return c.Runtime.FindProperty(c.Runtime.Realize(cls), c.StringArg(1))
}

func addProperty(replace bool) builtin.Func {
	return func(c *call) {
		c.ReturnBool(c.Arg(0) != 0 && c.Arg(1) != 0 &&
			c.Runtime.AddProperty(c.Arg(0), c.Arg(1), attributeString(c), replace))
	}
}

// An attribute is an objc_property_attribute_t. In an attribute string, a name of more than one letter is quoted.
type attribute struct{ name, value string }

const attributeSize = 2 * heap.WordSize

// attributeString joins the array in the third and fourth arguments, leaving out attributes with a null value.
func attributeString(c *call) string {
	var parts []string
	for i := range uint64(uint32(c.Arg(3))) {
		record := c.Arg(2) + i*attributeSize
		if value := c.Mem.U64(record + heap.WordSize); value != 0 {
			name := c.Mem.CString(c.Mem.U64(record))
			if len(name) > 1 {
				name = `"` + name + `"`
			}
			parts = append(parts, name+c.Mem.CString(value))
		}
	}
	return strings.Join(parts, ",")
}

func parseAttributes(text string) (attributes []attribute) {
	for part := range strings.SplitSeq(text, ",") {
		if quoted, ok := strings.CutPrefix(part, `"`); ok {
			name, value, _ := strings.Cut(quoted, `"`)
			attributes = append(attributes, attribute{name, value})
		} else if part != "" {
			attributes = append(attributes, attribute{part[:1], part[1:]})
		}
	}
	return attributes
}

// attributesOf takes the property from the first argument.
func attributesOf(c *call) []attribute {
	if c.Arg(0) == 0 || c.Runtime.PropertyAttributes(c.Arg(0)) == 0 {
		return nil
	}
	return parseAttributes(c.Mem.CString(c.Runtime.PropertyAttributes(c.Arg(0))))
}

// copyAttributeList puts the strings in the same block as the array, so that one free releases all.
func copyAttributeList(c *call) {
	attributes := attributesOf(c)
	if out := c.Arg(1); out != 0 {
		c.Mem.SetU32(out, uint32(len(attributes)))
	}
	c.Return(0)
	if len(attributes) == 0 {
		return
	}
	var text []byte
	var offsets []uint64
	arraySize := attributeSize * uint64(len(attributes)+1)
	for _, a := range attributes {
		for _, part := range [...]string{a.name, a.value} {
			offsets = append(offsets, arraySize+uint64(len(text)))
			text = append(append(text, part...), 0)
		}
	}
	list := c.Calloc(arraySize + uint64(len(text)))
	for i, offset := range offsets {
		c.Mem.SetU64(list+heap.WordSize*uint64(i), list+offset)
	}
	c.Mem.Write(list+arraySize, text)
	c.Return(list)
}

func copyAttributeValue(c *call) {
	c.Return(0)
	if c.Arg(1) == 0 || c.StringArg(1) == "" {
		return
	}
	attributes, name := attributesOf(c), c.StringArg(1)
	if i := slices.IndexFunc(attributes, func(a attribute) bool { return a.name == name }); i >= 0 {
		c.Return(c.NewCString(attributes[i].value))
	}
}
