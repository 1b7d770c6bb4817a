package libc

import (
	"math"
	"slices"
	"strings"

	"rtdb/arch"
	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
	"rtdb/layout"
)

// The smaller headers of C17, and the functions of the larger ones that few programs call. The only locale is "C".

func standardHeaders() []builtin.Header {
	return []builtin.Header{
		setjmpHeader, iso646Header, localeHeader, fenvHeader, wcharHeader, wctypeHeader, rareMathHeader,
		rareStdlibHeader, loaderHeader, linkerSymbolsHeader, dyldHeader,

		{Path: "inttypes.h", Text: []string{
			"#define strtoimax strtol", "#define strtoumax strtoul", "#define imaxabs labs", "#define imaxdiv ldiv",
			"typedef ldiv_t imaxdiv_t;",
		}, Includes: []string{"stdlib.h"}},
	}
}

var setjmpHeader = builtin.Header{
	Path: "setjmp.h", Module: "libsystem_platform.dylib",
	Text: []string{
		"#define setjmp(env) __builtin_setjmp(env)", "#define _setjmp(env) __builtin_setjmp(env)",
		"#define sigsetjmp(env, savesMask) __builtin_setjmp(env)",
	},
	TargetText: func(t *arch.Target) []string {
		words := pick.If(t.CPU.ARM, "48", "37")
		return []string{"typedef int jmp_buf[" + words + "];", "typedef int sigjmp_buf[" + words + " + 1];"}
	},
	Functions: []row{
		{"void longjmp(jmp_buf env, int value)", longjmp},
		{"void _longjmp(jmp_buf env, int value)", longjmp},
		{"void siglongjmp(sigjmp_buf env, int value)", longjmp},
	},
}

func longjmp(c *call) {
	c.LongJump(c.Arg(0), int32(c.Arg(1)))
	c.NotSimulated(
		"this longjmp is undefined: its buffer was not filled by a call that is still running on this thread")
}

var iso646Header = builtin.Header{Path: "iso646.h", Text: []string{
	"#define and &&", "#define and_eq &=", "#define bitand &", "#define bitor |", "#define compl ~", "#define not !",
	"#define not_eq !=", "#define or ||", "#define or_eq |=", "#define xor ^", "#define xor_eq ^=",
}}

var localeHeader = builtin.Header{
	Path: "locale.h", Includes: []string{"stddef.h"},
	Text: []string{
		"#define LC_ALL 0", "#define LC_COLLATE 1", "#define LC_CTYPE 2", "#define LC_MONETARY 3",
		"#define LC_NUMERIC 4",
		"#define LC_TIME 5", "#define LC_MESSAGES 6",
	},
	Functions: []row{{"char *setlocale(int category, const char *name)", func(c *call) {
		if c.Arg(1) != 0 && !slices.Contains([]string{"", "C", "POSIX"}, c.StringArg(1)) {
			c.NotSimulated(`the C library has no locale but "C"`)
		}
		c.Return(putString(c.Process, static(c.Process, "setlocale", 2), "C"))
	}}},
}

var fenvHeader = builtin.Header{
	Path: "fenv.h", Module: "libsystem_m.dylib", Text: []string{"#define FE_TONEAREST 0"},
	Functions: []row{
		{"int fegetround(void)", builtin.Nothing},
		{"int fesetround(int mode)", func(c *call) {
			if c.IntArg(0) != 0 {
				c.NotSimulated("rounding other than to the nearest is not simulated")
			}
			c.Return(0)
		}},
	},
}

var rareStdlibHeader = builtin.Header{
	Path: "stdlib.h",
	Text: []string{

		"typedef struct { long long quot, rem; } lldiv_t;",

		"static inline lldiv_t lldiv(long long x, long long y) { return (lldiv_t){x / y, x % y}; }",
		"#define MB_CUR_MAX 1",
	},
	Functions: []row{
		{"void *reallocf(void *pointer, size_t size)", func(c *call) {
			moved := c.InvokeNamed("realloc", c.Arg(0), c.Arg(1))
			if moved == 0 {
				c.InvokeNamed("free", c.Arg(0))
			}
			c.Return(moved)
		}},
		{"size_t mbstowcs(wchar_t *to, const char *from, size_t limit)", mbstowcs},
		{"size_t wcstombs(char *to, const wchar_t *from, size_t limit)", wcstombs},
	},
}

var rareMathHeader = builtin.Header{
	Path: "math.h", Module: "libsystem_m.dylib",
	Text: []string{
		"#define FP_NAN 1", "#define FP_INFINITE 2", "#define FP_ZERO 3", "#define FP_NORMAL 4",
		"#define FP_SUBNORMAL 5",
		"#define fpclassify(x) __fpclassifyd(x, sizeof(x) == sizeof(float) ? __FLT_MIN__ : __DBL_MIN__)",
		"#define isnormal(x) (fpclassify(x) == FP_NORMAL)", "#define isunordered(x, y) (isnan(x) | isnan(y))",
		"#define isgreater(x, y) ((x) > (y))", "#define isgreaterequal(x, y) ((x) >= (y))",
		"#define isless(x, y) ((x) < (y))", "#define islessequal(x, y) ((x) <= (y))",
		"static inline double scalbn(double x, int n) { return ldexp(x, n); }",
		"static inline float ldexpf(float x, int n) { return ldexp(x, n); }",
		"static inline float frexpf(float x, int *n) { return frexp(x, n); }",
		"static inline float modff(float x, float *whole) { double w; x = modf(x, &w); *whole = w; return x; }",
		"static inline long lrintf(float x) { return lrint(x); }",
		"static inline long long llrint(double x) { return lrint(x); }",
		"static inline long long llroundf(float x) { return llround(x); }",
		"static inline float nanf(const char *payload) { return nan(payload); }",
	},
	TargetText: longDoubleMath,
	Functions: slices.Concat(
		ofOne("erfc", math.Erfc), ofOne("logb", math.Logb),
		ofOne("lgamma", func(x float64) float64 {
			magnitude, _ := math.Lgamma(x)
			return magnitude
		}),
		[]row{
			{"int ilogb(double x)", func(c *call) { c.ReturnInt(math.Ilogb(c.Double(0))) }},
			{"int __fpclassifyd(double x, double leastNormal)", fpclassify},
		},
	),
}

// longDoubleMath gives the functions that end in l. Where a long double is wider than a double, it has only those
// whose result is exact.
func longDoubleMath(t *arch.Target) (rows []string) {
	names := "fabs floor ceil round trunc rint nearbyint fmax fmin fmod remainder copysign"
	if t.LongDoubleSize == layout.Double.Size {
		names += " sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 log log2 log10 sqrt cbrt pow hypot ldexp"
	}
	for name := range strings.FieldsSeq(names) {
		rows = append(rows, "#define "+name+"l(...) ((long double)"+name+"(__VA_ARGS__))")
	}
	return rows
}

func fpclassify(c *call) {
	x := math.Abs(c.Double(0))
	classes := []bool{math.IsNaN(x), math.IsInf(x, 0), x == 0, x >= c.Double(1), true} // from FP_NAN on
	c.ReturnInt(1 + slices.Index(classes, true))
}
