package header

import (
	"fmt"
	"strings"
	"testing"
)

func TestScanFindsEachName(t *testing.T) {
	t.Parallel()
	roles := [...]string{"value", "type", "macro", "class", "extends", "protocol", "defines", "mentions"}
	for row, want := range map[string]string{
		"size_t strlen(const char *s)":                                  "value strlen",
		"void (*signal(int sig, void (*f)(int)))(int)":                  "value signal",
		"extern NSString *const A, *const B[2];":                        "value A, value B",
		"NSArray<id<P>> *f(void) __attribute__((pure))":                 "value f",
		"__attribute__((noreturn)) void abort(void)":                    "value abort",
		"static inline int twice(int x) { return x, 2; }":               "value twice",
		"static const int limit = 3":                                    "value limit",
		"typedef void (^ _Nonnull block_t)(id a, id b)":                 "type block_t",
		"typedef struct objc_class *Class":                              "mentions objc_class, type Class",
		"typedef struct __attribute__((packed)) s { int a, b; } S, *SP": "defines s, type S, type SP",
		"enum : unsigned long { A = (1, 2), B, }":                       "value A, value B",
		"typedef NS_OPTIONS(unsigned long, Mask) { One = 1 << 0 }":      "type Mask, defines Mask, value One",
		"# define MAX(a, b) a":                                          "macro MAX",
		`static inline id f(void) { return @"class"; }`:                 "value f",
		"__attribute__((objc_root_class)) @interface NSObject <P>":      "class NSObject",
		"@interface NSArray<T> (Extra)":                                 "extends NSArray",
		"@protocol NSCopying <NSObject>":                                "protocol NSCopying",
		"@class A<T>, B;":                                               "type A, type B",
	} {
		var got []string
		scanDecl(row, func(r role, name string) { got = append(got, roles[r]+" "+name) })
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %v, want %s", row, got, want)
		}
	}
}

func TestMemberRows(t *testing.T) {
	t.Parallel()
	for row, want := range map[string]string{
		"- (NSUInteger)length NS_ATTRIBUTE":                  "length",
		"+ (id)with:(id)first, ... NS_NIL_TERMINATED":        "with:",
		"-(void)each:(void (^)(id x))block :(int)n last : y": "each::last:",
		"@optional": "",
	} {
		if got := MethodSelector(row); got != want {
			t.Errorf("%s: got %q, want %q", row, got, want)
		}
	}
	for row, want := range map[string]Property{
		"@property (class, readonly, getter=isMain) BOOL main": {Name: "main", Getter: "isMain", IsClass: true},
		"@property void (^done)(int code)":                     {Name: "done", Getter: "done", Setter: "setDone:"},
		"@property (setter=put:) NSArray<id> *items":           {Name: "items", Getter: "items", Setter: "put:"},
	} {
		if got := ScanProperty(row); got != want {
			t.Errorf("%s: got %+v, want %+v", row, got, want)
		}
	}
}

func TestDefinitionsWinAndImportsAreTransitive(t *testing.T) {
	t.Parallel()
	x := NewIndex([]*Header{
		{Name: "a.h", Includes: []string{"B.h"}, Entries: []Entry{{Text: "@class C"}, {Text: "typedef struct s *S"}}},
		{Name: "b.h", Includes: []string{"a.h"}, Entries: []Entry{{Text: "struct s { int x; }"}}},
		{
			Name: "c.h",
			Entries: []Entry{
				{Text: "@interface C"}, {Text: "@protocol P", Members: []string{"- a", "@optional", "- b"}},
			},
		},
	})
	visible := x.None()
	visible.Import(x.Header("A.H"))
	if x.Tag("s").Header.Name != "b.h" || x.Class("C").Kind != Class {
		t.Error("a mention hid a definition")
	}
	if !visible.Sees(x.Tag("s")) || visible.Sees(x.Protocol("P")) {
		t.Error("a.h should bring in b.h and not c.h")
	}
	if x.Selector("a")[0].Optional() || !x.Selector("b")[0].Optional() {
		t.Error("only b is optional")
	}
}

func BenchmarkIndexOf3000Rows(b *testing.B) {
	h := &Header{Name: "all.h"}
	for i := range 1500 {
		h.Entries = append(h.Entries, Entry{
			Text:    fmt.Sprintf("Method class_getInstanceMethod%d(Class cls, SEL name)", i),
			Members: []string{fmt.Sprintf("- (void)setObject%d:(id)object forKey:(id)key", i)},
		})
	}
	for b.Loop() {
		NewIndex([]*Header{h}).Selector("class")
	}
}
