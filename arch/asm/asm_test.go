package asm_test

import (
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"rtdb/arch"
	"rtdb/arch/asm"
)

func Example() {
	a := asm.ARM64{Code: asm.Code{Origin: 0x1000}}
	a.Ldp(asm.Pair{First: 17, Second: 9, Base: 13, Offset: -16, Writeback: asm.PostIndex})
	fmt.Printf("% x  %s\n", a.Bytes(), asm.Disassemble(arch.Default().CPU, a.Bytes(), a.Origin).Text())
	// Output: b1 25 ff a8  ldp    x17, x9, [x13], #-0x10
}

func TestDisassemblyMatchesLLDB(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"arm64", "x86_64"} {
		data, err := os.ReadFile("testdata/" + name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		var pc uint64
		for _, row := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
			digits, want, _ := strings.Cut(strings.TrimSpace(row), "\t")
			code, _ := hex.DecodeString(digits)
			line := asm.Disassemble(arch.MustParse(name).CPU, code, pc)
			if got := strings.TrimSpace(line.Text()); got != want || line.Len != len(code) {
				t.Errorf("%s:\n got %s\nwant %s", digits, got, want)
			}
			pc += uint64(len(code))
		}
	}
}

// `x/i` takes any address, and `memory write` any bytes.
func TestAnyBytesAreSafe(t *testing.T) {
	t.Parallel()
	random := rand.NewChaCha8([32]byte{})
	for _, name := range []string{"arm64", "x86_64"} {
		cpu := arch.MustParse(name).CPU
		for i := range 30000 {
			code := make([]byte, 1+i%asm.MaxLen)
			_, _ = random.Read(code)
			line := asm.Disassemble(cpu, code, 0x1000)
			inst, ok := asm.Decode(cpu, code, 0x1000)
			if line.Mnemonic == "" || line.Len < 1 || line.Len > len(code) || ok && int(inst.Len) != line.Len {
				t.Fatalf("%x: %+v, %+v", code, line, inst)
			}
		}
	}
}
