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

	parts   []part
	modules []*module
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
	module     *module
	firstSlot  uint64
	header     *header.Header
	targetText []string
	firstEntry int // of its functions, which its variables follow
}

// New returns the libraries as that target has them.
func New(target *arch.Target) *SDK {
	const usualParts, usualClasses = 256, 384
	s := &SDK{parts: make([]part, 0, usualParts), named: make(map[string]*class, usualClasses)}
	var headers []*header.Header
	byName := make(map[string]*header.Header, usualParts)
	headerNamed := func(name string) *header.Header {
		name = cmp.Or(name, privateHeader)
		if byName[name] == nil {
			byName[name] = &header.Header{Name: name}
			headers = append(headers, byName[name])
		}
		return byName[name]
	}
	for _, library := range allHeaders() {
		for i := range library {
			rows := &library[i]
			if rows.Only != nil && !rows.Only(target) {
				continue
			}
			p := part{Header: rows, module: s.moduleNamed(rows.Module), header: headerNamed(rows.Path)}
			p.firstSlot = p.module.reserve(len(p.Functions))
			p.header.Includes = append(p.header.Includes, p.Includes...)
			if p.TargetText != nil {
				p.targetText = p.TargetText(target)
			}
			s.parts = append(s.parts, p)
			for j := range p.Classes {
				c := s.addClass(&p.Classes[j], p.module)
				c.header = p.header
				if c.Hidden {
					c.header = headerNamed(privateHeader)
				}
			}
		}
	}
	for _, c := range s.classes {
		if extended := s.named[c.name]; c.isCategory && extended != nil {
			extended.categories = append(extended.categories, c)
		}
	}
	s.fillHeaders(headers)
	s.Index = header.NewIndex(headers)
	return s
}

// fillHeaders gives the headers their entries. All lie in one slice, and all members in another, since hundreds of
// slices of different sizes would take several times the memory, at every launch.
func (s *SDK) fillHeaders(headers []*header.Header) {
	counts := make(map[*header.Header]int, len(headers))
	entryCount, memberCount := len(s.classes), 0
	for _, p := range s.parts {
		count := len(p.Text) + len(p.targetText) + len(p.Functions) + len(p.Variables)
		counts[p.header] += count
		entryCount += count
	}
	for _, c := range s.classes {
		counts[c.header]++
		memberCount += len(c.Methods)
	}
	entries := make([]header.Entry, entryCount)
	for _, h := range headers {
		h.Entries, entries = entries[:0], entries[counts[h]:]
	}
	for i := range s.parts {
		s.parts[i].addEntries()
	}
	members := make([]string, 0, memberCount)
	for _, c := range s.classes {
		first := len(members)
		for _, row := range c.Methods {
			members = append(members, row.Decl)
		}
		c.header.Entries = append(c.header.Entries, header.Entry{Text: c.head(), Members: members[first:]})
	}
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

func (p *part) addEntries() {
	add := func(text string) { p.header.Entries = append(p.header.Entries, header.Entry{Text: text}) }
	for _, text := range p.Text {
		add(text)
	}
	for _, text := range p.targetText {
		add(text)
	}
	p.firstEntry = len(p.header.Entries)
	for _, row := range p.Functions {
		add(row.Decl)
	}
	for _, variable := range p.Variables {
		add("extern " + variable.Decl)
	}
}

// find gives the part that has the function or variable with that name, and its position among those.
func (s *SDK) find(name string) (found *part, position int) {
	entry := s.Index.Ordinary(name).Entry
	if entry == nil {
		return nil, 0
	}
	for j := range s.parts {
		p := &s.parts[j]
		for i := 0; p.header == entry.Header && i < len(p.Functions)+len(p.Variables); i++ {
			if &p.header.Entries[p.firstEntry+i] == entry {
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
	header     *header.Header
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

// head is the class's text in its header. A root class shows its isa, so that subclasses start after it.
func (c *class) head() string {
	if !c.isCategory && c.super == "" && len(c.Ivars) > 0 {
		return c.Decl + " { " + c.Ivars[0].Decl + "; }"
	}
	return c.Decl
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
