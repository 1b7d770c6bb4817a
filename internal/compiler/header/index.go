// Package header indexes the declarations of the built-in headers by name.
//
// Importing a built-in header reads nothing: it only makes the header visible.
// When a name is not the program's own, the preprocessor, the parser and the
// checker ask the index, and work on just the declaration that it returns. The
// index finds names with a scan far cheaper than parsing, which asks two things
// of a row: it holds one declaration, of one function at most, and nothing
// but __attribute__ follows the name of a variable or a typedef.
package header

import (
	"iter"
	"slices"
	"strings"
	"sync"
)

// Header is one built-in header.
type Header struct {
	Name     string   // as between < and >: "Foundation/NSString.h"
	Includes []string // the names of the headers that it imports
	Entries  []Entry
}

// Entry is one top-level declaration: a #define, a C declaration (its semicolon
// is optional), an inline function, a @class line, or an @interface or
// @protocol with its instance variables but without its members and @end.
//
// A row that starts with #if is not indexed. Each unit that imports its header
// reads it as text, so that the unit's own macros can change a declaration.
type Entry struct {
	Text string
	// Members has one method or @property each, with no semicolon needed. In a
	// protocol, a row "@optional" or "@required" applies to those after it.
	Members []string

	// The index sets these.
	Header *Header
	Kind   Kind
}

// Kind says what an Entry declares.
type Kind uint8

// The kinds of declaration.
const (
	Value        Kind = iota // a function or a variable; or just a tag, with its enumerators
	Typedef                  // which may also declare a tag and enumerators
	Macro                    // #define
	Class                    // @interface
	ForwardClass             // @class
	Category                 // or an extension
	Protocol                 // @protocol
)

// Member is one of the Members of a class, a category or a protocol.
type Member struct {
	Owner *Entry
	Index int
}

// Text returns the member's declaration.
func (m Member) Text() string { return m.Owner.Members[m.Index] }

// Optional reports whether the member follows an "@optional" row.
func (m Member) Optional() bool {
	for i := m.Index - 1; i >= 0; i-- {
		if row := m.Owner.Members[i]; row == "@optional" || row == "@required" {
			return row == "@optional"
		}
	}
	return false
}

// Symbol is what a name means among C's ordinary identifiers.
type Symbol struct {
	*Entry      // nil if the name is not declared
	IsType bool // a typedef or a class; otherwise a function, a variable or an enumerator
}

// Index finds built-in declarations. It builds its tables at first use, and is
// safe for concurrent use. Its lookups ignore visibility; see Visible.
type Index struct {
	headers          []*Header
	all              Visible
	names, selectors func() *table
	// also has the later headers that declare an entry's name again. It is filled in with names.
	also map[*Entry][]*Header
}

// NewIndex returns the index of these headers. Where two rows declare one name,
// the first wins and either header shows it. A definition beats a mere mention of a tag or class.
func NewIndex(headers []*Header) *Index {
	x := &Index{headers: headers, also: map[*Entry][]*Header{}}
	x.all.Index = x
	x.names = sync.OnceValue(x.scanNames)
	x.selectors = sync.OnceValue(x.scanSelectors)
	return x
}

// Headers returns all the headers.
func (x *Index) Headers() []*Header { return x.headers }

// Header returns the header with this name, in any letter case, or nil.
func (x *Index) Header(name string) *Header {
	for _, h := range x.headers {
		if len(h.Name) == len(name) && strings.EqualFold(h.Name, name) {
			return h
		}
	}
	return nil
}

// Macro returns the #define of name, or nil.
func (x *Index) Macro(name string) *Entry { return x.find(name, macroName).entry }

// Ordinary returns the typedef, class, function, variable or enumerator called name.
func (x *Index) Ordinary(name string) Symbol {
	l := x.find(name, valueName)
	return Symbol{l.entry, l.role != valueName}
}

// Tag returns the row that defines this struct, union or enum tag, or else the
// first that declares it without parameters around it, or nil.
func (x *Index) Tag(name string) *Entry { return x.find(name, definedTag).entry }

// Class returns the @interface of a class, or else its @class row, or nil.
func (x *Index) Class(name string) *Entry {
	if e := x.Ordinary(name).Entry; e != nil && (e.Kind == Class || e.Kind == ForwardClass) {
		return e
	}
	return nil
}

// Categories returns the categories and extensions of a class.
func (x *Index) Categories(class string) (categories []*Entry) {
	t := x.names()
	for l := range t.chain(t.head(class)) {
		if l.has(class, extendedClass) {
			categories = append(categories, l.entry)
		}
	}
	slices.Reverse(categories)
	return categories
}

// Protocol returns the @protocol called name, or nil.
func (x *Index) Protocol(name string) *Entry { return x.find(name, protocolName).entry }

// Entries yields every declaration, in order.
func (x *Index) Entries() iter.Seq[*Entry] {
	x.names()
	return x.entries
}

func (x *Index) entries(yield func(*Entry) bool) {
	for _, h := range x.headers {
		for i := range h.Entries {
			e := &h.Entries[i]
			if !e.isConditional() && !yield(e) {
				return
			}
		}
	}
}

// find returns the zero link if the name is not declared.
func (x *Index) find(name string, role role) link {
	t := x.names()
	for l := range t.chain(t.head(name)) {
		if l.has(name, role) {
			return *l
		}
	}
	return link{}
}

func (x *Index) scanNames() *table {
	count := 0
	for _, h := range x.headers {
		count += len(h.Entries)
		for i := range h.Entries {
			h.Entries[i].Header = h
		}
	}
	t := newTable(2 * count) // an enumeration has many names
	for e := range x.entries {
		e.Kind = scanDecl(e.Text, func(role role, name string) { x.addName(t, e, role, name) })
	}
	return t
}

// addName files a name. A lookup finds the newest link, so a name that must not win is left out.
func (x *Index) addName(t *table, e *Entry, role role, name string) {
	head := t.head(name)
	alwaysAdded := role == definedTag || role == className || role == extendedClass
	for first := range t.chain(head) {
		if alwaysAdded || !first.has(name, role) {
			continue
		}
		if role != mentionedTag && !strings.HasPrefix(e.Text, "@") {
			x.also[first.entry] = append(x.also[first.entry], e.Header)
		}
		return
	}
	t.add(head, link{entry: e, at: uint16(strings.Index(e.Text, name)), size: uint8(len(name)), role: role})
}

// Visible is the set of headers that one unit has imported.
type Visible struct {
	Index    *Index
	imported map[*Header]bool // nil if all are visible
}

// None returns a set with no header in it yet.
func (x *Index) None() *Visible { return &Visible{x, map[*Header]bool{}} }

// All returns the set of all headers.
func (x *Index) All() *Visible { return &x.all }

// Import adds h and all that it includes, and returns the #if rows of those that are new.
func (v *Visible) Import(h *Header) (text string) {
	if h == nil || v.Has(h) {
		return ""
	}
	v.imported[h] = true
	for _, name := range h.Includes {
		text += v.Import(v.Index.Header(name))
	}
	for i := range h.Entries {
		if e := &h.Entries[i]; e.isConditional() {
			text += e.Text + "\n"
		}
	}
	return text
}

func (e *Entry) isConditional() bool { return strings.HasPrefix(e.Text, "#if") }

// Has reports whether h is visible.
func (v *Visible) Has(h *Header) bool { return v.imported == nil || v.imported[h] }

// Sees reports whether e is a declaration in a visible header. It may be nil.
func (v *Visible) Sees(e *Entry) bool {
	return e != nil && (v.Has(e.Header) || slices.ContainsFunc(v.Index.also[e], v.Has))
}
