package foundation

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"

	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation/datefmt"
	"rtdb/internal/sdk/foundation/unistr"
)

// Family is the public class that the debugger summarizes an object as.
type Family uint8

// The families.
const (
	StringFamily Family = iota + 1
	NumberFamily
	BooleanFamily
	ArrayFamily
	DictionaryFamily
	SetFamily
	DataFamily
	IndexSetFamily
	// A date and a decimal number have LLDB's Text for them.
	DateFamily
	DecimalFamily
	// NamedFamily has one object, the string that stands for it, as a URL, a bundle or a notification does.
	NamedFamily
	// ErrorFamily has the domain as its one object, and the code as its Count.
	ErrorFamily
)

// Contents is what the debugger can show of a Foundation object.
type Contents struct {
	Family Family
	// Text is a string's, cut to the limit, or a number's value as Foundation writes it.
	Text string
	// CType is a number's type, such as "int", and Value is the number as a double.
	CType string
	Value float64
	// Count is the whole number of UTF-16 units, elements, entries or bytes.
	Count uint64
	// Objects are the first elements or values, up to the limit. A dictionary has as many Keys.
	Objects, Keys []uint64
}

// Peek reads an object of one of Foundation's own classes, and reports false for any other.
// It sends no message, allocates nothing and pushes no frame. It faults if the object is corrupt.
func Peek(p *builtin.Process, object, limit uint64) (Contents, bool) {
	switch k := kindOf(p, object); {
	case k.isString():
		s := stringAt(p, object)
		return Contents{Family: StringFamily, Count: s.length, Text: s.first(limit).read(p).String()}, true
	case k.isNumber():
		return peekNumber(readNumber(p, object, k)), true
	case k.isArray(), k.isOrderedSet():
		slots, count := storedObjects(p, object, k)
		family := pick.If(k.isArray(), ArrayFamily, SetFamily)
		return Contents{Family: family, Count: count, Objects: words(p, slots, min(count, limit))}, true
	case k.isDictionary(), k.isSet():
		keys, values := tableIn(p, object).entries()
		count := uint64(len(keys))
		keys, values = keys[:min(count, limit)], values[:min(count, limit)]
		if k.isSet() {
			return Contents{Family: SetFamily, Count: count, Objects: keys}, true
		}
		return Contents{Family: DictionaryFamily, Count: count, Keys: keys, Objects: values}, true
	case k == constantDictionary:
		return peekLiteralDictionary(p, object, limit), true
	case k == fixedData, k == mutableData:
		return Contents{Family: DataFamily, Count: p.Mem.U64(object + dataLength)}, true
	case k == heapDate, k == taggedDate:
		return Contents{Family: DateFamily, Text: datefmt.Description(toTime(dateSeconds(p, object))) + " UTC"}, true
	}
	return peekByName(p, object)
}

func peekByName(p *process, object uint64) (Contents, bool) {
	word := func(offset uint64) uint64 { return p.Mem.U64(object + offset) }
	switch p.ClassNameOf(object) {
	case "NSConcreteAttributedString", "NSConcreteMutableAttributedString":
		return Contents{Family: NamedFamily, Objects: []uint64{word(attributedText)}}, true
	case "NSURL", "__NSTimeZone", "NSBundle":
		return Contents{Family: NamedFamily, Objects: []uint64{word(identifierText)}}, true
	case "NSConcreteNotification":
		return Contents{Family: NamedFamily, Objects: []uint64{word(notificationName)}}, true
	case "NSError":
		return Contents{Family: ErrorFamily, Objects: []uint64{word(errorDomain)}, Count: word(errorCode)}, true
	case "NSIndexSet", "NSMutableIndexSet":
		return Contents{Family: IndexSetFamily, Count: word(rangesTotal)}, true
	case "NSDecimalNumber":
		return Contents{Family: DecimalFamily, Text: decimalSummary(p.Mem.Bytes(object+decimalValue, decimalSize))},
			true
	}
	return Contents{}, false
}

// decimalSummary shows only the low 64 bits of the mantissa, as LLDB does.
func decimalSummary(packed []byte) string {
	const lengthBits = 0xf
	isNegative := packed[1]&decimalIsNegative != 0
	if packed[1]&lengthBits == 0 {
		return pick.If(isNegative, "NaN", "0")
	}
	mantissa := binary.LittleEndian.Uint64(packed[mantissaOffset:])
	return fmt.Sprintf("%s%d x 10^%d", pick.If(isNegative, "-", ""), mantissa, int8(packed[0]))
}

// ThrowingStack reads the return addresses that an NSException keeps once it has been thrown.
func ThrowingStack(p *builtin.Process, exception uint64) (pcs []uint64) {
	class := p.Runtime.WrittenClass("NSException")
	if class == 0 || !p.Runtime.IsKindOf(exception, class) || p.Mem.U64(exception+exceptionStack) == 0 {
		return nil
	}
	addresses, _ := Peek(p, p.Mem.U64(exception+exceptionStack), math.MaxUint64)
	for _, address := range addresses.Objects {
		pcs = append(pcs, numberOf(p, address).bits)
	}
	return pcs
}

// IsWellFormed reports whether a tagged pointer is one that Foundation could have made.
func IsWellFormed(p *builtin.Process, object uint64) bool {
	payload := taggedPayload(p, object)
	k := kindOf(p, object)
	if k == taggedDate {
		seconds := math.Abs(unpackDate(p.Target.PacksDates, payload))
		return seconds == 0 || 1 <= seconds && seconds <= -distantPast
	}
	if k == indexPath {
		length := payload >> packedLengthShift & 7
		return payload&0xc7 == packedMarker && payload>>(packedIndexShift+packedIndexBits*length) == 0
	}
	if !k.isString() {
		return k.isNumber() && payload&0xf < uint64(len(taggedTypes))
	}
	const longest = 11
	if unistr.PackedLength(payload) > longest {
		return false
	}
	again, fits := unistr.Pack(unistr.FromUTF8(unpack(p, object).Bytes))
	return fits && again == payload
}

func peekNumber(n number) Contents {
	contents := Contents{Family: NumberFamily, Text: n.String(), Value: n.float()}
	if n.typ == 'B' {
		contents.Family = BooleanFamily
	}
	contents.CType = [...]string{"char", "short", "int", "long", "float", "double", "int128_t",
		"BOOL"}[max(strings.IndexByte(taggedTypes+"QB", n.typ), 0)]
	return contents
}
