package runtime

import "rtdb/machine"

// entryPoints are the routines that the runtime's own code calls. Compiled code finds the others by name.
type entryPoints struct {
	mallocRoutines
	allocationRoutines
	deallocationRoutines
	countingRoutines
	weakRoutines
	cacheRoutines
	lookupRoutines
	initializeRoutines
	realizationRoutines
	launchRoutines
	waitingRoutines
	attachmentRoutines
	poolRoutines
	associationRoutines
	blockRoutines
	failureRoutines

	instanceMethod, implementation, setImplementation, responds *machine.Function
}

func (r *Runtime) defineEntryPoints() error {
	r.defineRealizationRoutines()
	r.defineLaunchRoutines()
	r.defineAttachmentRoutines()
	r.defineInitializeRoutines()
	r.defineHelpers()
	r.defineLookupRoutines()
	r.defineCacheRoutines()
	r.defineMethodQueries()
	r.defineSetImplementation()
	r.defineAllocationRoutines()
	r.defineDeallocationRoutines()
	r.defineCountingRoutines()
	r.defineWeakRoutines()
	r.definePoolRoutines()
	r.defineAssociationRoutines()
	r.defineResultRoutines()
	r.defineFailureRoutines()
	r.defineExceptionRoutines()
	blocks, err := r.moduleAfter(r.Module, BlocksModuleName)
	if err != nil {
		return err
	}
	r.defineBlockRoutines(blocks)
	malloc, err := r.moduleAfter(blocks, MallocModuleName)
	if err != nil {
		return err
	}
	r.defineMalloc(malloc)
	fn := &r.fn
	onlyReading := []*machine.Function{
		fn.instanceSize, fn.retainCount, r.search.ancestry, r.search.class, r.search.list, r.search.sorted,
		r.search.weakEntry,
	}
	for _, routine := range onlyReading {
		routine.OnlyReads = true
	}
	r.Stages = Stages{
		LookUp: fn.lookUp, Realize: fn.realize, Initialize: fn.initialize, SearchClass: r.search.class,
		ResolveInstance: fn.resolveInstance, ResolveClass: fn.resolveClass,
		LogAndFill: fn.logAndFill, Fill: fn.fill, Insert: fn.insert,
	}
	return nil
}

// moduleAfter maps a small library just above another.
func (r *Runtime) moduleAfter(below *machine.Module, name string) (*machine.Module, error) {
	const size = 64 << 10
	return r.Machine.NewModule(name, below.Data.Start+below.Data.Size, size, size)
}
