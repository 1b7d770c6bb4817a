package header

import (
	"iter"
	"slices"
	"strings"
)

// A member is filed under its selector's first word, which is quick to find and needs no copy. A lookup reads in full
// only the members that are filed with it.

func firstWord(selector string) string {
	word, _, _ := strings.Cut(selector, ":")
	return word
}

func (x *Index) scanSelectors() *table {
	count := 0
	for e := range x.Entries() {
		count += len(e.Members)
	}
	t := newTable(2 * count) // a property has several names
	for e := range x.Entries() {
		for i, row := range e.Members {
			member := link{entry: e, at: uint16(i)}
			if !strings.HasPrefix(row, "@property") {
				t.add(t.head(firstWordOfMethod(row)), member)
				continue
			}
			for _, name := range namesOf(row) {
				if name != "" {
					t.add(t.head(firstWord(name)), member)
				}
			}
		}
	}
	return t
}

// Selector returns every method with this selector, and every property that has
// it as its getter, its setter or its name, on either side of any class or protocol.
func (x *Index) Selector(selector string) []Member {
	members := slices.Collect(x.membersNamed(selector))
	slices.Reverse(members)
	return slices.Compact(members) // two names of a property may share a chain
}

// HasSelector reports whether Selector would return any.
func (x *Index) HasSelector(selector string) bool {
	for range x.membersNamed(selector) {
		return true
	}
	return false
}

// membersNamed yields the last declared first.
func (x *Index) membersNamed(selector string) iter.Seq[Member] {
	return func(yield func(Member) bool) {
		t := x.selectors()
		for l := range t.chain(t.head(firstWord(selector))) {
			member := Member{l.entry, int(l.at)}
			names := namesOf(member.Text())
			if selector != "" && slices.Contains(names[:], selector) && !yield(member) {
				return
			}
		}
	}
}

// Selectors yields the index of each of e's members under each name that Index.Selector finds it by.
func (e *Entry) Selectors() iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for i, row := range e.Members {
			for _, name := range namesOf(row) {
				if name != "" && !yield(name, i) {
					return
				}
			}
		}
	}
}

// namesOf gives a method's selector, or a property's getter, setter and name. Any of them may be empty.
func namesOf(row string) [3]string {
	if !strings.HasPrefix(row, "@property") {
		return [3]string{MethodSelector(row)}
	}
	p := ScanProperty(row)
	if p.Name == p.Getter {
		return [3]string{p.Getter, p.Setter}
	}
	return [3]string{p.Getter, p.Setter, p.Name}
}
