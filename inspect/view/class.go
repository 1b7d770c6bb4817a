package view

import (
	"fmt"
	"strings"

	"rtdb/inspect"
	"rtdb/inspect/view/report"
	"rtdb/internal/pick"
	"rtdb/layout"
	"rtdb/runtime"
)

// Class shows a class's records and flags, and its methods, ivars, properties and protocols.
func Class(d *inspect.Debugger, class string, options Options) (*report.Report, error) {
	return showClass(d, class, options, func(v *viewer, cls uint64) {
		v.Title = "class " + v.classAt(cls)
		meta, super := v.rt.Isa(cls), v.rt.Superclass(cls)
		v.Add("isa", report.Hex(meta).As("%s", v.classAt(meta)))
		v.Add("superclass", report.Hex(super).As("%s", v.classAt(super)))
		v.ancestry(cls)
		v.attempt("the class's data", func() { v.classFacts(cls) })
		methods := v.table("methods", "method", "types", "signature", "category", "imp", "function")
		methods.DataOnly = []string{"imp"}
		v.attempt("the methods", func() { v.methods(methods, cls) })
		if v.hasClassSide(cls) {
			v.attempt("the class methods", func() { v.methods(methods, meta) })
		}
		v.attempt("the ivars", func() { v.ivars(cls) })
		v.attempt("the properties", func() { v.properties(cls) })
		v.attempt("the protocols", func() { v.protocols(cls) })
		v.attempt("the class's data", func() { v.classHow(cls) })
	})
}

// hasClassSide reports whether a class has a sound metaclass, whose members are shown with its own.
func (v *viewer) hasClassSide(cls uint64) bool {
	return !v.rt.IsKnownMetaclass(cls) && v.rt.IsKnownMetaclass(v.rt.Isa(cls))
}

func (v *viewer) addFlags(key string, word uint64, names []string) {
	text := fmt.Sprintf("%#x %s", word, strings.Join(names, " | "))
	v.Add(key, report.List(names...).As("%s", strings.TrimSpace(text)))
}

func (v *viewer) classFacts(cls uint64) {
	rt, types := v.rt, v.rt.Types
	state := "not realized"
	if rt.IsRealized(cls) {
		state = pick.If(rt.IsInitialized(cls), "realized and initialized", "realized, not initialized")
	}
	v.Add("state", report.Text(state))
	v.Add("instance_start", report.Number(v.roField(cls, "instanceStart")))
	v.Add("instance_size", report.Number(v.roField(cls, "instanceSize")))
	v.Add("ro", report.Hex(rt.RO(cls)))
	flags := v.roField(cls, "flags")
	v.addFlags("ro_flags", flags, v.flagNames(flags, "RO_"))
	if !rt.IsRealized(cls) {
		if rt.HasUnwrittenLists(cls) {
			v.Notef("The lists of this built-in class are not in memory until it is realized.")
		}
		return
	}
	flags = uint64(v.m.Mem.U32(rt.Data(cls)))
	v.Add("rw", report.Hex(rt.Data(cls)))
	v.addFlags("rw_flags", flags, v.flagNames(flags, "RW_"))
	if ext := rt.Ext(cls); ext != 0 {
		v.Add("ext", report.Hex(ext))
	} else if rt.Target.Class.HasRWExt {
		v.Add("ext", report.Cell{}.As("none until a category or the program adds to the class"))
	}
	flags = v.classWord(cls, "bits") & 7
	v.addFlags("bits_flags", flags, v.flagNames(flags, "FAST_HAS_"))
	if field, ok := types.Field("cache_t", "_flags"); ok {
		flags = uint64(v.m.Mem.U16(cls + types.Offset("objc_class", "cache") + field.Offset))
		names := v.flagNames(flags&^types.Value("FAST_CACHE_ALLOC_MASK"), "FAST_CACHE_")
		if size := flags & types.Value("FAST_CACHE_ALLOC_MASK16"); size != 0 {
			names = append(names, fmt.Sprintf("allocates %d bytes", size))
		}
		v.addFlags("cache_flags", flags, names)
	}
}

func (v *viewer) methods(t *report.Table, cls uint64) {
	sign := v.rt.DescribeMethod(cls, "")[:1]
	for _, list := range v.methodLists(cls) {
		for method := range v.rt.Entries(list) {
			if !v.hasRoom(t) {
				continue
			}
			name := v.rt.Text(v.rt.MethodName(method))
			types := v.rt.Text(v.rt.MethodTypes(method))
			imp := v.rt.MethodIMP(method)
			category, function := v.categoryOf(cls, list, method), report.Text(v.rt.DescribeFunction(imp))
			t.Add(report.Text(sign+name), report.Text(types), report.Text(v.signature(types)), report.Text(category),
				report.Hex(v.code(imp)), function)
		}
	}
}

// categoryOf also knows a category that the linker folded into its class, by the name of the method's function.
func (v *viewer) categoryOf(cls, list, method uint64) string {
	if category := v.rt.CategoryOf(list); category != "" {
		return category
	}
	title := v.rt.DescribeMethod(cls, v.rt.Text(v.rt.MethodName(method)))
	class, rest, _ := strings.Cut(v.rt.DescribeFunction(v.rt.MethodIMP(method)), "(")
	if category, selector, _ := strings.Cut(rest, ")"); class+selector == title {
		return category
	}
	return ""
}

// signature spells a method's or a block's encoding as a C type.
func (v *viewer) signature(encoding string) string {
	signature, err := layout.DecodeMethod(v.rt.Target, encoding)
	if err != nil {
		return "<not an encoding>"
	}
	if len(signature.Params) > 0 && signature.Params[0].Kind == layout.KindBlock {
		signature.Params = signature.Params[1:]
		return layout.BlockOf(layout.FunctionOf(signature)).Display()
	}
	return layout.FunctionOf(signature).Display()
}

func (v *viewer) decoded(encoding string) string {
	t, _, err := layout.Decode(v.rt.Target, encoding)
	if err != nil {
		return "<not an encoding>"
	}
	return t.Display()
}

func (v *viewer) ivars(cls uint64) {
	ownerships := [...]string{layout.Strong: "strong", layout.Weak: "weak", layout.Unretained: "unretained"}
	t := v.table("ivars", "ivar", "offset", "size", "encoding", "type", "ownership")
	for ivar := range v.rt.Ivars(cls) {
		if !v.hasRoom(t) {
			continue
		}
		encoding, ownership := v.rt.Text(v.rt.IvarEncoding(ivar)), ""
		if strings.HasPrefix(encoding, "@") {
			ownership = ownerships[v.rt.IvarOwnership(cls, ivar)]
		}
		t.Add(report.Text(v.rt.Text(v.rt.IvarName(ivar))), report.Number(v.rt.IvarOffset(ivar)),
			report.Number(v.rt.IvarSize(ivar)), report.Text(encoding), report.Text(v.decoded(encoding)),
			report.Text(ownership))
	}
}

func (v *viewer) properties(cls uint64) {
	t := v.table("properties", "property", "attributes", "meaning")
	add := func(side uint64, prefix string) {
		for property := range v.rt.Members(side, runtime.PropertyList) {
			if v.hasRoom(t) {
				attributes := v.rt.Text(v.rt.PropertyAttributes(property))
				t.Add(report.Text(prefix+v.rt.Text(v.rt.PropertyName(property))), report.Text(attributes),
					report.List(v.attributeWords(attributes)...))
			}
		}
	}
	add(cls, "")
	if v.hasClassSide(cls) {
		add(v.rt.Isa(cls), "+")
	}
}

func (v *viewer) attributeWords(attributes string) (words []string) {
	meanings := map[byte]string{'R': "readonly", 'C': "copy", '&': "strong", 'N': "nonatomic", 'D': "dynamic",
		'W': "weak", 'G': "getter=", 'S': "setter=", 'V': "ivar "}
	for attribute := range strings.SplitSeq(attributes, ",") {
		if encoding, ok := strings.CutPrefix(attribute, "T"); ok {
			words = append(words, v.decoded(encoding))
		} else if attribute != "" && meanings[attribute[0]] != "" {
			words = append(words, meanings[attribute[0]]+attribute[1:])
		}
	}
	return words
}

func (v *viewer) protocols(cls uint64) {
	t := v.table("protocols", "protocol", "address", "adopts")
	nameOf := func(protocol uint64) string {
		return v.rt.Text(v.m.Mem.U64(protocol + v.rt.Types.Offset("protocol_t", "mangledName")))
	}
	for protocol := range v.rt.Members(cls, runtime.ProtocolList) {
		if !v.hasRoom(t) {
			continue
		}
		var parents []string
		for parent := range v.rt.ProtocolParents(protocol) {
			parents = append(parents, nameOf(parent))
		}
		t.Add(report.Text(nameOf(protocol)), report.Hex(protocol), report.List(parents...))
	}
}

func (v *viewer) classHow(cls uint64) {
	types, ro := v.rt.Types, v.rt.RO(cls)
	dump := func(record string, addr uint64) { v.howDump(record, addr, types.Size(record)) }
	v.howClass(cls)
	v.Howf("what its bits point at", "p/x *(unsigned long *)(%#x + %#x) & %#x", cls, types.Offset("objc_class", "bits"),
		v.rt.Target.Class.AddressMask)
	if v.rt.IsRealized(cls) {
		dump("class_rw_t", v.rt.Data(cls))
	}
	if ext := v.rt.Ext(cls); ext != 0 {
		dump("class_rw_ext_t", ext)
	}
	dump("class_ro_t", ro)
	if list := v.rt.BaseList(cls, runtime.MethodList); list != 0 {
		v.Howf("the base list's entry size and count", "x/2wx %#x", list)
		first := list + v.rt.ListSize(list, 0)
		if v.rt.IsSmallList(list) {
			v.Howf("its first method, as offsets to its selector reference, types and IMP", "x/3wx %#x", first)
		} else {
			v.Howf("its first method: name, types, IMP", "x/3gx %#x", first)
		}
	}
	v.Howf("the same by name, where libobjc has debug information", "p *(class_ro_t *)%#x", ro)
}
