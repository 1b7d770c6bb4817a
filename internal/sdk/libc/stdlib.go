package libc

import (
	"math/bits"
	"slices"
	"strings"

	"rtdb/internal/sdk/builtin"
	"rtdb/runtime"
)

const libMalloc = runtime.MallocModuleName

var stdlibHeader = builtin.Header{
	Path: "stdlib.h", Module: builtin.LibC, Includes: []string{"sys/types.h", "Availability.h", "malloc/_malloc.h"},
	Text: []string{
		"#define EXIT_SUCCESS 0", "#define EXIT_FAILURE 1", "#define RAND_MAX 0x7fffffff",
		"#define alloca(size) __builtin_alloca(size)",
		"typedef struct { int quot; int rem; } div_t;", "typedef struct { long quot; long rem; } ldiv_t;",
		"static inline div_t div(int a, int b) { return (div_t){a / b, a % b}; }",
		"static inline ldiv_t ldiv(long a, long b) { return (ldiv_t){a / b, a % b}; }",
	},
	Functions: []row{
		{"void exit(int status)", exit},
		{"void _Exit(int status)", exitNow},
		{"int atexit(void (*handler)(void))", atexit},
		{"void abort(void)", func(c *call) { c.Abort("") }},
		{"char *getenv(const char *name)", func(c *call) { c.Return(environment(c.Process)[c.StringArg(0)]) }},
		{"int setenv(const char *name, const char *value, int overwrite)", setenv},
		{"int unsetenv(const char *name)", unsetenv},
		{"const char *getprogname(void)", getprogname},
		{"int system(const char *command)", builtin.HostAccess},
		{"char *realpath(const char *path, char *resolved)", builtin.HostAccess},
		{"int abs(int n)", func(c *call) { c.ReturnInt(max(c.IntArg(0), -c.IntArg(0))) }},
		{"long labs(long n)", labs},
		{"long long llabs(long long n)", labs},
		{"int atoi(const char *s)", atol},
		{"long atol(const char *s)", atol},
		{"long long atoll(const char *s)", atol},
		{"double atof(const char *s)", atof},
		{"long strtol(const char *s, char **end, int base)", strtol},
		{"long long strtoll(const char *s, char **end, int base)", strtol},
		{"unsigned long strtoul(const char *s, char **end, int base)", strtoul},
		{"unsigned long long strtoull(const char *s, char **end, int base)", strtoul},
		{"double strtod(const char *s, char **end)", func(c *call) { c.ReturnDouble(convertFloat(c, 64)) }},
		{"float strtof(const char *s, char **end)", func(c *call) { c.SetFloat(0, float32(convertFloat(c, 32))) }},
		{"void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))", qsort},
		{
			"void qsort_b(void *items, size_t count, size_t size, int (^compare)(const void *, const void *))",
			qsortBlock,
		},
		{"void *bsearch(const void *key, const void *items, size_t count, size_t size, int (*compare)(const void *, " +
			"const void *))", bsearch},
		{"int rand(void)", rand},
		{"void srand(unsigned seed)", func(c *call) { stateOf(c.Process).minimal = uint32(c.Arg(0)) }},
		{"long random(void)", func(c *call) { c.Return(stateOf(c.Process).nextAdditive()) }},
		{"void srandom(unsigned seed)", func(c *call) { stateOf(c.Process).seedAdditive(uint32(c.Arg(0))) }},
		{"double drand48(void)", func(c *call) { c.ReturnDouble(float64(stateOf(c.Process).next48()) / (1 << 48)) }},
		{"long lrand48(void)", func(c *call) { c.Return(stateOf(c.Process).next48() >> 17) }},
		{"void srand48(long seed)", func(c *call) {
			stateOf(c.Process).linear48 = uint64(uint32(c.Arg(0)))<<16 | 0x330e
		}},
		{"uint32_t arc4random(void)", func(c *call) { c.Return(uint64(c.Rand.Uint32())) }},
		{"uint32_t arc4random_uniform(uint32_t bound)", func(c *call) {
			c.Return(uint64(c.Rand.Uint32N(max(uint32(c.Arg(0)), 1))))
		}},
		{"void arc4random_buf(void *buffer, size_t size)", arc4randomBuffer},
	},
}

var allocationHeader = builtin.Header{
	Path: "malloc/_malloc.h", Module: libMalloc, Includes: []string{"stddef.h"},
	Start: func(p *process) { p.Runtime.OnNoMemory = func() { setErrno(p, eNoMemory) } },
	Functions: []row{
		{"void *malloc(size_t size)", nil},
		{"void *calloc(size_t count, size_t size)", nil},
		{"void *realloc(void *block, size_t size)", nil},
		{"void free(void *block)", nil},
		{"void *valloc(size_t size)", func(c *call) { c.Return(c.Aligned(c.Arg(0), c.Target.PageSize)) }},
		{"void *aligned_alloc(size_t alignment, size_t size)", func(c *call) {
			c.Return(aligned(c, c.Arg(0), c.Arg(1)))
		}},
		{"int posix_memalign(void **result, size_t alignment, size_t size)", posixMemalign},
	},
}

var mallocHeader = builtin.Header{
	Path: "malloc/malloc.h", Module: libMalloc, Includes: []string{"malloc/_malloc.h", "mach/mach.h"},
	Text: []string{
		"typedef struct _malloc_zone_t malloc_zone_t;",
		"typedef struct { vm_address_t address; vm_size_t size; } vm_range_t;",
		"typedef struct malloc_statistics_t { unsigned blocks_in_use; size_t size_in_use; size_t max_size_in_use; " +
			"size_t size_allocated; } malloc_statistics_t;",
		"typedef kern_return_t memory_reader_t(task_t task, vm_address_t address, vm_size_t size, void **local);",
		"typedef void vm_range_recorder_t(task_t task, void *context, unsigned type, vm_range_t *ranges, " +
			"unsigned count);",
		"typedef struct malloc_introspection_t { kern_return_t (*enumerator)(task_t task, void *context, " +
			"unsigned types, vm_address_t zone, memory_reader_t reader, vm_range_recorder_t recorder); " +
			"} malloc_introspection_t;",
		"struct _malloc_zone_t { void *reserved[9]; const char *zone_name; void *batch[2]; " +
			"malloc_introspection_t *introspect; unsigned version; };",
		"#define MALLOC_PTR_IN_USE_RANGE_TYPE 1",
	},
	Functions: []row{
		{"size_t malloc_size(const void *block)", func(c *call) { c.Return(c.Heap.Size(c.Arg(0))) }},
		{"size_t malloc_good_size(size_t size)", func(c *call) { c.Return(c.Heap.GoodSize(c.Arg(0))) }},
		{"malloc_zone_t *malloc_default_zone(void)", func(c *call) { c.Return(static(c.Process, "zone", 112)) }},
		{"void *malloc_zone_malloc(malloc_zone_t *zone, size_t size)", func(c *call) {
			c.Return(c.FunctionNamed("malloc").Call(c.Arg(1)))
		}},
		{"const char *malloc_get_zone_name(malloc_zone_t *zone)", func(c *call) {
			c.Return(intern(c.Process, "DefaultMallocZone"))
		}},
		{"void malloc_zone_statistics(malloc_zone_t *zone, malloc_statistics_t *statistics)", zoneStatistics},
		{"void malloc_zone_free(malloc_zone_t *zone, void *block)", func(c *call) { c.Free(c.Arg(1)) }},
		{"kern_return_t malloc_get_all_zones(task_t task, memory_reader_t reader, vm_address_t **zones, " +
			"unsigned *count)", noZones},
	},
	OnlyRead: []string{"malloc_size"},
}

func aligned(c *call, alignment, size uint64) uint64 {
	if alignment < 8 || bits.OnesCount64(alignment) != 1 {
		return 0
	}
	return c.Aligned(size, alignment)
}

func posixMemalign(c *call) {
	block := aligned(c, c.Arg(1), c.Arg(2))
	if block == 0 {
		c.Return(eInvalid)
		return
	}
	c.Mem.SetU64(c.Arg(0), block)
	c.Return(0)
}

// zoneStatistics gives the bytes in use for all three sizes, since the heap keeps no history.
func zoneStatistics(c *call) {
	var blocks uint64
	for range c.Heap.Blocks() {
		blocks++
	}
	size := c.Heap.InUse()
	c.SetWords(c.Arg(1), []uint64{blocks, size, size, size})
}

// noZones lists none: the heap's bookkeeping is outside the simulated memory.
func noZones(c *call) {
	c.Mem.SetU64(c.Arg(2), 0)
	c.Mem.SetU32(c.Arg(3), 0)
	c.Return(0)
}

func exit(c *call) {
	for s := stateOf(c.Process); len(s.exitHandlers) > 0; {
		last := len(s.exitHandlers) - 1
		handler := s.exitHandlers[last]
		s.exitHandlers = s.exitHandlers[:last]
		c.CallPointer(handler)
	}
	exitNow(c)
}

func exitNow(c *call) { c.Exit(c.IntArg(0) & 0xff) }

func atexit(c *call) {
	s := stateOf(c.Process)
	s.exitHandlers = append(s.exitHandlers, c.Arg(0))
	c.Return(0)
}

// environment gives the address of each variable's value.
func environment(p *process) map[string]uint64 {
	s := stateOf(p)
	if s.environment == nil {
		s.environment = map[string]uint64{}
		for _, entry := range p.Env {
			name, value, _ := strings.Cut(entry, "=")
			s.environment[name] = p.NewCString(value)
		}
	}
	return s.environment
}

func setenv(c *call) {
	if name, values := c.StringArg(0), environment(c.Process); values[name] == 0 || c.IntArg(2) != 0 {
		values[name] = c.NewCString(c.StringArg(1))
	}
	c.Return(0)
}

func unsetenv(c *call) {
	delete(environment(c.Process), c.StringArg(0))
	c.Return(0)
}

func getprogname(c *call) {
	c.Return(intern(c.Process, c.Name))
}

func labs(c *call) { c.ReturnInt(max(int(c.Arg(0)), -int(c.Arg(0)))) }

func compareWith(c *call, function, a, b uint64) int {
	return int(int32(c.InvokePointer(function, a, b)))
}

func qsort(c *call) {
	sortItems(c, func(a, b uint64) int { return compareWith(c, c.Arg(3), a, b) })
}

func qsortBlock(c *call) {
	sortItems(c, func(a, b uint64) int { return int(int32(c.CallBlock(c.Arg(3), a, b))) })
}

// sortItems sorts the items' addresses, and then moves each item once.
func sortItems(c *call, compare func(a, b uint64) int) {
	base := c.Arg(0)
	count, size := c.Arg(1), c.Arg(2)
	overflow, total := bits.Mul64(count, size)
	if overflow != 0 || total == 0 {
		return
	}
	before := c.Mem.Bytes(base, total)
	order := make([]uint64, count)
	for i := range order {
		order[i] = base + uint64(i)*size
	}
	slices.SortFunc(order, compare)
	for i, from := range order {
		c.Mem.Write(base+uint64(i)*size, before[from-base:][:size])
	}
}

func bsearch(c *call) {
	base, size := c.Arg(1), c.Arg(3)
	for count := c.Arg(2); count > 0; count /= 2 {
		middle := base + count/2*size
		switch order := compareWith(c, c.Arg(4), c.Arg(0), middle); {
		case order == 0:
			c.Return(middle)
			return
		case order > 0:
			base, count = middle+size, count-1
		}
	}
	c.Return(0)
}
