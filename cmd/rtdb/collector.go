package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Go collects whenever the heap has doubled. rtdb's is mostly small, and half of that is the simulated stack, so it
// would collect every few hundred expressions. Here a small heap gets room to grow, and a large one the usual pace.

const (
	leastGrowth = 32 << 20 // between two collections
	// firstPercent is of the 4 MiB that Go takes a new heap to be. It spares a short run any collection.
	firstPercent = 800
)

func paceCollector() {
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), usualMemory))
	usual := debug.SetGCPercent(firstPercent)
	if usual < 0 { // GOGC=off
		debug.SetGCPercent(usual)
		return
	}
	adjustAfterNextCollection(usual)
}

func adjustPace(usual int) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent := min(100*leastGrowth/max(live[0].Value.Uint64(), 1), firstPercent)
	debug.SetGCPercent(max(usual, int(percent)))
	adjustAfterNextCollection(usual)
}

// adjustAfterNextCollection hangs adjustPace on an object that is already garbage.
func adjustAfterNextCollection(usual int) { runtime.AddCleanup(new([32]byte), adjustPace, usual) }

// Go lets garbage grow as large as what is live, and a built-in that works on a huge string leaves several copies. So
// the collector is told to aim for twice the program's heap limit, which is usually 1 GiB.
const (
	usualMemory = 2 << 30
	leastMemory = 256 << 20
)

// aimForHeapLimit follows --heap-limit, unless GOMEMLIMIT or a test has chosen the aim.
func aimForHeapLimit(limit uint64) {
	if limit != 0 && debug.SetMemoryLimit(-1) == usualMemory {
		debug.SetMemoryLimit(max(2*int64(limit), leastMemory))
	}
}
