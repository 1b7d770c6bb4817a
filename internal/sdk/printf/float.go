package printf

import (
	"bytes"
	"math"
	"slices"
	"strconv"
)

func (s *spec) appendFloat(dst []byte, x float64) []byte {
	start := len(dst)
	if !math.IsNaN(x) { // Apple prints no sign on a NaN
		dst = s.appendSign(dst, math.Signbit(x))
	}
	digits := len(dst)
	finite := false
	verb := s.verb | 0x20
	switch {
	case math.IsNaN(x):
		dst = append(dst, "nan"...)
	case math.IsInf(x, 0):
		dst = append(dst, "inf"...)
	case verb == 'a':
		dst = s.appendHexadecimal(dst, math.Abs(x))
		digits += len("0x")
		finite = true
	default:
		dst = s.appendDecimal(dst, math.Abs(x), verb)
		finite = true
	}
	if verb != s.verb {
		upper(dst[start:])
	}
	return s.pad(dst, start, digits, s.zero && finite)
}

func (s *spec) appendDecimal(dst []byte, x float64, verb byte) []byte {
	start, precision := len(dst), s.precision.value
	if precision < 0 {
		precision = 6
	}
	trim := verb == 'g' && !s.alternate
	if verb == 'g' {
		verb, precision = 'e', max(precision, 1)-1
		trial := strconv.AppendFloat(dst, x, 'e', precision, 64)
		exponent, _ := strconv.Atoi(string(trial[bytes.LastIndexByte(trial, 'e')+1:]))
		if -4 <= exponent && exponent <= precision {
			verb, precision = 'f', precision-exponent
		}
	}
	dst = strconv.AppendFloat(dst, x, verb, precision, 64)
	end := len(dst)
	if verb == 'e' {
		end = bytes.LastIndexByte(dst, 'e')
	}
	switch {
	case precision == 0 && s.alternate:
		return slices.Insert(dst, end, '.')
	case precision > 0 && trim:
		kept := bytes.TrimSuffix(bytes.TrimRight(dst[start:end], "0"), []byte("."))
		return slices.Delete(dst, start+len(kept), end)
	}
	return dst
}

func (s *spec) appendHexadecimal(dst []byte, x float64) []byte {
	start := len(dst)
	dst = strconv.AppendFloat(dst, x, 'x', s.precision.value, 64)
	p := bytes.LastIndexByte(dst, 'p')
	if dst[p+2] == '0' { // Go writes two digits of exponent at least, C one
		dst = slices.Delete(dst, p+2, p+3)
	}
	if s.alternate && !bytes.ContainsRune(dst[start:], '.') {
		dst = slices.Insert(dst, p, '.')
	}
	return dst
}
