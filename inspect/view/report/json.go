package report

import (
	"encoding/json"
	"fmt"
	"strings"
)

// An object keeps its members in order, which a map would not.
type object []member

type member struct {
	key   string
	value any
}

func (o object) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for i, m := range o {
		value, err := json.Marshal(m.value)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			out = append(out, ',')
		}
		out = fmt.Appendf(out, "%q:%s", m.key, value) // keys are rtdb's own words
	}
	return append(out, '}'), nil
}

// MarshalJSON gives the cell's value.
func (c Cell) MarshalJSON() ([]byte, error) {
	switch c.kind {
	case null:
		return []byte("null"), nil
	case number:
		return json.Marshal(c.Number)
	case hex:
		return fmt.Appendf(nil, `"%#x"`, c.Number), nil
	case flag:
		return json.Marshal(c.Number != 0)
	case numbers:
		return []byte("[" + strings.Join(c.Items, ",") + "]"), nil
	case list, lines:
		return json.Marshal(append([]string{}, c.Items...))
	}
	return json.Marshal(c.Text)
}

func (r *Report) json() (string, error) {
	out, err := json.MarshalIndent(r.data(), "", "  ")
	return string(out) + "\n", err
}

func (r *Report) data() any {
	if r.Parts != nil {
		parts := make([]any, len(r.Parts))
		for i, part := range r.Parts {
			parts[i] = part.data()
		}
		return parts
	}
	o := object{{"title", r.Title}, {"target", Text(r.Target)}}
	for _, f := range r.Facts {
		o = append(o, member{f.Key, f.Cell})
	}
	for _, t := range r.Tables {
		rows := make([]object, len(t.Rows))
		for i, row := range t.Rows {
			for column, key := range t.Columns {
				rows[i] = append(rows[i], member{key, row[column]})
			}
		}
		o = append(o, member{t.Key, rows})
		if t.Omitted > 0 {
			o = append(o, member{t.Key + "_omitted", t.Omitted})
		}
	}
	o = append(o, member{"problems", List(r.Problems...)}, member{"notes", List(r.Notes...)})
	if r.How != nil {
		steps := make([]object, len(r.How))
		for i, step := range r.How {
			steps[i] = object{{"command", step.Command}, {"gives", step.Gives}}
		}
		o = append(o, member{"how", steps})
	}
	return o
}
