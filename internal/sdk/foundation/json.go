package foundation

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation/unistr"
)

const (
	mutableContainers = 1
	mutableLeaves     = 2
	fragmentsAllowed  = 4 // for reading and for writing

	prettyPrinted = 1
	sortedKeys    = 2
	plainSlashes  = 8
	deepestJSON   = 512
)

var jsonHeader = builtin.Header{
	Path: "Foundation/NSJSONSerialization.h", Module: builtin.Foundation, Includes: basics,
	Text: []string{
		`typedef enum NSJSONReadingOptions : NSUInteger { NSJSONReadingMutableContainers = 1,
			NSJSONReadingMutableLeaves = 2,
			NSJSONReadingFragmentsAllowed = 4, NSJSONReadingAllowFragments = 4 } NSJSONReadingOptions;`,
		`typedef enum NSJSONWritingOptions : NSUInteger { NSJSONWritingPrettyPrinted = 1, NSJSONWritingSortedKeys = 2,
			NSJSONWritingFragmentsAllowed = 4, NSJSONWritingWithoutEscapingSlashes = 8 } NSJSONWritingOptions;`,
		"enum { kNilOptions = 0 };",
	},
	Classes: []builtin.Class{{Decl: "@interface NSJSONSerialization : NSObject", Methods: []row{
		{"+ (BOOL)isValidJSONObject:(id)object", func(c *call) {
			_, err := writeJSON(c.Process, c.Arg(2), 0)
			c.ReturnBool(err == nil)
		}},
		{"+ (NSData *)dataWithJSONObject:(id)object options:(NSJSONWritingOptions)options error:(NSError **)error",
			func(c *call) {
				written, err := writeJSON(c.Process, c.Arg(2), c.Arg(3))
				if err != nil {
					Raise(c.Process, InvalidArgument, "Invalid %v", err)
				}
				c.Return(Data(c.Process, written))
			}},
		{"+ (id)JSONObjectWithData:(NSData *)data options:(NSJSONReadingOptions)options error:(NSError **)error",
			readJSON},
	}}},
}

// jsonWriter exists because Foundation's layout is its own: "key" : value, and \/ for a slash.
type jsonWriter struct {
	p       *process
	options uint64
	bytes.Buffer
	growth growthCheck
}

func writeJSON(p *process, object, options uint64) ([]byte, error) {
	if options&fragmentsAllowed == 0 && !p.IsKindOf(object, "NSArray") && !p.IsKindOf(object, "NSDictionary") {
		return nil, errors.New("top-level type in JSON write")
	}
	w := jsonWriter{p: p, options: options}
	err := w.value(object, 0)
	return w.Bytes(), err
}

func (w *jsonWriter) value(object uint64, depth int) error {
	p := w.p
	w.growth.allow(p, w.Len())
	if depth > deepestJSON {
		return errors.New("nesting in JSON write: too deep")
	}
	switch publicKindOf(p, object) {
	case abstractString:
		w.quote(textOf(p, object))
	case abstractNumber:
		if !isDecimal(p, object) || decimalOf(p, object) == nil {
			return w.number(numberOf(p, object))
		}
		w.WriteString(numberText(p, object))
	case null:
		w.WriteString("null")
	case abstractArray:
		return w.container("[]", Elements(p, object), depth, w.value)
	case abstractDictionary:
		return w.dictionary(object, depth)
	default:
		return fmt.Errorf("type in JSON write (%s)", p.ClassNameOf(object))
	}
	return nil
}

func (w *jsonWriter) dictionary(object uint64, depth int) error {
	keys := Elements(w.p, object)
	if slices.ContainsFunc(keys, func(key uint64) bool { return publicKindOf(w.p, key) != abstractString }) {
		return errors.New("(non-string) key in JSON dictionary")
	}
	if w.options&sortedKeys != 0 {
		slices.SortFunc(keys, func(a, b uint64) int {
			return unistr.Compare(textOf(w.p, a), textOf(w.p, b),
				unistr.CaseInsensitive|unistr.Numeric|unistr.ForcedOrdering)
		})
	}
	return w.container("{}", keys, depth, func(key uint64, depth int) error {
		w.quote(textOf(w.p, key))
		if w.options&prettyPrinted != 0 {
			w.WriteString(" : ")
		} else {
			w.WriteByte(':')
		}
		return w.value(objectForKey(w.p, object, key), depth)
	})
}

func (w *jsonWriter) container(brackets string, items []uint64, depth int,
	write func(item uint64, depth int) error) error {
	w.WriteByte(brackets[0])
	if len(items) == 0 {
		w.newline(0)
	}
	for i, item := range items {
		if i > 0 {
			w.WriteByte(',')
		}
		w.newline(depth + 1)
		if err := write(item, depth+1); err != nil {
			return err
		}
	}
	w.newline(depth)
	return w.WriteByte(brackets[1])
}

func (w *jsonWriter) newline(depth int) {
	if w.options&prettyPrinted != 0 {
		w.WriteString("\n" + strings.Repeat("  ", depth))
	}
}

func (w *jsonWriter) number(n number) error {
	switch {
	case n.typ == 'B':
		w.WriteString(strconv.FormatBool(n.bits != 0))
	case !n.isFloat():
		w.WriteString(n.String())
	case math.IsNaN(n.float()):
		return errors.New("number value (NaN) in JSON write")
	case math.IsInf(n.float(), 0):
		return errors.New("number value (infinite) in JSON write")
	default:
		w.Write(strconv.AppendFloat(w.AvailableBuffer(), n.float(), 'g', 17, 64))
	}
	return nil
}

func (w *jsonWriter) quote(t text) {
	needsEscape := func(b byte) bool { return b < ' ' || b == '"' || b == '\\' || b == '/' }
	if !t.Wide && !slices.ContainsFunc(t.Bytes, needsEscape) {
		w.WriteByte('"')
		w.Write(t.Bytes)
		w.WriteByte('"')
		return
	}
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(t.String()) // a string always encodes
	s := strings.TrimSuffix(quoted.String(), "\n")
	if w.options&plainSlashes == 0 {
		s = strings.ReplaceAll(s, "/", `\/`)
	}
	w.WriteString(s)
}
