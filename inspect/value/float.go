package value

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"rtdb/inspect/internal/endian"
	"rtdb/internal/pick"
)

// maxZeroPadding is how many zeros LLDB writes before it changes to an exponent.
const maxZeroPadding = 6

// floatText shows a floating-point number with as many digits as its type can need, as LLDB does.
func floatText(data []byte) string {
	var digits int
	switch len(data) {
	case 2:
		digits = 5
	case 4:
		digits = 9
	case 8:
		digits = 17
	case 10, 16:
		return extendedText(data)
	default:
		return unsupportedSize(data, "float")
	}
	x := float(data)
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return strconv.FormatFloat(x, 'g', -1, 64)
	}
	return decimalText(big.NewFloat(x), digits)
}

func float(data []byte) float64 {
	bits := endian.Uint(data)
	switch len(data) {
	case 2:
		return half(bits)
	case 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

func half(bits uint64) float64 {
	sign := pick.If(bits>>15 != 0, -1.0, 1.0)
	exponent := int(bits >> 10 & 31)
	fraction := float64(bits & 1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}

// extendedText shows x87's 80-bit format.
func extendedText(data []byte) string {
	mantissa, top := endian.Uint(data), endian.Uint(data[8:10])
	exponent, sign := int(top&0x7fff), pick.If(top>>15 != 0, -1, 1)
	if exponent == 0x7fff {
		if mantissa<<1 != 0 {
			return "NaN"
		}
		return fmt.Sprint(math.Inf(sign))
	}
	x := new(big.Float).SetUint64(mantissa)
	x.SetMantExp(x, max(exponent, 1)-16383-63)
	if sign < 0 {
		x.Neg(x)
	}
	return decimalText(x, 21)
}

func decimalText(x *big.Float, precision int) string {
	sign := pick.If(x.Signbit(), "-", "")
	if x.Sign() == 0 {
		return sign + "0"
	}
	digits, exponent := significantDigits(x, precision)
	point := len(digits) + exponent
	isTooLarge := exponent > maxZeroPadding || exponent >= 0 && point > precision
	switch {
	case isTooLarge || 1-point > maxZeroPadding:
		return fmt.Sprintf("%s%s.%sE%+d", sign, digits[:1], cmp.Or(digits[1:], "0"), point-1)
	case exponent >= 0:
		return sign + digits + strings.Repeat("0", exponent)
	case point > 0:
		return sign + digits[:point] + "." + digits[point:]
	}
	return sign + "0." + strings.Repeat("0", -point) + digits
}

// significantDigits returns |x| as digits times a power of ten. It rounds as LLVM does, which is not
// always to the nearest: whole digits beyond a bit budget are cut off, and the rest rounded half up.
func significantDigits(x *big.Float, precision int) (digits string, exponent int) {
	bits := int(x.MinPrec())
	binaryExponent := x.MantExp(nil) - bits
	n, _ := new(big.Float).SetMantExp(x, -binaryExponent).Int(nil)
	n.Abs(n)
	if binaryExponent >= 0 {
		n.Lsh(n, uint(binaryExponent))
	} else {
		n.Mul(n, power(5, -binaryExponent))
		exponent = binaryExponent
	}
	// 196/59 is LLVM's fraction for the bits in a decimal digit.
	if spare := n.BitLen() - (precision*196+58)/59; spare > 0 {
		tens := spare * 59 / 196
		n.Quo(n, power(10, tens))
		exponent += tens
	}
	if extra := len(n.String()) - precision; extra > 0 {
		n.Quo(n, power(10, extra-1))
		n.Quo(n.Add(n, big.NewInt(5)), big.NewInt(10))
		exponent += extra
	}
	all := n.String()
	digits = strings.TrimRight(all, "0")
	return digits, exponent + len(all) - len(digits)
}

func power(base, exponent int) *big.Int {
	return new(big.Int).Exp(big.NewInt(int64(base)), big.NewInt(int64(exponent)), nil)
}

func hexFloatText(data []byte) string {
	if len(data) != 4 && len(data) != 8 {
		return unsupportedSize(data, "hex float")
	}
	text := strconv.FormatFloat(float(data), 'x', -1, 64)
	mantissa, exponent, finite := strings.Cut(text, "p")
	if !finite {
		return strings.ToLower(strings.TrimPrefix(text, "+"))
	}
	n, _ := strconv.Atoi(exponent)
	return mantissa + "p" + strconv.Itoa(n)
}
