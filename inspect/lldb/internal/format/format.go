// Package format writes bytes as LLDB's display formats do: hex, decimal, characters, floats and the rest.
package format

import (
	"errors"
	"strconv"
	"strings"
)

// A Format is a way to show a value's bytes.
type Format uint8

// The formats, in the order that LLDB lists them, which decides what a shortened name means.
const (
	Default Format = iota
	Boolean
	Binary
	Bytes
	BytesWithASCII
	Char
	Printable
	ComplexFloat
	CString
	Decimal
	Enumeration
	Hex
	UpperHex
	Float
	Octal
	OSType
	Unicode16
	Unicode32
	Unsigned
	Pointer
	VectorChar
	VectorInt8
	VectorUint8
	VectorInt16
	VectorUint16
	VectorInt32
	VectorUint32
	VectorInt64
	VectorUint64
	VectorFloat16
	VectorFloat32
	VectorFloat64
	VectorUint128
	ComplexInteger
	CharArray
	Address
	HexFloat
	Instruction
	Void
)

var formats = [...]struct {
	letter  byte
	name    string
	element Format // of a vector
	size    int    // of a vector's element
}{
	Default:        {name: "default"},
	Boolean:        {letter: 'B', name: "boolean"},
	Binary:         {letter: 'b', name: "binary"},
	Bytes:          {letter: 'y', name: "bytes"},
	BytesWithASCII: {letter: 'Y', name: "bytes with ASCII"},
	Char:           {letter: 'c', name: "character"},
	Printable:      {letter: 'C', name: "printable character"},
	ComplexFloat:   {letter: 'F', name: "complex float"},
	CString:        {letter: 's', name: "c-string"},
	Decimal:        {letter: 'd', name: "decimal"},
	Enumeration:    {letter: 'E', name: "enumeration"},
	Hex:            {letter: 'x', name: "hex"},
	UpperHex:       {letter: 'X', name: "uppercase hex"},
	Float:          {letter: 'f', name: "float"},
	Octal:          {letter: 'o', name: "octal"},
	OSType:         {letter: 'O', name: "OSType"},
	Unicode16:      {letter: 'U', name: "unicode16"},
	Unicode32:      {name: "unicode32"},
	Unsigned:       {letter: 'u', name: "unsigned decimal"},
	Pointer:        {letter: 'p', name: "pointer"},
	VectorChar:     {0, "char[]", CharArray, 1},
	VectorInt8:     {0, "int8_t[]", Decimal, 1},
	VectorUint8:    {0, "uint8_t[]", Hex, 1},
	VectorInt16:    {0, "int16_t[]", Decimal, 2},
	VectorUint16:   {0, "uint16_t[]", Hex, 2},
	VectorInt32:    {0, "int32_t[]", Decimal, 4},
	VectorUint32:   {0, "uint32_t[]", Hex, 4},
	VectorInt64:    {0, "int64_t[]", Decimal, 8},
	VectorUint64:   {0, "uint64_t[]", Hex, 8},
	VectorFloat16:  {0, "float16[]", Float, 2},
	VectorFloat32:  {0, "float32[]", Float, 4},
	VectorFloat64:  {0, "float64[]", Float, 8},
	VectorUint128:  {0, "uint128_t[]", Hex, 16},
	ComplexInteger: {letter: 'I', name: "complex integer"},
	CharArray:      {letter: 'a', name: "character array"},
	Address:        {letter: 'A', name: "address"},
	HexFloat:       {name: "hex float"},
	Instruction:    {letter: 'i', name: "instruction"},
	Void:           {letter: 'v', name: "void"},
}

// IsVector reports whether f shows a value as a list of smaller ones in braces.
func (f Format) IsVector() bool { return formats[f].size != 0 }

// Names returns every format's name.
func Names() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	return names
}

// Parse reads a format's letter, its name, or the start of its name.
func Parse(text string) (Format, error) {
	for i, f := range formats {
		if len(text) == 1 && text[0] == f.letter || strings.EqualFold(f.name, text) {
			return Format(i), nil
		}
	}
	for i, f := range formats {
		if text != "" && len(text) < len(f.name) && strings.EqualFold(f.name[:len(text)], text) {
			return Format(i), nil
		}
	}
	var message strings.Builder
	message.WriteString("Invalid format character or name '" + text + "'. Valid values are:")
	for _, f := range formats {
		message.WriteByte('\n')
		if f.letter != 0 {
			message.WriteString("'" + string(f.letter) + "' or ")
		}
		message.WriteString(strconv.Quote(f.name))
	}
	return Default, errors.New(message.String())
}

// GDB is what follows the slash of x/4gx or p/x. Parts that were left out are zero.
type GDB struct {
	Count  int
	Format Format
	Size   int
}

// ParseGDB reads a count, then format and size letters in any order. Of two letters of a kind the last wins.
func ParseGDB(text string) (GDB, error) {
	const formatLetters, sizeLetters = "oxdutfaicsTA", "bhwg"
	meanings := [...]Format{Octal, Hex, Decimal, Unsigned, Binary, Float, Address, Instruction, Char, CString, OSType, HexFloat}
	invalid := errors.New("invalid gdb format string '" + text + "'")
	var g GDB
	letters := strings.TrimLeft(text, "0123456789")
	if digits := text[:len(text)-len(letters)]; digits != "" {
		count, err := strconv.ParseUint(digits, 10, 31)
		if err != nil || count == 0 {
			return g, invalid
		}
		g.Count = int(count)
	}
	for _, letter := range letters {
		if i := strings.IndexRune(formatLetters, letter); i >= 0 {
			g.Format = meanings[i]
		} else if i := strings.IndexRune(sizeLetters, letter); i >= 0 {
			g.Size = 1 << i
		} else {
			return g, invalid
		}
	}
	if g == (GDB{}) {
		return g, invalid
	}
	return g, nil
}
