package heap_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"rtdb/heap"
)

func Example() {
	mem := heap.New()
	_ = mem.Map(heap.Region{Name: "data", Start: 0x1000, Size: heap.PageSize, Perm: heap.ReadWrite})
	mem.SetU64(0x1000, 0x1122334455667788)
	fmt.Printf("%#x\n", mem.U16(0x1006))

	_, err := mem.PeekU64(0x10)
	fmt.Println(err)
	// Output:
	// 0x1122
	// memory read failed for 0x10
}

func mapped(t *testing.T, regions ...heap.Region) *heap.Memory {
	t.Helper()
	mem := heap.New()
	for _, region := range regions {
		if err := mem.Map(region); err != nil {
			t.Fatal(err)
		}
	}
	return mem
}

func faultOf(access func()) (fault heap.Fault) {
	defer func() { fault, _ = recover().(heap.Fault) }()
	access()
	return fault
}

func TestFaults(t *testing.T) {
	t.Parallel()
	mem := mapped(t,
		heap.Region{Name: "text", Start: 0x4000, Size: 0x1000, Perm: heap.Read},
		heap.Region{Name: "data", Start: 0x5000, Size: 0x1000, Perm: heap.ReadWrite})
	mem.U8(0x4000) // a cached read must not let a write through
	for name, c := range map[string]struct {
		access func()
		want   heap.Fault
	}{
		"null":          {func() { mem.U64(0) }, heap.Fault{Addr: 0, Access: heap.Read}},
		"second page":   {func() { mem.U8(0x1000) }, heap.Fault{Addr: 0x1000, Access: heap.Read}},
		"top":           {func() { mem.U64(1<<64 - 4) }, heap.Fault{Addr: 1<<64 - 4, Access: heap.Read}},
		"read-only":     {func() { mem.SetU8(0x4000, 1) }, heap.Fault{Addr: 0x4000, Access: heap.Write, Mapped: true}},
		"over the edge": {func() { mem.U64(0x5ffc) }, heap.Fault{Addr: 0x6000, Access: heap.Read}},
		"wild size":     {func() { mem.Bytes(0x5000, 1<<60) }, heap.Fault{Addr: 0x6000, Access: heap.Read}},
	} {
		if got := faultOf(c.access); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
	if err := mem.Poke(0x4fff, []byte{1, 2}); err != nil || mem.U16(0x4fff) != 0x0201 {
		t.Errorf("the debugger could not write to read-only memory: %v", err)
	}
	if err := mem.Poke(0x5fff, []byte{1, 2}); err == nil || mem.U8(0x5fff) != 0 {
		t.Errorf("a write that fails must change nothing: %v", err)
	}
	if mem.Map(heap.Region{Name: "again", Start: 0x3000, Size: 0x1001}) == nil {
		t.Error("mapped two regions over each other")
	}
}

func TestAgreesWithASlice(t *testing.T) {
	t.Parallel()
	const start, size = 0x7000, 5 * heap.PageSize
	mem, model := mapped(t, heap.Region{Start: start, Size: size, Perm: heap.ReadWrite}), make([]byte, size)
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		n := random.Uint64N(2 * heap.PageSize)
		at, from := random.Uint64N(size-n-8), random.Uint64N(size-n)
		switch value := random.Uint64(); random.IntN(3) {
		case 0:
			mem.Copy(start+at, start+from, n)
			copy(model[at:at+n], model[from:from+n])
		case 1:
			mem.Fill(start+at, n/8, byte(value))
			copy(model[at:], bytes.Repeat([]byte{byte(value)}, int(n/8)))
		default:
			mem.SetU64(start+at, value)
			for i := range uint64(8) {
				model[at+i] = byte(value >> (8 * i))
			}
		}
		if !bytes.Equal(mem.Bytes(start, size), model) {
			t.Fatal("memory differs from the model")
		}
	}
}

func TestWatchFiresOnOverlapOnly(t *testing.T) {
	t.Parallel()
	mem := mapped(t, heap.Region{Start: 0x1000, Size: 0x1000, Perm: heap.ReadWrite})
	mem.SetU64(0x1000, 0) // cached before the watch is set
	var got []heap.Access
	mem.OnWatch = func(a heap.Access) { got = append(got, a) }
	mem.SetWatches([]heap.Watch{{Addr: 0x1010, Size: 4, Kinds: heap.Write}})
	mem.SetU64(0x1008, 1)
	mem.SetU64(0x1009, 1)
	mem.U32(0x1010)
	mem.SetU8(0x1013, 1)
	mem.SetU8(0x1014, 1)
	if want := []heap.Access{{Addr: 0x1009, Size: 8, Kind: heap.Write},
		{Addr: 0x1013, Size: 1, Kind: heap.Write}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEqualsSeesEveryKindOfWrite(t *testing.T) {
	t.Parallel()
	const start, size = 0x10000, 6 * heap.PageSize
	random := rand.New(rand.NewPCG(1, 2))
	mem := mapped(t, heap.Region{Name: "data", Start: start, Size: size + 8, Perm: heap.ReadWrite})
	writes := []func(addr uint64, value byte){
		mem.SetU8,
		func(addr uint64, value byte) { mem.SetU64(addr, uint64(value)) },
		func(addr uint64, value byte) { mem.Fill(addr, 3, value) },
		func(addr uint64, value byte) { _ = mem.Poke(addr, []byte{value}) },
	}
	for range 300 {
		offset := random.Uint64N(size)
		addr, length := start+offset, random.Uint64N(size-offset)
		kept := mem.Bytes(addr, length)
		for range 4 {
			if got, want := mem.Equals(addr, kept), bytes.Equal(mem.Bytes(addr, length), kept); got != want {
				t.Fatalf("Equals(%#x, %d bytes) = %t", addr, length, got)
			}
			writes[random.IntN(len(writes))](start+random.Uint64N(size), byte(random.Uint32()))
		}
	}
}
