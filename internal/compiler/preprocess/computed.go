package preprocess

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"rtdb/internal/compiler/token"
)

// computedMacro returns the macro for a name such as __LINE__ or __has_feature, or nil.
func computedMacro(name string) *macro {
	switch name {
	case "__LINE__", "__FILE__", "__FILE_NAME__", "__BASE_FILE__", "__COUNTER__", "__INCLUDE_LEVEL__":
		return &macro{isComputed: true}
	case "__has_include", "__has_include_next", "__has_feature", "__has_extension", "__has_attribute",
		"__has_builtin", "__has_warning", "__has_c_attribute", "__has_cpp_attribute", "__has_declspec_attribute",
		"__building_module", "__is_target_arch", "__is_target_vendor", "__is_target_os", "__is_target_environment":
		return &macro{isComputed: true, isFunction: true, params: 1}
	}
	return nil
}

// computed returns the token that a use of a computed macro stands for.
func (pp *Preprocessor) computed(m *macro, use token.Token) token.Token {
	var t token.Token
	if m.isFunction {
		c := call{pp: pp, macro: m, use: use}
		t = flag(c.readArguments() && c.answer())
	} else {
		t = pp.place(use)
	}
	t.Pos, t.Flags = use.Pos, use.Flags&token.AfterSpace|token.Expanded
	return t
}

func number(n int) token.Token { return token.Token{Kind: token.Number, Text: strconv.Itoa(n)} }

func flag(holds bool) token.Token { return number(int(truth(holds).bits)) }

// place computes a macro that tells where in the source it stands.
func (pp *Preprocessor) place(use token.Token) token.Token {
	in := pp.input
	name := in.name
	switch use.Text {
	case "__LINE__":
		// Inside a macro's body, clang gives the line on which the macro's use ends.
		pos := pp.endOfUse(use)
		if !in.file.Contains(pos) {
			pos = in.pos()
		}
		return number(in.file.Position(pos).Line + in.lineShift)
	case "__COUNTER__":
		pp.counter++
		return number(pp.counter - 1)
	case "__INCLUDE_LEVEL__":
		return number(in.depth)
	case "__FILE_NAME__":
		name = filepath.Base(name)
	case "__BASE_FILE__":
		for ; in != nil; in = in.includer {
			name = in.name
		}
	}
	return token.Token{Kind: token.String, Text: quote(escapeQuotes(name))}
}

// answer computes a macro that asks about the compiler or the target.
func (c *call) answer() bool {
	pp, subject := c.pp, spell(c.args[0].raw, false)
	switch c.use.Text {
	case "__has_include", "__has_include_next":
		name, angled, ok := headerName(subject)
		if !ok {
			name, angled, ok = headerName(spell(c.expandedArgument(1), false))
		}
		if !ok {
			pp.Diagnostics.Errorf(c.use.Pos, `expected "FILENAME" or <FILENAME>`)
			return false
		}
		t, builtin, _ := pp.find(name, angled, c.use.Text == "__has_include_next")
		return t != nil || builtin != nil
	case "__has_feature", "__has_extension":
		return pp.hasFeature(strings.Trim(subject, "_"))
	case "__has_attribute":
		return listed(attributes, strings.Trim(subject, "_"))
	case "__has_builtin":
		return strings.HasPrefix(subject, "__is_target_") && computedMacro(subject) != nil ||
			listed(builtins, strings.TrimPrefix(subject, "__builtin_")) || pp.Env.Headers.Macro(subject) != nil
	case "__has_warning":
		return true
	case "__is_target_vendor":
		return subject == "apple"
	case "__is_target_arch":
		return strings.HasPrefix(string(pp.Env.Target.Arch), subject)
	case "__is_target_os":
		return subject == "darwin" || strings.HasPrefix(string(pp.Env.Target.Platform), subject)
	case "__is_target_environment":
		return strings.HasSuffix(string(pp.Env.Target.Platform), "-"+subject)
	}
	return false
}

func (pp *Preprocessor) hasFeature(name string) bool {
	o := &pp.Options
	switch {
	case name == "objc_arc":
		return o.ObjC && o.ARC
	case name == "objc_arc_weak":
		return o.ObjC && (o.ARC || o.Weak)
	case listed("ptrauth_calls ptrauth_intrinsics ptrauth_returns", name):
		return pp.Env.Target.PointerAuth
	}
	return listed(features, name) || o.ObjC && listed(objcFeatures, name) || o.CPlusPlus && listed(cppFeatures, name)
}

func listed(words, word string) bool { return slices.Contains(strings.Fields(words), word) }

// What rtdb answers yes to. It leaves out what clang has and rtdb does not, so
// that a program takes its own fallback.
const (
	features = `blocks nullability nullability_on_arrays assume_nonnull c_alignas c_alignof c_atomic
		c_generic_selections c_static_assert enumerator_attributes attribute_availability
		attribute_availability_with_message attribute_deprecated_with_message attribute_unavailable_with_message
		attribute_ns_returns_retained attribute_ns_returns_not_retained attribute_ns_consumed attribute_ns_consumes_self
		attribute_cf_returns_retained attribute_cf_returns_not_retained attribute_cf_consumed
		attribute_objc_method_family attribute_analyzer_noreturn attribute_overloadable objc_bool objc_arc_fields`
	objcFeatures = `objc_instancetype objc_fixed_enum objc_generics objc_generics_variance objc_kindof
		objc_class_property objc_subscripting objc_array_literals objc_dictionary_literals
		objc_boxed_expressions objc_nonfragile_abi
		objc_default_synthesize_properties objc_property_explicit_atomic objc_protocol_qualifier_mangling objc_modules`
	cppFeatures = `cxx_nullptr cxx_auto_type cxx_decltype cxx_static_assert cxx_alignas cxx_alignof`
	attributes  = `aligned packed cleanup constructor destructor unused used deprecated unavailable availability
		always_inline noinline noreturn nothrow nonnull const pure malloc format format_arg sentinel visibility weak
		weak_import warn_unused_result fallthrough noescape cold hot optnone enum_extensibility flag_enum swift_name
		ns_returns_retained ns_returns_not_retained ns_consumed ns_consumes_self cf_returns_retained
		cf_returns_not_retained cf_consumed objc_root_class objc_method_family objc_requires_super objc_precise_lifetime
		objc_designated_initializer objc_subclassing_restricted objc_returns_inner_pointer objc_ownership objc_bridge
		objc_direct objc_direct_members objc_runtime_name overloadable transparent_union`
	builtins = `expect unreachable trap offsetof types_compatible_p constant_p choose_expr available
		va_start va_arg va_end va_copy clz clzl clzll ctz ctzl ctzll popcount popcountl popcountll`
)
