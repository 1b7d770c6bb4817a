package control

import (
	"errors"
	"io"
)

// A pipe can be read only once, but going backwards runs the program again. So the debugger keeps
// what any run has read, and each process reads that from the start before it asks the pipe for more.

const inputLimit = 256 << 20

var errInputLimit = errors.New("it is longer than rtdb's limit of 256 MiB")

// recordedInput is the program's standard input.
type recordedInput struct {
	source io.Reader
	data   []byte
	err    error // what ended the source
}

// An inputReader is one process's place in the input.
type inputReader struct {
	*recordedInput
	offset int
}

// Read waits for the source only if all that is recorded has been read, and may give fewer bytes than fit.
func (r *inputReader) Read(buffer []byte) (count int, err error) {
	if r.offset == len(r.data) && r.err == nil {
		count, r.err = r.source.Read(buffer)
		r.data = append(r.data, buffer[:count]...)
		if len(r.data) > inputLimit {
			r.err = errInputLimit
		}
	}
	if r.offset == len(r.data) {
		return 0, r.err
	}
	count = copy(buffer, r.data[r.offset:])
	r.offset += count
	return count, nil
}

// newStdin is standard input from its start, or nil if the program has none.
func (ctl *Controller) newStdin() io.Reader {
	if ctl.config.Stdin == nil {
		return nil
	}
	ctl.input.source = ctl.config.Stdin
	return &inputReader{recordedInput: &ctl.input}
}
