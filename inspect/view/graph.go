package view

import (
	"fmt"
	"slices"
	"strings"

	"rtdb/inspect"
	"rtdb/inspect/view/report"
)

// A node is a class or a metaclass, with its two pointers as they are in memory.
type node struct {
	addr, isa, super         uint64
	name, isaName, superName string
}

// A graph has a level for each class, the root first.
type graph struct {
	classes, metaclasses []node
	instance             uint64
}

// Graph shows the isa and superclass pointers of a class and its ancestors. Given an instance, it starts there.
func Graph(d *inspect.Debugger, class string, options Options) (*report.Report, error) {
	return showWord(d, bareClass(class), options, func(v *viewer, word uint64) error {
		cls, err := v.classFrom(word)
		if err != nil {
			return err
		}
		var g graph
		if !v.rt.IsKnownClass(word & v.rt.Target.Isa.AddressMask) {
			g.instance = word
		}
		cls = v.rt.NonMetaclass(cls)
		v.Title = "isa and superclass of " + v.rt.DescribeClass(cls)
		chain, _ := v.ancestry(cls)
		if len(chain) > v.Limit {
			v.Notef("%d more superclasses are not shown; --all shows them.", len(chain)-v.Limit)
			chain = chain[:v.Limit]
		}
		for _, each := range slices.Backward(chain) {
			g.classes = append(g.classes, v.node(each))
			g.metaclasses = append(g.metaclasses, v.node(v.rt.Isa(each)))
		}
		t := v.table("nodes", "name", "address", "isa", "superclass")
		t.DataOnly = t.Columns
		for _, n := range slices.Concat(g.classes, g.metaclasses) {
			t.Add(report.Text(n.name), report.Hex(n.addr), report.Hex(n.isa), report.Hex(n.super))
		}
		v.Diagram, v.Draw = g.diagram(), g.draw
		v.howClass(cls)
		v.Howf("its isa and its superclass", "x/2gx %#x", cls)
		v.Howf("the metaclass", "p/x *(unsigned long *)%#x & %#x", cls, v.rt.Target.Isa.AddressMask)
		v.Howf("the metaclass's isa and superclass", "x/2gx %#x", v.rt.Isa(cls))
		return nil
	})
}

const widestNode = 26

func (v *viewer) node(cls uint64) node {
	short := func(cls uint64) string {
		if v.rt.IsKnownMetaclass(cls) {
			return report.Clip(v.rt.BareName(cls), widestNode-len(" metaclass")) + " metaclass"
		}
		return report.Clip(v.rt.BareName(cls), widestNode)
	}
	n := node{addr: cls, name: short(cls), isaName: "?", superName: "?"}
	if !v.rt.IsKnownClass(cls) {
		v.Problemf("an isa leads to %#x, which is not a class", cls)
		n.name = "<not a class>"
		return n
	}
	n.isa, n.super = v.rt.Isa(cls), v.rt.Superclass(cls)
	n.isaName, n.superName = short(n.isa), short(n.super)
	return n
}

// linksUp reports whether the superclass of a level's node is the node above.
func linksUp(column []node, level int) bool {
	return level > 0 && column[level].super == column[level-1].addr
}

// widthOf is the room that a column's names and addresses take, in characters.
func widthOf(column []node) (width int) {
	for _, n := range column {
		width = max(width, report.Width(n.name), len("0x100008000"))
	}
	return width
}

func (g graph) diagram() (lines []string) {
	const link = " --isa--> "
	pad := func(s string, width int) string { return s + strings.Repeat(" ", max(1, width-report.Width(s))) }
	left, right := widthOf(g.classes), widthOf(g.metaclasses)
	beside := func(first, second string) {
		lines = append(lines, strings.TrimRight(pad(first, left+len(link))+second, " "))
	}
	above := func(column []node, level int) string {
		if linksUp(column, level) {
			return ""
		}
		return column[level].superName
	}
	for level, class := range g.classes {
		meta := g.metaclasses[level]
		if first, second := above(g.classes, level), above(g.metaclasses, level); first+second != "" {
			beside(first, second)
		}
		beside("  ^", "  ^")
		beside("  | superclass", "  | superclass")
		if meta.isa == meta.addr {
			meta.isaName = "itself"
		}
		lines = append(lines, pad(class.name, left+1)+link[1:]+pad(meta.name, right+1)+link[1:]+meta.isaName)
		beside(fmt.Sprintf("%#x", class.addr), fmt.Sprintf("%#x", meta.addr))
	}
	if g.instance != 0 {
		lines = append(lines, "  ^", "  | isa", "the instance", fmt.Sprintf("%#x", g.instance))
	}
	return lines
}

func (g graph) draw(p *report.Picture) {
	const height, rise, gap, top, padding, bus = 52, 44, 88, 66, 14, 44
	width := max(widthOf(g.classes), widthOf(g.metaclasses))*report.CharWidth + 2*padding
	box := func(x, y, width int, tone report.Tone, name string, addr uint64) {
		p.Box(point(x, y), width, height, tone)
		p.Bold(point(x+padding, y+3), name, report.Neutral)
		p.Text(point(x+padding, y+23), fmt.Sprintf("%#x", addr), tone)
	}
	isa := func(points ...report.Point) { p.Arrow(report.Blue, true, points...) }
	super := func(points ...report.Point) { p.Arrow(report.Neutral, false, points...) }
	up := func(x, y int) {
		super(point(x, y), point(x, y-rise))
		p.Text(point(x+8, y-(rise+report.RowHeight)/2+3), "superclass", report.Faint)
	}
	across := func(x, y int) {
		isa(point(x, y+height/2), point(x+gap, y+height/2))
		p.Text(point(x+gap/2-16, y), "isa", report.Blue)
	}
	classX := 0
	if g.instance != 0 {
		wide := len(fmt.Sprintf("%#x", g.instance))*report.CharWidth + 2*padding
		y := top + (len(g.classes)-1)*(height+rise)
		classX = wide + gap
		box(0, y, wide, report.Amber, "instance", g.instance)
		across(wide, y)
	}
	metaX, root := classX+width+gap, g.metaclasses[0]
	edge := metaX + width
	for level, class := range g.classes {
		meta, y := g.metaclasses[level], top+level*(height+rise)
		above := y - rise/2 - 4 // where an arrow passes over the boxes
		box(classX, y, width, report.Green, class.name, class.addr)
		box(metaX, y, width, report.Blue, meta.name, meta.addr)
		across(classX+width, y)
		up(classX+padding*2, y)
		if level == 0 {
			p.Text(point(classX+padding+2, y-rise-report.RowHeight+2), class.superName, report.Neutral)
		}
		switch {
		case linksUp(g.metaclasses, level):
			up(metaX+padding*2, y)
		case level == 0 && meta.super == class.addr:
			from, to := metaX+padding*2, classX+width-padding
			super(point(from, y), point(from, above), point(to, above), point(to, y))
			p.Text(point(classX+width+12, y-rise-6), "superclass", report.Faint)
		default:
			p.Text(point(metaX, y-report.RowHeight), "superclass: "+meta.superName, report.Red)
		}
		switch {
		case meta.isa != root.addr:
			p.Text(point(edge+bus+8, y+height/4), "isa: "+meta.isaName, report.Red)
		case level == 0:
			out, back := edge+bus, edge-padding*2
			isa(point(edge, y+12), point(out, y+12), point(out, above), point(back, above), point(back, y))
			p.Text(point(edge+bus+8, y-20), "isa", report.Blue)
		default:
			out, corner := point(edge, y+height/2), point(edge+bus, y+height/2)
			if level == 1 {
				isa(out, corner, point(corner.X, top+height-14), point(edge, top+height-14))
			} else { // it joins the arrow of the level above
				isa(out, corner, point(corner.X, corner.Y-height-rise))
			}
			p.Text(point(edge+8, y), "isa", report.Blue)
		}
	}
}
