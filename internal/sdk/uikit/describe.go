package uikit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"rtdb/arch"
	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
	"rtdb/layout"
	"rtdb/runtime"
)

// UIKit gives NSObject three private methods that people call at the prompt, to list an object's ivars and a class's
// members. A Mac has no UIKit, and so does not have them.
var descriptions = builtin.Header{Module: builtin.UIKit, Only: isIOS, Classes: []builtin.Class{{
	Decl: "@interface NSObject (IvarDescription)", Hidden: true,
	Methods: []row{
		{"- (NSString *)_ivarDescription", func(c *call) { describe(c).ivars() }},
		{"- (NSString *)_methodDescription", func(c *call) { describe(c).members(true) }},
		{"- (NSString *)_shortMethodDescription", func(c *call) { describe(c).members(false) }},
	},
}}}

func isIOS(t *arch.Target) bool { return t.Platform != arch.MacOS }

// A description is the text that one of those methods is writing.
type description struct {
	*call
	text strings.Builder
}

func describe(c *call) *description {
	d := &description{call: c}
	d.printf("%s:", foundation.Label(c.Process, c.Self()))
	return d
}

func (d *description) printf(format string, args ...any) { fmt.Fprintf(&d.text, format, args...) }

func (d *description) finish() { foundation.ReturnString(d.call, d.text.String()) }

func (d *description) ivars() {
	rt, self := d.Runtime, d.Self()
	for class := range rt.Ancestry(d.ClassOf(self)) {
		d.printf("\nin %s:", d.ClassName(class))
		for ivar := range rt.Ivars(class) {
			name, encoding := d.Mem.CString(rt.IvarName(ivar)), d.Mem.CString(rt.IvarEncoding(ivar))
			t, offset := d.decode(encoding), rt.IvarOffset(ivar)
			switch {
			case t == layout.Void || encoding[0] == 'b' || rt.IsTagged(self):
				d.printf("\n\t%s (%s): "+notRepresentable, name, encoding, encoding)
			case offset == 0:
				d.printf("\n\t%s (Class): %s (isa, %#x)", name, d.ClassNameOf(self), d.Mem.U64(self))
			default:
				d.printf("\n\t%s (%s): ", name, d.typeName(t))
				d.value(self+offset, t, "\n\t")
			}
		}
	}
	d.finish()
}

const notRepresentable = "Value not representable, %s"

func (d *description) decode(encoding string) *layout.Type {
	t, _, err := layout.Decode(d.Target, encoding)
	if err != nil {
		return layout.Void
	}
	return t
}

// typeName spells a type with no space before a star.
func (d *description) typeName(t *layout.Type) string {
	switch {
	case d.isBOOL(t):
		return "BOOL"
	case t.Kind == layout.KindBlock:
		return "^block"
	case t.Kind == layout.KindRecord:
		return pick.If(t.Record.Union, "union ", "struct ") + cmp.Or(t.Record.Name, "?")
	case t.Kind == layout.KindPointer && t.Elem.Kind == layout.KindRecord && layout.Encode(t) != ":":
		return d.typeName(t.Elem) + "*"
	}
	return strings.NewReplacer(" *", "*", "long long", "long").Replace(t.Display())
}

func (d *description) isBOOL(t *layout.Type) bool {
	return layout.Encode(t) == "B" || layout.Encode(t) == layout.Encode(layout.BOOL(d.Target))
}

// value writes what is at an address. A struct's further lines begin with newline.
func (d *description) value(addr uint64, t *layout.Type, newline string) {
	if t.Kind == layout.KindRecord && t.IsComplete() && !t.Record.Union {
		d.record(addr, t, newline)
		return
	}
	if !t.IsScalar() || t.Size > 8 {
		d.printf(notRepresentable, layout.Encode(t))
		return
	}
	switch word := t.Extend(d.Mem.Uint(addr, t.Size)); {
	case d.isBOOL(t) && word == 0:
		d.printf("NO")
	case d.isBOOL(t) && word == 1:
		d.printf("YES")
	case t.Kind == layout.KindClass && word == 0:
		d.printf("(null)")
	case t.Kind == layout.KindClass:
		d.printf("%s", d.ClassName(word))
	case t.IsRetainable():
		d.object(word)
	case t.IsInteger() && t.Signed:
		d.printf("%d", int64(word))
	case t.IsInteger():
		d.printf("%d", word)
	case t.IsArithmetic() && t.Size == 4:
		d.printf("%.6g", math.Float32frombits(uint32(word)))
	case t.IsArithmetic():
		d.printf("%.6g", math.Float64frombits(word))
	case word == 0:
		d.printf("NULL")
	case layout.Encode(t) == ":":
		d.printf("%s", d.SelName(word))
	default:
		d.printf("%#x -> %#x", addr, word)
	}
}

// geometry has the structs that are written on one line. Any other gets a line for each field.
var geometry = []string{"CGPoint", "CGSize", "CGRect", "CGVector", "UIEdgeInsets", "UIOffset", "_NSRange"}

func (d *description) record(addr uint64, t *layout.Type, newline string) {
	onOneLine := slices.Contains(geometry, t.Record.Name)
	d.printf("{")
	for i, f := range t.Record.Fields {
		switch {
		case onOneLine && i > 0:
			d.printf(", ")
		case f.BitField:
			d.printf("%s\t%s (b%d): %s", newline, f.Name, f.Width, d.bitField(addr, f))
			continue
		case !onOneLine:
			d.printf("%s\t%s (%s): ", newline, f.Name, d.typeName(f.Type))
		}
		d.value(addr+f.Offset, f.Type, newline+"\t")
	}
	if !onOneLine {
		d.printf("%s", newline)
	}
	d.printf("}")
}

func (d *description) bitField(record uint64, f layout.Field) string {
	bits := f.Bits().Get(d.Mem.Uint(record+f.Offset, min(f.Type.Size, 8)))
	if f.Width == 1 {
		return pick.If(bits == 1, "YES", "NO")
	}
	return fmt.Sprint(bits)
}

func (d *description) object(object uint64) {
	switch {
	case object == 0:
		d.printf("nil")
	case d.IsKindOf(object, "NSString"):
		d.printf(`@"%s"`, foundation.GoString(d.Process, object))
	case d.IsKindOf(object, "NSNumber"):
		d.printf("@%s", foundation.Describe(d.Process, object))
	default:
		d.printf("%s", foundation.Label(d.Process, object))
	}
}

// members lists the receiver's class and its superclasses: all of them, or up to the first of the system's.
func (d *description) members(all bool) {
	rt, own := d.Runtime, d.Runtime.NonMetaclass(d.ClassOf(d.Self()))
	for class := range rt.Ancestry(rt.Realize(own)) {
		name := d.ClassName(class)
		if !all && class != own && rt.SystemClass(name) == class {
			d.printf("\n(%s ...)", name)
			break
		}
		d.printf("\nin %s:", name)
		d.section("Class Methods", rt.Isa(class), runtime.MethodList, func(m uint64) { d.method("+", m) })
		d.section("Properties", class, runtime.PropertyList, d.property)
		d.section("Instance Methods", class, runtime.MethodList, func(m uint64) { d.method("-", m) })
	}
	d.finish()
}

func (d *description) section(title string, class uint64, kind runtime.ListKind, write func(member uint64)) {
	for i, member := range slices.Collect(d.Runtime.Members(class, kind)) {
		if i == 0 {
			d.printf("\n\t%s:", title)
		}
		d.printf("\n\t\t")
		write(member)
	}
}

func (d *description) method(sign string, method uint64) {
	rt := d.Runtime
	signature, err := layout.DecodeMethod(d.Target, d.Mem.CString(rt.MethodTypes(method)))
	if err != nil {
		signature.Result = layout.ID
	}
	d.printf("%s (%s) ", sign, d.typeName(signature.Result))
	for i, word := range strings.SplitAfter(d.SelName(rt.MethodName(method)), ":") {
		if i > 0 && word != "" {
			d.printf(" ")
		}
		d.printf("%s", word)
		if strings.HasSuffix(word, ":") {
			t := layout.ID
			if after := i + 2; after < len(signature.Params) { // self and _cmd come first
				t = signature.Params[after]
			}
			d.printf("(%s)arg%d", d.typeName(t), i+1)
		}
	}
	d.printf("; (%#x)", rt.MethodIMP(method))
}

func (d *description) property(property uint64) {
	name := d.Mem.CString(d.Runtime.PropertyName(property))
	var words []string
	var typeName, implementation string
	for _, attribute := range strings.Split(d.Mem.CString(d.Runtime.PropertyAttributes(property)), ",") {
		if attribute == "" {
			continue
		}
		switch letter, value := attribute[0], attribute[1:]; letter {
		case 'T':
			typeName = d.typeName(d.decode(value))
		case 'V':
			implementation = fmt.Sprintf("  (@synthesize %s = %s;)", name, value)
		case 'D':
			implementation = fmt.Sprintf("  (@dynamic %s;)", name)
		default:
			if word := attributeWords[letter]; word != "" {
				words = append(words, word+value)
			}
		}
	}
	d.printf("@property ")
	if words != nil {
		d.printf("(%s) ", strings.Join(words, ", "))
	}
	d.printf("%s %s;%s", typeName, name, implementation)
}

var attributeWords = [256]string{
	'R': "readonly", 'C': "copy", '&': "retain", 'W': "weak", 'N': "nonatomic", 'G': "getter=", 'S': "setter=",
}
