package value

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"rtdb/inspect/internal/endian"
	"rtdb/layout"
)

// FollowPath evaluates a path of `frame variable`. Unlike an expression it runs nothing, and it sees dynamic classes.
func (r *Reader) FollowPath(path string, root func(name string) (*Value, error)) (*Value, error) {
	rest := strings.TrimLeft(path, "*&")
	prefix := path[:len(path)-len(rest)]
	name, rest := cutIdentifier(rest)
	v, err := root(name)
	for err == nil && rest != "" {
		v, rest, err = v.followStep(rest, name, path)
	}
	for i := len(prefix) - 1; err == nil && i >= 0; i-- {
		switch {
		case prefix[i] == '&':
			v, err = v.addressOf()
		case v.Type.Kind == layout.KindArray:
			v, err = v.Element(0)
		default:
			v, err = v.Dereference()
		}
	}
	if err != nil {
		return nil, err
	}
	named := *v
	named.path = v.Path()
	if !strings.HasPrefix(path, "&") {
		named.Name = path
	}
	return &named, nil
}

func (v *Value) followStep(rest, root, whole string) (*Value, string, error) {
	if inside, ok := strings.CutPrefix(rest, "["); ok {
		index, after, closed := strings.Cut(inside, "]")
		if !closed {
			return nil, "", fmt.Errorf("missing closing square bracket in index expression %q", inside)
		}
		child, err := v.subscript(index)
		return child, after, err
	}
	after, arrow := strings.CutPrefix(rest, "->")
	if !arrow {
		var dot bool
		after, dot = strings.CutPrefix(rest, ".")
		if !dot {
			return nil, "", fmt.Errorf("unexpected char '%c' encountered after %q in %q", []rune(rest)[0], root, rest)
		}
	}
	name, left := cutIdentifier(after)
	switch {
	case name == "":
		return nil, "", fmt.Errorf("incomplete expression path after %q in %q", v.Path(), whole)
	case v.IsPointer() && !arrow:
		return nil, "", fmt.Errorf(
			`"%s" is a pointer and . was used to attempt to access "%s". Did you mean "%[1]s->%[3]s"?`,
			v.Path(), name, after)
	case !v.IsPointer() && arrow:
		return nil, "", fmt.Errorf(
			`"%s" is not a pointer and -> was used to attempt to access "%s". Did you mean "%[1]s.%[3]s"?`,
			v.Path(), name, after)
	}
	if member := v.Member(name); member != nil {
		return member, left, nil
	}
	return nil, "", fmt.Errorf(`"%s" is not a member of "%s"`, name, v.typedPath())
}

// subscript takes an element, or of an integer a bit or a range of bits.
func (v *Value) subscript(index string) (*Value, error) {
	first, last := index, index
	dash := strings.LastIndexByte(index, '-')
	isRange := dash > 0
	if isRange {
		first, last = index[:dash], index[dash+1:]
	}
	low, lowErr := strconv.ParseInt(first, 0, 64)
	high, highErr := strconv.ParseInt(last, 0, 64)
	if lowErr != nil || highErr != nil {
		return nil, fmt.Errorf("invalid index expression %q", index)
	}
	if !isRange && !v.Type.IsInteger() {
		return v.Element(low)
	}
	low, high = min(low, high), max(low, high)
	if !v.Type.IsInteger() || low < 0 || high >= int64(8*min(v.Type.Size, 8)) {
		return nil, fmt.Errorf(`bitfield range %d-%d is not valid for "%s"`, low, high, v.typedPath())
	}
	bits := *v
	bits.Type = new(*v.Type)
	bits.Type.Signed = false
	bits.Name = "[" + index + "]"
	bits.parent = v
	bits.path = ""
	bits.held = v.Bytes()
	bits.bit = uint8(low)
	bits.width = uint8(high - low + 1)
	return &bits, nil
}

func (v *Value) addressOf() (*Value, error) {
	if !v.inMemory {
		return nil, fmt.Errorf("'%s' is not in memory", v.Path())
	}
	pointer := v.r.Held("&"+v.Name, endian.Bytes(v.addr, 8), layout.PointerTo(v.Type))
	pointer.Scope = v.Scope
	return pointer, nil
}

func cutIdentifier(text string) (name, rest string) {
	rest = strings.TrimLeftFunc(text, IsIdentifierRune)
	return strings.TrimSuffix(text, rest), rest
}

// IsIdentifierRune reports what a name can be made of.
func IsIdentifierRune(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r)
}
