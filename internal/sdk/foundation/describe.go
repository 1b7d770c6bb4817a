package foundation

import (
	"fmt"
	"slices"
	"strings"

	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation/unistr"
)

// A collection describes itself as an old-style property list. A nested one
// starts with its own indent, even after "key = ", hence the wide gaps.

func describeAtTop(c *call) { c.Send(c.Self(), "descriptionWithLocale:indent:", 0, 0) }

func indent(level uint64) string {
	const deepest = 100
	return strings.Repeat("    ", int(min(level, deepest)))
}

// A describer writes a collection's description.
type describer struct {
	*process
	locale uint64
	out    []byte
	growth growthCheck
}

// sentLevels is how many levels of nested collections are sent a message. Each answers with a string that the level
// above copies, which takes time with the square of the depth. So deeper ones are written in place, if their method
// is Foundation's.
const sentLevels = 16

func (d *describer) write(texts ...string) {
	for _, text := range texts {
		d.out = append(d.out, text...)
	}
	d.growth.allow(d.process, len(d.out))
}

// item writes an element of a collection that is at that level.
func (d *describer) item(object, level uint64) {
	switch publicKindOf(d.process, object) {
	case abstractString:
		d.write(textOf(d.process, object).Quoted())
	case abstractArray, abstractDictionary:
		d.nested(object, level+1)
	case abstractData:
		d.write(Describe(d.process, object))
	default:
		d.write(unistr.From(Describe(d.process, object)).Quoted())
	}
}

func (d *describer) nested(collection, level uint64) {
	const selector = "descriptionWithLocale:indent:"
	var method string
	if level > sentLevels {
		method = Implementation(d.process, d.ClassOf(collection), d.Sel(selector))
	}
	isArray := method == "-[NSArray "+selector+"]"
	if !isArray && method != "-[NSDictionary "+selector+"]" {
		d.write(GoString(d.process, d.Send(collection, selector, d.locale, level)))
		return
	}
	// A frame lets the stack's limit end a collection that contains itself.
	frame := d.EnterNamed(builtin.CoreFoundation, "__NSDescribeNestedCollection", collection)
	if isArray {
		d.list(collection, level, "(", ")")
	} else {
		d.dictionary(collection, level)
	}
	d.Leave(frame)
}

func (d *describer) list(collection, level uint64, open, closing string) {
	d.write(indent(level), open)
	for i, object := range Elements(d.process, collection) {
		d.write(pick.If(i == 0, "\n", ",\n"), indent(level+1))
		d.item(object, level)
	}
	d.write("\n", indent(level), closing)
}

func (d *describer) dictionary(dictionary, level uint64) {
	p := d.process
	keys := Elements(p, dictionary)
	if !slices.ContainsFunc(keys, func(key uint64) bool { return publicKindOf(p, key) != abstractString }) {
		slices.SortFunc(keys, func(a, b uint64) int { return unistr.Compare(textOf(p, a), textOf(p, b), 0) })
	}
	margin := indent(level)
	d.write(margin, "{\n")
	for _, key := range keys {
		d.write(margin, "    ")
		d.item(key, level)
		d.write(" = ")
		d.item(objectForKey(p, dictionary, key), level)
		d.write(";\n")
	}
	d.write(margin, "}")
}

// describeList is -descriptionWithLocale:indent: for an array or a set.
func describeList(c *call, open, closing string) {
	d := describer{process: c.Process, locale: c.Arg(2)}
	d.list(c.Self(), c.Arg(3), open, closing)
	returnText(c, unistr.FromUTF8(d.out))
}

func describeDictionary(c *call) {
	d := describer{process: c.Process, locale: c.Arg(2)}
	d.dictionary(c.Self(), c.Arg(3))
	returnText(c, unistr.FromUTF8(d.out))
}

func debugDescribeArray(c *call) {
	lines := strings.Join(descriptions(c.Process, selfObjects(c)), ",\n")
	ReturnString(c, fmt.Sprintf("<%s %#x>(\n%s\n)\n", c.ClassNameOf(c.Self()), c.Self(), lines))
}

func descriptions(p *process, objects []uint64) []string {
	texts := make([]string, len(objects))
	for i, object := range objects {
		texts[i] = Describe(p, object)
	}
	return texts
}

func describeCountedSet(c *call) {
	objects, counts := selfSet(c).entries()
	items := descriptions(c.Process, objects)
	for i, count := range counts {
		items[i] += fmt.Sprintf(" [%d]", count)
	}
	ReturnString(c, Label(c.Process, c.Self())+" ("+strings.Join(items, ", ")+")")
}
