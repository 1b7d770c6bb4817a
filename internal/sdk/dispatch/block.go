package dispatch

import (
	"rtdb/internal/sdk/builtin"
	"rtdb/layout"
)

var blockPart = builtin.Header{
	Path: dispatchPath, Module: builtin.LibDispatch,
	Text: []string{
		"typedef enum dispatch_block_flags_t : unsigned long { DISPATCH_BLOCK_BARRIER = 1, " +
			"DISPATCH_BLOCK_DETACHED = 2, DISPATCH_BLOCK_ASSIGN_CURRENT = 4, DISPATCH_BLOCK_NO_QOS_CLASS = 8, " +
			"DISPATCH_BLOCK_INHERIT_QOS_CLASS = 16, DISPATCH_BLOCK_ENFORCE_QOS_CLASS = 32 } dispatch_block_flags_t;",
	},
	Functions: []row{
		{"__attribute__((ns_returns_retained)) dispatch_block_t dispatch_block_create(dispatch_block_flags_t flags, " +
			"dispatch_block_t block)",
			func(c *call) { createBlock(c, c.Arg(1)) }},
		{"__attribute__((ns_returns_retained)) dispatch_block_t " +
			"dispatch_block_create_with_qos_class(dispatch_block_flags_t flags, qos_class_t qos, int priority, " +
			"dispatch_block_t block)",
			func(c *call) { createBlock(c, c.Arg(3)) }},
		{"void dispatch_block_cancel(dispatch_block_t block)",
			func(c *call) { c.Mem.SetU8(wrapperArg(c)+wrapperCancelled, 1) }},
		{"intptr_t dispatch_block_testcancel(dispatch_block_t block)",
			func(c *call) { c.Return(uint64(c.Mem.U8(wrapperArg(c) + wrapperCancelled))) }},
		{"intptr_t dispatch_block_wait(dispatch_block_t block, dispatch_time_t timeout)",
			func(c *call) { waitOnGroup(c, c.Mem.U64(wrapperArg(c)+wrapperGroup)) }},
		{"void dispatch_block_notify(dispatch_block_t block, dispatch_queue_t queue, dispatch_block_t notification)",
			func(c *call) { groupNotify(c, c.Mem.U64(wrapperArg(c)+wrapperGroup)) }},
	},
}

// What dispatch_block_create gives is a block of the library's own. It captures the program's, and a group that it
// leaves when it has first run.
const (
	blockDescriptor            = 24
	wrapperBlock, wrapperGroup = 32, 40
	wrapperBarrier             = 48
	wrapperCancelled           = 49
	wrapperRan                 = 50
	wrapperSize                = 56
)

func createBlock(c *call, block uint64) {
	const barrierFlag, oneReference = 1, 2
	s := stateOf(c)
	function := func(name string, body builtin.Func) uint64 {
		return c.FunctionPointer(c.Internal(builtin.LibDispatch, name, body).Addr)
	}
	if s.wrapperDescriptor == 0 {
		s.wrapperDescriptor = c.Calloc(32)
		c.SetWords(s.wrapperDescriptor,
			[]uint64{0, wrapperSize, 0, function("_dispatch_block_destroy", destroyWrapper)})
	}
	group := c.New("OS_dispatch_group", 0)
	s.Add(group+counter, 1)
	wrapper := c.Calloc(wrapperSize)
	c.SetWords(wrapper, []uint64{
		c.Class("__NSMallocBlock__"), layout.BlockOnHeap | layout.BlockHasHelpers | oneReference,
		function("_dispatch_block_invoke_direct", invokeWrapper), s.wrapperDescriptor,
		c.CopyBlock(block), group, c.Arg(0) & barrierFlag,
	})
	c.Return(wrapper)
}

func (s *state) isWrapper(block uint64) bool {
	return s.wrapperDescriptor != 0 && s.p.Mem.U64(block+blockDescriptor) == s.wrapperDescriptor
}

func wrapperArg(c *call) uint64 {
	if !stateOf(c).isWrapper(c.Arg(0)) {
		c.Trap(clientBug + "Invalid block object passed to " + c.Frame.Fn.Name + "()")
	}
	return c.Arg(0)
}

// isBarrier reports whether a block was made with DISPATCH_BLOCK_BARRIER.
func (s *state) isBarrier(block uint64) bool {
	return s.isWrapper(block) && s.p.Mem.U8(block+wrapperBarrier) != 0
}

func invokeWrapper(c *call) {
	wrapper := c.Arg(0)
	if c.Mem.U8(wrapper+wrapperCancelled) == 0 {
		c.CallBlock(c.Mem.U64(wrapper + wrapperBlock))
	}
	if c.Mem.U8(wrapper+wrapperRan) == 0 {
		c.Mem.SetU8(wrapper+wrapperRan, 1)
		stateOf(c).leave(c.Retain(c.Mem.U64(wrapper + wrapperGroup)))
	}
}

func destroyWrapper(c *call) {
	c.Release(c.Mem.U64(c.Arg(0) + wrapperBlock))
	c.Release(c.Mem.U64(c.Arg(0) + wrapperGroup))
}
