package rewrite

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"rtdb/internal/compiler/ir"
	"rtdb/layout"
)

// The records that the compiler emits for classes, categories and protocols, before the linker has merged or packed
// anything.

// metadataFields has each record's fields. A field is a pointer: to text if its name ends in a quote, and to the record
// after a colon. One that ends in # is a number.
var metadataFields = map[string]string{
	"_prop_t":      `name" attributes"`,
	"_objc_method": `_cmd" method_type" _imp`,
	"_ivar_t":      `offset name" type" alignment# size#`,
	"_protocol_t": `isa protocol_name" protocol_list:_protocol_list_t instance_methods:method_list_t ` +
		`class_methods:method_list_t optionalInstanceMethods:method_list_t optionalClassMethods:method_list_t ` +
		`properties:_prop_list_t size# flags# extendedMethodTypes`,
	"_class_ro_t": `flags# instanceStart# instanceSize# reserved# ivarLayout" name" baseMethods:_method_list_t ` +
		`baseProtocols:_objc_protocol_list ivars:_ivar_list_t weakIvarLayout" properties:_prop_list_t`,
	"_class_t": `isa:_class_t superclass:_class_t cache vtable ro:_class_ro_t`,
	"_category_t": `name" cls:_class_t instance_methods:_method_list_t class_methods:_method_list_t ` +
		`protocols:_protocol_list_t properties:_prop_list_t class_properties:_prop_list_t`,
}

// metadataRecord is nil for any other tag.
func metadataRecord(tag string) *layout.Type {
	var fields []layout.Field
	for word := range strings.FieldsSeq(metadataFields[tag]) {
		name, pointee, _ := strings.Cut(word, ":")
		field := layout.Field{Name: strings.TrimRight(name, `"#`), Type: layout.VoidPointer}
		switch {
		case pointee != "":
			field.Type = layout.PointerTo(layout.Opaque(pointee))
		case strings.HasSuffix(name, `"`):
			field.Type = layout.PointerTo(layout.Char.Qualified(layout.Const))
		case strings.HasSuffix(name, "#"):
			field.Type = layout.UInt
		}
		fields = append(fields, field)
	}
	if fields == nil {
		return nil
	}
	return layout.Struct(tag, fields...)
}

// record prints a variable of one of those types, and gives its address.
func (f *file) record(tag, name string, values ...any) string {
	t := metadataRecord(tag)
	f.defineRecord(t)
	f.printf("\nstruct %s %s = {\n", tag, name)
	for i, field := range t.Record.Fields {
		f.printf("%s.%s = %v,\n", indent, field.Name, values[i])
	}
	f.printf("};\n")
	return "&" + name
}

// list prints a list whose entries have that tag, and gives its address, or 0 if it is empty.
func (f *file) list(name, tag, count, array string, entries []string) string {
	if len(entries) == 0 {
		return "0"
	}
	f.defineRecord(metadataRecord(tag))
	fields := []string{
		"unsigned int entsize;", "unsigned int " + count + ";",
		fmt.Sprintf("struct %s %s[%d];", tag, array, len(entries)),
	}
	f.printf("\nstatic struct {\n%s} %s = {sizeof(struct %s), %d, {\n%s}};\n",
		indented(fields), name, tag, len(entries), indented(entries))
	return "&" + name
}

func (f *file) methodList(name string, methods []ir.Method) string {
	var entries []string
	for _, method := range methods {
		imp := "0"
		if method.Function != nil {
			imp = "(void *)" + f.functionName(method.Function)
		}
		entries = append(entries, fmt.Sprintf("{%s, %s, %s},", quote(method.Selector), quote(method.Types), imp))
	}
	return f.list(name, "_objc_method", "method_count", "method_list", entries)
}

func (f *file) propertyList(name string, properties []ir.Property) string {
	var entries []string
	for _, property := range properties {
		entries = append(entries, fmt.Sprintf("{%s, %s},", quote(property.Name), quote(property.Attributes)))
	}
	return f.list(name, "_prop_t", "count_of_properties", "prop_list", entries)
}

func ivarOffset(ivar *ir.Ivar) string { return "OBJC_IVAR_$_" + ivar.Class + "$" + ivar.Name }

func (f *file) ivarList(class *ir.Class) string {
	var entries []string
	for i, ivar := range class.Ivars {
		if i == 0 {
			f.printf("\n")
		}
		f.printf("unsigned long %s = %d;\n", ivarOffset(ivar), ivar.Offset)
		entries = append(entries, fmt.Sprintf("{&%s, %s, %s, %d, %d},",
			ivarOffset(ivar), quote(ivar.Name), quote(ivar.Encoding), bits.TrailingZeros64(ivar.Type.Align),
			ivar.Type.Size))
	}
	return f.list("_OBJC_$_INSTANCE_VARIABLES_"+class.Name, "_ivar_t", "count", "ivar_list", entries)
}

func (f *file) protocolList(name string, protocols []*ir.Protocol) string {
	if len(protocols) == 0 {
		return "0"
	}
	var entries []string
	for _, protocol := range protocols {
		entries = append(entries, f.protocol(protocol))
	}
	fields := []string{"long protocol_count;", fmt.Sprintf("struct _protocol_t *super_protocols[%d];", len(entries))}
	f.printf("\nstatic struct {\n%s} %s = {%d, {%s}};\n", indented(fields), name, len(entries),
		strings.Join(entries, ", "))
	return "&" + name
}

// protocol prints a protocol of the program's own, and gives the address of any.
func (f *file) protocol(p *ir.Protocol) string {
	const prefix = "_OBJC_PROTOCOL_"
	if p.System || !f.once(prefix+p.Name) {
		return "&" + prefix + p.Name
	}
	var extended []string
	for _, method := range slices.Concat(p.InstanceMethods, p.ClassMethods, p.OptionalInstanceMethods,
		p.OptionalClassMethods) {
		extended = append(extended, quote(method.ExtendedTypes))
	}
	types := "0"
	if extended != nil {
		types = prefix + "METHOD_TYPES_" + p.Name
		f.printf("\nstatic const char *%s[] = {%s};\n", types, strings.Join(extended, ", "))
	}
	return f.record("_protocol_t", prefix+p.Name, 0, quote(p.Name), f.protocolList(prefix+"REFS_"+p.Name, p.Protocols),
		f.methodList(prefix+"INSTANCE_METHODS_"+p.Name, p.InstanceMethods),
		f.methodList(prefix+"CLASS_METHODS_"+p.Name, p.ClassMethods),
		f.methodList(prefix+"OPT_INSTANCE_METHODS_"+p.Name, p.OptionalInstanceMethods),
		f.methodList(prefix+"OPT_CLASS_METHODS_"+p.Name, p.OptionalClassMethods),
		f.propertyList(prefix+"PROPERTIES_"+p.Name, p.Properties), "sizeof(struct _protocol_t)", 0, types)
}

func layoutString(data []byte) string {
	if len(data) == 0 {
		return "0"
	}
	return `"\x` + strings.ReplaceAll(fmt.Sprintf("% x", data), " ", `\x`) + `"`
}

func (f *file) class(c *ir.Class) {
	const isMeta, classSize = 1, "sizeof(struct _class_t)"
	ivars := f.ivarList(c)
	methods := f.methodList("_OBJC_$_INSTANCE_METHODS_"+c.Name, c.InstanceMethods)
	classMethods := f.methodList("_OBJC_$_CLASS_METHODS_"+c.Name, c.ClassMethods)
	protocols := f.protocolList("_OBJC_CLASS_PROTOCOLS_$_"+c.Name, c.Protocols)
	properties := f.propertyList("_OBJC_$_PROP_LIST_"+c.Name, c.Properties)
	classProperties := f.propertyList("_OBJC_$_CLASS_PROP_LIST_"+c.Name, c.ClassProperties)
	metaRO := f.record("_class_ro_t", "_OBJC_METACLASS_RO_$_"+c.Name,
		fmt.Sprintf("%#x", c.Flags|isMeta), classSize, classSize, 0, 0, quote(c.Name), classMethods, protocols, 0, 0,
		classProperties)
	ro := f.record("_class_ro_t", "_OBJC_CLASS_RO_$_"+c.Name,
		fmt.Sprintf("%#x", c.Flags), c.InstanceStart, c.InstanceSize, 0, layoutString(c.IvarLayout), quote(c.Name),
		methods, protocols, ivars,
		layoutString(c.WeakIvarLayout), properties)

	// Every metaclass is an instance of the root's, whose superclass is the root class.
	root := c.Name
	for super := c.Super; super != ""; _, super = f.Ivars(root) {
		root = super
	}
	super, metaSuper := "0", "&OBJC_CLASS_$_"+c.Name
	if c.Super != "" {
		super, metaSuper = "&OBJC_CLASS_$_"+c.Super, "&OBJC_METACLASS_$_"+c.Super
	}
	const cache = "&_objc_empty_cache"
	meta := f.record("_class_t", "OBJC_METACLASS_$_"+c.Name, "&OBJC_METACLASS_$_"+root, metaSuper, cache, 0, metaRO)
	f.record("_class_t", "OBJC_CLASS_$_"+c.Name, meta, super, cache, 0, ro)
}

func (f *file) category(c *ir.Category) {
	name := c.Class + "_$_" + c.Name
	f.record("_category_t", "_OBJC_$_CATEGORY_"+name, quote(c.Name), "&OBJC_CLASS_$_"+c.Class,
		f.methodList("_OBJC_$_CATEGORY_INSTANCE_METHODS_"+name, c.InstanceMethods),
		f.methodList("_OBJC_$_CATEGORY_CLASS_METHODS_"+name, c.ClassMethods),
		f.protocolList("_OBJC_CATEGORY_PROTOCOLS_$_"+name, c.Protocols),
		f.propertyList("_OBJC_$_PROP_LIST_"+name, c.Properties),
		f.propertyList("_OBJC_$_CLASS_PROP_LIST_"+name, c.ClassProperties))
}

// labels prints the sections in which the runtime finds the classes and categories. Those with a +load are in two.
func (f *file) labels() {
	var classes, eagerClasses, categories, eagerCategories []string
	add := func(all, eager *[]string, address string, members *ir.Members) {
		*all = append(*all, address)
		if slices.ContainsFunc(members.ClassMethods, func(m ir.Method) bool { return m.Selector == "load" }) {
			*eager = append(*eager, address)
		}
	}
	for _, c := range f.unit.Classes {
		add(&classes, &eagerClasses, "&OBJC_CLASS_$_"+c.Name+",", &c.Members)
	}
	for _, c := range f.unit.Categories {
		add(&categories, &eagerCategories, "&_OBJC_$_CATEGORY_"+c.Class+"_$_"+c.Name+",", &c.Members)
	}
	f.label("_class_t", "L_OBJC_LABEL_CLASS_$", "__objc_classlist", classes)
	f.label("_class_t", "_OBJC_LABEL_NONLAZY_CLASS_$", "__objc_nlclslist", eagerClasses)
	f.label("_category_t", "L_OBJC_LABEL_CATEGORY_$", "__objc_catlist", categories)
	f.label("_category_t", "_OBJC_LABEL_NONLAZY_CATEGORY_$", "__objc_nlcatlist", eagerCategories)
}

func (f *file) label(tag, name, section string, entries []string) {
	if len(entries) > 0 {
		f.printf("\nstatic struct %s *%s[] __attribute__((section(\"__DATA,%s\"))) = {\n%s};\n", tag, name, section,
			indented(entries))
	}
}
