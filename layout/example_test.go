package layout_test

import (
	"fmt"

	"rtdb/arch"
	"rtdb/layout"
)

func Example() {
	for _, release := range []string{"818.2", "906"} {
		objc4 := layout.NewObjC4(arch.MustParse(release))
		f, _ := objc4.Field("cache_t", "_occupied")
		fmt.Printf("%s: %s at %d\n", release, f.Type.Declare(f.Name), f.Offset)
	}
	// Output:
	// 818.2: uint16_t _occupied at 14
	// 906: uint16_t _occupied at 12
}

func ExampleStruct() {
	t := layout.Struct("Lamp",
		layout.Field{Name: "on", Type: layout.UInt, BitField: true, Width: 1},
		layout.Field{Name: "level", Type: layout.Int, BitField: true, Width: 7},
		layout.Field{Name: "label", Type: layout.CString})
	fmt.Println(t, t.Size, layout.Encode(t), layout.PointerTo(layout.ArrayOf(t, 2)).Display())
	// Output: struct Lamp 16 {Lamp=b1b7*} Lamp (*)[2]
}
