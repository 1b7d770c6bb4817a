package machine

import (
	"cmp"
	"fmt"
	"io"
	"math/bits"
	"slices"
	"strings"

	"rtdb/internal/pick"
)

// A race is reported in ThreadSanitizer's words, once for each pair of instructions and once for each address.

// RaceStatus is the exit status of a program in which a race was reported.
const RaceStatus = 66

// report prints a race between two accesses to the word at addr, in ThreadSanitizer's form.
func (d *RaceDetector) report(word uint64, now, earlier access) {
	a, b := d.stacks.nodes[now.stack].pc, d.stacks.nodes[earlier.stack].pc
	addr := now.addrIn(word)
	pair, place := [2]uint64{min(a, b), max(a, b)}, [2]uint64{0, addr}
	if d.reported[pair] || d.reported[place] || d.isIgnored(now) || d.isIgnored(earlier) {
		return
	}
	d.reported[pair], d.reported[place] = true, true
	d.count++

	const rule = "==================\n"
	var text strings.Builder
	fmt.Fprintf(&text, rule+"WARNING: ThreadSanitizer: data race (pid=%d)\n", d.m.PID)
	d.writeAccess(&text, "", word, now)
	d.writeAccess(&text, "previous ", word, earlier)
	d.writeLocation(&text, addr)
	d.writeThread(&text, d.owner(now))
	d.writeThread(&text, d.owner(earlier))
	summary := "data race"
	pcs := d.stacks.addresses(now.stack)
	if at := slices.IndexFunc(pcs, func(pc uint64) bool { return d.Locate(pc) != "" }); at >= 0 {
		summary += " " + d.Locate(pcs[at]) + " in " + d.m.FunctionAt(pcs[at]).Name
	}
	fmt.Fprintf(d.m.Stderr, "%sSUMMARY: ThreadSanitizer: %s\n"+rule, &text, summary)
	if d.OnRace != nil {
		d.OnRace(summary)
	}
}

// addrIn is the address of the access's first byte.
func (a access) addrIn(word uint64) uint64 { return word + uint64(bits.TrailingZeros8(a.bytes)) }

// isIgnored reports whether an access was made while an object was being destroyed or a class initialized.
// libobjc orders those with every other use, but out of the sanitizer's sight, so clang has it ignore them.
func (d *RaceDetector) isIgnored(a access) bool {
	return slices.ContainsFunc(d.stacks.addresses(a.stack), func(pc uint64) bool {
		fn := d.m.FunctionAt(pc)
		if fn == nil {
			return false
		}
		_, selector, _ := strings.Cut(fn.Name, " ")
		return selector == "dealloc]" || selector == ".cxx_destruct]" || selector == "initialize]" ||
			strings.HasPrefix(fn.Name, "__destroy_helper_block") ||
			strings.HasPrefix(fn.Name, "__Block_byref_object_dispose")
	})
}

// sanitizerName numbers threads from T1, so the debugger's thread #2 is T1.
func sanitizerName(t *Thread) string {
	if t.Number == 1 {
		return "main thread"
	}
	return fmt.Sprintf("thread T%d", t.Number-1)
}

func capitalized(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func (d *RaceDetector) writeAccess(w io.Writer, prefix string, word uint64, a access) {
	kind := [...]string{"read", "write", "atomic read", "atomic write"}[a.kind]
	fmt.Fprintf(w, "  %s of size %d at %#012x by %s:\n", capitalized(prefix+kind), bits.OnesCount8(a.bytes),
		a.addrIn(word), sanitizerName(d.owner(a).thread))
	d.writeStack(w, a.stack)
}

func (d *RaceDetector) writeStack(w io.Writer, id stackID) {
	const mostFrames = 64
	pcs := d.stacks.addresses(id)
	for i, pc := range pcs[:min(len(pcs), mostFrames)] {
		if fn := d.m.FunctionAt(pc); fn != nil {
			fmt.Fprintf(w, "    #%d %s %s (%s+%#x)\n", i, fn.Name, cmp.Or(d.Locate(pc), "<null>"), fn.Module.Name,
				pc-fn.Module.Text.Start)
		}
	}
	fmt.Fprintln(w)
}

func (d *RaceDetector) writeLocation(w io.Writer, addr uint64) {
	if symbol, ok := d.m.SymbolAt(addr); ok {
		fmt.Fprintf(w, "  Location is global '%s' of size %d at %#012x\n\n", symbol.Name, symbol.Size,
			symbol.Addr)
	} else if block, ok := d.m.Heap.BlockAt(addr); ok {
		fmt.Fprintf(w, "  Location is heap block of size %d at %#012x\n\n", block.Size, block.Addr)
	}
	for _, t := range d.m.Threads() {
		if t.Stack.Contains(addr) {
			fmt.Fprintf(w, "  Location is stack of %s.\n\n", sanitizerName(t))
		}
	}
}

func (d *RaceDetector) writeThread(w io.Writer, o columnOwner) {
	if o.thread.Number == 1 {
		return
	}
	state := pick.If(o.thread.ended, "finished", "running")
	fmt.Fprintf(w, "  %s (tid=%d, %s) ", capitalized(sanitizerName(o.thread)), o.thread.ID, state)
	if o.thread.IsWorker {
		fmt.Fprint(w, "is a GCD worker thread\n\n")
		return
	}
	fmt.Fprintf(w, "created by %s at:\n", sanitizerName(o.parent))
	d.writeStack(w, o.created)
}

// exitStatus is what becomes of the status that the program exits with.
func (d *RaceDetector) exitStatus(status int) int {
	if d == nil || d.count == 0 {
		return status
	}
	fmt.Fprintf(d.m.Stderr, "ThreadSanitizer: reported %d warnings\n", d.count)
	return RaceStatus
}
