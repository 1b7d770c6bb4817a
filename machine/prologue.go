package machine

import (
	"slices"
	"unsafe"

	"rtdb/arch"
	"rtdb/heap"
	"rtdb/internal/host"
)

// An extent is how much of a call is wanted.
type extent uint8

const (
	wholeCall extent = iota
	wholeCallWithFrame
	onlyPrologue
)

// call is the whole of a usual call through the ABI: a messenger's jump, the prologue, the body and the return.
// It is one Go function because programs spend much of their time here, and whatever is unusual leaves it at once.
func (m *Machine) call(fn *Function, wanted extent) {
	if fn.Run == nil {
		if fn.Jump == nil || !m.IsUnobserved(fn) {
			m.callWithoutRun(fn)
			return
		}
		next := fn.Jump(m)
		if next == nil {
			m.callWithoutRun(fn)
			return
		}
		m.Steps++
		if next.Run == nil {
			m.callWithoutRun(next)
			return
		}
		fn = next
	}

	shape, caller := &fn.shape, m.top
	f, sp := caller.callee, m.SP()
	free, goStack := sp-m.Stack.Start, caller.goStack+shape.GoStack
	if f == nil || free <= shape.stackNeeded-1 || free > m.Stack.Size || goStack > goStackBudget {
		m.prepareCall(fn)
		m.call(fn, wanted)
		return
	}
	record := unsafe.Add(m.stackData, free-frameRecordSize)
	returnAddr := caller.PC
	*(*uint64)(record), *(*uint64)(unsafe.Add(record, 8)) = *m.abi.fp, returnAddr
	*m.abi.lr = returnAddr

	// The integer arguments are kept in the frame, as a debug build does. The stores are not a copy, whose wide loads
	// would stall on the registers' fresh values.
	switch x, s := &m.Regs.X, (*[argumentSlots]uint64)(unsafe.Add(record, -goArgumentsAt)); {
	case shape.hasFewWords:
		shape.words[0].store(record)
		shape.words[1].store(record)
		shape.words[2].store(record)
	case fn.Source != nil:
		storeParameters(shape.Parameters, record)
	case m.abi.x86:
		s[0], s[1], s[2], s[3], s[4], s[5] = x[arch.RDI], x[arch.RSI], x[arch.RDX], x[arch.RCX], x[arch.R8], x[arch.R9]
		s[6], s[7] = *(*uint64)(unsafe.Add(record, frameRecordSize)), *(*uint64)(unsafe.Add(record, frameRecordSize+8))
	default:
		s[0], s[1], s[2], s[3] = x[0], x[1], x[2], x[3]
		s[4], s[5], s[6], s[7] = x[4], x[5], x[6], x[7]
	}
	if fn.Leaf != nil && wanted == wholeCall {
		m.runLeaf(fn)
		return
	}

	host.Descend(f.Depth)
	f.Fn = fn
	f.record = record
	m.top = f
	f.Born = m.Steps
	f.goStack = goStack
	f.Claims = false
	f.PC = shape.body
	f.entrySP = sp
	f.FP = sp - frameRecordSize
	*m.abi.fp = f.FP
	m.setSP(sp - shape.stackNeeded)
	m.Steps++
	if m.Steps >= m.due.Load() || fn.traps != nil {
		m.reportPrologue(f)
	}
	if wanted == onlyPrologue {
		return
	}

	fn.Run(f)

	if !f.hasItsReturnAddress() || m.tailCall != nil || m.Steps+1 >= m.due.Load() || f.Caller.Fn.traps != nil {
		m.Leave(f)
		return
	}
	m.popFrame(f)
	m.Steps++
}

// A Leaf is the body of a function that calls nothing, in a form that needs no frame. The prologue has written to the
// simulated stack all the same, so the run does not depend on which form is used.
type Leaf struct {
	// Run goes from the argument registers to the result. It cannot fault: it reports false, with nothing changed.
	Run func(*Machine) bool
	// Steps counts the events of the whole call.
	Steps uint64
}

func (m *Machine) runLeaf(fn *Function) {
	leaf := fn.Leaf
	if fn.traps == nil && m.top.Fn.traps == nil && m.Steps+leaf.Steps < m.MayPass() && leaf.Run(m) {
		f := m.top.callee
		f.Fn, f.Born = fn, m.Steps // for CalleeSince
		m.Steps += leaf.Steps
	} else {
		m.call(fn, wholeCallWithFrame)
	}
}

// prepareCall is for a function's first call, a new depth, and a stack overflow.
func (m *Machine) prepareCall(fn *Function) {
	switch {
	case fn.shape.GoStack == 0:
		fn.shape = m.findShape(fn)
		fn.shape.stackNeeded = fn.shape.Size + frameRecordSize
	case m.top.callee == nil:
		m.nextFrame()
	case m.top.goStack+fn.shape.GoStack > goStackBudget:
		m.overflowGoStack(fn)
	default:
		m.overflowStack(m.SP()-fn.shape.stackNeeded, ": there is no room to call "+fn.Name)
	}
}

func (m *Machine) reportPrologue(f *Frame) {
	fn := f.Fn
	f.PC = fn.Addr
	m.Notify(Entry, f)
	if fn.Info == nil { // the stop counts as before the prologue, so `register write` changes an argument
		storeParameters(fn.shape.Parameters, f.record)
	}
	f.PC = fn.shape.body
}

// A Shape is what a function's prologue does.
type Shape struct {
	// Size is the room for locals, a multiple of 16.
	Size uint64
	// GoStack estimates the bytes of Go's stack that a call needs.
	GoStack int
	// Parameters are those that are simply stored.
	Parameters []Parameter

	// Most functions take one to three whole words, which need no loop. Then words has them, with the last repeated.
	hasFewWords bool
	words       [3]Parameter
	body        uint64 // the PC after the prologue
	// stackNeeded is 0 until the first call. Less one, that wraps round, so one test finds both that and a full stack.
	stackNeeded uint64
}

// A Parameter goes from a register to an offset from the frame pointer.
type Parameter struct {
	Register *uint64
	Offset   int
	// Size is 1, 2, 4 or 8 bytes.
	Size uint64
}

func (m *Machine) findShape(fn *Function) Shape {
	if fn.Source != nil {
		shape := fn.Source.Prepare()
		shape.body = fn.Addr
		shape.findWords()
		return shape
	}
	shape := Shape{Size: goVectorsAt, GoStack: goFunctionCost, Parameters: m.abi.goParameters}
	shape.body = fn.Addr + GoFunctionSize/2
	if fn.Info != nil { // these take no vectors, and a long chain of objects has to fit the stack while it is freed
		shape.Size = goArgumentsAt
	}
	return shape
}

func (shape *Shape) findWords() {
	params := shape.Parameters
	isNarrow := func(p Parameter) bool { return p.Size < heap.WordSize }
	if len(params) == 0 || len(params) > len(shape.words) || slices.ContainsFunc(params, isNarrow) {
		return
	}
	shape.hasFewWords = true
	for i := range shape.words {
		shape.words[i] = params[min(i, len(params)-1)]
	}
}

func (p *Parameter) store(record unsafe.Pointer) {
	*(*uint64)(unsafe.Add(record, p.Offset)) = *p.Register
}

func storeParameters(params []Parameter, record unsafe.Pointer) {
	for _, param := range params {
		at, value := unsafe.Add(record, param.Offset), *param.Register
		switch param.Size {
		case 4:
			*(*uint32)(at) = uint32(value)
		case 8:
			*(*uint64)(at) = value
		case 2:
			*(*uint16)(at) = uint16(value)
		default:
			*(*uint8)(at) = uint8(value)
		}
	}
}
