package libc

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/threads"
)

const endOfFile = -1

// An input is text that is being read: standard input, or the string that sscanf was given.
// It takes a line at a time from the host, so a program can answer one before the next is typed.
type input struct {
	p      *process
	source *bufio.Reader // nil if line is all there is
	line   string
	at     int // in line
	taken  int // bytes so far
	ended  bool
}

// Init implements builtin.State, for standard input.
func (in *input) Init(p *process) { in.p, in.source = p, bufio.NewReader(p.Stdin) }

// rest is the unread part of the current line. It is empty only at the end of the input.
func (in *input) rest() string {
	if in.at == len(in.line) && in.source != nil && !in.ended {
		line, err := in.source.ReadString('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			in.p.NotSimulated("cannot read standard input: " + err.Error())
		}
		in.line, in.at = line, 0
		in.ended = line == ""
	}
	return in.line[in.at:]
}

func (in *input) skip(count int) {
	in.at += count
	in.taken += count
}

// take reads at most limit bytes. From each line it takes as many as wanted says, and stops if that is not all.
func (in *input) take(limit uint64, wanted func(rest string) int) []byte {
	var text []byte
	for uint64(len(text)) < limit {
		in.p.Poll()
		rest := in.rest()
		rest = rest[:min(uint64(len(rest)), limit-uint64(len(text)))]
		count := wanted(rest)
		text = append(text, rest[:count]...)
		in.skip(count)
		if rest == "" || count < len(rest) {
			break
		}
	}
	return text
}

func everything(rest string) int { return len(rest) }

// takeLine reads up to and including the next delimiter, but no more than limit bytes.
func (in *input) takeLine(limit uint64, delimiter byte) []byte {
	text := in.take(limit, func(rest string) int {
		if at := strings.IndexByte(rest, delimiter); at >= 0 {
			return at
		}
		return len(rest)
	})
	if uint64(len(text)) < limit {
		text = append(text, in.take(1, everything)...)
	}
	return text
}

const noInput = "the program has no standard input here: pipe some to 'rtdb run' or 'rtdb -b'"

func standardInput(c *call) *input {
	if c.Stdin == nil {
		c.NotSimulated(c.Frame.Fn.Name + " cannot read, as " + noInput)
	}
	return builtin.StateOf[input](c.Process)
}

// inputArg is for the FILE that is the i'th argument.
func inputArg(c *call, i int) *input { return inputAt(c, fileno(c, i)) }

func inputAt(c *call, fd int) *input {
	if fd != 0 {
		builtin.HostAccess(c)
	}
	return standardInput(c)
}

// getchar goes on without an input, since programs end with it to keep a window open.
func getchar(c *call) {
	in, hasAlarm := builtin.StateOf[input](c.Process), stateOf(c.Process).alarm.Due != 0
	if in.taken == 0 && !in.ended && c.HasOtherWork() && !hasAlarm {
		threads.Of(c.Process).WaitForUser()
	}
	if c.Stdin == nil {
		c.Note("getchar gives EOF, as " + noInput)
		c.ReturnInt(endOfFile)
		return
	}
	getByte(c, standardInput(c))
}

func getByte(c *call, in *input) {
	rest := in.rest()
	if rest == "" {
		c.ReturnInt(endOfFile)
		return
	}
	in.skip(1)
	c.Return(uint64(rest[0]))
}

func ungetc(c *call) {
	in, char := inputArg(c, 1), byte(c.Arg(0))
	switch {
	case c.IntArg(0) == endOfFile:
		c.ReturnInt(endOfFile)
		return
	case in.at > 0 && in.line[in.at-1] == char:
		in.at--
	default:
		in.line, in.at = string([]byte{char})+in.line[in.at:], 0
	}
	in.ended = false
	c.Return(uint64(char))
}

func fgets(c *call) {
	in, size := inputArg(c, 2), c.IntArg(1)
	if size <= 0 || size > 1 && in.rest() == "" {
		c.Return(0)
		return
	}
	c.Return(putString(c.Process, c.Arg(0), string(in.takeLine(uint64(size-1), '\n'))))
}

func gets(c *call) {
	line := string(standardInput(c).takeLine(noLimit, '\n'))
	if line == "" {
		c.Return(0)
		return
	}
	c.Return(putString(c.Process, c.Arg(0), strings.TrimSuffix(line, "\n")))
}

// getDelimited is getline and getdelim, which grow the caller's buffer.
func getDelimited(c *call, delimiter byte, in *input) {
	line := in.takeLine(noLimit, delimiter)
	buffer, needed := c.Mem.U64(c.Arg(0)), uint64(len(line))+1
	if buffer == 0 || c.Mem.U64(c.Arg(1)) < needed {
		buffer = c.Realloc(buffer, needed)
		c.Mem.SetU64(c.Arg(0), buffer)
		c.Mem.SetU64(c.Arg(1), needed)
	}
	putString(c.Process, buffer, string(line))
	if len(line) == 0 {
		c.ReturnInt(endOfFile)
		return
	}
	c.ReturnInt(len(line))
}

func fread(c *call) {
	data := inputArg(c, 3).take(c.Arg(1)*c.Arg(2), everything)
	c.Mem.Write(c.Arg(0), data)
	c.Return(uint64(len(data)) / max(c.Arg(1), 1))
}

// read gives at most a line, as it would from a terminal.
func read(c *call) {
	data := inputAt(c, c.IntArg(0)).takeLine(c.Arg(2), '\n')
	c.Mem.Write(c.Arg(1), data)
	c.ReturnInt(len(data))
}

func feof(c *call) {
	c.ReturnBool(fileno(c, 0) == 0 && builtin.StateOf[input](c.Process).ended)
}

func clearerr(c *call) {
	if fileno(c, 0) == 0 {
		builtin.StateOf[input](c.Process).ended = false
	}
}
