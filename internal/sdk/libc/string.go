package libc

import (
	"cmp"
	"math/bits"
	"path"
	"strings"

	"rtdb/internal/sdk/builtin"
	"rtdb/machine"
)

var stringHeader = builtin.Header{
	Path: "string.h", Module: builtin.LibC, Includes: []string{"sys/types.h", "Availability.h"},
	Functions: []row{
		{"void *memcpy(void *to, const void *from, size_t size)", memmove},
		{"void *memmove(void *to, const void *from, size_t size)", memmove},
		{"void bcopy(const void *from, void *to, size_t size)", func(c *call) {
			c.Mem.Copy(c.Arg(1), c.Arg(0), c.Arg(2))
		}},
		{"void *memset(void *to, int value, size_t size)", memset},
		{"void bzero(void *to, size_t size)", func(c *call) { c.Mem.Fill(c.Arg(0), c.Arg(1), 0) }},
		{"int memcmp(const void *a, const void *b, size_t size)", memcmp},
		{"int bcmp(const void *a, const void *b, size_t size)", memcmp},
		{"void *memchr(const void *s, int c, size_t size)", memchr},
		{"size_t strlen(const char *s)", func(c *call) { c.Return(length(c, c.Arg(0), noLimit)) }},
		{"size_t strnlen(const char *s, size_t limit)", func(c *call) { c.Return(length(c, c.Arg(0), c.Arg(1))) }},
		{"int strcmp(const char *a, const char *b)", func(c *call) { compareStrings(c, noLimit, false) }},
		{"int strcoll(const char *a, const char *b)", func(c *call) { compareStrings(c, noLimit, false) }},
		{"int strncmp(const char *a, const char *b, size_t limit)", func(c *call) {
			compareStrings(c, c.Arg(2), false)
		}},
		{"int strcasecmp(const char *a, const char *b)", func(c *call) { compareStrings(c, noLimit, true) }},
		{"int strncasecmp(const char *a, const char *b, size_t limit)", func(c *call) {
			compareStrings(c, c.Arg(2), true)
		}},
		{"char *strcpy(char *to, const char *from)", func(c *call) { copyAt(c, 0, noLimit) }},
		{"char *stpcpy(char *to, const char *from)", func(c *call) { c.Return(c.Arg(0) + copyAt(c, 0, noLimit)) }},
		{"char *strncpy(char *to, const char *from, size_t size)", strncpy},
		{"char *strcat(char *to, const char *from)", func(c *call) {
			copyAt(c, length(c, c.Arg(0), noLimit), noLimit)
		}},
		{"char *strncat(char *to, const char *from, size_t limit)", func(c *call) {
			copyAt(c, length(c, c.Arg(0), noLimit), c.Arg(2))
		}},
		{"size_t strlcpy(char *to, const char *from, size_t size)", func(c *call) { copyWithin(c, 0) }},
		{"size_t strlcat(char *to, const char *from, size_t size)", func(c *call) {
			copyWithin(c, length(c, c.Arg(0), c.Arg(2)))
		}},
		{"char *strdup(const char *s)", func(c *call) { c.Return(c.NewCString(c.StringArg(0))) }},
		{"char *strndup(const char *s, size_t limit)", strndup},
		{"char *strchr(const char *s, int c)", strchr},
		{"char *strrchr(const char *s, int c)", func(c *call) {
			returnOffset(c, strings.LastIndexByte(c.StringArg(0)+"\x00", byte(c.Arg(1))))
		}},
		{"char *strstr(const char *s, const char *part)", func(c *call) {
			returnOffset(c, strings.Index(c.StringArg(0), c.StringArg(1)))
		}},
		{"char *strcasestr(const char *s, const char *part)", func(c *call) {
			returnOffset(c, strings.Index(folded(c, 0), folded(c, 1)))
		}},
		{"size_t strspn(const char *s, const char *set)", func(c *call) {
			c.Return(span(c, c.Arg(0), c.StringArg(1), true))
		}},
		{"size_t strcspn(const char *s, const char *set)", func(c *call) {
			c.Return(span(c, c.Arg(0), c.StringArg(1), false))
		}},
		{"char *strpbrk(const char *s, const char *set)", strpbrk},
		{"char *strtok(char *s, const char *separators)", strtok},
		{"char *strtok_r(char *s, const char *separators, char **rest)", strtokReentrant},
		{"char *strsep(char **rest, const char *separators)", strsep},
		{"char *strerror(int number)", strerror},
		{"int ffs(int value)", func(c *call) { c.ReturnInt((bits.TrailingZeros32(uint32(c.Arg(0))) + 1) % 33) }},
		{"int fls(int value)", func(c *call) { c.ReturnInt(bits.Len32(uint32(c.Arg(0)))) }},
	},
	OnlyRead: []string{"strcmp", "strncmp", "strcasecmp", "strlen", "strstr", "strchr", "memcmp"},
}

var libgenHeader = builtin.Header{
	Path: "libgen.h", Module: builtin.LibC,
	Functions: []row{
		{"char *basename(char *path)", func(c *call) { pathPart(c, path.Base) }},
		{"char *basename_r(const char *path, char *name)", func(c *call) {
			c.Return(putString(c.Process, c.Arg(1), path.Base(c.StringArg(0))))
		}},
		{"char *dirname(char *path)", func(c *call) { pathPart(c, dirname) }},
	},
}

func memmove(c *call) {
	c.Races.Access(c.Arg(1), c.Arg(2), machine.Reads)
	c.Races.Access(c.Arg(0), c.Arg(2), machine.Writes)
	c.Mem.Copy(c.Arg(0), c.Arg(1), c.Arg(2))
	c.Return(c.Arg(0))
}

func memset(c *call) {
	c.Races.Access(c.Arg(0), c.Arg(2), machine.Writes)
	c.Mem.Fill(c.Arg(0), c.Arg(2), byte(c.Arg(1)))
	c.Return(c.Arg(0))
}

func memcmp(c *call) {
	difference := 0
	for a, b, i := c.Arg(0), c.Arg(1), uint64(0); i < c.Arg(2) && difference == 0; i++ {
		c.Poll()
		difference = int(c.Mem.U8(a+i)) - int(c.Mem.U8(b+i))
	}
	c.ReturnInt(difference)
}

func memchr(c *call) {
	for i := range c.Arg(2) {
		c.Poll()
		if c.Mem.U8(c.Arg(0)+i) == byte(c.Arg(1)) {
			c.Return(c.Arg(0) + i)
			return
		}
	}
	c.Return(0)
}

func length(c *call, s, limit uint64) (n uint64) {
	for mem := c.Mem; n < limit && mem.U8(s+n) != 0; n++ {
		pollAtTimes(c, n)
	}
	c.Races.Access(s, n, machine.Reads)
	return n
}

// pollAtTimes lets Ctrl-C end a loop over bytes, without paying for that at each.
func pollAtTimes(c *call, index uint64) {
	if index%64 == 0 {
		c.Poll()
	}
}

func compareStrings(c *call, limit uint64, fold bool) {
	first, second := c.Arg(0), c.Arg(1)
	for i := range limit {
		pollAtTimes(c, i)
		a, b := int(c.Mem.U8(first+i)), int(c.Mem.U8(second+i))
		if fold {
			a, b = toLower(a), toLower(b)
		}
		if a != b || a == 0 {
			c.ReturnInt(a - b)
			return
		}
	}
	c.Return(0)
}

// copyAt copies at most limit bytes of the second argument to that offset in the
// first, which is the result, and adds a terminator. It gives the number copied.
func copyAt(c *call, offset, limit uint64) uint64 {
	n := length(c, c.Arg(1), limit)
	c.Races.Access(c.Arg(0)+offset, n+1, machine.Writes)
	c.Mem.Copy(c.Arg(0)+offset, c.Arg(1), n)
	c.Mem.SetU8(c.Arg(0)+offset+n, 0)
	c.Return(c.Arg(0))
	return n
}

func copyWithin(c *call, offset uint64) {
	whole := length(c, c.Arg(1), noLimit)
	if size := c.Arg(2); offset < size {
		copyAt(c, offset, size-offset-1)
	}
	c.Return(offset + whole)
}

func strncpy(c *call) {
	n := length(c, c.Arg(1), c.Arg(2))
	c.Mem.Copy(c.Arg(0), c.Arg(1), n)
	c.Mem.Fill(c.Arg(0)+n, c.Arg(2)-n, 0)
	c.Return(c.Arg(0))
}

func strndup(c *call) {
	c.Return(c.NewCString(string(c.Mem.Bytes(c.Arg(0), length(c, c.Arg(0), c.Arg(1))))))
}

// returnOffset returns a pointer into the first argument, or null for a negative offset.
func returnOffset(c *call, offset int) {
	c.Return(0)
	if offset >= 0 {
		c.Return(c.Arg(0) + uint64(offset))
	}
}

func folded(c *call, i int) string {
	text := []byte(c.StringArg(i))
	for at, b := range text {
		text[at] = byte(toLower(int(b)))
	}
	return string(text)
}

// span counts the bytes at s that are, or are not, in set.
func span(c *call, s uint64, set string, inside bool) (n uint64) {
	for ; ; n++ {
		c.Poll()
		if b := c.Mem.U8(s + n); b == 0 || strings.IndexByte(set, b) >= 0 != inside {
			return n
		}
	}
}

func strchr(c *call) {
	wanted := byte(c.Arg(1))
	at := c.Arg(0) + span(c, c.Arg(0), string([]byte{wanted}), false)
	if c.Mem.U8(at) != wanted {
		at = 0
	}
	c.Return(at)
}

func strpbrk(c *call) {
	at := c.Arg(0) + span(c, c.Arg(0), c.StringArg(1), false)
	if c.Mem.U8(at) == 0 {
		at = 0
	}
	c.Return(at)
}

// cut ends the string at its first separator, and gives what follows, or null.
func cut(c *call, s uint64) (rest uint64) {
	end := s + span(c, s, c.StringArg(1), false)
	if c.Mem.U8(end) == 0 {
		return 0
	}
	c.Mem.SetU8(end, 0)
	return end + 1
}

func nextToken(c *call, s uint64) (rest uint64) {
	c.Return(0)
	if s == 0 {
		return 0
	}
	s += span(c, s, c.StringArg(1), true)
	if c.Mem.U8(s) == 0 {
		return 0
	}
	c.Return(s)
	return cut(c, s)
}

func strtok(c *call) {
	s := stateOf(c.Process)
	s.nextToken = nextToken(c, cmp.Or(c.Arg(0), s.nextToken))
}

func strtokReentrant(c *call) {
	s := c.Arg(0)
	if s == 0 {
		s = c.Mem.U64(c.Arg(2))
	}
	c.Mem.SetU64(c.Arg(2), nextToken(c, s))
}

func strsep(c *call) {
	s := c.Mem.U64(c.Arg(0))
	if s != 0 {
		c.Mem.SetU64(c.Arg(0), cut(c, s))
	}
	c.Return(s)
}

func strerror(c *call) {
	c.Return(intern(c.Process, errorText(c.IntArg(0))))
}

func pathPart(c *call, part func(string) string) {
	const maxPath = 1024
	text := "."
	if c.Arg(0) != 0 {
		text = part(c.StringArg(0))
	}
	c.Return(0)
	if len(text) < maxPath {
		c.Return(putString(c.Process, static(c.Process, c.Frame.Fn.Name, maxPath), text))
	}
}

// dirname, unlike path.Dir, leaves dots in the path alone.
func dirname(name string) string {
	dir, _ := path.Split(strings.TrimRight(name, "/"))
	switch trimmed := strings.TrimRight(dir, "/"); {
	case trimmed != "":
		return trimmed
	case strings.HasPrefix(name, "/"):
		return "/"
	}
	return "."
}
