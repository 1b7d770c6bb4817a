package view

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"rtdb/arch"
	"rtdb/inspect/view/report"
	"rtdb/internal/plural"
	"rtdb/runtime"
)

// A Selector is a name and the address that decides its bucket.
type Selector struct {
	Name    string
	Address uint64
	// IsPlaced says that the address is rtdb's choice.
	IsPlaced bool
}

// firstSelector is near where a small program's __objc_methname starts.
const firstSelector = 0x100003f00

// ParseSelectors reads words of the forms name, 0xADDRESS and name=0xADDRESS. Names without an address
// lie one after another, as a program's do, and at the same addresses on every target.
func ParseSelectors(words []string) ([]Selector, error) {
	selectors := make([]Selector, len(words))
	given := map[string]uint64{}
	taken := map[uint64]bool{}
	for i, word := range words {
		name, address, hasAddress := strings.Cut(word, "=")
		if !hasAddress && word != "" && word[0] >= '0' && word[0] <= '9' {
			address, hasAddress = word, true
		}
		selectors[i].Name = name
		if name == "" {
			return nil, fmt.Errorf("%q has no name; write name, 0xADDRESS or name=0xADDRESS", word)
		}
		if !hasAddress {
			continue
		}
		n, err := strconv.ParseUint(address, 0, 64)
		if err != nil || n <= runtime.EndMarker {
			return nil, fmt.Errorf("%q is not the address of a selector, such as 0x1f3a4c2d1", address)
		}
		if earlier := given[name]; earlier != 0 && earlier != n {
			return nil, fmt.Errorf("%s is given two addresses, but a selector has one", name)
		}
		given[name], taken[n] = n, true
	}
	next, placed := uint64(firstSelector), map[string]bool{}
	for i := range selectors {
		s := &selectors[i]
		if given[s.Name] == 0 {
			for taken[next] {
				next++
			}
			given[s.Name], placed[s.Name] = next, true
			next += uint64(len(s.Name)) + 1
		}
		s.Address, s.IsPlaced = given[s.Name], placed[s.Name]
	}
	return selectors, nil
}

// Hash inserts selectors, in order, into the cache of a fresh class, and shows each step and the final table.
func Hash(target *arch.Target, selectors []Selector) (*report.Report, error) {
	rt, err := runtime.NewProcess(target, runtime.Options{})
	if err != nil {
		return nil, err
	}
	v := &viewer{Report: &report.Report{Title: "hashing " + plural.Count(len(selectors), "selector", "selectors"),
		Target: target.String()}, rt: &rt.Reader, m: rt.Reader.Machine}
	v.Limit = math.MaxInt
	h := &hashing{viewer: v, names: map[uint64]string{}}
	h.steps = v.table("steps", "selector", "sel", "hash", "home", "probes", "slot", "mask", "capacity", "occupied",
		"growth", "dropped")
	h.steps.DataOnly = []string{"home", "capacity", "dropped"}
	err = rt.Run(func() {
		cls, imp := initializedClass(rt)
		for _, s := range selectors {
			h.insert(rt, cls, imp, s)
		}
		h.final = v.buckets(rt.Cache(cls), h.nameOf)
	})
	if err != nil {
		return nil, err
	}
	h.finish(selectors)
	return v.Report, nil
}

// initializedClass makes a class with an empty cache that can be filled, and an IMP to fill it with.
func initializedClass(rt *runtime.Runtime) (cls, imp uint64) {
	imp = rt.NewIMP("method", func(runtime.Message) uint64 { return 0 })
	cls = rt.AllocateClass(0, "Fresh", 0)
	initialize := rt.Sel("initialize")
	rt.AddMethod(rt.Isa(cls), runtime.NewMethod{Sel: initialize, IMP: imp})
	rt.RegisterClass(cls)
	rt.Send(cls, initialize)
	return cls, imp
}

// hashing is the report of Hash while it is written.
type hashing struct {
	*viewer
	names        map[uint64]string
	steps, final *report.Table
	// strips are the tones of the buckets after each step, while the table is small enough to draw.
	strips [][]report.Tone
}

func (h *hashing) insert(rt *runtime.Runtime, cls, imp uint64, s Selector) {
	if h.names[s.Address] == "" {
		h.names[s.Address] = s.Name
	}
	before := h.rt.Cache(cls)
	rt.Fill(cls, s.Address, imp, 0)
	c := h.rt.Cache(cls)
	path, _ := h.rt.Probe(c, s.Address)
	var dropped []string
	var growth report.Cell
	switch {
	case before.Capacity() == 0:
		growth = report.Textf("allocates %d", c.Capacity())
	case before.Buckets != c.Buckets:
		growth = report.Textf("%d -> %d, drops %d", before.Capacity(), c.Capacity(), before.Occupied)
		changes, _ := h.rt.History(cls)
		dropped = droppedNames(changes[len(changes)-2], h.nameOf).Items // the last change is the insert
	}
	h.steps.Add(report.Text(s.Name), report.Hex(s.Address),
		report.Text(hashArithmetic(&h.rt.Target.Cache, s.Address, c.Mask)),
		report.Number(path[0]), report.Numbers(path), report.Number(path[len(path)-1]),
		report.Number(c.Mask), report.Number(c.Capacity()), report.Number(c.Occupied), growth, report.List(dropped...))
	h.strips = append(h.strips, h.strip(c, path))
}

func (h *hashing) nameOf(sel uint64) string { return h.names[sel] }

// hashArithmetic works out a home slot from the bytes of the address that the mask can reach.
func hashArithmetic(policy *arch.Cache, sel uint64, mask uint32) string {
	digits := max(1, (bits.Len32(mask)+7)/8) * 2
	low := func(n uint64) string { return fmt.Sprintf("0x%0*x", digits, n&(1<<(4*digits)-1)) }
	operand := low(sel)
	if policy.ShiftXorHash {
		operand = "(" + operand + " ^ " + low(sel>>7) + ")"
	}
	return fmt.Sprintf("%s & %d = %d", operand, mask, policy.Hash(sel, mask))
}

func (h *hashing) strip(c runtime.Cache, path []uint32) (tones []report.Tone) {
	const longest = 33
	if h.slots(c) > longest {
		return nil
	}
	for i := range uint32(h.slots(c)) {
		switch h.rt.Bucket(c, i).Sel {
		case 0:
			tones = append(tones, report.Neutral)
		case runtime.EndMarker:
			tones = append(tones, report.Faint)
		default:
			tones = append(tones, report.Blue)
		}
	}
	for _, slot := range path {
		if tones[slot] == report.Blue {
			tones[slot] = report.Amber
		}
	}
	tones[path[len(path)-1]] = report.Green
	return tones
}

func (h *hashing) finish(selectors []Selector) {
	rule := hashRule(&h.rt.Target.Cache)
	h.Add("rule", report.Text(rule))
	h.final.Title = "the final table"
	h.final.DataOnly = append(h.final.DataOnly, "address", "stored", "imp")
	h.Notef("The arithmetic shows only the low bytes of an address, which are all that the mask reaches.")
	if slices.ContainsFunc(selectors, func(s Selector) bool { return s.IsPlaced }) {
		h.Notef("Names lie one after another from %#x, as a program's do. To use a real address, write name=0x...",
			firstSelector)
	}
	steps := report.Digest{Heading: "insert"}
	steps.Add("rule", report.Text("(rule)"), report.Lines(strings.Split(rule, ", ")...))
	for i, s := range selectors {
		cell := func(column string) string { return h.steps.Cell(i, column).Text }
		label, lines := report.Lines(s.Name, cell("sel")), []string{cell("hash")}
		if s.Name == cell("sel") {
			label = report.Text(s.Name)
		}
		if cell("growth") != "" {
			lines = []string{cell("growth"), cell("hash")}
		}
		if cell("probes") != cell("slot") {
			lines = append(lines, "probes "+cell("probes"))
		}
		lines = append(lines, fmt.Sprintf("slot %s; %s of %s used", cell("slot"), cell("occupied"), cell("capacity")))
		steps.Add(fmt.Sprint(i), label, report.Lines(lines...))
	}
	final := report.Digest{Title: h.final.Title, Heading: "slot"}
	for i := range h.final.Rows {
		first := h.final.Cell(i, "slot").Number
		for slot := first; slot < first+h.final.Cell(i, "slots").Number; slot++ {
			final.Add(fmt.Sprint(slot), report.Number(slot), h.final.Cell(i, "selector"))
		}
	}
	h.Digests, h.Draw = []report.Digest{steps, final}, h.draw
}

func (h *hashing) draw(p *report.Picture) {
	const gap, cell, inset = 16, 30, 2
	columns := []string{"selector", "sel", "hash", "growth"}
	rows := gridRows(h.steps, columns, report.Neutral)
	left := p.Grid(point(0, 0), columns, rows) + gap
	p.Text(point(left, 0), "buckets", report.Faint)
	for i, strip := range h.strips {
		y := (i + 1) * report.RowHeight
		if strip == nil {
			label := "slot " + h.steps.Cell(i, "slot").Text + " of " + h.steps.Cell(i, "capacity").Text
			p.Text(point(left, y), label, report.Green)
		}
		for slot, tone := range strip {
			label := strconv.Itoa(slot)
			if tone == report.Faint {
				label = "end"
			}
			p.Box(point(left+slot*cell, y+inset), cell, report.RowHeight-2*inset, tone)
			if tone == report.Neutral {
				tone = report.Faint
			}
			p.Text(point(left+slot*cell+(cell-len(label)*report.CharWidth)/2, y), label, tone)
		}
	}
	drawBuckets(p, point(0, (len(rows)+1)*report.RowHeight+gap), h.final, "slot", "selector", "home", "probes")
	p.Caption("The hash is "+h.Fact("rule").Text+
		". In each step the new entry is green, those that it probed past amber, and the others blue. "+
		"In the final table an arrow leads from a home that was taken.", report.Faint)
}
