package value

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rtdb/inspect/internal/endian"
	"rtdb/internal/pick"
)

// A Format is one of LLDB's ways to show bytes.
type Format uint8

// The formats, in LLDB's order, which decides what an abbreviated name means.
const (
	FormatDefault Format = iota
	FormatBoolean
	FormatBinary
	FormatBytes
	FormatBytesWithASCII
	FormatChar
	FormatPrintableChar
	FormatComplexFloat
	FormatCString
	FormatDecimal
	FormatEnum
	FormatHex
	FormatUpperHex
	FormatFloat
	FormatOctal
	FormatOSType
	FormatUnicode16
	FormatUnicode32
	FormatUnsigned
	FormatPointer
	FormatCharVector
	FormatInt8Vector
	FormatUint8Vector
	FormatInt16Vector
	FormatUint16Vector
	FormatInt32Vector
	FormatUint32Vector
	FormatInt64Vector
	FormatUint64Vector
	FormatFloat16Vector
	FormatFloat32Vector
	FormatFloat64Vector
	FormatUint128Vector
	FormatComplexInteger
	FormatCharArray
	FormatAddress
	FormatHexFloat
	FormatInstruction
	FormatVoid
	FormatUnicode8
)

var formats = [...]struct {
	letter byte
	name   string
	// A format with a unit cuts a value into items of that size.
	unit int
	// A vector shows each item in this format, and all of them in braces.
	lane Format
}{
	FormatDefault:        {name: "default"},
	FormatBoolean:        {letter: 'B', name: "boolean"},
	FormatBinary:         {letter: 'b', name: "binary"},
	FormatBytes:          {letter: 'y', name: "bytes", unit: 1},
	FormatBytesWithASCII: {letter: 'Y', name: "bytes with ASCII", unit: 1},
	FormatChar:           {letter: 'c', name: "character", unit: 1},
	FormatPrintableChar:  {letter: 'C', name: "printable character", unit: 1},
	FormatComplexFloat:   {letter: 'F', name: "complex float"},
	FormatCString:        {letter: 's', name: "c-string"},
	FormatDecimal:        {letter: 'd', name: "decimal"},
	FormatEnum:           {letter: 'E', name: "enumeration"},
	FormatHex:            {letter: 'x', name: "hex"},
	FormatUpperHex:       {letter: 'X', name: "uppercase hex"},
	FormatFloat:          {letter: 'f', name: "float"},
	FormatOctal:          {letter: 'o', name: "octal"},
	FormatOSType:         {letter: 'O', name: "OSType"},
	FormatUnicode16:      {letter: 'U', name: "unicode16", unit: 2},
	FormatUnicode32:      {name: "unicode32", unit: 4},
	FormatUnsigned:       {letter: 'u', name: "unsigned decimal"},
	FormatPointer:        {letter: 'p', name: "pointer"},
	FormatCharVector:     {name: "char[]", unit: 1, lane: FormatCharArray},
	FormatInt8Vector:     {name: "int8_t[]", unit: 1, lane: FormatDecimal},
	FormatUint8Vector:    {name: "uint8_t[]", unit: 1, lane: FormatHex},
	FormatInt16Vector:    {name: "int16_t[]", unit: 2, lane: FormatDecimal},
	FormatUint16Vector:   {name: "uint16_t[]", unit: 2, lane: FormatHex},
	FormatInt32Vector:    {name: "int32_t[]", unit: 4, lane: FormatDecimal},
	FormatUint32Vector:   {name: "uint32_t[]", unit: 4, lane: FormatHex},
	FormatInt64Vector:    {name: "int64_t[]", unit: 8, lane: FormatDecimal},
	FormatUint64Vector:   {name: "uint64_t[]", unit: 8, lane: FormatHex},
	FormatFloat16Vector:  {name: "float16[]", unit: 2, lane: FormatFloat},
	FormatFloat32Vector:  {name: "float32[]", unit: 4, lane: FormatFloat},
	FormatFloat64Vector:  {name: "float64[]", unit: 8, lane: FormatFloat},
	FormatUint128Vector:  {name: "uint128_t[]", unit: 16, lane: FormatHex},
	FormatComplexInteger: {letter: 'I', name: "complex integer"},
	FormatCharArray:      {letter: 'a', name: "character array", unit: 1},
	FormatAddress:        {letter: 'A', name: "address"},
	FormatHexFloat:       {name: "hex float"},
	FormatInstruction:    {letter: 'i', name: "instruction"},
	FormatVoid:           {letter: 'v', name: "void"},
	FormatUnicode8:       {letter: 'u', name: "unicode8", unit: 1},
}

// ParseFormat reads the argument of LLDB's --format: a letter, a name, or the start of a name.
func ParseFormat(text string) (Format, error) {
	for i, f := range formats {
		if len(text) == 1 && text[0] == f.letter {
			return Format(i), nil
		}
	}
	for i, f := range formats {
		if text != "" && strings.HasPrefix(strings.ToLower(f.name), strings.ToLower(text)) {
			return Format(i), nil
		}
	}
	var valid strings.Builder
	for _, f := range formats {
		if f.letter != 0 {
			fmt.Fprintf(&valid, "'%c' or ", f.letter)
		}
		fmt.Fprintf(&valid, "%q\n", f.name)
	}
	return 0, fmt.Errorf("Invalid format character or name '%s'. Valid values are:\n%s", text, valid.String())
}

// String is the format's name in LLDB.
func (f Format) String() string { return formats[f].name }

// Separator is what stands between two items: a space, unless they are characters.
func (f Format) Separator() string {
	return pick.If(f == FormatChar || f == FormatCharArray || f == FormatPrintableChar, "", " ")
}

// Number returns the integer that the format shows for little-endian bytes. It is false for a format that shows
// anything else, such as a character or a float.
func (f Format) Number(data []byte) (uint64, bool) {
	switch f {
	case FormatDecimal, FormatOctal:
		return uint64(signed(data)), len(data) <= 8
	case FormatBoolean, FormatBinary, FormatHex, FormatUpperHex, FormatUnsigned, FormatPointer, FormatAddress:
		return endian.Uint(data), len(data) <= 8
	}
	return 0, false
}

// Item shows little-endian bytes as one item of a memory dump. FormatAddress gives only the
// number, to which [Reader.FormatItem] adds the symbol.
func (f Format) Item(data []byte) string {
	if lane := formats[f].lane; lane != FormatDefault {
		return "{" + lane.items(data, formats[f].unit) + "}"
	}
	switch f {
	case FormatBoolean:
		return strconv.FormatBool(slices.ContainsFunc(data, func(b byte) bool { return b != 0 }))
	case FormatBinary:
		return fmt.Sprintf("0b%0*b", 8*len(data), integer(data, false))
	case FormatBytes, FormatBytesWithASCII:
		return fmt.Sprintf("%x", data)
	case FormatChar, FormatCharArray, FormatPrintableChar:
		return characterText(data, f)
	case FormatCString:
		text, _, _ := strings.Cut(string(data), "\x00")
		return `"` + FormatCharArray.items([]byte(text), 1) + `"`
	case FormatDecimal, FormatEnum:
		return decimal(data, true)
	case FormatUnsigned:
		return decimal(data, false)
	case FormatOctal:
		if len(data) <= 8 {
			return "0" + strconv.FormatUint(uint64(signed(data)), 8)
		}
		return "0" + integer(data, false).Text(8)
	case FormatOSType:
		return "'" + FormatCharArray.items(reversed(data), 1) + "'"
	case FormatFloat:
		return floatText(data)
	case FormatHexFloat:
		return hexFloatText(data)
	case FormatComplexFloat, FormatComplexInteger:
		return complexText(data, f)
	case FormatUnicode16:
		return fmt.Sprintf("U+%04x", endian.Uint(data))
	case FormatUnicode32:
		return fmt.Sprintf("U+0x%08x", endian.Uint(data))
	case FormatPointer:
		return fmt.Sprintf("0x%016x", endian.Uint(data))
	case FormatUpperHex:
		return fmt.Sprintf("0x%X", reversed(data))
	}
	return fmt.Sprintf("0x%x", reversed(data))
}

// items shows data cut into items of the given size.
func (f Format) items(data []byte, size int) string {
	var parts []string
	for ; len(data) >= size; data = data[size:] {
		parts = append(parts, f.Item(data[:size]))
	}
	return strings.Join(parts, f.Separator())
}

// whole shows the bytes of one value.
func (f Format) whole(data []byte) string {
	switch {
	case f == FormatChar && len(data) == 1:
		return "'" + f.Item(data) + "'"
	case f == FormatBytesWithASCII:
		return f.items(data, 1) + strings.Repeat(" ", 3*len(data)+1) + FormatPrintableChar.items(data, 1)
	case formats[f].unit != 0 && formats[f].lane == FormatDefault:
		return f.items(data, formats[f].unit)
	}
	return f.Item(data)
}

func characterText(data []byte, f Format) string {
	c := endian.Uint(data)
	switch {
	case len(data) > 8:
		return unsupportedSize(data, "char")
	case c >= ' ' && c <= '~':
		return string(rune(c))
	case f == FormatPrintableChar:
		return "."
	case c == 0x1b:
		return `\e`
	case controlEscape(c) != "":
		return controlEscape(c)
	case len(data) == 1:
		return fmt.Sprintf(`\x%02x`, c)
	}
	return strconv.FormatUint(c, 10)
}

func complexText(data []byte, f Format) string {
	re, im := data[:len(data)/2], data[len(data)/2:]
	switch {
	case f == FormatComplexInteger && len(re) > 0 && len(re) <= 8:
		return fmt.Sprintf("%d + %di", endian.Uint(re), endian.Uint(im))
	case f == FormatComplexFloat && (len(re) == 4 || len(re) == 8):
		return fmt.Sprintf("%.6g + %.6gi", float(re), float(im))
	}
	return unsupportedSize(data, f.String())
}

func unsupportedSize(data []byte, format string) string {
	return fmt.Sprintf("error: unsupported byte size (%d) for %s format", len(data), format)
}
