package report

import "slices"

// A Digest is part of a report in few words, to stand beside the same part of another target's.
type Digest struct {
	// Heading is that of the column of labels.
	Title, Heading string
	Entries        []Entry
}

// An Entry is a value under a label. It is compared with the entries that have the same Key.
type Entry struct {
	Key          string
	Label, Value Cell
}

// Add appends an entry.
func (d *Digest) Add(key string, label, value Cell) {
	d.Entries = append(d.Entries, Entry{key, label, value})
}

// targetsPerTable is as many as fit the page.
const targetsPerTable = 3

// SideBySide joins one view's reports on several targets, and marks the rows that differ. The reports have the same
// digests.
func SideBySide(parts ...*Report) *Report {
	joined := *parts[0]
	if len(parts) > 1 {
		joined = Report{Title: parts[0].Title}
		for i := range parts[0].Digests {
			joined.Tables = append(joined.Tables, compareDigests(parts, i)...)
		}
		for _, part := range parts {
			for _, note := range part.Notes {
				if !slices.Contains(joined.Notes, note) {
					joined.Notes = append(joined.Notes, note)
				}
			}
		}
		joined.Notef("A row marked * differs between the targets.")
	}
	joined.Parts = parts
	return &joined
}

func compareDigests(parts []*Report, digest int) (tables []*Table) {
	values := make([]map[string]Cell, len(parts))
	var order []Entry
	for i, part := range parts {
		values[i] = map[string]Cell{}
		for _, e := range part.Digests[digest].Entries {
			values[i][e.Key] = e.Value
		}
		order = mergeEntries(order, part.Digests[digest].Entries)
	}
	first := parts[0].Digests[digest]
	for from := 0; from < len(parts); from += targetsPerTable {
		to := min(from+targetsPerTable, len(parts))
		t := &Table{Title: first.Title, Columns: []string{" ", first.Heading}}
		for _, part := range parts[from:to] {
			t.Columns = append(t.Columns, part.Target)
		}
		for _, e := range order {
			row := []Cell{{}, e.Label}
			differs := func(v map[string]Cell) bool { return v[e.Key].Text != values[0][e.Key].Text }
			if slices.ContainsFunc(values, differs) {
				row[0] = Text("*")
			}
			for _, v := range values[from:to] {
				cell, has := v[e.Key]
				if !has {
					cell = Text("-")
				}
				row = append(row, cell)
			}
			t.Add(row...)
		}
		tables = append(tables, t)
	}
	return tables
}

// mergeEntries puts each entry that is new before the next of its own list that is not.
func mergeEntries(known, more []Entry) (merged []Entry) {
	before := map[string][]Entry{}
	for _, e := range known {
		before[e.Key] = nil
	}
	var fresh []Entry
	for _, e := range more {
		if earlier, isKnown := before[e.Key]; isKnown {
			before[e.Key] = append(earlier, fresh...)
			fresh = nil
		} else {
			fresh = append(fresh, e)
		}
	}
	for _, e := range known {
		merged = append(append(merged, before[e.Key]...), e)
	}
	return append(merged, fresh...)
}
