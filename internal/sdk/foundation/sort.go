package foundation

import "bytes"

// A comparator gives an NSComparisonResult.
type comparator func(a, b uint64) uint64

// sorted is a stable merge sort of the receiver's objects. As Foundation's does, it passes the earlier
// object first and asks only whether that is greater, so a comparator that returns a BOOL works too.
func sorted(c *call, order comparator) []uint64 {
	objects := selfObjects(c)
	mergeSort(objects, make([]uint64, len(objects)/2), func(a, b uint64) bool { return int64(order(a, b)) > 0 })
	return objects
}

func mergeSort(items, scratch []uint64, isGreater func(a, b uint64) bool) {
	half := len(items) / 2
	if half == 0 {
		return
	}
	mergeSort(items[:half], scratch, isGreater)
	mergeSort(items[half:], scratch, isGreater)
	left, right := append(scratch[:0], items[:half]...), items[half:]
	for i := 0; len(left) > 0; i++ {
		if len(right) > 0 && isGreater(left[0], right[0]) {
			items[i], right = right[0], right[1:]
		} else {
			items[i], left = left[0], left[1:]
		}
	}
}

func bySelector(c *call) comparator {
	return func(a, b uint64) uint64 { return c.SendSel(a, c.Arg(2), b) }
}

// sortedBySelector reads plain strings or numbers once, and compares them itself, if -compare: is still Foundation's.
func sortedBySelector(c *call) []uint64 {
	p, objects := c.Process, selfObjects(c)
	readText := func(object uint64, k kind) ([]byte, bool) {
		if !k.isString() {
			return nil, false
		}
		s := stringOfKind(p, object, k)
		return s.first(shortText).read(p).Bytes, !s.wide && s.length <= shortText
	}
	if texts, ok := sortKeys(c, objects, "-[NSString compare:]", readText); ok {
		return sortedByKeys(objects, func(a, b uint64) bool { return bytes.Compare(texts[a], texts[b]) > 0 })
	}
	readValue := func(object uint64, k kind) (number, bool) {
		if !k.isNumber() {
			return number{}, false
		}
		return readNumber(p, object, k), true
	}
	if numbers, ok := sortKeys(c, objects, "-[NSNumber compare:]", readValue); ok {
		return sortedByKeys(objects, func(a, b uint64) bool { return numbers[a].compare(numbers[b]) > 0 })
	}
	return sorted(c, bySelector(c))
}

// sortKeys reads a key from each object. It gives up unless each has one, and that method for the call's selector.
func sortKeys[Key any](c *call, objects []uint64, method string, read func(uint64, kind) (Key, bool)) ([]Key, bool) {
	p, keys := c.Process, make([]Key, len(objects))
	var hasMethod [kindCount]bool
	for i, object := range objects {
		k := kindOf(p, object)
		key, ok := read(object, k)
		if ok && !hasMethod[k] {
			hasMethod[k] = Implementation(p, p.ClassOf(object), c.Arg(2)) == method
		}
		if !ok || !hasMethod[k] {
			return nil, false
		}
		keys[i] = key
	}
	return keys, true
}

// sortedByKeys sorts objects by an order that is given their indexes.
func sortedByKeys(objects []uint64, isGreater func(a, b uint64) bool) []uint64 {
	order := make([]uint64, len(objects))
	for i := range order {
		order[i] = uint64(i)
	}
	mergeSort(order, make([]uint64, len(order)/2), isGreater)
	for i, index := range order {
		order[i] = objects[index]
	}
	return order
}

func byBlock(c *call, i int) comparator {
	return func(a, b uint64) uint64 { return c.CallBlock(c.Arg(i), a, b) }
}

func byFunction(c *call) comparator {
	return func(a, b uint64) uint64 { return c.InvokePointer(c.Arg(2), a, b, c.Arg(3)) }
}
