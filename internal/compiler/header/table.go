package header

import (
	"hash/maphash"
	"iter"
)

// Every launch files thousands of names and asks about a few. Most of what a Go map would cost there is the fresh
// memory that it takes, so a table keeps no name: only a small link to where in a row the name can be read again.

// A table is a hash table whose chains run through one slice.
type table struct {
	seed  maphash.Seed
	heads [1 << 12]int32 // positions in links; 0 ends a chain
	links []link
}

// A link stands for a name in its entry's text, or for one of the entry's members.
type link struct {
	entry *Entry
	next  int32
	at    uint16 // where the name starts, or the member's index
	size  uint8  // of the name
	role  role
}

func newTable(capacity int) *table {
	return &table{seed: maphash.MakeSeed(), links: make([]link, 1, 1+capacity)}
}

func (t *table) head(key string) *int32 {
	return &t.heads[maphash.String(t.seed, key)%uint64(len(t.heads))]
}

// add puts a link at the start of a chain.
func (t *table) add(head *int32, l link) {
	l.next = *head
	*head = int32(len(t.links))
	t.links = append(t.links, l)
}

// chain yields the links that follow a head, the last added first.
func (t *table) chain(head *int32) iter.Seq[*link] {
	return func(yield func(*link) bool) {
		for at := *head; at != 0 && yield(&t.links[at]); {
			at = t.links[at].next
		}
	}
}

// has reports whether the link is for a name, in the same namespace as a role's.
func (l *link) has(name string, role role) bool {
	return l.role.namespace() == role.namespace() && l.entry.Text[l.at:][:l.size] == name
}
