package libc

import (
	"math"
	"strconv"
	"strings"
)

const spaces = " \t\n\v\f\r"

func digitValue(b byte) uint64 {
	switch lower := b | 0x20; {
	case '0' <= b && b <= '9':
		return uint64(b - '0')
	case 'a' <= lower && lower <= 'z':
		return uint64(lower-'a') + 10
	}
	return math.MaxUint64
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

func cutSign(text string) (rest string, negative bool) {
	if text != "" && (text[0] == '+' || text[0] == '-') {
		return text[1:], text[0] == '-'
	}
	return text, false
}

func skipDigits(text string, base uint64) string {
	for text != "" && digitValue(text[0]) < base {
		text = text[1:]
	}
	return text
}

// parseInteger is strtol or strtoul. If there is no number, used is 0.
func parseInteger(text string, base uint64, signed bool) (value uint64, used int, inRange bool) {
	rest, negative := cutSign(strings.TrimLeft(text, spaces))
	switch {
	case (base == 0 || base == 16) && hasPrefixFold(rest, "0x") && len(rest) > 2 && digitValue(rest[2]) < 16:
		rest, base = rest[2:], 16
	case base == 0 && strings.HasPrefix(rest, "0"):
		base = 8
	case base == 0:
		base = 10
	}
	after := skipDigits(rest, base)
	if len(after) == len(rest) {
		return 0, 0, true
	}
	limit := uint64(math.MaxUint64)
	if signed && negative {
		limit = -math.MinInt64
	} else if signed {
		limit = math.MaxInt64
	}
	used = len(text) - len(after)
	value, err := strconv.ParseUint(rest[:len(rest)-len(after)], int(base), 64)
	if err != nil || value > limit {
		return limit, used, false
	}
	if negative {
		value = -value
	}
	return value, used, true
}

// parseFloat is strtod, or strtof if size is 32.
func parseFloat(text string, size int) (value float64, used int, inRange bool) {
	start := strings.TrimLeft(text, spaces)
	body, negative := cutSign(start)
	for _, word := range [...]string{"infinity", "inf", "nan"} {
		if hasPrefixFold(body, word) {
			value, _ = strconv.ParseFloat(word, size)
			if negative {
				value = -value
			}
			return value, len(text) - len(body) + len(word), true
		}
	}
	rest, suffix := body, ""
	if hasPrefixFold(body, "0x") {
		rest, suffix = skipFloat(body[2:], 16, "p")
	}
	if len(rest) >= len(body)-2 {
		rest, suffix = skipFloat(body, 10, "e")
	}
	if len(rest) == len(body) {
		return 0, 0, true
	}
	value, err := strconv.ParseFloat(start[:len(start)-len(rest)]+suffix, size)
	return value, len(text) - len(rest), err == nil
}

// skipFloat skips digits, a point and an exponent. It also gives the exponent to add if there is none.
func skipFloat(text string, base uint64, exponent string) (rest, missing string) {
	rest = skipDigits(text, base)
	if fraction, ok := strings.CutPrefix(rest, "."); ok {
		rest = skipDigits(fraction, base)
	}
	if number := text[:len(text)-len(rest)]; number == "" || number == "." {
		return text, ""
	}
	if hasPrefixFold(rest, exponent) {
		digits, _ := cutSign(rest[1:])
		if after := skipDigits(digits, 10); len(after) < len(digits) {
			return after, ""
		}
	}
	return rest, exponent + "0"
}

// numberText reads the first argument up to where no number can go on, so
// that parsing a long list stays linear.
func numberText(c *call) string {
	var text []byte
	for leading := true; ; {
		c.Poll()
		b := c.Mem.U8(c.Arg(0) + uint64(len(text)))
		leading = leading && strings.IndexByte(spaces, b) >= 0
		if !leading && digitValue(b) >= 36 && b != '+' && b != '-' && b != '.' {
			return string(text)
		}
		text = append(text, b)
	}
}

func endParse(c *call, used int, inRange bool) {
	if !inRange {
		setErrno(c.Process, eRange)
	}
	c.SetOut(c.Arg(1), c.Arg(0)+uint64(used))
}

func convertInteger(c *call, signed bool) {
	base := c.IntArg(2)
	if base < 0 || base == 1 || base > 36 {
		setErrno(c.Process, eInvalid)
		endParse(c, 0, true)
		c.Return(0)
		return
	}
	value, used, inRange := parseInteger(numberText(c), uint64(base), signed)
	endParse(c, used, inRange)
	c.Return(value)
}

func strtol(c *call)  { convertInteger(c, true) }
func strtoul(c *call) { convertInteger(c, false) }

func convertFloat(c *call, size int) float64 {
	value, used, inRange := parseFloat(numberText(c), size)
	endParse(c, used, inRange)
	return value
}

func atol(c *call) {
	value, _, _ := parseInteger(numberText(c), 10, true)
	c.Return(value)
}

func atof(c *call) {
	value, _, _ := parseFloat(numberText(c), 64)
	c.ReturnDouble(value)
}
