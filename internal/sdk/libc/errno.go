package libc

import (
	"fmt"
	"strconv"

	"rtdb/arch"
	"rtdb/internal/sdk/builtin"
)

// The error numbers that the library itself reports.
const (
	ePerm     = 1
	eDeadlock = 11
	eNoMemory = 12
	eBusy     = 16
	eInvalid  = 22
	eRange    = 34
	eTimedOut = 60
)

var errorNumbers = [...]struct{ name, text string }{
	ePerm: {"EPERM", "Operation not permitted"}, {"ENOENT", "No such file or directory"}, {"ESRCH", "No such process"},
	{"EINTR", "Interrupted system call"}, {"EIO", "Input/output error"},
	9:         {"EBADF", "Bad file descriptor"},
	eDeadlock: {"EDEADLK", "Resource deadlock avoided"},
	eNoMemory: {"ENOMEM", "Cannot allocate memory"}, {"EACCES", "Permission denied"}, {"EFAULT", "Bad address"},
	eBusy: {"EBUSY", "Resource busy"}, {"EEXIST", "File exists"},
	eInvalid: {"EINVAL", "Invalid argument"},
	33:       {"EDOM", "Numerical argument out of domain"},
	eRange:   {"ERANGE", "Result too large"}, {"EAGAIN", "Resource temporarily unavailable"},
	45:        {"ENOTSUP", "Operation not supported"},
	eTimedOut: {"ETIMEDOUT", "Operation timed out"},
	78:        {"ENOSYS", "Function not implemented"},
	84:        {"EOVERFLOW", "Value too large to be stored in data type"},
	92:        {"EILSEQ", "Illegal byte sequence"},
}

var errnoHeader = builtin.Header{
	Path: "errno.h", Module: builtin.LibC, Text: []string{"#define errno (*__error())"},
	TargetText: func(*arch.Target) []string {
		var rows []string
		for number, e := range errorNumbers {
			if e.name != "" {
				rows = append(rows, "#define "+e.name+" "+strconv.Itoa(number))
			}
		}
		return rows
	},
	Functions: []builtin.Row{{"int *__error(void)", func(c *builtin.Call) { c.Return(errnoAddress(c.Process)) }}},
}

var assertHeader = builtin.Header{
	Path: "assert.h", Module: builtin.LibC, Includes: []string{"sys/cdefs.h"},
	Text: []string{
		"#ifndef assert\n#ifdef NDEBUG\n#define assert(e) ((void)0)\n#else\n" +
			"#define assert(e) ((e) ? (void)0 : __assert_rtn(__func__, __FILE__, __LINE__, #e))\n#endif\n#endif",
		"#define static_assert _Static_assert",
	},
	Functions: []builtin.Row{
		{"void __assert_rtn(const char *function, const char *file, int line, const char *condition)", assertionFailed},
	},
}

func assertionFailed(c *builtin.Call) {
	emit(c, c.Stderr, fmt.Appendf(nil, "Assertion failed: (%s), function %s, file %s, line %d.\n",
		c.StringArg(3), c.StringArg(0), c.StringArg(1), c.IntArg(2)))
	c.CallFunction(c.Function("abort"))
}

func errnoAddress(p *builtin.Process) uint64 { return static(p, "errno", 4) }

func setErrno(p *builtin.Process, number uint32) { p.Mem.SetU32(errnoAddress(p), number) }

func errorText(number int) string {
	switch {
	case number == 0:
		return "Undefined error: 0"
	case number > 0 && number < len(errorNumbers) && errorNumbers[number].text != "":
		return errorNumbers[number].text
	}
	return "Unknown error: " + strconv.Itoa(number)
}
