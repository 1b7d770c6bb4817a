package libc

import (
	"math"
	"math/big"
	"slices"

	"rtdb/internal/sdk/builtin"
)

var mathHeader = builtin.Header{
	Path: "math.h", Module: "libsystem_m.dylib", Includes: []string{"sys/cdefs.h"},
	Text: []string{
		"typedef float float_t;", "typedef double double_t;",
		"#define M_E 2.71828182845904523536", "#define M_LOG2E 1.44269504088896340736",
		"#define M_LOG10E 0.434294481903251827651",
		"#define M_LN2 0.693147180559945309417", "#define M_LN10 2.30258509299404568402",
		"#define M_PI 3.14159265358979323846", "#define M_PI_2 1.57079632679489661923",
		"#define M_PI_4 0.785398163397448309616",
		"#define M_1_PI 0.318309886183790671538", "#define M_2_PI 0.636619772367581343076",
		"#define M_2_SQRTPI 1.12837916709551257390",
		"#define M_SQRT2 1.41421356237309504880", "#define M_SQRT1_2 0.707106781186547524401",
		"#define MAXFLOAT 3.40282347e+38F", "#define INFINITY __builtin_inff()", `#define NAN __builtin_nanf("")`,
		"#define HUGE_VAL __builtin_inf()", "#define HUGE_VALF __builtin_inff()",
		"#define isnan(x) __isnand(x)", "#define isinf(x) __isinfd(x)", "#define isfinite(x) __isfinited(x)",
		"#define signbit(x) __signbitd(x)",
	},
	Functions: slices.Concat(
		ofOne("sin", math.Sin), ofOne("cos", math.Cos), ofOne("tan", math.Tan), ofOne("asin", math.Asin),
		ofOne("acos", math.Acos), ofOne("atan", math.Atan), ofOne("sinh", math.Sinh), ofOne("cosh", math.Cosh),
		ofOne("tanh", math.Tanh), ofOne("asinh", math.Asinh), ofOne("acosh", math.Acosh), ofOne("atanh", math.Atanh),
		ofOne("exp", math.Exp), ofOne("exp2", math.Exp2), ofOne("expm1", math.Expm1), ofOne("log", math.Log),
		ofOne("log2", math.Log2), ofOne("log10", log10), ofOne("log1p", math.Log1p), ofOne("sqrt", math.Sqrt),
		ofOne("cbrt", math.Cbrt), ofOne("fabs", math.Abs), ofOne("floor", math.Floor), ofOne("ceil", math.Ceil),
		ofOne("round", math.Round), ofOne("trunc", math.Trunc), ofOne("rint", math.RoundToEven),
		ofOne("nearbyint", math.RoundToEven), ofOne("erf", math.Erf), ofOne("tgamma", math.Gamma), ofTwo("pow", pow),
		ofTwo("atan2", math.Atan2), ofTwo("fmod", math.Mod), ofTwo("remainder", math.Remainder),
		ofTwo("hypot", math.Hypot), ofTwo("fmax", fmax), ofTwo("fmin", fmin), ofTwo("fdim", math.Dim),
		ofTwo("copysign", math.Copysign),
		mixedMath,
	),
}

// mixedMath has the functions that are not simply from numbers to a number of the same type.
var mixedMath = []row{
	{"long lround(double x)", lround}, {"long long llround(double x)", lround},
	{"long lroundf(float x)", func(c *call) { c.ReturnInt(int(math.Round(float64(c.Float(0))))) }},
	{"long lrint(double x)", func(c *call) { c.ReturnInt(int(math.RoundToEven(c.Double(0)))) }},
	{"double fma(double x, double y, double z)", func(c *call) {
		c.ReturnDouble(math.FMA(c.Double(0), c.Double(1), c.Double(2)))
	}},
	{"double nextafter(double x, double y)",
		func(c *call) { c.ReturnDouble(math.Nextafter(c.Double(0), c.Double(1))) }},
	{"double ldexp(double x, int exponent)", func(c *call) { c.ReturnDouble(math.Ldexp(c.Double(0), c.IntArg(0))) }},
	{"double frexp(double x, int *exponent)", frexp},
	{"double modf(double x, double *whole)", modf},
	{"double nan(const char *payload)", func(c *call) { c.ReturnDouble(math.NaN()) }},
	{"int __isnand(double x)", func(c *call) { c.ReturnBool(math.IsNaN(c.Double(0))) }},
	{"int __isinfd(double x)", func(c *call) { c.ReturnBool(math.IsInf(c.Double(0), 0)) }},
	{"int __isfinited(double x)", func(c *call) { c.ReturnBool(math.Abs(c.Double(0)) <= math.MaxFloat64) }},
	{"int __signbitd(double x)", func(c *call) { c.ReturnBool(math.Signbit(c.Double(0))) }},
}

// ofOne declares a function of one double, and its twin for a float.
func ofOne(name string, f func(float64) float64) []row {
	return []row{
		{"double " + name + "(double x)", func(c *call) { c.ReturnDouble(f(c.Double(0))) }},
		{"float " + name + "f(float x)", func(c *call) { c.SetFloat(0, float32(f(float64(c.Float(0))))) }},
	}
}

func ofTwo(name string, f func(x, y float64) float64) []row {
	return []row{
		{"double " + name + "(double x, double y)", func(c *call) { c.ReturnDouble(f(c.Double(0), c.Double(1))) }},
		{"float " + name + "f(float x, float y)", func(c *call) {
			c.SetFloat(0, float32(f(float64(c.Float(0)), float64(c.Float(1)))))
		}},
	}
}

// log10 is exact at powers of ten, where Go's falls just short and (int)log10(1000) would be 2.
func log10(x float64) float64 {
	y := math.Log10(x)
	if whole := math.Round(y); math.Abs(whole) < 300 && math.Pow10(int(whole)) == x {
		return whole
	}
	return y
}

// pow rounds a whole power once. Go's rounds at each squaring, which shows in the last digits.
func pow(x, y float64) float64 {
	rough := math.Pow(x, y)
	isExact := x == math.Trunc(x) && y > 0 && math.Abs(rough) < 1<<53
	squaresRepeatedly := y == math.Trunc(y) && math.Abs(y) > 1 && y != 2 && math.Abs(y) <= 1<<30
	isFinite := math.Abs(rough) <= math.MaxFloat64
	if isExact || !squaresRepeatedly || rough == 0 || !isFinite {
		return rough
	}
	const precision = 128
	result, square := big.NewFloat(1).SetPrec(precision), big.NewFloat(x).SetPrec(precision)
	for n := int(math.Abs(y)); n > 0; n /= 2 {
		if n%2 == 1 {
			result.Mul(result, square)
		}
		square.Mul(square, square)
	}
	if y < 0 {
		result.Quo(big.NewFloat(1), result)
	}
	rough, _ = result.Float64()
	return rough
}

// fmax ignores a NaN, unlike Go's.
func fmax(x, y float64) float64 {
	if x < y || math.IsNaN(x) {
		return y
	}
	return x
}

func fmin(x, y float64) float64 { return -fmax(-x, -y) }

func lround(c *call) { c.ReturnInt(int(math.Round(c.Double(0)))) }

func frexp(c *call) {
	fraction, exponent := math.Frexp(c.Double(0))
	c.Mem.SetU32(c.Arg(0), uint32(exponent))
	c.ReturnDouble(fraction)
}

func modf(c *call) {
	whole, fraction := math.Modf(c.Double(0))
	c.Mem.SetU64(c.Arg(0), math.Float64bits(whole))
	c.ReturnDouble(fraction)
}
