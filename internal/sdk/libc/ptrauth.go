package libc

import (
	"rtdb/arch"
	"rtdb/internal/sdk/builtin"
	"rtdb/machine"
)

// In clang these are intrinsics. Where pointers are not signed, they do nothing.
var ptrauthHeader = builtin.Header{
	Path: "ptrauth.h",
	Text: []string{
		"typedef enum { ptrauth_key_asia, ptrauth_key_asib, ptrauth_key_asda, ptrauth_key_asdb, " +
			"ptrauth_key_function_pointer = 0, " +
			"ptrauth_key_process_independent_code = 0, ptrauth_key_process_dependent_code = 1, " +
			"ptrauth_key_process_independent_data = 2, ptrauth_key_process_dependent_data = 3 } ptrauth_key;",
		"#define ptrauth_auth_function(value, key, data) ptrauth_auth_and_resign(value, key, data, " +
			"ptrauth_key_function_pointer, 0)",
		"#define ptrauth_auth_and_resign(value, oldKey, oldData, key, data) " +
			"ptrauth_sign_unauthenticated(ptrauth_auth_data(value, oldKey, oldData), key, data)",
		// The runtime's reads of these only strip the signature, so a store need not add one.
		"#define __ptrauth_objc_isa_pointer", "#define __ptrauth_objc_super_pointer",
		"#define __ptrauth_objc_class_ro", "#define __ptrauth_objc_method_list_pointer",
	},
	TargetText: ptrauthMacros,
	Functions: []row{
		{"void *__ptrauth_strip(void *value, int key)", func(c *call) { c.Return(c.Strip(c.Arg(0), signingKey(c))) }},
		{"void *__ptrauth_sign(void *value, int key, unsigned long data)", func(c *call) {
			c.Return(c.Sign(c.Arg(0), signingKey(c), c.Arg(2)))
		}},
		{"void *__ptrauth_auth(void *value, int key, unsigned long data)", func(c *call) {
			c.Return(c.Authenticate(c.Arg(0), signingKey(c), c.Arg(2)))
		}},
	},
}

func signingKey(c *call) machine.Key { return machine.Key(c.Arg(1)) & machine.KeyDB }

func ptrauthMacros(t *arch.Target) []string {
	if !t.PointerAuth {
		return []string{
			"#define ptrauth_strip(value, key) (value)",
			"#define ptrauth_sign_unauthenticated(value, key, data) (value)",
			"#define ptrauth_auth_data(value, key, data) (value)", "#define __ptrauth_objc_method_list_imp",
			"#define ptrauth_blend_discriminator(pointer, integer) 0UL",
			"#define ptrauth_string_discriminator(text) 0UL",
		}
	}
	return []string{
		"#define ptrauth_strip(value, key) ((__typeof__(value))__ptrauth_strip((void *)(value), key))",
		"#define ptrauth_sign_unauthenticated(value, key, data) ((__typeof__(value))__ptrauth_sign((void *)(value), " +
			"key, (unsigned long)(data)))",
		"#define ptrauth_auth_data(value, key, data) ((__typeof__(value))__ptrauth_auth((void *)(value), key, " +
			"(unsigned long)(data)))",
		"#define ptrauth_blend_discriminator(pointer, integer) ((unsigned long)(pointer) " +
			"<< 16 >> 16 | (unsigned long)(integer) << 48)",
	}
}
