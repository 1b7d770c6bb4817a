package libc

import (
	"slices"
	"strings"

	"rtdb/arch"
	"rtdb/internal/sdk/builtin"
	"rtdb/machine"
)

// The operations are the compiler's builtins, as in clang's header.
var stdatomicHeader = builtin.Header{
	Path: "stdatomic.h", Includes: []string{"stddef.h", "stdint.h", "stdbool.h"},
	Text: []string{
		"typedef enum memory_order { memory_order_relaxed, memory_order_consume, memory_order_acquire, " +
			"memory_order_release, memory_order_acq_rel, memory_order_seq_cst } memory_order;",
		"typedef _Atomic(_Bool) atomic_bool;", "typedef struct atomic_flag { atomic_bool _Value; } atomic_flag;",
		"#define ATOMIC_VAR_INIT(value) (value)", "#define ATOMIC_FLAG_INIT {0}",
		"#define atomic_init __c11_atomic_init",
		"#define atomic_is_lock_free(p) __c11_atomic_is_lock_free(sizeof *(p))",
		"#define atomic_thread_fence(order) __c11_atomic_thread_fence(order)",
		"#define atomic_signal_fence(order) __c11_atomic_signal_fence(order)",
		"#define atomic_flag_test_and_set(p) atomic_exchange(&(p)->_Value, 1)",
		"#define atomic_flag_test_and_set_explicit(p, order) atomic_exchange_explicit(&(p)->_Value, 1, order)",
		"#define atomic_flag_clear(p) atomic_store(&(p)->_Value, 0)",
		"#define atomic_flag_clear_explicit(p, order) atomic_store_explicit(&(p)->_Value, 0, order)",
	},
	TargetText: atomicFamilies,
}

func atomicFamilies(*arch.Target) (rows []string) {
	for name := range strings.FieldsSeq("char short int long size_t ptrdiff_t intptr_t uintptr_t intmax_t uintmax_t " +
		"int_fast32_t uint_fast32_t int_fast64_t uint_fast64_t int_least32_t uint_least32_t int_least64_t " +
		"uint_least64_t") {
		rows = append(rows, "typedef _Atomic("+name+") atomic_"+name+";")
	}
	for _, pair := range [...][2]string{
		{"schar", "signed char"}, {"uchar", "unsigned char"}, {"ushort", "unsigned short"}, {"uint", "unsigned"},
		{"ulong", "unsigned long"}, {"llong", "long long"}, {"ullong", "unsigned long long"},
	} {
		rows = append(rows, "typedef _Atomic("+pair[1]+") atomic_"+pair[0]+";")
	}
	for name := range strings.FieldsSeq("load store exchange fetch_add fetch_sub fetch_or fetch_and fetch_xor " +
		"compare_exchange_strong compare_exchange_weak") {
		orders := "__ATOMIC_SEQ_CST"
		if strings.HasPrefix(name, "compare") {
			orders += ", " + orders
		}
		rows = append(rows, "#define atomic_"+name+"_explicit __c11_atomic_"+name,
			"#define atomic_"+name+"(...) __c11_atomic_"+name+"(__VA_ARGS__, "+orders+")")
	}
	return rows
}

var osAtomicHeader = builtin.Header{
	Path: "libkern/OSAtomic.h", Module: libPlatform, Includes: []string{"stddef.h", "stdint.h", "stdbool.h"},
	Text: []string{
		// Bits are numbered from the high end of each byte.
		"#define __OSAtomicBit(change, n, place, flip) " +
			"({ uint32_t __n = (n); (bool)(change((volatile uint8_t *)(place) + __n / 8, 0x80 >> __n % 8 ^ flip) & " +
			"0x80 >> __n % 8); })",
		"#define OSAtomicTestAndSet(n, place) __OSAtomicBit(__sync_fetch_and_or, n, place, 0)",
		"#define OSAtomicTestAndClear(n, place) __OSAtomicBit(__sync_fetch_and_and, n, place, 0xff)",
		"#define OSAtomicTestAndSetBarrier OSAtomicTestAndSet",
		"#define OSAtomicTestAndClearBarrier OSAtomicTestAndClear",
	},
	TargetText: osAtomicMasks,
	Functions: append(slices.Concat(osAtomics("32", 4), osAtomics("64", 8)),
		row{"bool OSAtomicCompareAndSwapPtr(void *old, void *value, void *volatile *place)", compareAndSwap(8)},
		row{"bool OSAtomicCompareAndSwapPtrBarrier(void *old, void *value, void *volatile *place)",
			compareAndSwap(8)},
		row{"void OSMemoryBarrier(void)", builtin.Nothing},
	),
}

func osAtomicMasks(*arch.Target) (rows []string) {
	for _, name := range [...]string{"Or", "And", "Xor"} {
		operation := strings.ToLower(name)
		for _, form := range [...][2]string{{"32", operation + "_and_fetch"}, {"32Orig", "fetch_and_" + operation}} {
			body := "(mask, place) ((int32_t)__sync_" + form[1] + "((volatile uint32_t *)(place), mask))"
			rows = append(rows, "#define OSAtomic"+name+form[0]+body, "#define OSAtomic"+name+form[0]+"Barrier"+body)
		}
	}
	return rows
}

// osAtomics declares the functions for integers of one size.
func osAtomics(bits string, size uint64) (rows []row) {
	t := "int" + bits + "_t"
	place := "volatile " + t + " *place)"
	for _, suffix := range [...]string{bits + "(", bits + "Barrier("} {
		rows = append(rows, []row{
			{t + " OSAtomicIncrement" + suffix + place, func(c *call) { atomicAdd(c, c.Arg(0), size, 1) }},
			{t + " OSAtomicDecrement" + suffix + place, func(c *call) { atomicAdd(c, c.Arg(0), size, -1) }},
			{t + " OSAtomicAdd" + suffix + t + " amount, " + place,
				func(c *call) { atomicAdd(c, c.Arg(1), size, int(c.Arg(0))) }},
			{"bool OSAtomicCompareAndSwap" + suffix + t + " old, " + t + " value, " + place, compareAndSwap(size)},
		}...)
	}
	return rows
}

func synchronize(c *call, place, size uint64) {
	c.Races.AcquireAt(place)
	c.Races.Access(place, size, machine.Writes|machine.Atomics)
	c.Races.ReleaseAt(place)
}

func atomicAdd(c *call, place, size uint64, amount int) {
	synchronize(c, place, size)
	c.Return(c.Mem.Uint(place, size) + uint64(amount))
	c.Mem.SetUint(place, size, c.Result())
}

func compareAndSwap(size uint64) builtin.Func {
	return func(c *call) {
		synchronize(c, c.Arg(2), size)
		same := (c.Mem.Uint(c.Arg(2), size)^c.Arg(0))<<(64-8*size) == 0
		if same {
			c.Mem.SetUint(c.Arg(2), size, c.Arg(1))
		}
		c.ReturnBool(same)
	}
}
