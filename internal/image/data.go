package image

import (
	"encoding/binary"
	"math"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"rtdb/heap"
	"rtdb/internal/compiler/ir"
	"rtdb/machine"
)

// A constant string is its class, flags that say how the text is stored, the text's address and its length.
const (
	constantStringSize = 32
	asciiStringFlags   = 0x7c8
	utf16StringFlags   = 0x7d0
)

// put writes into room that was reserved. It does nothing while measuring, or once the room has run out.
func (l *Loaded) put(addr uint64, data []byte) {
	if l.m != nil && l.noRoom == nil {
		_ = l.m.Mem.Poke(addr, data)
	}
}

func (l *Loaded) putWord(addr uint64, words ...uint64) {
	var word [heap.WordSize]byte
	for i, value := range words {
		binary.LittleEndian.PutUint64(word[:], value)
		l.put(addr+heap.WordSize*uint64(i), word[:])
	}
}

func (l *Loaded) putText(text string, align uint64) uint64 {
	addr := l.reserve(&l.Module.Text, uint64(len(text)), align)
	l.put(addr, []byte(text))
	return addr
}

func (l *Loaded) placeStrings() {
	l.cStringAddrs = make([]uint64, len(l.cStrings.all()))
	for i, text := range l.cStrings.all() {
		l.cStringAddrs[i] = l.putText(text, 1)
	}
	if len(l.objcStrings.all()) == 0 {
		return
	}
	l.objcStringsAt = l.reserve(&l.Module.Text, constantStringSize*uint64(len(l.objcStrings.all())), heap.WordSize)
	for _, text := range l.objcStrings.all() {
		if !strings.ContainsFunc(text, func(r rune) bool { return r == 0 || r >= utf8.RuneSelf }) {
			l.putWord(l.ObjCString(text), 0, asciiStringFlags, l.putText(text+"\x00", 1), uint64(len(text)))
			continue
		}
		var encoded []byte
		for _, unit := range utf16.Encode([]rune(text + "\x00")) {
			encoded = binary.LittleEndian.AppendUint16(encoded, unit)
		}
		l.putWord(l.ObjCString(text), 0, utf16StringFlags, l.putText(string(encoded), 2), uint64(len(encoded)/2-1))
	}
}

// bindStrings gives each constant string its class.
func (l *Loaded) bindStrings() {
	for _, text := range l.objcStrings.all() {
		l.putWord(l.ObjCString(text), l.rt.SystemClass("__NSCFConstantString"))
	}
}

func (l *Loaded) initialize(v *ir.Var) {
	for _, init := range v.Init {
		addr, size := l.variables[v]+init.Offset, init.Type.Size
		if text, ok := init.Value.(*ir.String); ok {
			l.put(addr, []byte(text.Data[:min(size, uint64(len(text.Data)))]))
			continue
		}
		value := l.constant(init.Value)
		data := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, value[0]), value[1])
		if init.Bits.Width > 0 {
			l.putBits(addr, init.Bits, data)
			continue
		}
		l.put(addr, data[:size])
	}
}

func (l *Loaded) putBits(addr uint64, bits ir.BitRange, value []byte) {
	var room [9]byte
	field := room[:(bits.Shift+bits.Width+7)/8]
	_, _ = l.m.Mem.Peek(addr, field)
	bits.Put(field, value)
	l.put(addr, field)
}

// constant gives the bytes of a static initializer's value.
func (l *Loaded) constant(e ir.Expr) machine.Vector {
	switch e := e.(type) {
	case *ir.Const:
		return machine.Vector{e.Value}
	case *ir.FloatConst:
		if e.Type.IsExtended() {
			return machine.ToExtended(e.Value)
		}
		if e.Type.Size == 4 {
			return machine.Vector{uint64(math.Float32bits(float32(e.Value)))}
		}
		return machine.Vector{math.Float64bits(e.Value)}
	case *ir.StaticAddr:
		return machine.Vector{l.constant(e.Base)[0] + uint64(e.Offset)}
	case *ir.VarRef:
		return machine.Vector{l.Variable(e.Var)}
	case *ir.String:
		return machine.Vector{l.CString(e)}
	case *ir.ClassRef:
		return machine.Vector{l.m.Mem.U64(l.ClassRef(e.Name, false))}
	case *ir.Load:
		return machine.Vector{l.m.Mem.U64(l.constant(e.X)[0])}
	case *ir.ObjCString:
		return machine.Vector{l.ObjCString(e.Text)}
	case *ir.FuncRef:
		return machine.Vector{l.pointerTo(e.Func)}
	}
	return machine.Vector{l.Block(e.(*ir.Block)).Global}
}
