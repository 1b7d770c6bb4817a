package preprocess

import (
	flags "flag"
	"slices"
	"testing"

	"rtdb/internal/compiler/source"
)

// Whatever a module map holds, it names only headers of its own library.
func FuzzModuleMap(f *testing.F) {
	// Left to itself, Go spends a minute on shortening each input that reaches new code, and tries no other meanwhile.
	_ = flags.Set("test.fuzzminimizetime", "20x")
	f.Add("framework module Gong {\n  explicit module Loud { header \"Loud.h\" export * } // all\n}")
	files := []string{"Gong/Gong.h", "Gong/Loud.h", "Gong/module.modulemap"}
	library := NewHeaderMap("Gong", files)
	f.Fuzz(func(t *testing.T, text string) {
		disk := source.InMemory(map[string]string{"Gong/module.modulemap": text})
		for _, header := range library.submodules(disk, []string{"Loud"}) {
			if !slices.Contains(files, header) {
				t.Errorf("it names %q", header)
			}
		}
	})
}
