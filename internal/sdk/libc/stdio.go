package libc

import (
	"io"

	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
	"rtdb/machine"
)

var stdioHeader = builtin.Header{
	Path: "stdio.h", Module: builtin.LibC, Includes: []string{"sys/types.h", "stdarg.h", "Availability.h"},
	Text: []string{
		"typedef struct __sFILE { char _opaque[152]; } FILE;",
		"#define stdin __stdinp", "#define stdout __stdoutp", "#define stderr __stderrp",
		"#define EOF (-1)", "#define BUFSIZ 1024", "#define FILENAME_MAX 1024",
		"#define _IOFBF 0", "#define _IOLBF 1", "#define _IONBF 2",
		"#define SEEK_SET 0", "#define SEEK_CUR 1", "#define SEEK_END 2",
	},
	Variables: []builtin.Variable{{"FILE *__stdinp", stream(0)}, {"FILE *__stdoutp", stream(1)},
		{"FILE *__stderrp", stream(2)}},
	Functions: []row{
		{"int printf(const char *format, ...)", func(c *call) { writeTo(c, c.Stdout, format(c, 0, c.Varargs(1))) }},
		{"int vprintf(const char *format, va_list args)", func(c *call) {
			writeTo(c, c.Stdout, format(c, 0, c.VaListArg(1)))
		}},
		{"int fprintf(FILE *stream, const char *format, ...)", func(c *call) {
			writeTo(c, writer(c, 0), format(c, 1, c.Varargs(2)))
		}},
		{"int vfprintf(FILE *stream, const char *format, va_list args)", func(c *call) {
			writeTo(c, writer(c, 0), format(c, 1, c.VaListArg(2)))
		}},
		{"int dprintf(int fd, const char *format, ...)", func(c *call) {
			writeTo(c, descriptor(c, c.IntArg(0)), format(c, 1, c.Varargs(2)))
		}},
		{"int sprintf(char *buffer, const char *format, ...)", func(c *call) {
			copyToBuffer(c, noLimit, format(c, 1, c.Varargs(2)))
		}},
		{"int vsprintf(char *buffer, const char *format, va_list args)", func(c *call) {
			copyToBuffer(c, noLimit, format(c, 1, c.VaListArg(2)))
		}},
		{"int snprintf(char *buffer, size_t size, const char *format, ...)", func(c *call) {
			copyToBuffer(c, c.Arg(1), format(c, 2, c.Varargs(3)))
		}},
		{"int vsnprintf(char *buffer, size_t size, const char *format, va_list args)", func(c *call) {
			copyToBuffer(c, c.Arg(1), format(c, 2, c.VaListArg(3)))
		}},
		{"int asprintf(char **result, const char *format, ...)", func(c *call) {
			copyToHeap(c, format(c, 1, c.Varargs(2)))
		}},
		{"int vasprintf(char **result, const char *format, va_list args)", func(c *call) {
			copyToHeap(c, format(c, 1, c.VaListArg(2)))
		}},
		{"int puts(const char *s)", puts},
		{"int fputs(const char *s, FILE *stream)", func(c *call) { writeTo(c, writer(c, 1), []byte(c.StringArg(0))) }},
		{"int putchar(int c)", func(c *call) { putByte(c, c.Stdout) }},
		{"int putc(int c, FILE *stream)", func(c *call) { putByte(c, writer(c, 1)) }},
		{"int fputc(int c, FILE *stream)", func(c *call) { putByte(c, writer(c, 1)) }},
		{"size_t fwrite(const void *items, size_t size, size_t count, FILE *stream)", fwrite},
		{"void perror(const char *prefix)", perror},
		{"int fileno(FILE *stream)", func(c *call) { c.ReturnInt(fileno(c, 0)) }},
		// Nothing is buffered, as on a terminal at the end of each line.
		{"int fflush(FILE *stream)", builtin.Nothing},
		{"void setbuf(FILE *stream, char *buffer)", builtin.Nothing},
		{"int setvbuf(FILE *stream, char *buffer, int mode, size_t size)", builtin.Nothing},
		{"int setlinebuf(FILE *stream)", builtin.Nothing},
		{"int ferror(FILE *stream)", builtin.Nothing},
		{"int feof(FILE *stream)", feof},
		{"void clearerr(FILE *stream)", clearerr},
		{"int sscanf(const char *s, const char *format, ...)",
			func(c *call) { scan(c, c.Varargs(2), stringInput(c), 1) }},
		{"int vsscanf(const char *s, const char *format, va_list args)",
			func(c *call) { scan(c, c.VaListArg(2), stringInput(c), 1) }},
		{"int scanf(const char *format, ...)", func(c *call) { scan(c, c.Varargs(1), standardInput(c), 0) }},
		{"int vscanf(const char *format, va_list args)",
			func(c *call) { scan(c, c.VaListArg(1), standardInput(c), 0) }},
		{"int fscanf(FILE *stream, const char *format, ...)",
			func(c *call) { scan(c, c.Varargs(2), inputArg(c, 0), 1) }},
		{"int vfscanf(FILE *stream, const char *format, va_list args)",
			func(c *call) { scan(c, c.VaListArg(2), inputArg(c, 0), 1) }},
		{"int getchar(void)", getchar},
		{"int fgetc(FILE *stream)", func(c *call) { getByte(c, inputArg(c, 0)) }},
		{"int getc(FILE *stream)", func(c *call) { getByte(c, inputArg(c, 0)) }},
		{"int ungetc(int c, FILE *stream)", ungetc},
		{"char *fgets(char *buffer, int size, FILE *stream)", fgets},
		{"char *gets(char *buffer)", gets},
		{"ssize_t getline(char **line, size_t *size, FILE *stream)",
			func(c *call) { getDelimited(c, '\n', inputArg(c, 2)) }},
		{"ssize_t getdelim(char **line, size_t *size, int delimiter, FILE *stream)",
			func(c *call) { getDelimited(c, byte(c.Arg(2)), inputArg(c, 3)) }},
		{"size_t fread(void *items, size_t size, size_t count, FILE *stream)", fread},
		{"FILE *fopen(const char *path, const char *mode)", builtin.HostAccess},
		{"FILE *freopen(const char *path, const char *mode, FILE *stream)", builtin.HostAccess},
		{"FILE *fdopen(int fd, const char *mode)", builtin.HostAccess},
		{"FILE *tmpfile(void)", builtin.HostAccess},
		{"FILE *popen(const char *command, const char *mode)", builtin.HostAccess},
		{"int pclose(FILE *stream)", builtin.HostAccess},
		{"int fclose(FILE *stream)", builtin.HostAccess},
		{"int fseek(FILE *stream, long offset, int whence)", builtin.HostAccess},
		{"long ftell(FILE *stream)", builtin.HostAccess},
		{"void rewind(FILE *stream)", builtin.HostAccess},
		{"int remove(const char *path)", builtin.HostAccess},
		{"int rename(const char *from, const char *to)", builtin.HostAccess},
	},
}

const (
	fileSize = 152
	noLimit  = ^uint64(0)
)

func streams(p *process) uint64 { return static(p, "__sF", 3*fileSize) }

func stream(fd uint64) func(*process, uint64) uint64 {
	return func(p *process, _ uint64) uint64 { return streams(p) + fd*fileSize }
}

// fileno is the descriptor of the FILE that is the i'th argument.
func fileno(c *call, i int) int {
	offset := c.Arg(i) - streams(c.Process)
	if offset%fileSize != 0 || offset >= 3*fileSize {
		c.BadAccess(c.Arg(i), c.Frame.Fn.Name+" was given something that is not a FILE")
	}
	return int(offset / fileSize)
}

func writer(c *call, i int) io.Writer { return descriptor(c, fileno(c, i)) }

func descriptor(c *call, fd int) io.Writer {
	if fd != 1 && fd != 2 {
		builtin.HostAccess(c)
	}
	return pick.If(fd == 1, c.Stdout, c.Stderr)
}

// format gives text that is good until the next call. The format is the i'th argument.
func format(c *call, i int, args *builtin.Varargs) []byte {
	s := stateOf(c.Process)
	s.scratch = c.AppendFormat(s.scratch[:0], c.StringArg(i), args, nil)
	return s.scratch
}

func writeTo(c *call, w io.Writer, text []byte) {
	n, err := w.Write(text)
	if err != nil {
		n = -1
	}
	c.ReturnInt(n)
}

// copyToBuffer ends sprintf and its kin: as much as fits goes to the first argument, with a terminator.
func copyToBuffer(c *call, size uint64, text []byte) {
	if size > 0 {
		n := min(uint64(len(text)), size-1)
		c.Races.Access(c.Arg(0), n+1, machine.Writes)
		c.Mem.Write(c.Arg(0), text[:n])
		c.Mem.SetU8(c.Arg(0)+n, 0)
	}
	c.ReturnInt(len(text))
}

func copyToHeap(c *call, text []byte) {
	c.Mem.SetU64(c.Arg(0), c.NewCString(string(text)))
	c.ReturnInt(len(text))
}

func puts(c *call) {
	text := "(null)"
	if c.Arg(0) != 0 {
		text = c.StringArg(0)
	}
	writeTo(c, c.Stdout, []byte(text+"\n"))
	c.Return('\n')
}

func putByte(c *call, w io.Writer) {
	writeTo(c, w, []byte{byte(c.Arg(0))})
	c.Return(c.Arg(0) & 0xff)
}

func fwrite(c *call) {
	size, count := c.Arg(1), c.Arg(2)
	if size == 0 {
		count = 0
	}
	writeTo(c, writer(c, 3), c.Mem.Bytes(c.Arg(0), size*count))
	c.Return(count)
}

func perror(c *call) {
	text := errorText(int(int32(c.Mem.U32(errnoAddress(c.Process)))))
	if c.Arg(0) != 0 && c.StringArg(0) != "" {
		text = c.StringArg(0) + ": " + text
	}
	writeTo(c, c.Stderr, []byte(text+"\n"))
}
