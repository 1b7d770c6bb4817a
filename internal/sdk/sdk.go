// Package sdk gathers the built-in libraries. It turns their rows into the
// headers that programs import, and installs them into a process.
//
// Installing maps the libraries and little else. A function, a variable or a
// class is made when the linker, the runtime or the debugger first asks for it
// by name, and a class's methods when it is realized. Each row has a fixed
// address, so what was asked for first makes no difference to a function's.
package sdk

import (
	"cmp"
	"slices"
	"strings"

	"rtdb/arch"
	"rtdb/internal/compiler/header"
	"rtdb/internal/sdk/builtin"
)

// privateHeader holds the rows that no program can import. The prompt sees them.
const privateHeader = "<private>"

// SDK is the built-in libraries for one target. It never changes, so processes may share it.
type SDK struct {
	Index *header.Index

	parts   []*part
	modules []*module
	// headers has the parts that each header's declarations came from.
	headers map[*header.Header][]*part
	classes []*class
	named   map[string]*class // classes, but not categories or protocols
}

// module counts the function slots of one library.
type module struct {
	name  string
	index int
	slots uint64
}

// part is a builtin.Header with its place in a header and in a module.
type part struct {
	*builtin.Header
	module    *module
	firstSlot uint64
	firstDecl int // of its functions, which its variables follow
}

// New returns the libraries as that target has them.
func New(target *arch.Target) *SDK {
	all := allHeaders()
	s := &SDK{headers: make(map[*header.Header][]*part, len(all)), named: make(map[string]*class, len(all))}
	var headers []*header.Header
	byName := make(map[string]*header.Header, len(all))
	headerNamed := func(name string) *header.Header {
		name = cmp.Or(name, privateHeader)
		if byName[name] == nil {
			byName[name] = &header.Header{Name: name}
			headers = append(headers, byName[name])
		}
		return byName[name]
	}
	for i := range all {
		if all[i].Only != nil && !all[i].Only(target) {
			continue
		}
		h, p := headerNamed(all[i].Path), &part{Header: &all[i], module: s.moduleNamed(all[i].Module)}
		s.parts, s.headers[h] = append(s.parts, p), append(s.headers[h], p)
		p.addTo(h, target)
		for j := range p.Classes {
			owner := h
			if p.Classes[j].Hidden {
				owner = headerNamed("")
			}
			owner.Decls = append(owner.Decls, s.addClass(&p.Classes[j], p.module).decl())
		}
	}
	for _, c := range s.classes {
		if extended := s.named[c.name]; c.isCategory && extended != nil {
			extended.categories = append(extended.categories, c)
		}
	}
	s.Index = header.NewIndex(headers)
	// every program needs the index's tables, so another core builds them while the sources are read
	go s.Index.HasSelector("")
	return s
}

// SeesFramework reports whether a file has imported anything of a framework, as opposed to libobjc or libSystem.
func (s *SDK) SeesFramework(visible *header.Visible) bool {
	return slices.ContainsFunc(s.Index.Headers(), func(h *header.Header) bool {
		folder, _, found := strings.Cut(h.Name, "/")
		return found && folder != strings.ToLower(folder) && visible.Has(h)
	})
}

func (s *SDK) moduleNamed(name string) *module {
	name = cmp.Or(name, builtin.LibC)
	if i := slices.IndexFunc(s.modules, func(m *module) bool { return m.name == name }); i >= 0 {
		return s.modules[i]
	}
	s.modules = append(s.modules, &module{name: name, index: len(s.modules)})
	return s.modules[len(s.modules)-1]
}

func (m *module) reserve(slots int) (first uint64) {
	first, m.slots = m.slots, m.slots+uint64(slots)
	return first
}

func (p *part) addTo(h *header.Header, target *arch.Target) {
	h.Includes = append(h.Includes, p.Includes...)
	var extra []string
	if p.TargetText != nil {
		extra = p.TargetText(target)
	}
	h.Decls = slices.Grow(h.Decls, len(p.Text)+len(extra)+len(p.Functions)+len(p.Variables)+len(p.Classes))
	for _, rows := range [...][]string{p.Text, extra} {
		for _, text := range rows {
			h.Decls = append(h.Decls, header.Decl{Text: text})
		}
	}
	p.firstDecl, p.firstSlot = len(h.Decls), p.module.reserve(len(p.Functions))
	for _, row := range p.Functions {
		h.Decls = append(h.Decls, header.Decl{Text: row.Decl})
	}
	for _, variable := range p.Variables {
		h.Decls = append(h.Decls, header.Decl{Text: "extern " + variable.Decl})
	}
}

// find gives the part that has the function or variable with that name, and its position among those.
func (s *SDK) find(name string) (found *part, position int) {
	entry := s.Index.Ordinary(name).Entry
	if entry == nil {
		return nil, 0
	}
	for _, p := range s.headers[entry.Header] {
		for i := range len(p.Functions) + len(p.Variables) {
			if &entry.Header.Decls[p.firstDecl+i] == entry.Decl {
				return p, i
			}
		}
	}
	return nil, 0
}

// class is a builtin.Class with what its first line says.
type class struct {
	*builtin.Class
	name, super, category  string
	adopted                string // what stands between the last < and >
	isCategory, isProtocol bool

	module     *module
	firstSlot  uint64
	categories []*class
}

// slotsPerMember has room for a property's two accessors.
const slotsPerMember = 2

func (s *SDK) addClass(rows *builtin.Class, m *module) *class {
	c := &class{Class: rows, name: header.Name(rows.Decl), module: m,
		isProtocol: strings.HasPrefix(rows.Decl, "@protocol")}
	_, rest, _ := strings.Cut(rows.Decl, c.name)
	if _, inside, ok := strings.Cut(rest, "("); ok {
		c.category, rest, c.isCategory = strings.Cut(inside, ")")
	} else if _, after, ok := strings.Cut(rest, ":"); ok {
		rest = after
		c.super = strings.TrimSpace(rest[:strings.IndexByte(rest+"<", '<')])
	}
	if at := strings.LastIndexByte(rest, '<'); at >= 0 {
		c.adopted = strings.Trim(rest[at:], "<> ")
	}
	if !c.isProtocol {
		c.firstSlot = m.reserve(slotsPerMember*len(rows.Methods) + 1) // the last is for .cxx_destruct
		if !c.isCategory {
			s.named[c.name] = c
		}
	}
	s.classes = append(s.classes, c)
	return c
}

func (c *class) decl() header.Decl {
	decl := header.Decl{Text: c.Decl, Members: make([]string, len(c.Methods))}
	if !c.isCategory && c.super == "" && len(c.Ivars) > 0 {
		decl.Text += " { " + c.Ivars[0].Decl + "; }" // a root class shows its isa, so subclasses start after it
	}
	for i, row := range c.Methods {
		decl.Members[i] = row.Decl
	}
	return decl
}

// protocols leaves out what is a type argument of the superclass.
func (s *SDK) protocols(c *class) (names []string) {
	for name := range strings.SplitSeq(c.adopted, ",") {
		name = strings.TrimSpace(name)
		if s.Index.Protocol(name) != nil {
			names = append(names, name)
		}
	}
	return names
}

// size is where the class's last ivar ends.
func (s *SDK) size(c *class) uint64 {
	for c.Size == 0 && s.named[c.super] != nil {
		c = s.named[c.super]
	}
	return c.Size
}
