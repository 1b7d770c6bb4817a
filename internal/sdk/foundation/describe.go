package foundation

import (
	"fmt"
	"slices"
	"strings"

	"rtdb/internal/sdk/foundation/unistr"
)

// A collection describes itself as an old-style property list. A nested one
// starts with its own indent, even after "key = ", hence the wide gaps.

func describeAtTop(c *call) { c.Send(c.Self(), "descriptionWithLocale:indent:", 0, 0) }

func indent(level uint64) string {
	const deepest = 100
	return strings.Repeat("    ", int(min(level, deepest)))
}

// describeItem gives an element of the receiver, in -descriptionWithLocale:indent:.
func describeItem(c *call, object uint64) string {
	switch {
	case c.IsKindOf(object, "NSString"):
		return textOf(c.Process, object).Quoted()
	case c.IsKindOf(object, "NSArray"), c.IsKindOf(object, "NSDictionary"):
		return GoString(c.Process, c.Send(object, "descriptionWithLocale:indent:", c.Arg(2), c.Arg(3)+1))
	case c.IsKindOf(object, "NSData"):
		return Describe(c.Process, object)
	}
	return unistr.From(Describe(c.Process, object)).Quoted()
}

func describeList(c *call, open, closing string) {
	var lines []string
	for _, object := range selfObjects(c) {
		lines = append(lines, "\n"+indent(c.Arg(3)+1)+describeItem(c, object))
	}
	margin := indent(c.Arg(3))
	ReturnString(c, margin+open+strings.Join(lines, ",")+"\n"+margin+closing)
}

func describeDictionary(c *call) {
	keys := selfObjects(c)
	if !slices.ContainsFunc(keys, func(key uint64) bool { return !c.IsKindOf(key, "NSString") }) {
		slices.SortFunc(keys, func(a, b uint64) int {
			return unistr.Compare(textOf(c.Process, a), textOf(c.Process, b), 0)
		})
	}
	var out strings.Builder
	margin := indent(c.Arg(3))
	for _, key := range keys {
		fmt.Fprintf(&out, "%s    %s = %s;\n", margin, describeItem(c, key),
			describeItem(c, selfValue(c, key)))
	}
	ReturnString(c, margin+"{\n"+out.String()+margin+"}")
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
