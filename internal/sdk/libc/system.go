package libc

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"rtdb/arch"
	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/threads"
	"rtdb/machine"
)

var conditionalsHeader = builtin.Header{Path: "TargetConditionals.h", TargetText: conditionals}

func conditionals(t *arch.Target) []string {
	mac, simulator := t.Platform == arch.MacOS, t.Platform == arch.Simulator
	var rows []string
	for _, group := range [...]struct {
		names string
		holds bool
	}{
		{"OS_MAC RT_64_BIT RT_LITTLE_ENDIAN RT_MAC_MACHO", true},
		{"OS_OSX", mac},
		{"OS_IPHONE OS_IOS", !mac},
		{"OS_SIMULATOR IPHONE_SIMULATOR", simulator},
		{"OS_EMBEDDED", !mac && !simulator},
		{"CPU_ARM64", t.CPU.ARM},
		{"CPU_X86_64", !t.CPU.ARM},
		{"OS_WIN32 OS_WINDOWS OS_UNIX OS_LINUX OS_TV OS_WATCH OS_VISION OS_BRIDGE OS_MACCATALYST OS_DRIVERKIT " +
			"CPU_X86 CPU_ARM CPU_PPC RT_BIG_ENDIAN", false},
	} {
		for name := range strings.FieldsSeq(group.names) {
			rows = append(rows, "#define TARGET_"+name+" "+strconv.FormatUint(machine.Bool(group.holds), 10))
		}
	}
	return rows
}

var unistdHeader = builtin.Header{
	Path: "unistd.h", Module: builtin.LibC, Includes: []string{"sys/types.h"},
	Text: []string{"#define STDIN_FILENO 0", "#define STDOUT_FILENO 1", "#define STDERR_FILENO 2", "#define F_OK 0"},
	Functions: []row{
		{"unsigned sleep(unsigned seconds)", func(c *call) {
			sleepFor(c, time.Duration(uint32(c.Arg(0)))*time.Second)
		}},
		{"int usleep(useconds_t microseconds)", func(c *call) {
			sleepFor(c, time.Duration(uint32(c.Arg(0)))*time.Microsecond)
		}},
		{"unsigned alarm(unsigned seconds)", alarm},
		{"pid_t getpid(void)", func(c *call) { c.ReturnInt(c.PID) }},
		{"int getpagesize(void)", func(c *call) { c.Return(c.Target.PageSize) }},
		{"int isatty(int fd)", builtin.Nothing},
		{"void _exit(int status)", exitNow},
		{"ssize_t write(int fd, const void *bytes, size_t size)", func(c *call) {
			writeTo(c, descriptor(c, c.IntArg(0)), c.Mem.Bytes(c.Arg(1), c.Arg(2)))
		}},
		{"ssize_t read(int fd, void *bytes, size_t size)", read},
		{"int close(int fd)", builtin.HostAccess},
		{"int dup(int fd)", builtin.HostAccess},
		{"int dup2(int fd, int to)", builtin.HostAccess},
		{"int pipe(int *fds)", builtin.HostAccess},
		{"pid_t fork(void)", builtin.HostAccess},
		{"int execl(const char *path, const char *first, ...)", builtin.HostAccess},
		{"int execv(const char *path, char *const *arguments)", builtin.HostAccess},
		{"int execvp(const char *file, char *const *arguments)", builtin.HostAccess},
		{"int access(const char *path, int mode)", builtin.HostAccess},
		{"int unlink(const char *path)", builtin.HostAccess},
		{"int chdir(const char *path)", builtin.HostAccess},
		{"char *getcwd(char *buffer, size_t size)", builtin.HostAccess},
	},
}

// alarm serves programs that set one as a guard against hanging.
func alarm(c *call) {
	p, s := c.Process, threads.Of(c.Process)
	timer := &stateOf(p).alarm
	c.Return(uint64(max(timer.Due-c.Uptime()+time.Second-1, 0) / time.Second))
	c.StopTimer(timer)
	timer.Due = 0
	if seconds := uint32(c.Arg(0)); seconds > 0 {
		job := &threads.Job{Run: func() { p.NotSimulated("the alarm went off, and rtdb delivers no signals") }}
		timer.Due, timer.Repeats = s.After(float64(seconds)), true
		timer.Fire = s.Prepare(&threads.Lane{Serial: true}, job)
		c.SetTimer(timer)
	}
}

var signalHeader = builtin.Header{
	Path: "signal.h", Module: builtin.LibC, Includes: []string{"sys/types.h"},
	Text: []string{
		"typedef int sig_atomic_t;", "typedef void (*sig_t)(int);", "#define SIG_DFL ((sig_t)0)",
		"#define SIG_IGN ((sig_t)1)",
		"#define SIGHUP 1", "#define SIGINT 2", "#define SIGQUIT 3", "#define SIGILL 4", "#define SIGTRAP 5",
		"#define SIGABRT 6",
		"#define SIGFPE 8", "#define SIGKILL 9", "#define SIGBUS 10", "#define SIGSEGV 11", "#define SIGPIPE 13",
		"#define SIGALRM 14",
		"#define SIGTERM 15",
	},
	Functions: []row{
		{"sig_t signal(int number, sig_t handler)", noSignals},
		{"int raise(int number)", noSignals},
		{"int kill(pid_t pid, int number)", builtin.HostAccess},
	},
}

func noSignals(c *call) {
	c.NotSimulated(c.Frame.Fn.Name + " is not available: rtdb delivers no signals")
}

var machHeader = builtin.Header{
	Path: "mach/mach.h", Module: threads.LibKernel, Includes: []string{"sys/types.h"},
	Text: []string{
		"typedef int kern_return_t;", "typedef int boolean_t;", "typedef unsigned int natural_t;",
		"typedef int integer_t;",
		"typedef unsigned int mach_port_t;", "typedef mach_port_t task_t;", "typedef mach_port_t thread_t;",
		"typedef uintptr_t vm_offset_t;", "typedef vm_offset_t vm_address_t;", "typedef uintptr_t vm_size_t;",
		"#define KERN_SUCCESS 0", "#define KERN_FAILURE 5", "#define MACH_PORT_NULL 0", "#define TRUE 1",
		"#define FALSE 0",
		"#define mach_task_self() mach_task_self_",
	},
	TargetText: pageSizes,
	Variables: []builtin.Variable{
		{"mach_port_t mach_task_self_", builtin.Word(0x103)},
		{"vm_size_t vm_page_size", func(p *process, _ uint64) uint64 { return p.Target.PageSize }},
	},
}

func pageSizes(t *arch.Target) []string {
	size, highest := strconv.FormatUint(t.PageSize, 10), "0x00007ffffe000000ULL"
	if !t.CPU.ARM {
		highest = "0x00007fffffe00000ULL"
	} else if t.Platform == arch.IOS {
		highest = "0x0000000fc0000000ULL"
	}
	return []string{
		"#define PAGE_SIZE " + size, "#define PAGE_MASK (PAGE_SIZE - 1)", "#define PAGE_MAX_SIZE 16384",
		"#define PAGE_MIN_SIZE 4096",
		"#define MACH_VM_MAX_ADDRESS " + highest,
	}
}

var dlfcnHeader = builtin.Header{
	Path: "dlfcn.h", Module: "libdyld.dylib", Includes: []string{"sys/types.h", "stdbool.h"},
	Text: []string{
		"#define RTLD_LAZY 0x1", "#define RTLD_NOW 0x2", "#define RTLD_LOCAL 0x4", "#define RTLD_GLOBAL 0x8",
		"#define RTLD_NEXT ((void *)-1)", "#define RTLD_DEFAULT ((void *)-2)", "#define RTLD_SELF ((void *)-3)",
		"typedef struct dl_info { const char *dli_fname; void *dli_fbase; const char *dli_sname; void *dli_saddr; " +
			"} Dl_info;",
	},
	Functions: []row{
		{"void *dlopen(const char *path, int mode)", dlopen},
		{"int dlclose(void *handle)", builtin.Nothing},
		{"char *dlerror(void)", dlerror},
		{"void *dlsym(void *handle, const char *name)", dlsym},
		{"int dladdr(const void *address, Dl_info *info)", dladdr},
	},
}

const nextImage, everyImage = ^uint64(0), ^uint64(1)

// dlopen finds the built-in libraries, which are all loaded.
func dlopen(c *call) {
	isNamed := func(image *machine.Module) bool { return path.Base(c.StringArg(0)) == image.Name }
	if c.Arg(0) != 0 && !slices.ContainsFunc(c.Images(), isNamed) {
		builtin.HostAccess(c)
	}
	c.Return(everyImage)
}

// intern is a string that the library keeps for good.
func intern(p *process, text string) uint64 {
	return putString(p, static(p, `"`+text, uint64(len(text))+1), text)
}

func dlerror(c *call) {
	s := stateOf(c.Process)
	c.Return(s.loaderError)
	s.loaderError = 0
}

func dlsym(c *call) {
	name := c.StringArg(1)
	fn := c.FunctionNamed(name)
	if program := c.ModuleAt(c.Addresses.Image.Start); program != nil && c.Arg(0) != nextImage {
		for _, own := range program.Functions() {
			if own.Name == name {
				fn = own
			}
		}
	}
	symbol, _ := c.SymbolNamed(name)
	c.Return(symbol.Addr)
	if fn != nil {
		c.Return(c.FunctionPointer(fn.Addr))
	} else if symbol.Addr == 0 {
		stateOf(c.Process).loaderError = intern(c.Process, "dlsym(RTLD_DEFAULT, "+name+"): symbol not found")
	}
}

func dladdr(c *call) {
	addr := c.Strip(c.Arg(0), machine.KeyIA)
	module := c.ModuleAt(addr)
	if module == nil {
		c.Return(0)
		return
	}
	info := [4]uint64{intern(c.Process, c.ImagePath(module)), module.Text.Start}
	if fn := c.FunctionAt(addr); fn != nil {
		info[2], info[3] = intern(c.Process, fn.Name), fn.Addr
	} else if symbol, ok := c.SymbolAt(addr); ok {
		info[2], info[3] = intern(c.Process, symbol.Name), symbol.Addr
	}
	c.SetWords(c.Arg(1), info[:])
	c.Return(1)
}

var execinfoHeader = builtin.Header{
	Path: "execinfo.h", Module: builtin.LibC,
	Functions: []row{
		{"int backtrace(void **addresses, int room)", backtrace},
		{"char **backtrace_symbols(void *const *addresses, int count)", backtraceSymbols},
	},
}

func backtrace(c *call) {
	count := 0
	for f := c.Frame.Outer(); f != nil && count < c.IntArg(1); f, count = f.Outer(), count+1 {
		c.Mem.SetU64(c.Arg(0)+8*uint64(count), f.PC)
	}
	c.ReturnInt(count)
}

// backtraceSymbols gives one block: the pointers, then their strings.
func backtraceSymbols(c *call) {
	var text []byte
	var starts []uint64
	for i := range c.IntArg(1) {
		c.Poll()
		starts = append(starts, uint64(len(text)))
		text = append(append(text, c.FrameLine(i, c.Mem.U64(c.Arg(0)+8*uint64(i)))...), 0)
	}
	table := 8 * uint64(len(starts))
	block := c.Malloc(table + uint64(len(text)))
	c.Mem.Write(block+table, text)
	for i, start := range starts {
		c.Mem.SetU64(block+8*uint64(i), block+table+start)
	}
	c.Return(block)
}
