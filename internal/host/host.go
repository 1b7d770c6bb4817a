// Package host does for wasm in a browser the two things that Go's runtime does by itself everywhere else.
//
// Nothing preempts a goroutine there, and no message arrives until all of them wait. So a long run has to give way
// now and then, or nobody could stop it. And Go's calls use the JavaScript stack, which overflows after a few thousand
// and takes the whole instance with it. Go empties that stack whenever it switches goroutines, so deep recursion only
// has to switch now and then.
//
// On any other system those functions compile to nothing. GrowStack is for all systems.
package host

import (
	"runtime"
	"time"
)

// IsBrowser is a constant, so code that it guards costs other systems nothing.
const IsBrowser = runtime.GOOS == "js"

// lastGaveWay is shared by all debuggers, which is safe because a browser runs one goroutine at a time.
var lastGaveWay time.Time

// GiveWay lets the browser deliver its messages, if they have had to wait for a while.
func GiveWay() {
	const longestWait = 50 * time.Millisecond
	if IsBrowser && time.Since(lastGaveWay) > longestWait {
		time.Sleep(time.Millisecond)
		lastGaveWay = time.Now()
	}
}

// Descend belongs in each recursion whose depth the input decides.
func Descend(depth int) {
	const levelsBetweenSwitches = 64
	if IsBrowser && depth%levelsBetweenSwitches == levelsBetweenSwitches-1 {
		runtime.Gosched()
	}
}

var nestings int

// Nest is Descend for a recursion that does not count its depth. It counts calls instead, so it switches more often.
func Nest() {
	if IsBrowser {
		nestings++
		Descend(nestings)
	}
}

// GrowStack gives a new goroutine, in one step, the stack that starting a program takes. Left to itself Go would double
// the stack four times, and each time read the tables of every frame on it. The room is never touched, so it is free.
//
//go:noinline
func GrowStack() {
	if neverTrue {
		var room [48 << 10]byte
		use(room[:])
	}
}

// These keep the compiler from dropping GrowStack's frame.
var neverTrue bool

//go:noinline
func use([]byte) {}
