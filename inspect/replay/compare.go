package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"rtdb/inspect"
	"rtdb/inspect/replay/internal/output"
	"rtdb/inspect/replay/internal/transcript"
)

// A mismatch is one value on which the article and rtdb disagree.
type mismatch struct {
	field        string
	theirs, ours output.Value
	// isShape marks a value that follows from a class's instance variables.
	isShape bool
}

func textMismatch(field, theirs, ours string) mismatch {
	return mismatch{field: field, theirs: output.Value{Text: theirs}, ours: output.Value{Text: ours}}
}

// A comparison sets the article's facts against rtdb's. Whatever the article leaves out is no difference.
type comparison struct {
	*player
	operand    string
	want       output.Output
	got        printout
	reported   []pair // words whose wrong flags an earlier step has shown
	compared   int    // values
	mismatches []mismatch
	reason     string
}

// check counts one value as compared, and notes it unless it agrees.
func (c *comparison) check(agrees bool, m mismatch) {
	c.compared++
	if !agrees {
		c.mismatches = append(c.mismatches, m)
	}
}

func (c *comparison) differ(field, theirs, ours string) {
	c.check(false, textMismatch(field, theirs, ours))
}

// compare picks the comparison that suits the output.
func (c *comparison) compare(s *transcript.Step) {
	want, got := c.want, c.got.Output
	if !s.HasAddress() && want.Kind == got.Kind {
		c.addresses.forgetIfMoved(want.Pointer(), got.Pointer())
	}
	c.status()
	switch givesValue := s.Prints() || s.Describes(); {
	case want.Kind == output.Nothing:
		if givesValue && got.Kind == output.Nothing {
			c.compared++ // neither has a value
		}
	case want.Kind == output.Frames && got.Kind == output.Frames:
		c.frames()
	case s.Controls() && want.Kind != output.Error:
		// What else a stop prints is source text, or rtdb's own machine code.
	case got.Kind == output.Nothing && !givesValue:
		// What follows such a command only looks like a value.
	case want.Kind != got.Kind:
		c.differ("", brief(want), brief(got))
	case want.Kind == output.Result:
		c.fields()
	case want.Kind == output.Memory:
		c.memory()
	case want.Kind == output.Registers:
		c.registers()
	case want.Kind == output.Text:
		c.text()
	}
	c.logs()
}

// status compares where a breakpoint was set, why the program stopped, and how it ended.
func (c *comparison) status() {
	for _, theirs := range c.want.Status {
		ours, found := output.Find(c.got.Status, theirs.Name)
		switch {
		case c.got.Status == nil:
		case !found:
			c.differ(theirs.Name, theirs.Text, "none, but the "+c.got.Status[0].Name+" "+c.got.Status[0].Text)
			return // what the article shows next is of a later moment
		case theirs.Name == output.Place && (theirs.Summary == "" || ours.Summary == ""):
			// How many places a name has depends on the libraries, and on what was inlined.
			c.check(theirs.Summary != output.Nowhere && ours.Summary != output.Nowhere, newMismatch(theirs, ours))
		case theirs.Name == output.StopReason: // its first words tell the kind of stop
			c.check(strings.HasPrefix(ours.Text+" ", theirs.Text+" "), newMismatch(theirs, ours))
		default:
			c.check(sameFunction(theirs.Summary, ours.Summary), newMismatch(theirs, ours))
		}
	}
}

func newMismatch(theirs, ours output.Fact) mismatch {
	return mismatch{field: theirs.Name, theirs: theirs.Value, ours: ours.Value}
}

// fields finds each of the article's fields among ours, in order.
func (c *comparison) fields() {
	next := 0
	for _, theirs := range c.want.Facts {
		named := func(f output.Fact) bool { return f.Name == theirs.Name }
		switch i := slices.IndexFunc(c.got.Facts[next:], named); {
		case i >= 0:
			next += i + 1
			c.field(theirs, c.got.Facts[next-1])
		case theirs.Optional:
		case theirs.Name == "" && !theirs.HasNumber:
			// Some versions of LLDB put a summary before a record's fields.
		case slices.ContainsFunc(c.got.Facts, named):
			c.differ(theirs.Name, "it after "+c.got.Facts[next-1].Name, "before")
			c.reason = "the fields have this order on " + c.plan.target.String()
		default:
			c.differ(theirs.Name, theirs.Text, "no such field")
			c.reason = fmt.Sprintf("%s has other fields on %s", c.got.Type, c.plan.target)
		}
	}
}

func (c *comparison) field(theirs, ours output.Fact) {
	agrees := c.sameField(theirs, ours) // which learns its address in any case
	provesNothing := agrees && theirs.IsBlank() && !ours.IsBlank() && theirs.Text != ours.Text
	if dependsOnSystem(theirs.Name) || provesNothing {
		return
	}
	m := newMismatch(theirs, ours)
	lastName := c.operand[strings.LastIndexAny(c.operand, ".>")+1:]
	m.isShape = c.isShape(cmp.Or(theirs.Name, lastName), theirs, ours)
	c.check(agrees, m)
}

// dependsOnSystem reports whether a field follows from what the system's libraries, or Xcode, happen to have done.
func dependsOnSystem(field string) bool {
	return field == "nextSiblingClass" || field == "witness" || field == "demangledName"
}

func (c *comparison) sameField(theirs, ours output.Fact) bool {
	isBareWord := theirs.Name == "" && strings.Contains(c.want.Type, "atomic<unsigned long>") && ours.Number < 1<<32
	switch {
	case theirs.Number == 0 || ours.Number == 0:
	case (theirs.Name == "_imp" || isBareWord) && ours.Summary == "" && theirs.Summary == "":
		return c.encoded(theirs.Number, ours.Number)
	case strings.HasPrefix(theirs.Name, "shiftcls"):
		return c.addresses.matchWord(theirs.Number<<3, ours.Number<<3)
	}
	return c.value(theirs.Value, ours.Value)
}

// encoded matches a bucket's IMP, which is mixed with the class's address or signed.
func (c *comparison) encoded(theirs, ours uint64) bool {
	if theirs == 0 || ours == 0 {
		return theirs == ours
	}
	if theirs > 0xff { // a smaller number may also be an index in a later command
		c.addresses.learn(theirs, ours)
	}
	return true
}

// value compares what both sides show of a value: its number, its summary or both.
func (c *comparison) value(theirs, ours output.Value) bool {
	switch {
	case theirs.IsNull() || ours.IsNull():
		return theirs.IsNull() == ours.IsNull() || theirs.IsBlank() || ours.IsBlank()
	case !agreeInSummary(theirs.Summary, ours.Summary):
		return false
	case ours.IsString() && ours.Summary == theirs.Summary && c.addresses.areAddresses(theirs.Number, ours.Number):
		c.addresses.learn(theirs.Number, ours.Number) // the same text may lie anywhere
		return true
	case theirs.HasNumber && ours.HasNumber:
		return c.addresses.matchWord(theirs.Number, ours.Number)
	}
	// A pointer on one side may be a name on the other, but a count may not.
	number := max(theirs.Number, ours.Number)
	return theirs.HasNumber == ours.HasNumber || number >= 1<<32 || number == 1
}

func agreeInSummary(theirs, ours string) bool {
	switch {
	case theirs == "" || theirs == `""`: // Xcode 12 shows every selector in a bucket as ""
		return true
	case ours == "":
		// Whether a class shows its name depends on the version of LLDB, but text and functions always show.
		return !strings.ContainsAny(theirs, `"[`) || strings.Contains(theirs, `\`)
	}
	return sameSummary(theirs, ours)
}

// sameSummary passes over a category's name, which the linker may drop from a method's symbol.
func sameSummary(theirs, ours string) bool {
	selector, isMethod := inspect.SelectorOf(theirs)
	if !isMethod {
		return theirs == ours
	}
	class := func(method string) string { return method[:strings.IndexAny(method, "( ")] }
	other, isMethod := inspect.SelectorOf(ours)
	return isMethod && selector == other && class(theirs) == class(ours)
}

// The places of the two words of a class's cache.
const cacheStart, cacheCounts = 16, 24

// cacheCountsField is what a mismatch in a dump calls the second of them.
const cacheCountsField = "+0x18"

// farthestRow is how far from its start a row of a dump can be.
const farthestRow = 1 << 20

// memory compares a dump up to the end of the object in which it starts, since the neighbours are chance.
func (c *comparison) memory() {
	p, start := c.process, c.got.Address
	if !c.addresses.matchWord(c.want.Address, start) {
		c.differ("address", fmt.Sprintf("%#x", c.want.Address), fmt.Sprintf("%#x", start))
	}
	c.compared++
	object := p.extentOf(start)
	if object.end == 0 && !p.onHeap(start) {
		object = extent{start: start, end: start + 8}
	}
	_, isTable := p.tableAt(start)
	for _, theirs := range c.want.Facts {
		addr := start + theirs.Offset
		if theirs.Offset > farthestRow {
			c.differ("address", fmt.Sprintf("a row at %#x", c.want.Address+theirs.Offset), "none")
			return
		}
		ours, found := c.got.dumpAt(theirs)
		if !found || !object.holds(addr) || c.isSystemsCache(object, addr) {
			continue
		}
		offset := addr - object.start
		var agrees bool
		if isTable && isIMPWord(p.Target(), addr) {
			agrees = c.encoded(theirs.Number, ours.Number)
		} else {
			agrees = c.value(theirs.Value, ours.Value)
		}
		m := mismatch{field: fmt.Sprintf("+%#x", offset), theirs: theirs.Value, ours: ours.Value}
		if object.isClass {
			m.isShape = offset == cacheCounts && c.isShape(cacheWord, theirs, ours)
		} else {
			m.isShape = offset == 0 && c.isShape("isa", theirs, ours)
		}
		c.check(agrees, m)
	}
}

// isSystemsCache reports whether an address is in a cache that others than the program have filled. The frameworks
// fill those of the system's classes long before main. LLDB's own messages, which vary with its version, fill that
// of a class which it has described.
func (c *comparison) isSystemsCache(class extent, addr uint64) bool {
	isSystems := !c.process.inProgram(addr) && !c.process.onHeap(addr) || class.isMetaclass && c.hasDescribed
	return class.isClass && isSystems && addr-class.start-cacheStart < 16
}

// registers compares those that were asked for by name. Of a full listing, most hold what Apple's machine code left
// in them, so only those are compared that name something: a selector, a class or, in the pc, a function.
func (c *comparison) registers() {
	cpu := c.plan.target.CPU
	pc, _ := cpu.Lookup("pc")
	isListing := len(c.got.Facts) > 8
	meaningful := []string{cpu.Name(cpu.Args[0]), cpu.Name(cpu.Args[1]), pc.Name}
	for _, theirs := range c.want.Facts {
		ours, found := output.Find(c.got.Facts, theirs.Name)
		switch {
		case isListing && !slices.Contains(meaningful, theirs.Name):
			c.reason = "of a full listing, only " + strings.Join(meaningful, ", ") + " are compared"
		case !found:
			c.differ(theirs.Name, theirs.Text, "no such register")
		case !c.value(theirs.Value, ours.Value):
			c.check(false, newMismatch(theirs, ours))
		case !isListing || theirs.Summary != "":
			c.compared++
		}
	}
}

// frames finds the article's frames among ours, in order. It passes over functions
// that rtdb does not have, and all that is below main.
func (c *comparison) frames() {
	next := 0
	for n, theirs := range c.want.Facts {
		i := slices.IndexFunc(c.got.Facts[next:],
			func(f output.Fact) bool { return sameFunction(theirs.Summary, f.Summary) })
		switch {
		case i == 0 || i > 0 && (n > 0 || theirs.Optional):
			c.compared++
			next += i + 1
			if theirs.Summary == "main" {
				return
			}
		case n == 0 || !theirs.Optional && c.shouldHaveFrame(theirs):
			ours := "no more frames"
			if next < len(c.got.Facts) {
				ours = c.got.Facts[next].Text
			}
			c.differ("frame", theirs.Text, ours)
			return
		}
	}
}

// shouldHaveFrame reports whether a frame is of a function that rtdb has, or of the author's own program.
func (c *comparison) shouldHaveFrame(f output.Fact) bool {
	return len(c.process.Functions(f.Summary)) > 0 || !f.IsInLibrary()
}

func sameFunction(theirs, ours string) bool {
	const prep = "forwarding_prep_0" // it has two names
	return sameSummary(theirs, ours) || strings.Contains(theirs, prep) && strings.Contains(ours, prep)
}

// text compares descriptions line by line. Where the article has more lines, they are its prose.
func (c *comparison) text() {
	want, got := c.want.Facts, c.got.Facts
	// The author's program or runtime may print something of its own first.
	want = want[max(0, slices.IndexFunc(want, func(f output.Fact) bool { return c.line(f.Text, got[0].Text) })):]
	for i := range min(len(want), len(got)) {
		matches := func(f output.Fact) bool { return c.line(want[i].Text, f.Text) }
		// After a cut the lines no longer pair up.
		agrees := matches(got[i]) || i > 0 && slices.ContainsFunc(got[i:], matches)
		c.check(agrees, mismatch{theirs: output.ParseValue(want[i].Text), ours: got[i].Value})
		if !agrees {
			return
		}
	}
}

func (c *comparison) line(theirs, ours string) bool {
	want, got := output.Items(theirs), output.Items(ours)
	// The author may add a remark in another script, after a space.
	if n := len(got); n > 0 && len(want) > n && want[n].Text[0] >= utf8.RuneSelf &&
		strings.Contains(theirs, want[n-1].Text+" ") {
		want = want[:n]
	}
	return slices.EqualFunc(want, got, func(x, y output.Value) bool {
		if !x.HasNumber || !y.HasNumber {
			return x.Text == y.Text
		}
		return slices.Contains(c.reported, pair{x.Number, y.Number}) || c.addresses.matchWord(x.Number, y.Number)
	})
}

// logs learns the addresses in what the program prints. Its words are not LLDB's, and are not judged.
func (c *comparison) logs() {
	for i := range min(len(c.want.Logs), len(c.got.Logs)) {
		c.line(c.want.Logs[i], c.got.Logs[i])
	}
}
