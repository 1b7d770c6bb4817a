package libc

import (
	"fmt"
	"strconv"
	"strings"

	"rtdb/arch"
	"rtdb/internal/sdk/builtin"
)

// The error numbers that the library itself reports.
const (
	ePerm      = 1
	eNoProcess = 3
	eDeadlock  = 11
	eNoMemory  = 12
	eBusy      = 16
	eInvalid   = 22
	eRange     = 34
	eAgain     = 35
	eTimedOut  = 60
)

// errorNumbers has a line for each of Darwin's, from 1 up: its name, and what strerror gives.
const errorNumbers = `EPERM Operation not permitted
ENOENT No such file or directory
ESRCH No such process
EINTR Interrupted system call
EIO Input/output error
ENXIO Device not configured
E2BIG Argument list too long
ENOEXEC Exec format error
EBADF Bad file descriptor
ECHILD No child processes
EDEADLK Resource deadlock avoided
ENOMEM Cannot allocate memory
EACCES Permission denied
EFAULT Bad address
ENOTBLK Block device required
EBUSY Resource busy
EEXIST File exists
EXDEV Cross-device link
ENODEV Operation not supported by device
ENOTDIR Not a directory
EISDIR Is a directory
EINVAL Invalid argument
ENFILE Too many open files in system
EMFILE Too many open files
ENOTTY Inappropriate ioctl for device
ETXTBSY Text file busy
EFBIG File too large
ENOSPC No space left on device
ESPIPE Illegal seek
EROFS Read-only file system
EMLINK Too many links
EPIPE Broken pipe
EDOM Numerical argument out of domain
ERANGE Result too large
EAGAIN Resource temporarily unavailable
EINPROGRESS Operation now in progress
EALREADY Operation already in progress
ENOTSOCK Socket operation on non-socket
EDESTADDRREQ Destination address required
EMSGSIZE Message too long
EPROTOTYPE Protocol wrong type for socket
ENOPROTOOPT Protocol not available
EPROTONOSUPPORT Protocol not supported
ESOCKTNOSUPPORT Socket type not supported
ENOTSUP Operation not supported
EPFNOSUPPORT Protocol family not supported
EAFNOSUPPORT Address family not supported by protocol family
EADDRINUSE Address already in use
EADDRNOTAVAIL Can't assign requested address
ENETDOWN Network is down
ENETUNREACH Network is unreachable
ENETRESET Network dropped connection on reset
ECONNABORTED Software caused connection abort
ECONNRESET Connection reset by peer
ENOBUFS No buffer space available
EISCONN Socket is already connected
ENOTCONN Socket is not connected
ESHUTDOWN Can't send after socket shutdown
ETOOMANYREFS Too many references: can't splice
ETIMEDOUT Operation timed out
ECONNREFUSED Connection refused
ELOOP Too many levels of symbolic links
ENAMETOOLONG File name too long
EHOSTDOWN Host is down
EHOSTUNREACH No route to host
ENOTEMPTY Directory not empty
EPROCLIM Too many processes
EUSERS Too many users
EDQUOT Disc quota exceeded
ESTALE Stale NFS file handle
EREMOTE Too many levels of remote in path
EBADRPC RPC struct is bad
ERPCMISMATCH RPC version wrong
EPROGUNAVAIL RPC prog. not avail
EPROGMISMATCH Program version wrong
EPROCUNAVAIL Bad procedure for program
ENOLCK No locks available
ENOSYS Function not implemented
EFTYPE Inappropriate file type or format
EAUTH Authentication error
ENEEDAUTH Need authenticator
EPWROFF Device power is off
EDEVERR Device error
EOVERFLOW Value too large to be stored in data type
EBADEXEC Bad executable (or shared library)
EBADARCH Bad CPU type in executable
ESHLIBVERS Shared library version mismatch
EBADMACHO Malformed Mach-o file
ECANCELED Operation canceled
EIDRM Identifier removed
ENOMSG No message of desired type
EILSEQ Illegal byte sequence
ENOATTR Attribute not found
EBADMSG Bad message
EMULTIHOP EMULTIHOP (Reserved)
ENODATA No message available on STREAM
ENOLINK ENOLINK (Reserved)
ENOSR No STREAM resources
ENOSTR Not a STREAM
EPROTO Protocol error
ETIME STREAM ioctl timeout
EOPNOTSUPP Operation not supported on socket
ENOPOLICY Policy not found
ENOTRECOVERABLE State not recoverable
EOWNERDEAD Previous owner died
EQFULL Interface output queue is full`

var errnoHeader = builtin.Header{
	Path: "errno.h", Module: builtin.LibC, Text: []string{"#define errno (*__error())", "#define EWOULDBLOCK EAGAIN"},
	TargetText: func(*arch.Target) []string {
		var rows []string
		for i, line := range strings.Split(errorNumbers, "\n") {
			name, _, _ := strings.Cut(line, " ")
			rows = append(rows, "#define "+name+" "+strconv.Itoa(i+1))
		}
		return rows
	},
	Functions: []row{{"int *__error(void)", func(c *call) { c.Return(errnoAddress(c.Process)) }}},
}

var assertHeader = builtin.Header{
	Path: "assert.h", Module: builtin.LibC, Includes: []string{"sys/cdefs.h"},
	Text: []string{
		"#ifndef assert\n#ifdef NDEBUG\n#define assert(e) ((void)0)\n#else\n" +
			"#define assert(e) ((e) ? (void)0 : __assert_rtn(__func__, __FILE__, __LINE__, #e))\n#endif\n#endif",
		"#define static_assert _Static_assert",
	},
	Functions: []row{
		{"void __assert_rtn(const char *function, const char *file, int line, const char *condition)", assertionFailed},
	},
}

func assertionFailed(c *call) {
	writeTo(c, c.Stderr, fmt.Appendf(nil, "Assertion failed: (%s), function %s, file %s, line %d.\n",
		c.StringArg(3), c.StringArg(0), c.StringArg(1), c.IntArg(2)))
	c.CallFunction(c.Function("abort"))
}

// errnoAddress is in the control block of a thread other than the main one.
func errnoAddress(p *process) uint64 {
	if t := p.Thread(); t != p.MainThread() {
		return t.Handle + 8
	}
	return static(p, "errno", 4)
}

func setErrno(p *process, number uint32) { p.Mem.SetU32(errnoAddress(p), number) }

func errorText(number int) string {
	lines := strings.Split(errorNumbers, "\n")
	switch {
	case number == 0:
		return "Undefined error: 0"
	case number < 0 || number > len(lines):
		return "Unknown error: " + strconv.Itoa(number)
	}
	_, text, _ := strings.Cut(lines[number-1], " ")
	return text
}
