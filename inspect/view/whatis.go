package view

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"rtdb/arch"
	"rtdb/heap"
	"rtdb/inspect"
	"rtdb/inspect/view/report"
	"rtdb/machine"
	"rtdb/runtime"
)

// WhatIs says what a word is: the place that it is the address of, or else what it encodes.
func WhatIs(d *inspect.Debugger, expression string, options Options) (*report.Report, error) {
	return showWord(d, expression, options, func(v *viewer, word uint64) error {
		v.Title = fmt.Sprintf("%#x", word)
		l := v.locate(word, heap.WordSize-word%heap.WordSize)
		if l.owner == "" {
			v.Add("is", report.Text(cmp.Or(v.meaning(word), "not mapped, and no encoding that the runtime uses")))
			v.Howf("whether anything is mapped there", "memory region %#x", word)
			return nil
		}
		v.Add("is", report.Text(l.String()))
		v.Add("encodes", report.Text(v.encodedIMP(word)))
		isData := word%heap.WordSize == 0 && !v.rt.IsSelector(word) && v.m.FunctionAt(word) == nil
		if held, err := v.m.Mem.PeekU64(word); err == nil && isData {
			v.Add("holds", report.Word(held))
			v.Add("which_is", report.Text(v.meaningAt(l, held)))
		}
		if v.m.ModuleAt(word) != nil {
			v.Howf("its symbol", "image lookup -a %#x", word)
		}
		v.Howf("what it holds", "x/gx %#x", word)
		return nil
	})
}

// Words shows count words of memory, each with its place and what its value is.
func Words(d *inspect.Debugger, address string, count int, options Options) (*report.Report, error) {
	return showWord(d, address, options, func(v *viewer, start uint64) error {
		if _, err := v.m.Mem.PeekU64(start); err != nil {
			return fmt.Errorf("memory read failed for %#x", start)
		}
		v.Title = fmt.Sprintf("words at %#x", start)
		t := v.table("words", "address", "word", "where", "value")
		for i := range uint64(count) {
			addr := start + i*heap.WordSize
			word, err := v.m.Mem.PeekU64(addr)
			if err != nil {
				v.Notef("Nothing is mapped from %#x.", addr)
				break
			}
			if !v.hasRoom(t) {
				t.Omitted = count - len(t.Rows)
				break
			}
			l := v.locate(addr, heap.WordSize)
			t.Add(report.Hex(addr), report.Word(word), report.Text(l.String()), report.Text(v.meaningAt(l, word)))
		}
		v.Howf("the words", "x/%dgx %#x", min(count, DefaultLimit), start)
		return nil
	})
}

// meaningAt is meaning for a word whose place may tell how to read it.
func (v *viewer) meaningAt(l location, word uint64) string {
	switch isIMP := len(l.fields) == 1 && l.fields[0] == "_imp"; {
	case len(l.fields) > 1:
		return "" // several small fields
	case l.bucket == 0 || word == 0:
	case word == runtime.EndMarker && !isIMP:
		return "the end marker"
	case isIMP && v.rt.Target.Cache.IMPEncoding == arch.IMPXorClass && v.m.FunctionAt(word^l.bucket) != nil:
		return v.rt.DescribeFunction(word^l.bucket) + " ^ class"
	case isIMP:
		return v.pointee(v.code(word))
	}
	return v.meaning(word)
}

// meaning says what a word points at or encodes, or nothing if it looks like neither.
func (v *viewer) meaning(word uint64) string {
	target := v.rt.Target
	if text := v.pointee(word); text != "" || word == 0 {
		return text
	}
	if v.isPackedIsa(word) {
		return "a packed isa: " + v.rt.DescribeClass(word&target.Isa.AddressMask)
	}
	s, ok := v.spanAt(word & target.Cache.BucketsMask)
	if ok && s.entry == "bucket_t" && v.classWord(s.class, "cache") == word {
		return fmt.Sprintf("mask %d and the buckets of %s", v.rt.Cache(s.class).Mask, v.rt.DescribeClass(s.class))
	}
	if s, ok := v.spanAt(word & target.Class.AddressMask); ok && v.classWord(s.class, "bits") == word {
		return v.pointee(word & target.Class.AddressMask)
	}
	if s, ok := v.spanAt(v.rt.ListAddress(word)); ok && s.list == word {
		return v.pointee(s.start) + ", flagged as bigSigned"
	}
	if text := v.encodedIMP(word); text != "" {
		return text
	}
	if text := v.pointee(v.m.Strip(word, machine.KeyDA)); text != "" {
		return text + ", signed"
	}
	// Any odd number would pass for one on an Intel Mac, but an obfuscated pointer is never small.
	isSmall := word>>48 == 0 || word>>48 == 0xffff
	if _, err := v.classOf(word); err == nil && v.rt.IsTagged(word) && !isSmall {
		return "as a tagged pointer, " + v.objectWithSummary(word)
	}
	return ""
}

func (v *viewer) isPackedIsa(word uint64) bool {
	bits := &v.rt.Target.Isa
	return bits.Packed && word&bits.MagicMask == bits.MagicValue && v.rt.IsKnownClass(word&bits.AddressMask)
}

// pointee names what is at an address, or nothing if that is not mapped.
func (v *viewer) pointee(addr uint64) string {
	l := v.locate(addr, 1)
	if s, ok := v.spanAt(addr); ok && addr-s.start < heap.WordSize && s.entry == "" {
		l.offset = 0 // the low bits of a pointer to a record are flags
	}
	if l.offset == 0 {
		l.fields = nil
	}
	if strings.HasPrefix(l.owner, "<") && l.offset == 0 {
		return v.objectWithSummary(addr)
	}
	if text := v.rt.Text(addr); strings.Contains(l.owner, " __TEXT") && text != "" && report.Printable(text) == text {
		return strconv.Quote(text)
	}
	return l.String()
}

// encodedIMP recognizes a word that some bucket stores in place of a plain address.
func (v *viewer) encodedIMP(word uint64) (text string) {
	for _, s := range v.spans() {
		isEncoded := s.entry == "bucket_t" && v.rt.Target.Cache.IMPEncoding != arch.IMPPlain
		leadsToCode := v.m.FunctionAt(v.code(word)) != nil || v.m.FunctionAt(word^s.class) != nil
		if !isEncoded || !leadsToCode {
			continue
		}
		v.try(func() {
			c := v.rt.Cache(s.class)
			for i := range uint32(v.readableSlots(c)) {
				if b := v.rt.Bucket(c, i); b.Stored == word && b.Sel > runtime.EndMarker {
					text = fmt.Sprintf("an encoded IMP: %s, as bucket %d of %s stores it", v.rt.DescribeFunction(b.IMP),
						i, v.rt.DescribeClass(s.class))
				}
				v.m.Poll()
			}
		})
		if text != "" {
			break
		}
	}
	return text
}
