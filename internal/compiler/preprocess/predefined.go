package preprocess

import (
	"cmp"
	"strconv"
	"strings"

	"rtdb/arch"
	"rtdb/internal/pick"
)

// predefined returns the macro that clang defines under this name, or nil.
// Nothing is made until a program asks for it.
func (pp *Preprocessor) predefined(name string) *macro {
	if !mayBePredefined(name) {
		return nil
	}
	if m := computedMacro(name); m != nil {
		return m
	}
	if name == "IBOutletCollection" {
		return pp.defineText("IBOutletCollection(class)")
	}
	body := cmp.Or(pp.languageMacro(name), targetMacro(pp.Env.Target, name), pp.versionMacro(name), fixedMacro(name))
	if body == "" {
		return nil
	}
	return pp.defineText(name + " " + body)
}

// mayBePredefined is a quick test, since every name in a program is looked up.
func mayBePredefined(name string) bool {
	for _, prefix := range [...]string{"_", "IB", "TARGET_", "MAC_OS_", "OBJC_"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

// when returns body if the macro is defined, and otherwise "".
func when(defined bool, body string) string { return pick.If(defined, body, "") }

func (pp *Preprocessor) languageMacro(name string) string {
	o := &pp.Options
	switch name {
	case "__OBJC__", "__OBJC2__", "__NEXT_RUNTIME__", "OBJC_NEW_PROPERTIES", "OBJC_ZEROCOST_EXCEPTIONS":
		return when(o.ObjC, "1")
	case "IBOutlet", "IBInspectable", "IB_DESIGNABLE":
		return when(o.ObjC, " ")
	case "IBAction":
		return when(o.ObjC, "void")
	case "__EXCEPTIONS":
		return when(o.ObjC || o.CPlusPlus, "1")
	case "__cplusplus":
		return when(o.CPlusPlus, "201402L")
	case "__STDC_VERSION__":
		return when(!o.CPlusPlus, "201112L")
	case "__CHAR_UNSIGNED__":
		return when(o.UnsignedChar, "1")
	}
	return ""
}

func targetMacro(t *arch.Target, name string) string {
	mac, simulator := t.Platform == arch.MacOS, t.Platform == arch.Simulator
	switch name {
	case "__arm64__", "__arm64", "__aarch64__", "__AARCH64EL__", "__ARM64_ARCH_8__", "__ARM_64BIT_STATE",
		"__ARM_ARCH_ISA_A64":
		return when(t.CPU.ARM, "1")
	case "__ARM_ARCH":
		return when(t.CPU.ARM, "8")
	case "__arm64e__":
		return when(t.PointerAuth, "1")
	case "__x86_64__", "__x86_64", "__amd64__", "__amd64":
		return when(!t.CPU.ARM, "1")
	case "__OBJC_BOOL_IS_BOOL":
		return flag(t.BoolIsBool).Text
	case "__SIZEOF_LONG_DOUBLE__", "__BIGGEST_ALIGNMENT__":
		return strconv.FormatUint(t.LongDoubleSize, 10)
	case "__APPLE_EMBEDDED_SIMULATOR__":
		return when(simulator, "1")
	case "TARGET_OS_MAC":
		return "1"
	case "TARGET_OS_OSX":
		return flag(mac).Text
	case "TARGET_OS_IPHONE", "TARGET_OS_IOS":
		return flag(!mac).Text
	case "TARGET_OS_EMBEDDED":
		return flag(!mac && !simulator).Text
	case "TARGET_OS_SIMULATOR", "TARGET_IPHONE_SIMULATOR":
		return flag(simulator).Text
	case "TARGET_OS_TV", "TARGET_OS_WATCH", "TARGET_OS_VISION", "TARGET_OS_MACCATALYST", "TARGET_OS_DRIVERKIT",
		"TARGET_OS_LINUX", "TARGET_OS_UNIX", "TARGET_OS_WIN32", "TARGET_OS_WINDOWS",
		"TARGET_OS_NANO", "TARGET_OS_UIKITFORMAC":
		return "0"
	}
	return ""
}

// fixedMacro returns the body of a macro that is the same everywhere, or "".
func fixedMacro(name string) string {
	if !strings.HasSuffix(name, "__") && name != "_LP64" && !strings.HasPrefix(name, "__ATOMIC_") {
		// These are keywords to the parser, but programs test for them as macros.
		const keywords = `__strong __weak __unsafe_unretained __autoreleasing __block
			__nullable __nonnull __null_unspecified`
		return when(listed(keywords, name), name)
	}
	_, rest, _ := strings.Cut(fixedMacros, "\n"+name+" ")
	body, _, _ := strings.Cut(rest, "\n")
	return body
}

// The date is fixed so that runs repeat.
const fixedMacros = `
__DATE__ "Jan  1 1970"
__TIME__ "00:00:00"
__TIMESTAMP__ "Thu Jan  1 00:00:00 1970"
__APPLE__ 1
__APPLE_CC__ 6000
__MACH__ 1
__BLOCKS__ 1
__STDC__ 1
__STDC_HOSTED__ 1
__NO_INLINE__ 1
__CONSTANT_CFSTRINGS__ 1
__GNUC__ 4
__GNUC_MINOR__ 2
__GNUC_PATCHLEVEL__ 1
__llvm__ 1
__clang__ 1
__clang_major__ 19
__clang_minor__ 1
__clang_patchlevel__ 7
__clang_version__ "19.1.7 (rtdb)"
__VERSION__ "Clang 19.1.7 (rtdb)"
__USER_LABEL_PREFIX__ _
_LP64 1
__LP64__ 1
__LITTLE_ENDIAN__ 1
__ORDER_LITTLE_ENDIAN__ 1234
__ORDER_BIG_ENDIAN__ 4321
__BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
__CHAR_BIT__ 8
__POINTER_WIDTH__ 64
__SCHAR_MAX__ 127
__SHRT_MAX__ 32767
__INT_MAX__ 2147483647
__WCHAR_MAX__ 2147483647
__LONG_MAX__ 9223372036854775807L
__LONG_LONG_MAX__ 9223372036854775807LL
__INTMAX_MAX__ 9223372036854775807L
__INTPTR_MAX__ 9223372036854775807L
__PTRDIFF_MAX__ 9223372036854775807L
__SIZE_MAX__ 18446744073709551615UL
__UINTPTR_MAX__ 18446744073709551615UL
__UINTMAX_MAX__ 18446744073709551615UL
__FLT_MAX__ 3.40282347e+38F
__FLT_MIN__ 1.17549435e-38F
__FLT_EPSILON__ 1.19209290e-7F
__DBL_MAX__ 1.7976931348623157e+308
__DBL_MIN__ 2.2250738585072014e-308
__DBL_EPSILON__ 2.2204460492503131e-16
__SIZEOF_SHORT__ 2
__SIZEOF_INT__ 4
__SIZEOF_LONG__ 8
__SIZEOF_LONG_LONG__ 8
__SIZEOF_INT128__ 16
__SIZEOF_FLOAT__ 4
__SIZEOF_DOUBLE__ 8
__SIZEOF_POINTER__ 8
__SIZEOF_SIZE_T__ 8
__SIZEOF_PTRDIFF_T__ 8
__SIZEOF_WCHAR_T__ 4
__SIZE_TYPE__ long unsigned int
__PTRDIFF_TYPE__ long int
__WCHAR_TYPE__ int
__WINT_TYPE__ int
__CHAR16_TYPE__ unsigned short
__CHAR32_TYPE__ unsigned int
__INTPTR_TYPE__ long int
__UINTPTR_TYPE__ long unsigned int
__INTMAX_TYPE__ long int
__UINTMAX_TYPE__ long unsigned int
__INT8_TYPE__ signed char
__INT16_TYPE__ short
__INT32_TYPE__ int
__INT64_TYPE__ long long int
__UINT8_TYPE__ unsigned char
__UINT16_TYPE__ unsigned short
__UINT32_TYPE__ unsigned int
__UINT64_TYPE__ long long unsigned int
__DBL_DECIMAL_DIG__ 17
__DBL_DENORM_MIN__ 4.9406564584124654e-324
__DBL_DIG__ 15
__DBL_MANT_DIG__ 53
__DBL_MAX_10_EXP__ 308
__DBL_MAX_EXP__ 1024
__DBL_MIN_10_EXP__ (-307)
__DBL_MIN_EXP__ (-1021)
__DYNAMIC__ 1
__FINITE_MATH_ONLY__ 0
__FLT_DECIMAL_DIG__ 9
__FLT_DENORM_MIN__ 1.40129846e-45F
__FLT_DIG__ 6
__FLT_MANT_DIG__ 24
__FLT_MAX_10_EXP__ 38
__FLT_MAX_EXP__ 128
__FLT_MIN_10_EXP__ (-37)
__FLT_MIN_EXP__ (-125)
__FLT_RADIX__ 2
__GNUC_STDC_INLINE__ 1
__INT16_MAX__ 32767
__INT32_MAX__ 2147483647
__INT64_MAX__ 9223372036854775807LL
__INT8_MAX__ 127
__INTPTR_WIDTH__ 64
__INT_WIDTH__ 32
__LLONG_WIDTH__ 64
__LONG_WIDTH__ 64
__ORDER_PDP_ENDIAN__ 3412
__PIC__ 2
__SHRT_WIDTH__ 16
__SIZE_WIDTH__ 64
__STDC_NO_THREADS__ 1
__STDC_UTF_16__ 1
__STDC_UTF_32__ 1
__UINT16_MAX__ 65535
__UINT32_MAX__ 4294967295U
__UINT64_MAX__ 18446744073709551615ULL
__UINT8_MAX__ 255
__WCHAR_WIDTH__ 32
__ATOMIC_RELAXED 0
__ATOMIC_CONSUME 1
__ATOMIC_ACQUIRE 2
__ATOMIC_RELEASE 3
__ATOMIC_ACQ_REL 4
__ATOMIC_SEQ_CST 5
`
