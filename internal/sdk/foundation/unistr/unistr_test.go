package unistr

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

func check[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// The payloads are pointers printed on macOS 10.10, without their tag nibble: recalled, not looked up.
func TestPayloads(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]uint64{
		"a": 0x611, "ab": 0x62612, "abcdefg": 0x676665646362617,
		"abcdefgh": 0x0022038a0116958, "abcdefghi": 0x0880e28045a5419,
	} {
		got, _ := Pack(From(text))
		check(t, text, got, want)
	}
	for _, text := range []string{"abcdefghij", "abcdefgq", "é", "eeeeeeeeeeee"} {
		_, fits := Pack(From(text))
		check(t, text, fits, false)
	}
}

func TestPayloadsRoundTrip(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		text := make([]byte, random.IntN(maxFiveBit+1))
		for i := range text {
			text[i] = alphabet[random.IntN(1<<bitsPerCharacter(len(text)))]
		}
		payload, ok := Pack(Text{Bytes: text})
		if !ok || payload>>60 != 0 || !slices.Equal(Unpack(new([UnpackedRoom]byte), payload).Bytes, text) {
			t.Fatalf("%q packs to %#x, %v", text, payload, ok)
		}
	}
}

func TestSearchAgreesWithGo(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	// The bytes of the last two letters, read across a unit's edge, make the first.
	letters := []rune("abA\u6100\u4e00")
	word := func(length int) string {
		runes := make([]rune, length)
		for i := range runes {
			runes[i] = letters[random.IntN(len(letters))]
		}
		return string(runes)
	}
	for range 4000 {
		text, needle := word(random.IntN(12)), word(1+random.IntN(2))
		what := needle + " in " + text
		find := func(options Options) int {
			if match, ok := Find(From(text), From(needle), options); ok {
				return len(From(text).Slice(0, match.Start).String())
			}
			return -1
		}
		check(t, what, find(0), strings.Index(text, needle))
		check(t, what, find(Literal), strings.Index(text, needle))
		check(t, what, find(Backwards), strings.LastIndex(text, needle))
		check(t, what, find(CaseInsensitive), strings.Index(strings.ToLower(text), strings.ToLower(needle)))
		check(t, what, find(Anchored|Backwards) >= 0, strings.HasSuffix(text, needle))
		check(t, what, len(slices.Collect(Matches(From(text), From(needle), 0))), strings.Count(text, needle))
		check(t, what, Compare(From(text), From(needle), 0), strings.Compare(text, needle))
		if order := CompareStart(From(needle), From(text), true, 0); order != 0 {
			check(t, what, order, strings.Compare(needle, text+word(2)))
		}
	}
}

func TestEquivalentText(t *testing.T) {
	t.Parallel()
	for _, row := range []struct {
		text, needle string
		options      Options
		want         Range
	}{
		{"un cafe\u0301 noir", "caf\u00e9", 0, Range{3, 8}},
		{"un cafe\u0301 noir", "caf\u00e9", Literal, Range{}},
		{"un cafe\u0301 noir", "cafe", 0, Range{}},
		{"un cafe\u0301 noir", "cafe", Literal, Range{3, 7}},
		{"un caf\u00e9 noir", "CAFE", CaseInsensitive | DiacriticInsensitive, Range{3, 7}},
		{"Straße", "SSE", CaseInsensitive, Range{4, 6}},
		{"xＡＢ", "AB", WidthInsensitive, Range{1, 3}},
	} {
		got, _ := Find(From(row.text), From(row.needle), row.options)
		check(t, row.needle+" in "+row.text, got, row.want)
	}
	check(t, "punctuation first", Collate(From("~z"), From("1"), 0), -1)
	check(t, "lower case first", Collate(From("b"), From("B"), 0), -1)
}

func TestScanning(t *testing.T) {
	t.Parallel()
	check(t, "trailing text", From(" -12abc").Int(32), -12)
	check(t, "overflow", From("99999999999").Int(32), math.MaxInt32)
	check(t, "no digits", From("x1").Int(64), 0)
	check(t, "exponent", From("1.5e2x").Float(), 150)
	check(t, "bare e", From(".5e").Float(), 0.5)
	check(t, "zeros first", From(" +007").Bool(), true)
	check(t, "no", From("NO").Bool(), false)
	check(t, "numeric", Compare(From("Name7.txt"), From("Name25.txt"), Numeric), -1)
	check(t, "capitals", From("it's TOP-left").Capitalized().String(), "It's Top-Left")
	check(t, "quotes", From("a_\"\n箱").Quoted(), `"a_\"\n\U7bb1"`)
}

// The rows are the examples of Apple's documentation: recalled, not looked up.
func TestPaths(t *testing.T) {
	t.Parallel()
	for _, row := range [][5]string{
		{"/tmp/scratch.tiff", "/tmp", "scratch.tiff", "/tmp/scratch", "tiff"},
		{"/tmp/", "/", "tmp", "/tmp", ""},
		{"scratch.bundle/", "", "scratch.bundle", "scratch", "bundle"},
		{".tiff", "", ".tiff", ".tiff", ""},
		{"/", "/", "/", "/", ""},
	} {
		directory, last := SplitPath(row[0])
		rest, extension := SplitExtension(row[0])
		check(t, row[0], [5]string{row[0], directory, last, rest, extension}, row)
	}
}

// The expected texts are from Unicode's SpecialCasing.txt.
func TestCaseMappingsThatNeedMoreThanOneLetter(t *testing.T) {
	t.Parallel()
	check(t, "upper", From("straße ﬁn ŉ").InCase(UpperCase, nil).String(), "STRASSE FIN ʼN")
	check(t, "lower", From("ΟΔΟΣ İ").InCase(LowerCase, nil).String(), "οδος i\u0307")
	check(t, "ASCII upper", From("@AZ[`az{").InCase(UpperCase, nil).String(), "@AZ[`AZ{")
	check(t, "ASCII lower", From("@AZ[`az{").InCase(LowerCase, nil).String(), "@az[`az{")
}

func TestSearchingTheRestOfAText(t *testing.T) {
	t.Parallel()
	regex, _ := CompileRegex(`\d+`, 0)
	text := From("é1😀23 4")
	whole := Decode(text)
	if _, ok := whole.Slice(3, text.Len()); ok {
		t.Error("a slice starts inside a character")
	}
	for _, from := range []struct {
		start int
		want  Range
	}{{0, Range{1, 2}}, {2, Range{2, 4}}, {4, Range{0, 2}}, {6, Range{1, 2}}, {1, Range{0, 1}}} {
		var first Range
		rest, _ := whole.Slice(from.start, text.Len())
		for groups, err := range regex.Matches(rest, false) {
			if err != nil {
				t.Fatal(err)
			}
			first = groups[0]
			break
		}
		check(t, "the first number", first, from.want)
	}
}

// An anchored search is an ordinary one, up to the first match that does not follow the last.
func TestAnchoredMatches(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(5, 5))
	for _, pattern := range []string{`a`, `a|b`, `(a)b+`, `a*`, `^a`, `(?<=a)b|a`, `\ba`, `a # or b`, `(?x) a # or b`} {
		for _, options := range []RegexOptions{0, RegexAllowsComments, RegexIsLiteral} {
			regex, _ := CompileRegex(pattern, options)
			if regex.anchored() == regex.compiled {
				t.Errorf("%s has no anchored form", pattern)
			}
			for range 50 {
				var subject Text
				for range random.IntN(6) {
					subject = subject.AppendRune(rune("aab "[random.IntN(4)]))
				}
				var got, want []Range
				for groups, err := range regex.Matches(Decode(subject), true) {
					check(t, "the error", err, nil)
					got = append(got, groups...)
				}
				next := 0
				for groups, err := range regex.Matches(Decode(subject), false) {
					if err != nil || groups[0].Start != next {
						break
					}
					want, next = append(want, groups...), groups[0].End
				}
				if !slices.Equal(got, want) {
					t.Fatalf("%s in %q: got %v, want %v", pattern, subject, got, want)
				}
			}
		}
	}
}

func TestFoldingDecomposesEveryCharacter(t *testing.T) {
	t.Parallel()
	for r := rune(0x80); r < 0x30000; r++ {
		if letter := string(r); utf8.ValidRune(r) && fold(From(letter), 0).String() != norm.NFD.String(letter) {
			t.Fatalf("%U is folded to %+q", r, fold(From(letter), 0).String())
		}
	}
}
