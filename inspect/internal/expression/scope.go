package expression

import (
	"slices"
	"strings"

	"rtdb/internal/compiler/check"
	"rtdb/internal/compiler/ir"
	"rtdb/layout"
	"rtdb/machine"
)

// names answers the checker's questions about the text that is being compiled. There is one for all expressions, since
// making its functions anew would be much of the cost of each.
type names struct {
	scope check.Scope
	p     *process
	// frame may be nil. code learns which variables and registers the text uses.
	frame *machine.Frame
	code  *code
}

func (n *names) prepare() {
	n.scope = check.Scope{
		Lookup: n.variable, Private: n.libobjcVariable,
		Routine:  func(name string) *layout.Type { return n.p.RT.RoutineType(name) },
		HasClass: func(name string) bool { return n.p.RT.FindClass(name) != 0 },
		Struct: func(tag string, ivars check.IvarFinder) *layout.Type {
			return n.p.loaded.ListedStruct(tag, n.scope.Func, ivars)
		},
	}
}

// scopeOf gives the checker a frame's names and the $ names, and notes in c those that it uses.
func (ev *Evaluator) scopeOf(f *machine.Frame, c *code) check.Scope {
	n := &ev.names
	n.p = ev.current() // loading uses the checker, so it cannot wait until the checker asks
	n.frame, n.code = f, c
	n.scope.Func, n.scope.Pos = nil, 0
	if f != nil && f.Fn.IsUsers() {
		source := n.p.loaded.Interp.Code(f.Fn)
		n.scope.Func, n.scope.Pos = source.Func, source.PointAt(f.PC).Pos
	}
	return n.scope
}

// variable finds a $ variable, a register, or a variable of one of libobjc's frames.
func (n *names) variable(name string) *ir.Var {
	ev, c := n.p.ev, n.code
	if known := ev.persistent(name); known != nil {
		v := known.bind(ev)
		if v != nil {
			c.variables = append(c.variables, v)
		}
		return v
	}
	if n.frame == nil {
		return nil
	}
	if strings.HasPrefix(name, "$") {
		return ev.bindRegister(name, c)
	}
	for _, v := range RuntimeVariables(n.frame) {
		if v.Name == name {
			bound := &ir.Var{Name: name, Type: v.Type, Storage: ir.FrameSlot, Address: v.Addr - n.frame.FP}
			if c.reads == nil {
				c.reads = map[*ir.Var]machine.Variable{}
			}
			c.reads[bound] = v.Variable
			return bound
		}
	}
	return nil
}

func (n *names) libobjcVariable(name string) *ir.Var {
	for _, s := range n.p.RT.Module.Symbols() {
		if s.Name == name && s.Type != nil {
			return &ir.Var{Name: name, Type: s.Type, Storage: ir.Absolute, Address: s.Addr}
		}
	}
	return nil
}

func (ev *Evaluator) bindRegister(name string, c *code) *ir.Var {
	r, err := LookupRegister(ev.current().M.Target.CPU, name)
	if err != nil {
		return nil
	}
	i := slices.IndexFunc(ev.registerSlots, func(slot *registerSlot) bool { return slot.Register == r })
	if i < 0 {
		addr, err := ev.reserve(layout.ArrayOf(layout.UInt128, 2))
		if err != nil {
			return nil
		}
		i = len(ev.registerSlots)
		ev.registerSlots = append(ev.registerSlots,
			&registerSlot{r, &ir.Var{Name: "$" + r.Name, Type: RegisterType(r), Storage: ir.Absolute, Address: addr}})
	}
	if !slices.Contains(c.registers, ev.registerSlots[i]) {
		c.registers = append(c.registers, ev.registerSlots[i])
	}
	return ev.registerSlots[i].variable
}

func (ev *Evaluator) isRegisterSlot(addr uint64) bool {
	return slices.ContainsFunc(ev.registerSlots, func(slot *registerSlot) bool {
		return addr-slot.variable.Address < uint64(slot.Size)
	})
}
