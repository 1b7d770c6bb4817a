package check

import (
	"slices"
	"strings"

	"rtdb/internal/compiler/ast"
	"rtdb/layout"
)

// A family is the convention that a selector's first word implies.
type family uint8

const (
	noFamily family = iota
	allocFamily
	copyFamily
	mutableCopyFamily
	initFamily
	newFamily
)

// familyWords is in the order of the families.
var familyWords = [...]string{"none", "alloc", "copy", "mutableCopy", "init", "new"}

func familyNamed(word string) family { return family(max(slices.Index(familyWords[:], word), 0)) }

func selectorFamily(selector string) family {
	selector = strings.TrimLeft(selector, "_")
	for _, word := range familyWords {
		if rest, ok := strings.CutPrefix(selector, word); ok && (rest == "" || rest[0] < 'a' || rest[0] > 'z') {
			return familyNamed(word)
		}
	}
	return noFamily
}

// classify works out a method's family and what it does with ownership.
func (m *method) classify(attributes ast.Attributes) {
	m.family = selectorFamily(m.selector)
	if a := attributes.Find("objc_method_family"); a != nil && len(a.Args) == 1 {
		if word, ok := a.Args[0].(*ast.Ident); ok {
			m.family, m.annotated = familyNamed(word.Name), true
		}
	}
	if !m.result.IsObject() || m.family == initFamily && m.isClass {
		m.family = noFamily
	}
	m.convention.ReturnsRetained, m.convention.ConsumesSelf = m.family != noFamily, m.family == initFamily
	for _, a := range attributes {
		switch a.Name {
		case "ns_returns_retained":
			m.convention.ReturnsRetained, m.annotated = m.result.IsRetainable(), true
		case "ns_returns_not_retained", "ns_returns_autoreleased":
			m.convention.ReturnsRetained, m.annotated = false, true
		case "objc_returns_inner_pointer":
			m.convention.InnerPointer = true
		case "ns_consumes_self":
			m.convention.ConsumesSelf, m.annotated = true, true
		}
	}
	m.related = m.result.IsInstancetype() || m.result.Kind == layout.KindObject && m.givesOwnClass()
}

// givesOwnClass reports whether clang infers from a method's name that it returns an instance of the receiver's class.
func (m *method) givesOwnClass() bool {
	if m.isClass {
		return m.family == allocFamily || m.family == newFamily
	}
	return m.family == initFamily || m.selector == "retain" || m.selector == "autorelease" || m.selector == "self"
}

// parametersWith returns a bit for each parameter that has an attribute.
func parametersWith(attribute string, params []*ast.Param) (mask uint64) {
	for i, p := range params {
		if p.Type.Attributes.Find(attribute) != nil {
			mask |= 1 << i
		}
	}
	return mask
}

// isCountingSelector reports whether ARC keeps the selector to itself.
func isCountingSelector(selector string) bool {
	return selector == "retain" || selector == "release" || selector == "autorelease" || selector == "retainCount"
}
