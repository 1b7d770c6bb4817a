package foundation

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation/unistr"
)

// A decimal is worked on as an exact fraction, and cut to what an NSDecimal holds when it is
// stored: a 128-bit whole number, good for 38 digits, times a power of ten. Nil is not a number.

const (
	// An NSDecimal is an exponent, a byte of flags, and from its fifth byte the mantissa, low end first.
	decimalEncoding   = "{?=b8b4b1b1b18[8S]}"
	decimalSize       = 20
	mantissaOffset    = 4
	decimalLengthMask = 0x0f // how many 16-bit words of the mantissa are used
	decimalIsNegative = 0x10
	decimalIsCompact  = 0x20
	decimalDigits     = 38

	decimalValue = 8 // in an NSDecimalNumber

	handlerMode  = 8
	handlerScale = 16
)

// The values of NSRoundingMode.
const (
	roundPlain = iota
	roundDown
	roundUp
	roundBankers
)

var decimalHeader = builtin.Header{
	Path: "Foundation/NSDecimalNumber.h", Module: builtin.Foundation, Includes: []string{"Foundation/NSValue.h"},
	Text: []string{
		`typedef enum NSRoundingMode : NSUInteger { NSRoundPlain, NSRoundDown, NSRoundUp,
			NSRoundBankers } NSRoundingMode;`,
		"#define NSDecimalNoScale SHRT_MAX",
	},
	Variables: []builtin.Variable{
		{"const NSExceptionName NSDecimalNumberOverflowException", Named(decimalOverflow)},
		{"const NSExceptionName NSDecimalNumberDivideByZeroException", Named(decimalDivideByZero)},
	},
	Classes: []builtin.Class{{
		Decl:    "@protocol NSDecimalNumberBehaviors",
		Methods: []row{{"- (NSRoundingMode)roundingMode", nil}, {"- (short)scale", nil}},
	}, {
		Decl: "@interface NSDecimalNumberHandler : NSObject <NSDecimalNumberBehaviors>", Size: handlerScale + 8,
		Methods: []row{
			{"+ (instancetype)decimalNumberHandlerWithRoundingMode:(NSRoundingMode)mode scale:(short)scale " +
				"raiseOnExactness:(BOOL)exactness raiseOnOverflow:(BOOL)overflow raiseOnUnderflow:(BOOL)underflow " +
				"raiseOnDivideByZero:(BOOL)divideByZero", func(c *call) {
				handler := allocSelf(c)
				c.SetWords(handler+handlerMode, []uint64{c.Arg(2), uint64(int16(c.Arg(3)))})
				c.Return(c.Autorelease(handler))
			}},
			{"- (NSRoundingMode)roundingMode", builtin.Getter(handlerMode)},
			{"- (short)scale", builtin.Getter(handlerScale)},
		},
	}, {
		Decl: "@interface NSDecimalNumber : NSNumber", Size: decimalValue + decimalSize, Methods: []row{
			{"+ (NSDecimalNumber *)decimalNumberWithString:(NSString *)string", via("initWithString:")},
			{"+ (NSDecimalNumber *)decimalNumberWithString:(NSString *)string locale:(id)locale",
				via("initWithString:locale:")},
			{"+ (NSDecimalNumber *)decimalNumberWithMantissa:(unsigned long long)mantissa exponent:(short)exponent " +
				"isNegative:(BOOL)negative", via("initWithMantissa:exponent:isNegative:")},
			{"+ (NSDecimalNumber *)decimalNumberWithDecimal:(NSDecimal)decimal", func(c *call) {
				returnDecimal(c, unpackDecimal(structArg(c, decimalEncoding)))
			}},
			{"@property (class, readonly, copy) NSDecimalNumber *zero", func(c *call) {
				returnDecimal(c, new(big.Rat))
			}},
			{"@property (class, readonly, copy) NSDecimalNumber *one", func(c *call) {
				returnDecimal(c, big.NewRat(1, 1))
			}},
			{"@property (class, readonly, copy) NSDecimalNumber *notANumber", func(c *call) { returnDecimal(c, nil) }},
			{"- (instancetype)init", func(c *call) { initDecimal(c, nil) }},
			{"- (instancetype)initWithString:(NSString *)string", func(c *call) {
				initDecimal(c, parseDecimal(StringArg(c, 2)))
			}},
			{"- (instancetype)initWithString:(NSString *)string locale:(id)locale", func(c *call) {
				written := StringArg(c, 2)
				if hasDecimalComma(c, c.Arg(3)) {
					written, _, _ = strings.Cut(written, ".")
					written = strings.Replace(written, ",", ".", 1)
				}
				initDecimal(c, parseDecimal(written))
			}},
			{"- (instancetype)initWithDecimal:(NSDecimal)decimal", func(c *call) {
				initDecimal(c, unpackDecimal(structArg(c, decimalEncoding)))
			}},
			{"- (instancetype)initWithMantissa:(unsigned long long)mantissa exponent:(short)exponent " +
				"isNegative:(BOOL)negative",
				func(c *call) {
					value := shifted(new(big.Rat).SetUint64(c.Arg(2)), int(int16(c.Arg(3))))
					if c.BoolArg(4) {
						value.Neg(value)
					}
					initDecimal(c, value)
				}},

			{"- (NSDecimalNumber *)decimalNumberByAdding:(NSDecimalNumber *)other", arithmetic((*big.Rat).Add)},
			{"- (NSDecimalNumber *)decimalNumberBySubtracting:(NSDecimalNumber *)other", arithmetic((*big.Rat).Sub)},
			{"- (NSDecimalNumber *)decimalNumberByMultiplyingBy:(NSDecimalNumber *)other", arithmetic((*big.Rat).Mul)},
			{"- (NSDecimalNumber *)decimalNumberByDividingBy:(NSDecimalNumber *)other", func(c *call) {
				if operand(c, 2).Sign() == 0 {
					Raise(c.Process, decimalDivideByZero, "NSDecimalNumber divide by zero exception")
				}
				arithmetic((*big.Rat).Quo)(c)
			}},
			{"- (NSDecimalNumber *)decimalNumberByMultiplyingByPowerOf10:(short)power", func(c *call) {
				returnDecimal(c, shifted(operand(c, 0), int(int16(c.Arg(2)))))
			}},
			{"- (NSDecimalNumber *)decimalNumberByRaisingToPower:(NSUInteger)power", func(c *call) {
				product := big.NewRat(1, 1)
				for range c.Arg(2) {
					c.Poll()
					product = unpackDecimal(packDecimal(c.Process, product.Mul(product, operand(c, 0))))
				}
				returnDecimal(c, product)
			}},
			{"- (NSDecimalNumber *)decimalNumberByRoundingAccordingToBehavior:(id<NSDecimalNumberBehaviors>)behavior",
				func(c *call) {
					value := decimalOf(c.Process, c.Self())
					if value != nil && c.Arg(2) != 0 {
						value = rounded(value, int(int16(c.Send(c.Arg(2), "scale"))), c.Send(c.Arg(2), "roundingMode"))
					}
					returnDecimal(c, value)
				}},

			{"- (const char *)objCType", func(c *call) { c.Return(c.Mem.U64(Constant(c.Process, "d") + stringData)) }},
			{"- (void)getValue:(void *)value", func(c *call) {
				c.Mem.SetU64(c.Arg(2), numberOf(c.Process, c.Self()).as('d'))
			}},
		},
	}},
}

const (
	decimalOverflow     = "NSDecimalNumberOverflowException"
	decimalDivideByZero = "NSDecimalNumberDivideByZeroException"
)

// shifted multiplies by a power of ten.
func shifted(value *big.Rat, exponent int) *big.Rat {
	power := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(exponent, -exponent))), nil))
	if exponent < 0 {
		power.Inv(power)
	}
	return power.Mul(power, value)
}

// parseDecimal reads the number that s starts with.
func parseDecimal(s string) *big.Rat {
	const longestExponent = len("-127")
	// No exponent brings a digit that is further than this from the point into range. Reading takes quadratic time.
	const mostDigits = 11000
	t := unistr.From(s).WithoutLeadingSpace()
	written := strings.ToLower(t.Slice(0, t.FloatLength()).String())
	mantissa, exponent, _ := strings.Cut(written, "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	if len(exponent) > longestExponent || len(strings.TrimLeft(whole, "+-0")) > mostDigits {
		return nil
	}
	if len(fraction) > mostDigits {
		written = strings.Replace(written, "."+fraction, "."+fraction[:mostDigits], 1)
	}
	value, _ := new(big.Rat).SetString(written)
	return value
}

func packDecimal(p *process, value *big.Rat) []byte {
	packed := make([]byte, decimalSize)
	if value == nil {
		packed[1] = decimalIsNegative // with a length of zero
		return packed
	}
	scaled := shifted(value, -math.MinInt8)
	all := new(big.Int).Quo(new(big.Int).Abs(scaled.Num()), scaled.Denom()).String()
	digits := strings.TrimRight(all, "0")
	if digits == "" {
		return packed
	}
	mantissa, _ := new(big.Int).SetString(digits, 10)
	if mantissa.BitLen() > 128 {
		digits = strings.TrimRight(digits[:decimalDigits], "0")
		mantissa.SetString(digits, 10)
	}
	exponent := math.MinInt8 + len(all) - len(digits)
	if exponent > math.MaxInt8 {
		Raise(p, decimalOverflow, "NSDecimalNumber overflow exception")
	}
	packed[0], packed[1] = byte(exponent), decimalIsCompact|byte((mantissa.BitLen()+15)/16)
	if value.Sign() < 0 {
		packed[1] |= decimalIsNegative
	}
	slices.Reverse(mantissa.FillBytes(packed[mantissaOffset:]))
	return packed
}

func unpackDecimal(packed []byte) *big.Rat {
	length, isNegative := int(packed[1]&decimalLengthMask), packed[1]&decimalIsNegative != 0
	if length == 0 && isNegative {
		return nil
	}
	mantissa := slices.Clone(packed[mantissaOffset:min(mantissaOffset+2*length, decimalSize)])
	slices.Reverse(mantissa)
	value := shifted(new(big.Rat).SetInt(new(big.Int).SetBytes(mantissa)), int(int8(packed[0])))
	if isNegative {
		value.Neg(value)
	}
	return value
}

func isDecimal(p *process, object uint64) bool {
	if p.Runtime.IsTagged(object) {
		return false
	}
	k := kindOf(p, object)
	return k == decimalNumber || k == other && p.IsKindOf(object, "NSDecimalNumber")
}

// decimalOf reads any number, or a string, as it would be written.
func decimalOf(p *process, object uint64) *big.Rat {
	switch {
	case isDecimal(p, object):
		return unpackDecimal(p.Mem.Bytes(object+decimalValue, decimalSize))
	case p.IsKindOf(object, "NSNumber"):
		return parseDecimal(numberOf(p, object).String())
	case p.IsKindOf(object, "NSString"):
		return parseDecimal(GoString(p, object))
	}
	p.Send(object, "doubleValue")
	return parseDecimal(double(p.Double(0)).String())
}

// nearestNumber is what an NSDecimalNumber's accessors, such as -intValue, go by.
func nearestNumber(value *big.Rat) number {
	switch {
	case value == nil:
		return double(math.NaN())
	case value.IsInt() && value.Num().IsInt64():
		return integer(value.Num().Int64())
	case value.IsInt() && value.Num().IsUint64():
		return scalar('Q', value.Num().Uint64())
	}
	nearest, _ := value.Float64()
	return double(nearest)
}

func decimalText(value *big.Rat) string {
	if value == nil {
		return "NaN"
	}
	places, _ := value.FloatPrec()
	return value.FloatString(places)
}

func decimalObject(p *process, value *big.Rat) uint64 {
	const notANumber = "notANumber" // there is only one, and programs compare pointers with it
	shared := stateOf(p).shared
	if value == nil && shared[notANumber] != 0 {
		return shared[notANumber]
	}
	packed := packDecimal(p, value)
	object := newObject(p, decimalNumber, 0)
	p.Mem.Write(object+decimalValue, packed)
	if value == nil {
		shared[notANumber] = object
		return object
	}
	return p.Autorelease(object)
}

func returnDecimal(c *call, value *big.Rat) { c.Return(decimalObject(c.Process, value)) }

func initDecimal(c *call, value *big.Rat) {
	if value == nil {
		c.Release(c.Self())
		c.Return(c.Retain(decimalObject(c.Process, nil)))
		return
	}
	c.Mem.Write(c.Self()+decimalValue, packDecimal(c.Process, value))
	c.Return(c.Self())
}

// operand is an argument of a calculation, which raises for one that is not a number.
func operand(c *call, i int) *big.Rat {
	if c.Arg(i) == 0 {
		Raise(c.Process, "NSDecimalNumberOperandException", "NSDecimalNumber: nil operand")
	}
	value := decimalOf(c.Process, c.Arg(i))
	if value == nil {
		Raise(c.Process, decimalOverflow, "NSDecimalNumber overflow exception")
	}
	return value
}

func arithmetic(operation func(result, a, b *big.Rat) *big.Rat) builtin.Func {
	return func(c *call) { returnDecimal(c, operation(new(big.Rat), operand(c, 0), operand(c, 2))) }
}

// rounded keeps that many digits after the point.
func rounded(value *big.Rat, scale int, mode uint64) *big.Rat {
	scaled := shifted(value, scale)
	floor, remainder := new(big.Int).DivMod(scaled.Num(), scaled.Denom(), new(big.Int))
	goesUp := mode == roundUp && remainder.Sign() != 0
	switch pastHalf := remainder.Lsh(remainder, 1).Cmp(scaled.Denom()); mode {
	case roundPlain:
		goesUp = pastHalf > 0 || pastHalf == 0 && value.Sign() > 0
	case roundBankers:
		goesUp = pastHalf > 0 || pastHalf == 0 && floor.Bit(0) == 1
	}
	if goesUp {
		floor.Add(floor, big.NewInt(1))
	}
	return shifted(new(big.Rat).SetInt(floor), -scale)
}

// DecimalSum adds numbers and divides the total, for @sum and @avg. It gives an autoreleased NSDecimalNumber.
func DecimalSum(p *builtin.Process, numbers []uint64, divisor int) uint64 {
	total := new(big.Rat)
	for _, object := range numbers {
		p.Poll()
		term := decimalOf(p, object)
		if term == nil {
			return decimalObject(p, nil)
		}
		total.Add(total, term)
	}
	return decimalObject(p, total.Quo(total, big.NewRat(int64(divisor), 1)))
}
