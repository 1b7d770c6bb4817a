package foundation

import "slices"

// shortText is how many units a string can have and still be read with no Go allocation.
const shortText = 64

// hashOf is -hash, with no message for a string or a number.
func hashOf(p *process, object uint64) uint64 {
	switch k := kindOf(p, object); {
	case k.isString():
		return hashString(p, object)
	case k.isNumber():
		return readNumber(p, object, k).hash()
	}
	return p.Send(object, "hash")
}

func hashString(p *process, s uint64) uint64 {
	var room [shortText]uint16
	return appendText(p, room[:0], s).Hash()
}

// equal is identity or else -isEqual:, with no message between strings and numbers.
func equal(p *process, a, b uint64) bool {
	if a == b || a == 0 || b == 0 {
		return a == b
	}
	switch x, y := kindOf(p, a), kindOf(p, b); {
	case x.isString() && y.isString():
		return equalStrings(p, a, b)
	case x.isNumber() && y.isNumber():
		return readNumber(p, a, x).compare(readNumber(p, b, y)) == 0
	}
	return p.SendBool(a, "isEqual:", b)
}

func equalStrings(p *process, a, b uint64) bool {
	var first, second [shortText]uint16
	return lengthOf(p, a) == lengthOf(p, b) && slices.Equal(appendText(p, first[:0], a), appendText(p, second[:0], b))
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
