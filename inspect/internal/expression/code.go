package expression

import (
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strconv"
	"strings"

	"rtdb/arch"
	"rtdb/cause"
	"rtdb/inspect/control"
	"rtdb/inspect/value"
	"rtdb/internal/compiler/check"
	"rtdb/internal/compiler/ir"
	"rtdb/layout"
	"rtdb/machine"
)

// code is checked text from the prompt.
type code struct {
	*check.Expression
	effects
	source string
	// scope is the address of the function whose variables it can use, or 0.
	scope      uint64
	registers  []*registerSlot
	variables  []*ir.Var // the $ variables
	resultAddr uint64
	// reads has the variables of a routine whose values it needs.
	reads map[*ir.Var]machine.Variable
	// text and data are where in the debugger's module it goes, once placed is set.
	text, data uint64
	placed     bool
	// kept tells that the debugger has it for the next time that its text comes at that site.
	kept bool
	site site
}

// A registerSlot is where an expression finds a register.
type registerSlot struct {
	arch.Register
	variable *ir.Var
}

type checker func(name, text string, scope check.Scope) (*check.Expression, error)

// A logpoint's or a watch expression's text comes again and again at one place, so its code is kept. Most text comes
// only once, and keeping that would cost more than it saves. So a slot first remembers only that it has seen the text.
type keptCode struct {
	hash uint64
	code *code
}

// maxKeptCode is how many slots there are. The hash of the text and the pc chooses one.
const maxKeptCode = 256

// A site is all that decides, with the text, what a plain expression means.
type site struct {
	pc        uint64
	innermost bool
	locals    uint64
}

// compileExpression is compile, unless the code has been kept. Text that declares something, or uses a $ variable, is
// never kept.
func (ev *Evaluator) compileExpression(text string, stopped *machine.Frame) (*code, error) {
	var here site
	if stopped != nil {
		here = site{stopped.PC, stopped == stopped.M.Top(), control.LocalsOffset(stopped)}
	}
	hasher := fnv.New64a() // it has no seed, so code gets the same addresses in every run
	hasher.Write([]byte(text))
	hash := hasher.Sum64() + here.pc
	slot := &ev.kept[hash%maxKeptCode]
	if c := slot.code; c != nil && c.site == here && c.source == text {
		ev.expressions++
		return c, nil
	}
	c, err := ev.compile(text, stopped, ev.prompt.Expression)
	if err == nil && slot.hash == hash && c.canBeKept() {
		if slot.code != nil {
			ev.current().unlink(slot.code)
		}
		c.site, c.kept = here, true
		slot.code = c
	}
	slot.hash = hash
	return c, err
}

func (c *code) canBeKept() bool {
	mayDeclare := strings.ContainsAny(c.source, ";{") || strings.Contains(c.source, "typedef")
	return !mayDeclare && len(c.variables)+len(c.Declared) == 0
}

// compile checks text in the scope of a frame, which may be nil.
func (ev *Evaluator) compile(text string, stopped *machine.Frame, checkText checker) (*code, error) {
	c := &code{source: text}
	name := numbered("<user expression ", ev.expressions, ">")
	ev.expressions++
	checked, err := checkText(name, text, ev.scopeOf(stopped, c))
	if err != nil {
		return nil, promptError(err)
	}
	c.Expression = checked
	if c.reads != nil {
		read := variablesRead(checked)
		maps.DeleteFunc(c.reads, func(v *ir.Var, _ machine.Variable) bool { return read[v] == 0 })
	}
	if stopped != nil && stopped.Fn.IsUsers() {
		c.scope = stopped.Fn.Addr
	}
	for _, slot := range c.registers {
		if _, ok := control.ReadRegister(stopped, slot.Register); !ok {
			return nil, fmt.Errorf("Couldn't materialize: couldn't read the value of register %s", slot.Name)
		}
	}
	c.findEffects(ev)
	if !c.IsPlace && c.Type.Kind != layout.KindVoid {
		c.resultAddr, err = ev.reserve(c.Type)
	}
	return c, err
}

// checkAssigned refuses code that would read a routine's variable before that has a value.
func (c *code) checkAssigned(stopped *machine.Frame) error {
	if len(c.reads) == 0 { // a condition comes here at every hit
		return nil
	}
	var missing []string
	for _, v := range c.reads {
		if !stopped.IsAssigned(v) {
			missing = append(missing, v.Name)
		}
	}
	if missing == nil {
		return nil
	}
	return fmt.Errorf("'%s' is %w at statement %d of %s", slices.Min(missing), value.ErrUnassigned,
		stopped.Fn.LineAt(stopped.PC), stopped.Fn.Name)
}

// numbered joins the three in one allocation.
func numbered(before string, n int, after string) string {
	var digits [20]byte
	return before + string(strconv.AppendInt(digits[:0], int64(n), 10)) + after
}

func promptError(err error) error {
	return &cause.Error{Cause: cause.Of(err), Text: strings.TrimPrefix(err.Error(), "error: ")}
}
