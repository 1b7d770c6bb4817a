package foundation

import (
	"bytes"
	"slices"
)

// A comparator gives an NSComparisonResult.
type comparator func(a, b uint64) uint64

// sorted is a stable merge sort of the receiver's objects. As Foundation's does, it passes the earlier
// object first and asks only whether that is greater, so a comparator that returns a BOOL works too.
func sorted(c *call, order comparator) []uint64 {
	objects := selfObjects(c)
	mergeSort(objects, make([]uint64, len(objects)/2), order)
	return objects
}

func mergeSort(objects, scratch []uint64, order comparator) {
	half := len(objects) / 2
	if half == 0 {
		return
	}
	mergeSort(objects[:half], scratch, order)
	mergeSort(objects[half:], scratch, order)
	left, right := append(scratch[:0], objects[:half]...), objects[half:]
	for i := 0; len(left) > 0; i++ {
		if len(right) > 0 && int64(order(left[0], right[0])) > 0 {
			objects[i], right = right[0], right[1:]
		} else {
			objects[i], left = left[0], left[1:]
		}
	}
}

func bySelector(c *call) comparator {
	return func(a, b uint64) uint64 { return c.SendSel(a, c.Arg(2), b) }
}

// sortedBySelector reads plain strings once, and compares them itself, if -compare: is still Foundation's.
func sortedBySelector(c *call) []uint64 {
	p, objects := c.Process, selfObjects(c)
	var hasOwnCompare [kindCount]bool
	texts := make([][]byte, len(objects))
	for i, object := range objects {
		k := kindOf(p, object)
		if k.isString() && !hasOwnCompare[k] {
			class := p.Runtime.Realize(p.ClassOf(object))
			hasOwnCompare[k] = Implementation(p, class, c.Arg(2)) == "-[NSString compare:]"
		}
		if !hasOwnCompare[k] {
			return sorted(c, bySelector(c))
		}
		s := stringAt(p, object)
		if s.wide || s.length > shortText {
			return sorted(c, bySelector(c))
		}
		texts[i] = s.read(p).Bytes
	}
	order := make([]uint64, len(objects))
	for i := range order {
		order[i] = uint64(i)
	}
	mergeSort(order, make([]uint64, len(order)/2), func(a, b uint64) uint64 {
		return uint64(bytes.Compare(texts[a], texts[b]))
	})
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

func byDescriptors(c *call) comparator {
	descriptors := slices.Clip(objectsArg(c, 2))
	return func(a, b uint64) uint64 {
		for _, descriptor := range descriptors {
			if order := c.Send(descriptor, "compareObject:toObject:", a, b); order != 0 {
				return order
			}
		}
		return 0
	}
}

func sortedByDescriptors(c *call) { returnArray(c, sorted(c, byDescriptors(c))) }
