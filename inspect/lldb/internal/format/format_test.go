package format

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func double(v float64) []byte { return binary.LittleEndian.AppendUint64(nil, math.Float64bits(v)) }
func single(v float32) []byte { return binary.LittleEndian.AppendUint32(nil, math.Float32bits(v)) }

// The expected text is LLDB 19's.
func TestValue(t *testing.T) {
	minusTwo := []byte{0xfe, 0xff, 0xff, 0xff}
	for _, c := range []struct {
		name string
		data []byte
		want string
	}{
		{"f", double(0.00001234), "0.00001234"},
		{"f", double(1e-7), "9.9999999999999995E-8"},
		{"f", double(1e6), "1000000"},
		{"f", double(1e7), "1.0E+7"},
		{"f", double(123456789012345678), "1.2345678901234568E+17"},
		{"f", double(math.Inf(1)), "+Inf"},
		{"f", single(0.0001), "0.0000999999974"},
		{"f", []byte{1, 0, 0, 0}, "1.40129846E-45"},
		{"f", []byte{1, 0}, "5.9605E-8"},
		{"f", []byte{7: 0xc0, 0xff, 0x3f, 15: 0}, "1.5"},
		{"hex f", double(1.5), "0x1.8p0"},
		{"F", double(1.5), "0 + 1.9375i"},
		{"o", minusTwo, "01777777777777777777776"},
		{"int16_t[]", minusTwo, "{-2 -1}"},
		{"Y", []byte("dcba"), "64 63 62 61             dcba"},
		{"OSType", []byte("dcba"), "'abcd'"},
		{"c", []byte{0xd2, 4, 0, 27}, `\xd2\x04\0\e`},
		{"U", []byte("b\x00a\x00"), "U+0062 U+0061"},
	} {
		f, err := Parse(c.name)
		if got := Value(f, c.data); err != nil || got != c.want {
			t.Errorf("% x as %s = %s, %v; want %s", c.data, c.name, got, err, c.want)
		}
	}
}

func TestFloatsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		want := math.Float64frombits(random.Uint64() &^ (1 << 52)) // an even exponent is never NaN's
		text := Value(Float, double(want))
		if got, err := strconv.ParseFloat(text, 64); err != nil || got != want {
			t.Fatalf("%g is shown as %s", want, text)
		}
	}
}
