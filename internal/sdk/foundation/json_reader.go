package foundation

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rtdb/internal/pick"
	"rtdb/internal/sdk/foundation/unistr"
)

func readJSON(c *call) {
	if c.Arg(2) == 0 {
		Raise(c.Process, InvalidArgument, "data parameter is nil")
	}
	source := withoutTrailingCommas(bytes.TrimPrefix(bytesOf(c.Process, c.Arg(2)), []byte("\ufeff")))
	if problem, at := checkJSON(source, c.Arg(3)); problem != "" {
		setJSONError(c.Process, c.Arg(4), problem, source[:at])
		c.Return(0)
		return
	}
	r := jsonReader{p: c.Process, options: c.Arg(3), rest: source}
	c.Return(r.value(false))
}

// withoutTrailingCommas blanks each comma that ends an array or an object, since Foundation lets those pass.
func withoutTrailingCommas(source []byte) []byte {
	inString, previous := false, 0
	for i := 0; i < len(source); i++ {
		switch b := source[i]; {
		case b <= ' ':
			continue
		case b == '"':
			inString = !inString
		case inString && b == '\\':
			i++
		case !inString && (b == ']' || b == '}') && source[previous] == ',':
			source[previous] = ' '
		}
		previous = i
	}
	return source
}

const (
	jsonIsEmpty    = "Unable to parse empty data."
	jsonIsFragment = "JSON text did not start with array or object and option to allow fragments not set."
	jsonHasGarbage = "Garbage at end"
)

// jsonProblems pairs the words of Go's errors with Foundation's.
var jsonProblems = [...][2]string{
	{"after top-level value", jsonHasGarbage},
	{"object key string", "No string key for value in object"},
	{"after object key:value pair", "Badly formed object"},
	{"after object key", "No value for key in object"},
	{"after array element", "Badly formed array"},
	{"in string literal", "Unescaped control character"},
	{"escape", "Invalid escape sequence"},
}

// checkJSON says what is wrong with the text, if anything, and at which byte.
func checkJSON(source []byte, options uint64) (problem string, at int) {
	start := bytes.TrimLeft(source, " \t\r\n")
	if len(start) == 0 {
		return jsonIsEmpty, 0
	}
	if options&fragmentsAllowed == 0 && start[0] != '[' && start[0] != '{' {
		return jsonIsFragment, len(source) - len(start)
	}
	if json.Valid(source) {
		return "", 0
	}
	syntax, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(source, new(json.RawMessage)))
	if strings.Contains(syntax.Error(), "unexpected end") {
		return "Unexpected end of file", len(source)
	}
	for _, pair := range jsonProblems {
		if strings.Contains(syntax.Error(), pair[0]) {
			return pair[1], int(syntax.Offset) - 1
		}
	}
	return "Invalid value", int(syntax.Offset) - 1
}

// setJSONError is given the text before the problem.
func setJSONError(p *process, out uint64, problem string, before []byte) {
	switch hasLines := p.Target.JSONErrorLines; {
	case problem == jsonIsEmpty && !hasLines:
		setDebugError(p, out, malformedError, "No value.")
	case problem == jsonIsEmpty:
		setDebugError(p, out, malformedError, problem)
	case hasLines:
		line, column := 1+bytes.Count(before, []byte("\n")), len(before)-1-bytes.LastIndexByte(before, '\n')
		why := fmt.Sprintf("%s around line %d, column %d.", problem, line, column)
		setCocoaError(p, out, malformedError, Constant(p, debugKey), String(p, why),
			Constant(p, "NSJSONSerializationErrorIndex"), Int(p, int64(len(before))))
	case problem == jsonIsFragment, problem == jsonHasGarbage:
		setDebugError(p, out, malformedError, strings.TrimSuffix(problem, ".")+".")
	default:
		setDebugError(p, out, malformedError, fmt.Sprintf("%s around character %d.", problem, len(before)))
	}
}

// A jsonReader makes autoreleased objects from text that is known to be valid, so it checks nothing. Package json's
// stream of tokens would take most of the time, since it checks and allocates each one again.
type jsonReader struct {
	p       *process
	options uint64
	rest    []byte
	// items has the contents so far of each container that is open.
	items []uint64
}

// peek skips what lies between values, and gives the next byte.
func (r *jsonReader) peek() byte {
	for r.rest[0] <= ' ' || r.rest[0] == ',' || r.rest[0] == ':' {
		r.rest = r.rest[1:]
	}
	return r.rest[0]
}

func (r *jsonReader) take(length int) []byte {
	taken := r.rest[:length]
	r.rest = r.rest[length:]
	return taken
}

func (r *jsonReader) value(isKey bool) uint64 {
	p := r.p
	p.Poll()
	switch first := r.peek(); first {
	case '[', '{':
		return r.container(first == '{')
	case '"':
		s := p.Autorelease(newString(p, r.text()))
		if r.options&mutableLeaves != 0 && !isKey {
			return p.Autorelease(p.Send(s, "mutableCopy"))
		}
		return s
	case 't':
		r.take(len("true"))
		return Bool(p, true)
	case 'f':
		r.take(len("false"))
		return Bool(p, false)
	case 'n':
		r.take(len("null"))
		return Null(p)
	}
	return jsonNumber(p, r.take(text{Bytes: r.rest}.FloatLength()))
}

func (r *jsonReader) container(isObject bool) uint64 {
	start := len(r.items)
	r.take(1)
	for r.peek() != ']' && r.peek() != '}' {
		item := r.value(isObject && (len(r.items)-start)%2 == 0)
		r.items = append(r.items, item)
	}
	r.take(1)
	made := container(r.p, r.items[start:], isObject, r.options&mutableContainers != 0)
	r.items = r.items[:start]
	return made
}

func (r *jsonReader) text() text {
	end, hasEscapes := 1, false
	for ; r.rest[end] != '"'; end++ {
		if r.rest[end] == '\\' {
			hasEscapes = true
			end++
		}
	}
	quoted := r.take(end + 1)
	if !hasEscapes {
		return unistr.FromUTF8(quoted[1:end])
	}
	var plain string
	_ = json.Unmarshal(quoted, &plain) // it is valid
	return unistr.From(plain)
}

// jsonNumber is an NSDecimalNumber if it has more digits than a double.
func jsonNumber(p *process, source []byte) uint64 {
	const doubleDigits = 17
	written := string(source)
	if strings.IndexByte(written, '.') < 0 {
		if whole, err := strconv.ParseInt(written, 10, 64); err == nil {
			return Int(p, whole)
		}
		if whole, err := strconv.ParseUint(written, 10, 64); err == nil {
			return box(p, scalar('Q', whole))
		}
	}
	if len(written) > doubleDigits && !strings.ContainsAny(written, "eE") {
		digits := strings.TrimLeft(strings.Replace(written, ".", "", 1), "-0")
		if len(digits) > doubleDigits && len(digits) <= decimalDigits {
			return decimalObject(p, parseDecimal(string(source)))
		}
	}
	value, _ := strconv.ParseFloat(written, 64) // an error comes with an infinity
	return Double(p, value)
}

// container makes an autoreleased array, or a dictionary from keys and values in turn.
func container(p *process, items []uint64, isDictionary, mutable bool) uint64 {
	switch {
	case !isDictionary && mutable:
		return MutableArray(p, items...)
	case !isDictionary:
		return Array(p, items...)
	}
	t := allocDictionary(p, uint64(len(items)/2), pick.If(mutable, mutableDictionary, fixedDictionary))
	for pair := range slices.Chunk(items, 2) {
		t.add(pair[0], pair[1])
	}
	return p.Autorelease(t.at)
}
