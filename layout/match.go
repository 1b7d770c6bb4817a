package layout

import "slices"

// Identical reports whether a and b are the same type once typedefs are seen through. Qualifiers count.
func Identical(a, b *Type) bool { return new(matcher).match(a, b) }

// Compatible reports whether two declarations may give one thing the types a and b, by C's rules: an array may lack
// its length and a function its prototype, and an enum matches its underlying type. Records of different translation
// units match by name. Qualifiers count, but ownership, protocols and type arguments do not.
func Compatible(a, b *Type) bool { return (&matcher{loose: true}).match(a, b) }

// A matcher compares two types, part by part.
type matcher struct {
	loose bool
	steps int
	seen  map[[2]*Type]bool
}

// hasSeen reports whether a pair has been compared already. It matched, or the comparison would have ended. Types
// share their parts, so without this each typedef could double the time.
func (m *matcher) hasSeen(a, b *Type) bool {
	const worthRemembering = 64
	m.steps++
	if m.steps < worthRemembering {
		return false
	}
	if m.seen == nil {
		m.seen = map[[2]*Type]bool{}
	}
	pair := [2]*Type{a, b}
	seen := m.seen[pair]
	m.seen[pair] = true
	return seen
}

func (m *matcher) match(a, b *Type) bool {
	loose := m.loose
	switch {
	case a == b, m.hasSeen(a, b):
		return true
	case a == nil || b == nil || a.Quals != b.Quals:
		return false
	case a.Kind != b.Kind:
		return loose && a.IsInteger() && b.IsInteger() && a.Basic == b.Basic
	case !loose && (a.Ownership != b.Ownership || !slices.Equal(a.Protocols, b.Protocols)),
		!loose && !slices.EqualFunc(a.TypeArgs, b.TypeArgs, m.match):
		return false
	}
	switch a.Kind {
	case KindEnum:
		return a.Enum == b.Enum || loose && a.Enum.Name != "" && a.Enum.Name == b.Enum.Name
	case KindRecord:
		x, y := a.Record, b.Record
		return x == y || loose && x.Union == y.Union && x.LinkageName() != "" && x.LinkageName() == y.LinkageName()
	case KindInterface:
		return a.Record.Name == b.Record.Name
	case KindFunction:
		return m.matchSignatures(a.Func, b.Func)
	case KindArray:
		lacksLength := a.Bound != Fixed || b.Bound != Fixed
		lengthsAgree := a.Bound == b.Bound && a.Len == b.Len || loose && lacksLength
		if !lengthsAgree {
			return false
		}
	}
	return a.Basic == b.Basic && m.match(a.Elem, b.Elem)
}

func (m *matcher) matchSignatures(a, b *Signature) bool {
	same := func(x, y *Type) bool { return m.match(x.Unqualified(), y.Unqualified()) }
	if !same(a.Result, b.Result) {
		return false
	}
	if a.Unprototyped != b.Unprototyped {
		return m.loose && !a.Variadic && !b.Variadic
	}
	return a.Variadic == b.Variadic && slices.EqualFunc(a.Params, b.Params, same)
}
