package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rtdb/arch"
	"rtdb/inspect/replay/internal/output"
	"rtdb/inspect/replay/internal/pattern"
	"rtdb/inspect/replay/internal/transcript"
	"rtdb/layout"
)

// targetList is the targets to choose from, the likeliest first.
type targetList struct {
	isFree bool // the user has ruled none out
	all    []*arch.Target
	types  map[*arch.Target]*layout.ObjC4
	fields map[recordOn][]string
}

type recordOn struct {
	name   string
	target *arch.Target
}

// A clue is something in the output that only some targets can show.
type clue struct {
	what string
	// kind, if set, makes clues that differ in their words count only once.
	kind         string
	isAlwaysTold bool
	fits         func(*arch.Target) bool
	// among, if set, limits the clue to some targets. The others fit.
	among func(*arch.Target) bool
}

func newTargetList(given []*arch.Target, text string, steps []*transcript.Step) *targetList {
	l := &targetList{all: slices.Clone(given), types: map[*arch.Target]*layout.ObjC4{}, fields: map[recordOn][]string{}}
	shipped := filter(arch.All(), func(t *arch.Target) bool { return !t.NeverShipped })
	if len(given) == 0 {
		l.all = shipped
	}
	l.isFree = len(l.all) >= len(shipped)
	// Among equals, take what the rest of the article points to, then the release that
	// it names (authors are often wrong), then the machine that most articles used.
	likely, _ := l.narrow(steps)
	named := map[arch.Release]bool{}
	for _, release := range arch.Releases() {
		major, _, _ := strings.Cut(string(release), ".")
		named[release] = pattern.ContainsAny(text, "objc4-"+major, "objc-"+major, "objc"+major)
	}
	usual := arch.Default().Release
	rank := func(t *arch.Target) (n int) {
		for _, good := range []bool{slices.Contains(likely, t), named[t.Release], t.Platform == arch.MacOS, !t.CPU.ARM,
			!t.PointerAuth, t.Release == usual} {
			n *= 2
			if !good {
				n++
			}
		}
		return n
	}
	slices.SortStableFunc(l.all, func(x, y *arch.Target) int { return rank(x) - rank(y) })
	return l
}

// prefer makes t the first to try for the next run.
func (l *targetList) prefer(t *arch.Target) {
	l.all = slices.Insert(slices.DeleteFunc(l.all, func(u *arch.Target) bool { return u == t }), 0, t)
}

// narrow returns the targets that can print these steps' fields at all, and the clues
// that tell. It passes over a clue that contradicts those before it.
func (l *targetList) narrow(steps []*transcript.Step) (fitting []*arch.Target, told []string) {
	fitting = slices.Clone(l.all)
	seen := map[string]bool{}
	for _, s := range steps {
		for _, c := range l.clues(s) {
			key := cmp.Or(c.kind, c.what)
			if seen[key] {
				continue
			}
			seen[key] = true
			concerns := func(t *arch.Target) bool { return c.among == nil || c.among(t) }
			kept := filter(fitting, func(t *arch.Target) bool { return !concerns(t) || c.fits(t) })
			if len(kept) == 0 {
				continue
			}
			concerned := filter(l.all, concerns)
			meaning := describeTargets(filter(concerned, c.fits), concerned)
			if meaning != "" && (len(kept) < len(fitting) || c.isAlwaysTold) {
				told = append(told, c.what+": "+meaning)
			}
			fitting = kept
		}
	}
	return fitting, told
}

func filter(targets []*arch.Target, keep func(*arch.Target) bool) []*arch.Target {
	return slices.DeleteFunc(slices.Clone(targets), func(t *arch.Target) bool { return !keep(t) })
}

func (l *targetList) clues(s *transcript.Step) (clues []clue) {
	if register := s.Register(); register != "" {
		clues = append(clues, clue{what: "the register " + register, fits: func(t *arch.Target) bool {
			_, ok := t.CPU.Lookup(register)
			return ok
		}})
	}
	record := strings.TrimPrefix(s.Want.Type, "const ")
	switch {
	case s.Want.Kind == output.Memory && len(s.Want.Facts) > 0:
		return append(clues, l.isaClues(s.Want.Facts[0].Value)...)
	case strings.HasSuffix(record, "_t") || record == "objc_class":
		return append(clues, l.fieldClues(record, s.Want.Facts)...)
	}
	return clues
}

// isaClues reads the first word of a dump, if that is a packed isa.
func (l *targetList) isaClues(word output.Value) []clue {
	isa := word.Number
	isOnStack := isa>>40 == 0x7f
	if isa&1 == 0 || !output.HoldsAddress(isa) || isOnStack {
		return nil
	}
	// A signed isa can hold any bits, so it is the explanation only if there is no other.
	isPlain := slices.ContainsFunc(l.all, func(t *arch.Target) bool { return !t.PointerAuth && isPackedIsa(t, isa) })
	fits := func(t *arch.Target) bool { return isPackedIsa(t, isa) && t.PointerAuth != isPlain }
	// Only the first isa counts, since authors go on to overwrite them.
	return []clue{{kind: "isa", what: "the isa " + word.Text, fits: fits}}
}

// fieldClues reads which fields one of objc4's records has, and in what order.
func (l *targetList) fieldClues(record string, facts []output.Fact) (clues []clue) {
	index := func(t *arch.Target, name string) int { return slices.Index(l.fieldsOf(record, t), name) }
	previous := ""
	for _, f := range facts {
		if f.Optional || f.Name == "" {
			continue
		}
		has := func(t *arch.Target) bool { return index(t, f.Name) >= 0 }
		clues = append(clues, clue{what: record + " has " + f.Name, fits: has})
		if before := previous; before != "" {
			clues = append(clues, clue{
				what: before + " before " + f.Name,
				fits: func(t *arch.Target) bool {
					return slices.Contains(l.fieldsOf(record, t)[index(t, before)+1:], f.Name)
				},
				among: func(t *arch.Target) bool { return index(t, before) >= 0 && has(t) },
				// The order of a bucket's words is the sign that readers know.
				isAlwaysTold: before == "_imp" || f.Name == "_imp",
			})
		}
		previous = f.Name
	}
	return clues
}

// isPackedIsa reports whether a word can be an object's isa on a target.
func isPackedIsa(t *arch.Target, word uint64) bool {
	isa := &t.Isa
	return isa.Packed && word&isa.MagicMask == isa.MagicValue && output.IsAddress(word&isa.AddressMask) &&
		(t.PointerAuth || word&isa.Mask&^isa.AddressMask == 0)
}

func (l *targetList) typesOf(t *arch.Target) *layout.ObjC4 {
	if l.types[t] == nil {
		l.types[t] = layout.NewObjC4(t)
	}
	return l.types[t]
}

// fieldsOf lists the names in one of objc4's records, at any depth, in order.
func (l *targetList) fieldsOf(record string, t *arch.Target) []string {
	names, ok := l.fields[recordOn{record, t}]
	if !ok {
		names = appendFields(nil, l.typesOf(t).Type(record))
		l.fields[recordOn{record, t}] = names
	}
	return names
}

func appendFields(names []string, t *layout.Type) []string {
	if t == nil || t.Record == nil {
		return names
	}
	for _, f := range t.Record.Fields {
		names = appendFields(append(names, f.Name), f.Type)
	}
	return names
}

// describeTargets says what sets some targets apart among all: "arm64", or "x86_64, objc4 779.1 to 781".
func describeTargets(some, all []*arch.Target) string {
	var parts []string
	for _, property := range []func(*arch.Target) string{
		func(t *arch.Target) string { return strings.TrimSuffix(string(t.Arch), "e") },
		func(t *arch.Target) string { return string(t.Release) },
		func(t *arch.Target) string { return string(t.Arch) },
		func(t *arch.Target) string { return string(t.Platform) },
	} {
		var values []string
		for _, t := range some {
			values = append(values, property(t))
		}
		slices.Sort(values)
		values = slices.Compact(values)
		rest := filter(all, func(t *arch.Target) bool { return slices.Contains(values, property(t)) })
		if len(rest) < len(all) && len(some) > 0 {
			all = rest
			if !slices.Contains(parts, describeValues(values)) {
				parts = append(parts, describeValues(values))
			}
		}
	}
	return strings.Join(parts, ", ")
}

func describeValues(values []string) string {
	releases := arch.Releases()
	first := slices.Index(releases, arch.Release(values[0]))
	last := slices.Index(releases, arch.Release(values[len(values)-1]))
	switch {
	case first < 0:
		return strings.Join(values, " or ")
	case len(values) > 2 && last-first+1 == len(values):
		return fmt.Sprintf("objc4 %s to %s", releases[first], releases[last])
	}
	return "objc4 " + strings.Join(values, " or ")
}
