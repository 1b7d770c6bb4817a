package heap_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"rtdb/heap"
)

func newZone(t *testing.T, limit uint64) (*heap.Memory, *heap.Zone) {
	t.Helper()
	mem := heap.New()
	zone, err := heap.NewZone(mem,
		heap.ZoneConfig{Start: 1 << 32, Reserve: 4 * limit, Limit: limit, SmallLimit: 32 << 10, PageSize: 4 << 10})
	if err != nil {
		t.Fatal(err)
	}
	return mem, zone
}

// The sizes are libmalloc's tiny, small and large classes.
func TestSizeClasses(t *testing.T) {
	t.Parallel()
	_, zone := newZone(t, 1<<20)
	for request, want := range map[uint64]uint64{0: 16, 1: 16, 16: 16, 17: 32, 40: 48, 1008: 1008, 1009: 1024,
		1025: 1536, 32768: 32768, 32769: 36864} {
		if got := zone.Size(zone.Malloc(request)); got != want {
			t.Errorf("malloc_size(malloc(%d)) = %d, want %d", request, got, want)
		}
	}
}

func TestFreeRefusals(t *testing.T) {
	t.Parallel()
	_, zone := newZone(t, 1<<20)
	addr := zone.Malloc(32)
	for _, c := range []struct {
		addr uint64
		want error
	}{{addr + 16, heap.ErrNotAllocated}, {addr + 32, heap.ErrNotAllocated}, {8, heap.ErrNotAllocated}, {addr, nil},
		{addr, heap.ErrDoubleFree}} {
		if got := zone.Free(c.addr); !errors.Is(got, c.want) {
			t.Errorf("free(%#x) = %v, want %v", c.addr, got, c.want)
		}
	}
	if again := zone.Malloc(20); again != addr {
		t.Errorf("the freed block at %#x was not reused: got %#x", addr, again)
	}
	if zone.Malloc(1<<20) != 0 || zone.Malloc(1<<64-1) != 0 {
		t.Error("allocated past the limit")
	}
}

func TestBlocksStayApartAndAddressesAreReused(t *testing.T) {
	t.Parallel()
	mem, zone := newZone(t, 8<<20)
	random := rand.New(rand.NewPCG(3, 4))
	var live []uint64
	for range 20000 { // far more bytes in all than the zone has addresses
		if len(live) == 40 {
			i := random.IntN(len(live))
			addr := live[i]
			if mem.U64(addr) != addr || mem.U64(addr+zone.Size(addr)-8) != addr || zone.Free(addr) != nil {
				t.Fatalf("the block at %#x was overwritten or lost", addr)
			}
			live = slices.Delete(live, i, i+1)
		}
		addr := zone.Calloc(random.Uint64N(1 << (4 + random.IntN(14))))
		last := addr + zone.Size(addr) - 8
		if addr == 0 || addr%16 != 0 || mem.U64(addr) != 0 || mem.U64(last) != 0 {
			t.Fatalf("bad block at %#x", addr)
		}
		mem.SetU64(addr, addr)
		mem.SetU64(last, addr)
		mem.U64(last + 64)
		live = append(live, addr)
	}
	var listed []uint64
	for block := range zone.Blocks() {
		listed = append(listed, block.Addr)
	}
	slices.Sort(live)
	if !slices.Equal(listed, live) {
		t.Errorf("Blocks gives %x, want %x", listed, live)
	}
}

// Whoever keeps a Witness has to see that its memory is gone.
func TestWitnessOfAFreedLargeBlockFails(t *testing.T) {
	t.Parallel()
	mem, zone := newZone(t, 1<<20)
	block := zone.Malloc(64 << 10)
	mem.SetU64(block, 7)
	var witness heap.Witness
	if got := witness.Read(mem, block); got != 7 || !witness.Holds() {
		t.Fatalf("read %d", got)
	}
	if err := zone.Free(block); err != nil || witness.Holds() {
		t.Errorf("after Free: %v, %v", witness, err)
	}
}
