package token

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"rtdb/internal/pick"
)

// Encoding is the prefix of a character constant or a string literal.
type Encoding uint8

// The encodings.
const (
	Narrow Encoding = iota // none, or u8
	UTF16                  // u
	UTF32                  // U
	Wide                   // L: wchar_t, a 32-bit int
)

// SplitQuoted returns the encoding of a Char or String token, and the text
// between its quotes.
func SplitQuoted(text string) (Encoding, string) {
	open := strings.IndexAny(text, `'"`)
	body := text[open+1 : len(text)-1]
	switch text[:open] {
	case "u":
		return UTF16, body
	case "U":
		return UTF32, body
	case "L":
		return Wide, body
	}
	return Narrow, body
}

// Unescape returns the elements that the body of a literal stands for.
func Unescape(body string, encoding Encoding) (units []uint32, err error) {
	units = make([]uint32, 0, len(body))
	for body != "" && err == nil {
		switch {
		case body[0] == '\\':
			units, body, err = encoding.appendEscape(units, body[1:])
		case encoding == Narrow:
			units, body = append(units, uint32(body[0])), body[1:]
		default:
			r, size := utf8.DecodeRuneInString(body)
			units, body = encoding.appendRune(units, r), body[size:]
		}
	}
	return units, err
}

// UnescapeBytes is Unescape for a narrow literal.
func UnescapeBytes(body string) (string, error) {
	if !strings.Contains(body, `\`) {
		return body, nil
	}
	units, err := Unescape(body, Narrow)
	bytes := make([]byte, len(units))
	for i, u := range units {
		bytes[i] = byte(u)
	}
	return string(bytes), err
}

func (e Encoding) bits() int { return [...]int{8, 16, 32, 32}[e] }

func (e Encoding) appendRune(units []uint32, r rune) []uint32 {
	switch {
	case e == Narrow:
		for _, b := range utf8.AppendRune(nil, r) {
			units = append(units, uint32(b))
		}
		return units
	case e == UTF16 && r > 0xffff:
		high, low := utf16.EncodeRune(r)
		return append(units, uint32(high), uint32(low))
	}
	return append(units, uint32(r))
}

// appendEscape decodes the escape whose backslash came just before s.
func (e Encoding) appendEscape(units []uint32, s string) (_ []uint32, rest string, err error) {
	c := s[0]
	switch {
	case c >= '0' && c <= '7':
		n := countDigits(s[:min(3, len(s))], 8)
		value, err := strconv.ParseUint(s[:n], 8, e.bits())
		if err != nil {
			return nil, "", errors.New("octal escape sequence out of range")
		}
		return append(units, uint32(value)), s[n:], nil
	case c == 'x':
		n := countDigits(s[1:], 16)
		if n == 0 {
			return nil, "", errors.New(`\x used with no following hex digits`)
		}
		value, err := strconv.ParseUint(s[1:1+n], 16, e.bits())
		if err != nil {
			return nil, "", errors.New("hex escape sequence out of range")
		}
		return append(units, uint32(value)), s[1+n:], nil
	case c == 'u' || c == 'U':
		n := pick.If(c == 'U', 8, 4)
		if countDigits(s[1:min(1+n, len(s))], 16) < n {
			return nil, "", errors.New("incomplete universal character name")
		}
		value, _ := strconv.ParseUint(s[1:1+n], 16, 32)
		if !utf8.ValidRune(rune(value)) {
			return nil, "", errors.New("invalid universal character")
		}
		return e.appendRune(units, rune(value)), s[1+n:], nil
	}
	if i := strings.IndexByte("abeEfnrtv", c); i >= 0 {
		c = "\a\b\x1b\x1b\f\n\r\t\v"[i]
	}
	return append(units, uint32(c)), s[1:], nil
}

// countDigits returns how many digits of a base s starts with.
func countDigits(s string, base int) int {
	for i := range len(s) {
		isDecimal := int(s[i]-'0') < min(base, 10)
		isHexLetter := base == 16 && (s[i]|0x20)-'a' < 6
		if !isDecimal && !isHexLetter {
			return i
		}
	}
	return len(s)
}

// Character is a decoded character constant.
type Character struct {
	Value    int64 // a single narrow character is not sign-extended
	Encoding Encoding
	Multi    bool // 'abcd', an int in C++ too
}

// ParseChar decodes the text of a Char token.
func ParseChar(text string) (Character, error) {
	encoding, body := SplitQuoted(text)
	units, err := Unescape(body, encoding)
	switch {
	case err != nil:
		return Character{}, err
	case len(units) == 0:
		return Character{}, errors.New("empty character constant")
	case len(units) == 1:
		return Character{Value: int64(units[0]), Encoding: encoding}, nil
	case encoding != Narrow || utf8.RuneCountInString(body) < len(body) || strings.HasPrefix(body, `\u`):
		return Character{}, errors.New("character too large for enclosing character literal type")
	}
	var value int32
	for _, u := range units {
		value = value<<8 | int32(u)
	}
	return Character{Value: int64(value), Multi: true}, nil
}

// Integer is a decoded integer constant.
type Integer struct {
	Value    uint64
	Decimal  bool // written in base 10, so signed unless Unsigned is set
	Unsigned bool
	Longs    int // 1 for l, 2 for ll
}

func isHex(text string) bool { return len(text) > 2 && text[0] == '0' && text[1]|0x20 == 'x' }

// IsFloat reports whether the text of a Number token has a point or an exponent.
func IsFloat(text string) bool {
	n, exponent := countDigits(text, 10), byte('e')
	if isHex(text) {
		n, exponent = 2+countDigits(text[2:], 16), 'p'
	}
	return n < len(text) && (text[n] == '.' || text[n]|0x20 == exponent)
}

// ParseInt decodes the text of a Number token that is not a float.
func ParseInt(text string) (Integer, error) {
	base := 10
	switch {
	case isHex(text) && countDigits(text[2:], 16) > 0:
		base, text = 16, text[2:]
	case len(text) > 2 && text[0] == '0' && text[1]|0x20 == 'b' && countDigits(text[2:], 2) > 0:
		base, text = 2, text[2:]
	case text[0] == '0':
		base = 8
	}
	n := countDigits(text, base)
	if n < countDigits(text, 10) {
		name := pick.If(base == 2, "binary", "octal")
		return Integer{}, fmt.Errorf("invalid digit '%c' in %s constant", text[n], name)
	}
	result := Integer{Decimal: base == 10}
	suffix := text[n:]
	if suffix != "" && suffix[0]|0x20 == 'u' {
		result.Unsigned, suffix = true, suffix[1:]
	} else if suffix != "" && suffix[len(suffix)-1]|0x20 == 'u' {
		result.Unsigned, suffix = true, suffix[:len(suffix)-1]
	}
	switch suffix {
	case "", "l", "L", "ll", "LL":
		result.Longs = len(suffix)
	default:
		return Integer{}, fmt.Errorf("invalid suffix '%s' on integer constant", text[n:])
	}
	var err error
	result.Value, err = strconv.ParseUint(text[:n], base, 64)
	if err != nil {
		return Integer{}, errors.New("integer literal is too large to be represented in any integer type")
	}
	return result, nil
}

// ParseFloat decodes the text of a Number token that is a float. The suffix is
// 'f', 'l' or 0.
func ParseFloat(text string) (value float64, suffix byte, err error) {
	n := 0
	base := 10
	exponent := byte('e')
	if isHex(text) {
		n = 2
		base = 16
		exponent = 'p'
	}
	n += countDigits(text[n:], base)
	if n < len(text) && text[n] == '.' {
		n += 1 + countDigits(text[n+1:], base)
	}
	if n < len(text) && text[n]|0x20 == exponent {
		n++
		if n < len(text) && (text[n] == '+' || text[n] == '-') {
			n++
		}
		digits := countDigits(text[n:], 10)
		if digits == 0 {
			return 0, 0, errors.New("exponent has no digits")
		}
		n += digits
	} else if base == 16 {
		return 0, 0, errors.New("hexadecimal floating constant requires an exponent")
	}
	bits := 64
	switch text[n:] {
	case "":
	case "f", "F":
		suffix, bits = 'f', 32
	case "l", "L":
		suffix = 'l'
	default:
		return 0, 0, fmt.Errorf("invalid suffix '%s' on floating constant", text[n:])
	}
	// Too large a value is infinity, as in clang.
	value, err = strconv.ParseFloat(text[:n], bits)
	if errors.Is(err, strconv.ErrSyntax) {
		return 0, 0, errors.New("hexadecimal floating constant requires a significand")
	}
	return value, suffix, nil
}
