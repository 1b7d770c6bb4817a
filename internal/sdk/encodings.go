package sdk

import (
	"strings"

	"rtdb/internal/header"
	"rtdb/internal/ir"
)

// describeMember is the checker's Member. Every launch realizes NSObject, whose
// hundreds of methods have a few dozen encodings, so each is worked out only once.
func (in *installation) describeMember(c *class, row string) ([]ir.Method, *ir.Property) {
	var buffer [160]byte
	shape := in.appendShape(buffer[:0], row)
	if types, known := in.encodings[string(shape)]; known {
		return []ir.Method{{Selector: header.MethodSelector(row), Types: types}}, nil
	}
	methods, property, err := in.checker.Member(c.Decl, row)
	if in.must(row, err); len(shape) > 0 {
		in.encodings[string(shape)] = methods[0].Types
	}
	return methods, property
}

// appendShape appends the types in a method's row, with id for each kind of object. A property has no shape.
func (s *SDK) appendShape(shape []byte, row string) []byte {
	if strings.HasPrefix(row, "@property") {
		return shape
	}
	start, depth := 0, 0
	for i := range len(row) {
		switch row[i] {
		case '(':
			if depth++; depth == 1 {
				start = i + 1
			}
		case ')':
			if depth--; depth == 0 {
				shape = append(append(shape, s.plainType(row[start:i])...), ';')
			}
		}
	}
	return shape
}

func (s *SDK) plainType(name string) string {
	class, isPointer := strings.CutSuffix(name, " *")
	if at := strings.IndexByte(class, '<'); at >= 0 && strings.HasSuffix(class, ">") {
		class = class[:at]
	}
	if name == "instancetype" || isPointer && s.named[class] != nil {
		return "id"
	}
	return name
}
