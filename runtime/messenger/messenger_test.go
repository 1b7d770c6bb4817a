package messenger

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"rtdb/arch"
	"rtdb/arch/asm"
	"rtdb/machine"
)

func onEveryTarget(t *testing.T, test func(*testing.T, *world)) {
	t.Helper()
	t.Parallel()
	for _, target := range arch.All() {
		t.Run(target.String(), func(t *testing.T) { test(t, newWorld(t, target)) })
	}
}

func (w *world) searchers() []*entry {
	return slices.DeleteFunc(slices.Clone(w.entries), func(e *entry) bool { return e.source == none })
}

func (w *world) randomSelector() uint64 { return 0x100003000 + w.random.Uint64N(1<<10) }

// randomClass has a cache that is often full, so that probes collide and wrap.
func (w *world) randomClass() (cls uint64, cached map[uint64]*machine.Function, sels []uint64) {
	capacity := w.t.Cache.InitialCapacity << w.random.IntN(4)
	limit := int(w.t.Cache.Limit(capacity))
	cached = map[uint64]*machine.Function{}
	for want := min(limit, 1+w.random.IntN(2*limit)); len(sels) < want; {
		if sel := w.randomSelector(); cached[sel] == nil {
			cached[sel], sels = w.methods[w.random.IntN(len(w.methods))], append(sels, sel)
		}
	}
	return w.class(capacity, cached, sels), cached, sels
}

func TestMachineCodeAndShortcutAgree(t *testing.T) {
	onEveryTarget(t, func(t *testing.T, w *world) {
		entries, declined := w.searchers(), 0
		for range 400 {
			e := entries[w.random.IntN(len(entries))]
			cls, cached, sels := w.randomClass()
			sel := sels[w.random.IntN(len(sels))]
			if w.random.IntN(4) == 0 {
				sel = w.randomSelector()
			}
			receiver := w.instance(cls)
			const basicTag, extendedTag = 0, 1
			kind := w.random.IntN(4)
			if kind == basicTag || kind == extendedTag {
				receiver = w.tagged(cls, kind == extendedTag)
			}
			first := receiver
			switch e.source {
			case fromArgument:
				first = cls
			case fromSuper, fromSuper2:
				first = w.super(e, receiver, cls)
			}
			regs := w.registers(e, first, sel)
			slow, _ := w.call(e.fn, regs, true)
			fast, taken := w.call(e.fn, regs, false)
			if slow != fast {
				t.Fatalf("%s:\n     CPU %x\nshortcut %x", e.name, slow, fast)
			}
			if again, _ := w.call(e.fn, regs, false); again != slow {
				t.Fatalf("%s:\n       CPU %x\nremembered %x", e.name, slow, again)
			}
			if !taken && cached[sel] != nil && kind != extendedTag {
				declined++
			}
			regs.X[w.roles(e).receiver] = receiver
			w.checkOutcome(t, e, slow, regs, cls, cached[sel])
		}
		if declined > 0 {
			t.Errorf("the shortcut left %d hits to the CPU", declined)
		}
	})
}

// checkOutcome holds a send to what the calling convention and the cache's contents demand.
func (w *world) checkOutcome(t *testing.T, e *entry, got outcome, sent machine.Registers, cls uint64,
	cached *machine.Function) {
	t.Helper()
	if e.source == fromArgument {
		var want uint64
		if cached != nil {
			want = w.m.FunctionPointer(cached.Addr)
		}
		if got.regs.X[0] != want || got.failure != 0 {
			t.Fatalf("cache_getImp gave %#x, want %#x", got.regs.X[0], want)
		}
		return
	}
	r, cpu := w.roles(e), w.t.CPU
	want := outcome{reached: "found", reported: [4]uint64{sent.X[r.receiver], cls, sent.X[r.selector], 0}}
	wantClass := cls
	if cached != nil {
		want.reached, want.reported[3] = cached.Name, 1
	} else {
		want.lookedUp = [4]uint64{sent.X[r.receiver], sent.X[r.selector], cls, 3 & allIf(w.t.Lookup.HasBehavior)}
		wantClass |= 2 & allIf(w.t.Messenger.MarksUncached)
	}
	if got.reached != want.reached || got.reported != want.reported || got.lookedUp != want.lookedUp ||
		got.regs.X[r.class] != wantClass {
		t.Fatalf("%s:\n got %x\nwant %x", e.name, got, want)
	}
	for _, register := range append([]int{0, cpu.IndirectResult}, cpu.Args...) {
		if got.regs.X[register] != sent.X[register] {
			t.Fatalf("%s changed %s", e.name, cpu.Name(register))
		}
	}
	if !slices.Equal(got.regs.V[:cpu.FloatArgs], sent.V[:cpu.FloatArgs]) {
		t.Fatalf("%s changed a vector argument", e.name)
	}
}

func TestNilReturnsZeros(t *testing.T) {
	onEveryTarget(t, func(t *testing.T, w *world) {
		for _, e := range w.searchers() {
			if e.source != fromIsa {
				continue
			}
			regs, cpu := w.registers(e, 0, w.randomSelector()), w.t.CPU
			regs.V[machine.ST0] = machine.Vector{1, 1}
			got, _ := w.call(e.fn, regs, true)
			if fast, _ := w.call(e.fn, regs, false); fast != got || got.reached != "" || got.failure != 0 {
				t.Fatalf("%s:\n     CPU %x\nshortcut %x", e.name, got, fast)
			}
			if e.stret {
				continue
			}
			results := append(slices.Clone(got.regs.V[:cpu.FloatResults]), got.regs.V[machine.ST0:][:e.x87]...)
			results = append(results, machine.Vector{got.regs.X[cpu.Results[0]], got.regs.X[cpu.Results[1]]})
			if slices.ContainsFunc(results, func(v machine.Vector) bool { return v != machine.Vector{} }) {
				t.Errorf("%s returned %x", e.name, results)
			}
		}
	})
}

// People write into caches by hand, so the two must also agree on what is no valid cache.
func TestTheyAgreeOnDamagedCaches(t *testing.T) {
	onEveryTarget(t, func(t *testing.T, w *world) {
		e, mem := w.entryOf(w.Send), w.m.Mem
		for range 200 {
			cls, _, sels := w.randomClass()
			object, buckets := w.instance(cls), mem.U64(cls+w.buckets)&w.t.Cache.BucketsMask
			regs := w.registers(e, object, sels[w.random.IntN(len(sels))])
			w.call(e.fn, regs, true)
			w.call(e.fn, regs, false) // the hit that this remembers must not outlive the damage
			word := []uint64{object, cls + w.buckets, cls + w.mask, buckets, buckets + 8, buckets + 16,
				buckets + 24}[w.random.IntN(7)]
			mem.SetU64(word, []uint64{0, 1, mem.U64(word) ^ 1<<w.random.IntN(64)}[w.random.IntN(3)])
			slow, _ := w.call(e.fn, regs, true)
			if fast, _ := w.call(e.fn, regs, false); slow != fast {
				t.Fatalf("\n     CPU %x\nshortcut %x", slow, fast)
			}
		}
	})
}

func TestForwardingEntryReachesTheRightHandler(t *testing.T) {
	onEveryTarget(t, func(t *testing.T, w *world) {
		const cached, missing = 0x100003f00, 0x100003f11
		w.found = w.ForwardImpcache
		object := w.instance(w.classWith(cached, w.ForwardImpcache))
		for _, e := range w.searchers() {
			want := "handler"
			if e.stret {
				want = "stret handler"
			}
			for i, sel := range []uint64{cached, cached, missing} {
				if e.source != fromIsa {
					continue
				}
				if got, _ := w.call(e.fn, w.registers(e, object, sel), i == 0); got.reached != want {
					t.Errorf("%s of %#x reached %q, want %q", e.name, sel, got.reached, want)
				}
			}
		}
	})
}

func TestMethodInvoke(t *testing.T) {
	onEveryTarget(t, func(t *testing.T, w *world) {
		const sel = 0x100003f00
		method := w.m.Calloc(24)
		w.m.Mem.SetU64(method, sel)
		w.m.Mem.SetU64(method+16, w.m.Sign(w.methods[1].Addr, machine.KeyIA, method+16))
		e := w.entryOf(w.Invoke)
		if got, _ := w.call(e.fn, w.registers(e, 8, method), true); got.reached != "b" ||
			got.regs.X[w.roles(e).selector] != sel {
			t.Errorf("got %x", got)
		}
	})
}

func TestStops(t *testing.T) {
	t.Parallel()
	const sel = 0x100003f00
	patch := func(code ...byte) func(*world, uint64) {
		return func(w *world, _ uint64) { _ = w.m.Patch(w.Send.Addr, code) }
	}
	for _, c := range []struct {
		target string
		damage func(w *world, cls uint64)
		want   string
	}{
		{"arm64e", func(w *world, cls uint64) {
			w.m.Mem.SetU64(w.m.Mem.U64(cls+w.buckets)&w.t.Cache.BucketsMask, w.methods[0].Addr)
		}, "pointer authentication failed"},
		{"ios", func(w *world, cls uint64) {
			w.m.Mem.SetU64(cls+w.buckets, w.m.Mem.U64(cls+w.buckets)|1)
		}, "preoptimized cache"},
		{"arm64", patch(0x20, 0x7c, 0x02, 0x9b), "does not know the instruction at 0x1202"},
		{"x86_64", patch(0x0f, 0xa2), "cpuid"},
		{"x86_64", patch(0x0f, 0x0b), "EXC_BAD_INSTRUCTION"},
		{"arm64", patch(0x00, 0x00, 0x00, 0x14), "step limit"}, // a branch to itself
	} {
		w := newWorld(t, arch.MustParse(c.target))
		cls := w.classWith(sel, w.methods[0])
		object := w.instance(cls)
		w.m.Invoke(w.Send.Addr, object, sel) // so that the old code is already decoded
		c.damage(w, cls)
		w.m.SetStepLimit(10000)
		if stop := w.m.Try(func() {
			w.m.Invoke(w.Send.Addr, object, sel)
		}); stop == nil || !strings.Contains(stop.Error(), c.want) {
			t.Errorf("%s: stopped with %v, want %q", c.target, stop, c.want)
		}
	}
}

// TestEncodingsMatchLLVM has llvm-mc assemble our disassembly of every messenger, and expects the same bytes.
func TestEncodingsMatchLLVM(t *testing.T) {
	t.Parallel()
	llvm, err := exec.LookPath("llvm-mc-19")
	if err != nil {
		t.Skip("llvm-mc-19 is not installed")
	}
	for _, triple := range []string{"arm64e", "x86_64"} {
		var text strings.Builder
		var want [][]byte
		for _, target := range arch.All() {
			if target.CPU.ARM == (triple == "arm64e") {
				want = append(want, newWorld(t, target).listing(&text)...)
			}
		}
		command := exec.Command(llvm, "-triple", triple+"-apple-macos11", "-show-encoding")
		command.Stdin = strings.NewReader(text.String())
		output, err := command.CombinedOutput()
		got := regexp.MustCompile(`.*encoding: \[(.*)\]`).FindAllStringSubmatch(string(output), -1)
		if err != nil || len(got) != len(want) {
			t.Fatalf("%v: %d instructions, want %d\n%.2000s", err, len(got), len(want), output)
		}
		for i, code := range want {
			var theirs []byte
			for b := range strings.SplitSeq(got[i][1], ",") {
				n, _ := strconv.ParseUint(b, 0, 8)
				theirs = append(theirs, byte(n))
			}
			if !bytes.Equal(theirs, code) {
				t.Errorf("%s: we have %x", got[i][0], code)
			}
		}
	}
}

// listing writes the messengers as assembly, and returns each instruction's bytes. llvm-mc leaves the distance of
// an x86_64 branch to the linker, so that is given as zero.
func (w *world) listing(text *strings.Builder) (instructions [][]byte) {
	for _, e := range w.entries {
		code := w.m.Mem.Bytes(e.fn.Addr, e.fn.Size)
		for pc := e.fn.Addr; len(code) > 0; {
			line := asm.Disassemble(w.t.CPU, code, pc)
			this := slices.Clone(code[:line.Len])
			before, isBranch := strings.CutSuffix(line.Operands, fmt.Sprintf("%#x", line.Target))
			isBranch = isBranch && line.Target != 0
			switch {
			case line.Mnemonic == "adrp":
				line.Operands += "*4096"
			case isBranch && w.t.CPU.ARM:
				line.Operands = fmt.Sprintf("%s#%d", before, int64(line.Target-pc))
			case isBranch:
				line.Mnemonic = "{disp32} " + line.Mnemonic
				binary.LittleEndian.PutUint32(this[line.Len-4:], 0)
			}
			fmt.Fprintln(text, line.Mnemonic, line.Operands)
			instructions = append(instructions, this)
			code = code[line.Len:]
			pc = pc + uint64(line.Len)
		}
	}
	return instructions
}

func BenchmarkSend(b *testing.B) {
	const cached, missing = 0x100003f00, 0x100003f11
	for _, spec := range []string{"arm64", "arm64e", "x86_64"} {
		for _, how := range []string{"shortcut", "hit on the CPU", "miss"} {
			b.Run(spec+"/"+how, func(b *testing.B) {
				w := newWorld(b, arch.MustParse(spec))
				w.found.Run, w.methods[0].Run = func(*machine.Frame) {}, func(*machine.Frame) {}
				object, sel := w.instance(w.classWith(cached, w.methods[0])), uint64(cached)
				if how == "miss" {
					sel = missing
				} else if how != "shortcut" {
					w.Send.Jump, w.Send.StandIn = nil, nil
				}
				for b.Loop() {
					w.m.Invoke(w.Send.Addr, object, sel)
				}
			})
		}
	}
}
