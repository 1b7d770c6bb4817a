package dap

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	protocol "github.com/google/go-dap"

	"rtdb/inspect"
	"rtdb/inspect/value"
)

// maxUnpaged is how many elements a client gets when it asks for all of them.
const maxUnpaged = 1000

func (s *server) node(reference int) (*node, error) {
	if r, ok := s.follow(reference); ok && r.node != nil {
		return r.node, nil
	}
	return nil, fmt.Errorf("variables reference %d is not valid at this stop", reference)
}

func (s *server) variables(a protocol.VariablesArguments) (responseBody, error) {
	n, err := s.node(a.VariablesReference)
	if err != nil {
		return nil, err
	}
	var items []item
	if a.Filter != "indexed" {
		items = n.namedItems()
	}
	named, total := len(items), len(items)
	if a.Filter != "named" {
		total += n.length()
	}
	start, count := page(a.Start, a.Count, total)
	items = items[min(start, named):min(start+count, named)]
	first, end := n.first+max(start-named, 0), n.first+max(start+count-named, 0)
	if a.Count <= 0 && end-first > maxUnpaged {
		// The client does not page, so it gets ranges to expand.
		items = append(items, n.ranges(first, end)...)
	} else {
		for i := first; i < end; i++ {
			items = append(items, n.element(i))
		}
	}
	variables := make([]protocol.Variable, len(items))
	for i, it := range items {
		variables[i] = s.variable(it, a.Format)
	}
	return protocol.VariablesResponseBody{Variables: variables}, nil
}

func (s *server) variable(it item, format *protocol.ValueFormat) protocol.Variable {
	variable := protocol.Variable{Name: it.name, Value: it.text, EvaluateName: it.path}
	if v := it.value; v != nil {
		f := inspect.FormatDefault
		if format != nil && format.Hex {
			f = value.FormatHex
		}
		variable.Type = v.TypeName()
		if it.text == "" {
			variable.Value = preview(v, f)
		}
		if addr, inMemory := v.Address(); v.IsPointer() && v.Uint() != 0 {
			variable.MemoryReference = memoryReference(v.Uint())
		} else if inMemory {
			variable.MemoryReference = memoryReference(addr)
		}
	}
	if it.node != nil {
		variable.VariablesReference = s.refer(referent{node: it.node})
		variable.IndexedVariables = it.node.length()
	}
	return variable
}

// preview is a value on one line, with the first few members of a record or an array.
func preview(v *inspect.Value, f value.Format) string {
	const most, longest = 6, 100
	if line := v.Line(f); line != "" {
		return line
	}
	var parts []string
	for i, length := 0, 0; i < v.NumChildren(); i++ {
		if i == most || length > longest {
			parts = append(parts, "...")
			break
		}
		child := unwrapped(v.Child(i))
		part := cmp.Or(child.Summary(), child.Text(f), "{...}")
		if child.Name != "" && !strings.HasPrefix(child.Name, "[") {
			part = child.Name + " = " + part
		}
		parts = append(parts, part)
		length += len(part)
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// child finds a node's child by the name that the client was given.
func (s *server) child(reference int, name string) (item, error) {
	n, err := s.node(reference)
	if err != nil {
		return item{}, err
	}
	for _, it := range n.namedItems() {
		if it.name == name && it.value != nil {
			return it, nil
		}
	}
	if i, err := strconv.Atoi(strings.Trim(name, "[]")); err == nil && i >= n.first && i < n.end {
		return n.element(i), nil
	}
	return item{}, fmt.Errorf("there is no variable %q here", name)
}

func (s *server) setVariable(a protocol.SetVariableArguments) (responseBody, error) {
	it, err := s.child(a.VariablesReference, a.Name)
	if err != nil {
		return nil, err
	}
	s.interruptible.Store(s.d)
	err = s.d.Assign(it.value, a.Value)
	s.interruptible.Store(nil)
	if err != nil {
		return nil, err
	}
	it, err = s.child(a.VariablesReference, a.Name)
	variable := s.variable(it, a.Format)
	return protocol.SetVariableResponseBody{
		Value: variable.Value, Type: variable.Type, VariablesReference: variable.VariablesReference,
		IndexedVariables: variable.IndexedVariables,
	}, err
}
