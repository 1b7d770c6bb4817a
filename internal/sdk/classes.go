package sdk

import (
	"slices"
	"strings"

	"rtdb/internal/compiler/header"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/image/metadata"
	"rtdb/internal/sdk/builtin"
	"rtdb/layout"
	"rtdb/machine"
)

// ProvideClass implements runtime.System.
func (in *installation) ProvideClass(name string) {
	c := in.named[name]
	if c == nil || !in.isFirstRequest("@"+name) {
		return
	}
	def := metadata.Class{Name: name, Super: c.super, InstanceSize: in.size(c), Members: in.deferredMembers(c)}
	def.InstanceStart = def.InstanceSize
	if len(c.Ivars) > 0 {
		def.InstanceStart = c.Ivars[0].Offset
	} else if super := in.named[c.super]; super != nil {
		def.InstanceStart = in.size(super)
	}
	for _, row := range c.Ivars {
		ivar, err := in.checker.Ivar(row.Decl)
		in.must(row.Decl, err)
		def.Ivars = append(def.Ivars, metadata.Ivar{
			Name: ivar.Name, Encoding: ivar.Encoding, Offset: row.Offset, Size: ivar.Type.Size, Align: ivar.Type.Align,
		})
	}
	if len(c.storedProperties()) > 0 {
		def.Flags = layout.ROHasCxxStructors | layout.ROHasCxxDtorOnly
	}
	in.write(c.module, &metadata.Image{Classes: []metadata.Class{def}})
	for _, category := range c.categories {
		in.write(category.module, &metadata.Image{Categories: []metadata.Category{
			{Name: category.category, Class: name, Members: in.deferredMembers(category)},
		}})
	}
}

// provideMethods defines the methods of the classes that may have a selector, for a breakpoint. It writes no class.
func (in *installation) provideMethods(selector string) {
	if !in.HasSelector(selector) {
		return
	}
	keyword, _, _ := strings.Cut(selector, ":")
	keyword = strings.ToLower(strings.TrimPrefix(keyword, "set"))
	mentions := func(row builtin.Row) bool { return strings.Contains(strings.ToLower(row.Decl), keyword) }
	for _, c := range in.classes {
		if !c.isProtocol && slices.ContainsFunc(c.Methods, mentions) {
			in.members(c)
		}
	}
}

func (in *installation) deferredMembers(c *class) metadata.Members {
	return metadata.Members{Deferred: func() metadata.Members { return in.members(c) }}
}

func (in *installation) members(c *class) metadata.Members {
	members := metadata.Members{Protocols: in.protocols(c), InstanceMethods: make([]metadata.Method, 0, len(c.Methods))}
	stored := c.storedProperties()
	for i, row := range c.Methods {
		methods, property := in.describeMember(c, row.Decl)
		bodies, isClass := [slotsPerMember]builtin.Func{row.Run}, row.Decl[0] == '+'
		if property != nil {
			list := &members.Properties
			isClass = header.ScanProperty(row.Decl).IsClass
			if isClass {
				list = &members.ClassProperties
			}
			*list = append(*list, *property)
			if at := slices.IndexFunc(stored, func(s storedProperty) bool { return s.row == i }); at >= 0 {
				bodies = in.accessors(c, &stored[at], methods, property)
			}
		}
		for j, method := range methods {
			if bodies[j] != nil {
				in.addMethod(&members, c, slotsPerMember*i+j, isClass, method, bodies[j])
			}
		}
	}
	if len(stored) > 0 {
		destructor := ir.Method{Selector: ".cxx_destruct", Types: "v16@0:8"}
		in.addMethod(&members, c, slotsPerMember*len(c.Methods), false, destructor, destroyStored(stored))
	}
	return members
}

var returnsSelf = machine.Leaf{Steps: machine.StepsPerCall, Run: func(m *machine.Machine) bool {
	m.SetResult(m.Register(0))
	return true
}}

func (in *installation) addMethod(members *metadata.Members, c *class, slot int, isClass bool, method ir.Method,
	body builtin.Func) {
	sign := "-["
	list := &members.InstanceMethods
	owner := c.name
	if isClass {
		sign, list = "+[", &members.ClassMethods
	}
	if c.category != "" {
		owner += "(" + c.category + ")"
	}
	if in.p.SanitizeThreads && !isClass {
		body = sanitized(c.name, method.Selector, strings.HasPrefix(method.Types, "v"), body)
	}
	fn := &machine.Function{Name: sign + owner + " " + method.Selector + "]", Run: in.p.Bind(body)}
	fn.Role = builtin.RoleOf(body)
	if fn.Role == machine.ReturnsSelf {
		fn.Leaf = &returnsSelf
	}
	if c.OwnsMore != nil && method.Selector == "dealloc" {
		fn.Role = machine.DeallocatesSelf
		fn.OwnsMore = func(obj uint64) bool { return c.OwnsMore(in.p, obj) }
	}
	if c.module.name == builtin.LibObjC && slot < slotsPerMember*len(c.Methods) {
		signature, err := layout.DecodeMethod(in.p.Target, method.Types)
		in.must(fn.Name, err)
		if isClass {
			signature.Params[0] = layout.Class
		}
		fn.Info = debugInfo(&signature, parameterNames(c.Methods[slot/slotsPerMember].Decl))
	}
	addr := in.define(c.module, c.firstSlot+uint64(slot), fn)
	*list = append(*list, metadata.Method{Selector: method.Selector, Types: method.Types, Addr: addr})
}

// parameterNames gives the word after the type that follows each colon of a method's row.
func parameterNames(row string) []string {
	names := []string{"self", "_cmd"}
	for _, rest, more := strings.Cut(row, ":("); more; {
		var piece string
		piece, rest, more = strings.Cut(rest, ":(")
		name, _, _ := strings.Cut(strings.TrimSpace(piece[strings.LastIndexByte(piece, ')')+1:]), " ")
		names = append(names, strings.TrimSuffix(name, ","))
	}
	return names
}

// ProvideProtocol implements runtime.System.
func (in *installation) ProvideProtocol(name string) {
	at := slices.IndexFunc(in.classes, func(c *class) bool { return c.isProtocol && c.name == name })
	if at < 0 || !in.isFirstRequest("<"+name) {
		return
	}
	protocol := metadata.ProtocolOf(in.checker.Protocol(name))
	protocol.Protocols = in.protocols(in.classes[at])
	in.write(in.classes[at].module, &metadata.Image{Protocols: []metadata.Protocol{protocol}})
}
