package foundation

import (
	"slices"

	"rtdb/internal/sdk/foundation/unistr"
)

// hashOf is -hash, with no message for a string or a number unless that may be swizzled.
func hashOf(p *process, object uint64) uint64 {
	if p.Runtime.Replaced.Equality {
		return p.Send(object, "hash")
	}
	if n, ok := taggedNumber(p, object); ok {
		return n.hash()
	}
	switch k := kindOf(p, object); {
	case k.isString():
		return hashString(p, stringOfKind(p, object, k))
	case k.isNumber():
		return readNumber(p, object, k).hash()
	}
	return p.Send(object, "hash")
}

func hashString(p *process, s substring) uint64 {
	const part = unistr.HashedPart
	if s.length <= 3*part {
		return unistr.Hash(s.length, s.read(p))
	}
	middle := s.part(span{s.length/2 - part/2, part})
	return unistr.Hash(s.length, s.first(part).read(p), middle.read(p), s.last(part).read(p))
}

// equal is identity or else -isEqual:, with no message between strings and numbers unless that may be swizzled.
func equal(p *process, a, b uint64) bool {
	if a == b || a == 0 || b == 0 {
		return a == b
	}
	if p.Runtime.Replaced.Equality {
		return p.SendBool(a, "isEqual:", b)
	}
	if m, ok := taggedNumber(p, a); ok {
		if n, ok := taggedNumber(p, b); ok {
			return m.compare(n) == 0
		}
	}
	switch x, y := kindOf(p, a), kindOf(p, b); {
	case x.isString() && y.isString():
		return equalStrings(p, stringOfKind(p, a, x), stringOfKind(p, b, y))
	case x.isNumber() && y.isNumber():
		return readNumber(p, a, x).compare(readNumber(p, b, y)) == 0
	}
	return p.SendBool(a, "isEqual:", b)
}

func equalStrings(p *process, a, b substring) bool {
	if a.length != b.length {
		return false
	}
	for a.length > chunkLength {
		x, y := a.first(chunkLength), b.first(chunkLength)
		if !unistr.Equal(x.read(p), y.read(p)) {
			return false
		}
		a, b = a.last(a.length-x.length), b.last(b.length-y.length)
	}
	return unistr.Equal(a.read(p), b.read(p))
}

func equalLists(p *process, a, b []uint64) bool {
	return slices.EqualFunc(a, b, func(x, y uint64) bool { return equal(p, x, y) })
}

// equalIf is an -isEqual: that leaves objects of that class to a method such as -isEqualToArray:.
func equalIf(class, selector string) func(*call) {
	return func(c *call) {
		c.ReturnBool(c.Self() == c.Arg(2) || c.IsKindOf(c.Arg(2), class) && c.SendBool(c.Self(), selector, c.Arg(2)))
	}
}
