package format

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// maxZeros is how many zeros may pad a number before it is written with an exponent.
const maxZeros = 6

// decimalFloat writes a half, float, double or x87 long double with every digit that its precision can tell apart.
func decimalFloat(data []byte) string {
	var precision, exponentBits int
	switch len(data) {
	case 2:
		precision, exponentBits = 11, 5
	case 4:
		precision, exponentBits = 24, 8
	case 8:
		precision, exponentBits = 53, 11
	case 10, 16:
		precision, exponentBits = 64, 15
	default:
		return fmt.Sprintf("error: unsupported byte size (%d) for float format", len(data))
	}
	bits := Uint(data)
	fraction, head := bits&(1<<(precision-1)-1), bits>>(precision-1)
	if len(data) > 8 {
		head = Uint(data[8:10]) // x87 stores the leading one, so sign and exponent start a new word
	}
	top := 1<<exponentBits - 1
	exponent, sign := int(head)&top, ""
	if head>>exponentBits != 0 {
		sign = "-"
	}
	switch {
	case exponent == top && fraction != 0:
		return "NaN"
	case exponent == top && sign == "":
		return "+Inf"
	case exponent == top:
		return "-Inf"
	case exponent == 0 && fraction == 0:
		return sign + "0"
	case exponent == 0:
		exponent = 1
	default:
		fraction |= 1 << (precision - 1)
	}
	count := 2 + precision*59/196 // 59/196 is just under log10(2)
	text, scale := significantDigits(fraction, exponent-top/2-(precision-1), count)
	return sign + placePoint(text, scale, count)
}

// significantDigits returns at most count digits of fraction × 2^exponent, and their power of ten. LLDB first cuts
// the number to about that length and only then rounds, so its last digit is not always printf's.
func significantDigits(fraction uint64, exponent, count int) (text string, scale int) {
	n := new(big.Int).SetUint64(fraction)
	zeros := n.TrailingZeroBits()
	n.Rsh(n, zeros)
	if exponent += int(zeros); exponent >= 0 {
		n.Lsh(n, uint(exponent))
	} else {
		n.Mul(n, power(5, -exponent))
		scale = exponent
	}
	if spare := (n.BitLen() - (count*196+58)/59) * 59 / 196; spare > 0 {
		n.Quo(n, power(10, spare))
		scale += spare
	}
	if extra := len(n.String()) - count; extra > 0 {
		n.Quo(n, power(10, extra-1)).Add(n, big.NewInt(5)).Quo(n, big.NewInt(10))
		scale += extra
	}
	all := n.String()
	text = strings.TrimRight(all, "0")
	return text, scale + len(all) - len(text)
}

func power(base int64, exponent int) *big.Int {
	return new(big.Int).Exp(big.NewInt(base), big.NewInt(int64(exponent)), nil)
}

func placePoint(text string, scale, count int) string {
	whole := len(text) + scale
	switch {
	case scale > maxZeros || whole > count || 1-whole > maxZeros:
		return fmt.Sprintf("%s.%sE%+d", text[:1], padded(text[1:], 1), whole-1)
	case scale >= 0:
		return text + strings.Repeat("0", scale)
	case whole > 0:
		return text[:whole] + "." + text[whole:]
	}
	return "0." + strings.Repeat("0", -whole) + text
}

func hexFloat(data []byte) string {
	var value float64
	switch len(data) {
	case 4:
		value = float64(math.Float32frombits(uint32(Uint(data))))
	case 8:
		value = math.Float64frombits(Uint(data))
	default:
		return fmt.Sprintf("error: unsupported byte size (%d) for hex float format", len(data))
	}
	mantissa, exponent, finite := strings.Cut(strconv.FormatFloat(value, 'x', -1, 64), "p")
	if !finite {
		return decimalFloat(data)
	}
	n, _ := strconv.Atoi(exponent) // FormatFloat wrote it
	return mantissa + "p" + strconv.Itoa(n)
}
