package runtime_test

import (
	"fmt"
	"log"

	"rtdb/arch"
	"rtdb/runtime"
)

// A class is built and sent messages with no source text. In this release the message that
// triggers +initialize is not cached.
func Example() {
	rt, err := runtime.NewProcess(arch.MustParse("x86_64/macos/818.2"), runtime.Options{})
	if err != nil {
		log.Fatal(err)
	}
	err = rt.Run(func() {
		double := rt.RegisterName("double:")
		imp := rt.NewIMP("-[Abacus double:]", func(m runtime.Message) uint64 { return 2 * m.Arg(0) })

		cls := rt.AllocateClass(0, "Abacus", 0)
		rt.AddMethod(cls, runtime.NewMethod{Sel: double, IMP: imp, Types: rt.CString("q@:q")})
		// A root class inherits no +initialize, so it needs one of its own.
		initialize := rt.NewIMP("+[Abacus initialize]", func(runtime.Message) uint64 { return 0 })
		rt.AddMethod(rt.Isa(cls), runtime.NewMethod{Sel: rt.Sel("initialize"), IMP: initialize})
		rt.RegisterClass(cls)

		abacus := rt.CreateInstance(cls, 0)
		for range 2 {
			answer, cache := rt.Send(abacus, double, 21), rt.Cache(cls)
			fmt.Printf("%d, with mask %d and %d occupied\n", answer, cache.Mask, cache.Occupied)
		}
	})
	if err != nil {
		log.Fatal(err)
	}

	// Output:
	// 42, with mask 0 and 0 occupied
	// 42, with mask 3 and 1 occupied
}
