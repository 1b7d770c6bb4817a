package foundation

import (
	"maps"
	"slices"

	"rtdb/internal/sdk/builtin"
)

var transformerHeader = builtin.Header{
	Path: "Foundation/NSValueTransformer.h", Module: builtin.Foundation, Includes: basics,
	Text: []string{"typedef NSString *NSValueTransformerName;"},
	Classes: []builtin.Class{{Decl: "@interface NSValueTransformer : NSObject", Methods: []row{
		{"+ (void)setValueTransformer:(NSValueTransformer *)transformer forName:(NSString *)name", func(c *call) {
			transformersOf(c).set(c, StringArg(c, 3), c.Retain(c.Arg(2)))
		}},
		{"+ (NSValueTransformer *)valueTransformerForName:(NSString *)name", transformerForName},
		{"+ (NSArray *)valueTransformerNames", func(c *call) {
			c.Return(Strings(c.Process, slices.Sorted(maps.Keys(transformersOf(c).named))))
		}},
		{"+ (Class)transformedValueClass", subclassMustSay},
		{"+ (BOOL)allowsReverseTransformation", subclassMustSay},
		{"- (id)transformedValue:(id)value", func(c *call) { c.Return(c.Arg(2)) }},
		{"- (id)reverseTransformedValue:(id)value", func(c *call) {
			if !c.SendBool(c.Send(c.Self(), "class"), "allowsReverseTransformation") {
				Raise(c.Process, "NSGenericException", "%s is not reversible", c.ClassNameOf(c.Self()))
			}
			c.Return(c.Send(c.Self(), "transformedValue:", c.Arg(2)))
		}},
	}}},
}

var builtInTransformers = []string{
	"NSNegateBoolean", "NSIsNil", "NSIsNotNil", "NSUnarchiveFromData", "NSKeyedUnarchiveFromData",
	"NSSecureUnarchiveFromData",
}

type transformers struct{ named map[string]uint64 }

func (t *transformers) Init(*process) { t.named = map[string]uint64{} }

func transformersOf(c *call) *transformers { return builtin.StateOf[transformers](c.Process) }

// set takes over the caller's reference.
func (t *transformers) set(c *call, name string, transformer uint64) {
	old := t.named[name]
	t.named[name] = transformer
	if transformer == 0 {
		delete(t.named, name)
	}
	c.Release(old)
}

// transformerForName also takes the name of a subclass, and registers an instance of it.
func transformerForName(c *call) {
	t, name := transformersOf(c), StringArg(c, 2)
	if t.named[name] == 0 && c.Runtime.Inherits(c.Runtime.GetClass(name), c.Class("NSValueTransformer")) {
		t.set(c, name, c.Send(c.Runtime.GetClass(name), "new"))
	}
	if t.named[name] == 0 && slices.Contains(builtInTransformers, name) {
		c.NotSimulated("the built-in transformer " + name + " is not simulated")
	}
	c.Return(t.named[name])
}

func subclassMustSay(c *call) {
	c.NotSimulated("NSValueTransformer's own +" + c.SelName(c.Cmd()) + " is not simulated: override it")
}
