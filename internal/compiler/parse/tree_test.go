package parse

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/source"
	"rtdb/internal/compiler/token"
)

// show writes a tree without its positions, parentheses and zero fields.
func show(v reflect.Value) string {
	switch x := v.Interface().(type) {
	case ast.Ident:
		return x.Name
	case ast.Name:
		return x.Text
	case ast.IntLit:
		return fmt.Sprint(x.Value)
	case ast.Paren:
		return show(reflect.ValueOf(x.X))
	case ast.ExprStmt:
		return show(reflect.ValueOf(x.X))
	case ast.Basic:
		return strings.Fields(
			"void bool char schar uchar short ushort int uint long ulong llong ullong i128 u128 float double " +
				"ldouble")[x.Kind]
	case ast.Derived:
		return [...]string{"*", "^", "&", "array", "func"}[x.Kind] + strings.TrimPrefix(showFields(v, "Kind"), "()")
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return show(v.Elem())
	case reflect.Slice:
		var items []string
		for i := range v.Len() {
			items = append(items, show(v.Index(i)))
		}
		return "[" + strings.Join(items, " ") + "]"
	case reflect.Struct:
		fields := showFields(v, "")
		if name := v.Type().Name(); name != "Specifiers" && name != "TypeName" && name != "Container" {
			return name + fields
		}
		return fields[1 : len(fields)-1]
	default:
		return fmt.Sprint(v)
	}
}

func showFields(v reflect.Value, except string) string {
	var items []string
	for field, value := range v.Fields() {
		switch {
		case value.IsZero() || field.Name == except || field.Type.Name() == "At" || field.Type.Name() == "Pos":
		case value.Kind() == reflect.Bool:
			items = append(items, field.Name)
		case value.CanUint() && field.Type.Name() != "Kind":
			items = append(items, fmt.Sprint(field.Name, "=", value))
		default:
			items = append(items, show(value))
		}
	}
	return "(" + strings.Join(items, " ") + ")"
}

func promptScope(name string) NameKind {
	switch name {
	case "cache_t", "method_t::big", "atomic<bucket_t *, unsigned long>":
		return Type
	case "Kettle":
		return Class
	case "new", "size_t":
		return Value
	}
	return Unknown
}

func showPrompt(text string) string {
	env := newEnv(nil)
	diags := &source.Diagnostics{Files: env.Files}
	list := Prompt(env.Prompt("<expression>", text, nil, diags), promptScope)
	if diags.Err() != nil {
		return diags.List[0].Message
	}
	shown := show(reflect.ValueOf(list))
	return shown[1 : len(shown)-1]
}

func TestTrees(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]string{
		{"a = b ?: c ? d : e", "Assign(= a Conditional(b Conditional(c d e)))"},
		{"-*p++ - (long)-x", "Binary(- Unary(- Unary(* Postfix(++ p))) Cast(long Unary(- x)))"},
		{"sizeof (int) * sizeof x[0]", "Binary(* Sizeof(int) Sizeof(Index(x 0)))"},
		{
			"int *a[2][3], (*f)(char, ...)",
			"Declaration(int [Declarator(a [* array(3) array(2)]) Declarator(f [func([Param(char)] Variadic) *])])",
		},
		{
			"long unsigned long (^(*g)(void))(id)",
			"Declaration(ullong [Declarator(g [func([Param(Named(id))]) ^ func *])])",
		},
		{
			"typedef int T; T * a; { int T; T * a; }",
			"Declaration(int Storage=1 [Declarator(T)]) Declaration(Named(T) [Declarator(a [*])]) " +
				"Compound([Declaration(int [Declarator(T)]) Binary(* T a)])",
		},
		{"if (a) if (b) c; else d", "If(a If(b c d))"},
		{
			"for (id k in d) case 1 ... 2: x: ;",
			"ForIn(Declaration(Named(id) [Declarator(k)]) d Labeled([Label(1 2) Label(x)] Empty()))",
		},
		{
			"(cache_t){ [1] = [a b], [a b], .x.y = 2 }",
			"CompoundLit(Named(cache_t) InitList([InitItem([Designator(1)] Message(a b)) InitItem(Message(a " +
				"b)) InitItem([Designator(x) Designator(y)] 2)]))",
		},
		{
			`"a\x41" "\101\u4e2d" ; u"😀" "b"; 'ab'`,
			"StringLit(aAA中) StringLit([55357 56832 98] Encoding=1) CharLit(Character(24930 Multi))",
		},
		{"0x10UL + 010 + 0b11 + 0x1.8p1f", "Binary(+ Binary(+ Binary(+ 16 8) 3) FloatLit(3 Kind=15))"},
		{"[Kettle.class for:a ? b : c :2, 3]", "Message(Select(Kettle class) for:: [Conditional(a b c) 2 3])"},
		{
			`@{@"a" @"b": @[@-1, @(x),], k: @selector(a::b:)}`,
			"DictionaryLit([ObjCString(ab) k] [ArrayLit([Boxed(Unary(- 1)) Boxed(x)]) SelectorExpr(a::b:)])",
		},
		{"^Kettle *(int n) {}", "BlockLit(Named(Kettle) [*] [Param(n int)] Compound())"},
		{
			"Box<Box<id<Copying>> *><Copying> *b",
			"Declaration(Named(Box [Named(Box [Named(id [Copying])]) [*]] [Copying]) [Declarator(b [*])])",
		},
		{"(__bridge_transfer id)p", "Cast(Kind=2 Named(id) p)"},
		{"$2.buckets()[1].sel()", "Call(Select(Index(Call(Select($2 buckets)) 1) sel))"},
		{"*(method_t::big *)$0", "Unary(* Cast(Named(method_t::big) [*] $0))"},
		{"(atomic<bucket_t*,unsigned long> *)p", "Cast(Named(atomic<bucket_t *, unsigned long>) [*] p)"},
		{"a < b > c", "Binary(> Binary(< a b) c)"},
		{"long(x) + reinterpret_cast<long>(nullptr)", "Binary(+ Cast(long x) Cast(Kind=5 long Nullptr()))"},
		{"(size_t) * new", "Binary(* size_t new)"},
		{"(nothing *)0", "use of undeclared identifier 'nothing'"},
		{"1 +", "expected expression"},
	} {
		if got := showPrompt(c[0]); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestDeclarationTrees(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]string{
		{
			"@protocol P; @interface R <P> @end @interface A<T> : R<P> @end",
			"ForwardProtocols([P]) Interface(R [P]) Interface(A [P] [TypeParam(T)] Named(R))",
		},
		{
			"@protocol P @optional + a:x :(int)y; @end",
			"Protocol(P [Method(IsClass Optional Named(id) a:: [Param(x Named(id)) Param(y int)])])",
		},
		{
			"@interface A () @property (copy, setter=s:) id a, b; @end",
			"Interface(A [Property(Flags=32 s: Declaration(Named(id) [Declarator(a) Declarator(b)]))] IsCategory)",
		},
		{
			"#pragma pack(push, 2)\nstruct { int :3; };\n#pragma pack(pop)\nunion u {};",
			"Declaration(Record(Defined [Member(Declaration(int [Declarator(3)]))] 2)) " +
				"Declaration(Record(Union u Defined))",
		},
		{"int f(a, b) char *b; {}", "Function(Declarator(f [func([Param(a int) Param(b char [*])])]) int Compound())"},
		{"int f(), g(void);", "Declaration(int [Declarator(f [func(NoProto)]) Declarator(g [func])])"},
	} {
		file, diags := parseText("main.m", c[0])
		if got := show(reflect.ValueOf(file.Decls)); got != "["+c[1]+"]" || diags.Err() != nil {
			t.Errorf("%s\n got %s\nwant [%s]\n%v", c[0], got, c[1], diags)
		}
	}
}

func TestBuiltinRows(t *testing.T) {
	t.Parallel()
	env := newEnv(nil)
	diags := &source.Diagnostics{Files: env.Files}
	rows := []ast.Decl{
		Builtin(env, sdk.Class("Box"), diags),
		BuiltinMember(env, sdk.Selector("map:")[0], diags),
		BuiltinMember(env, sdk.Selector("first")[0], diags),
	}
	if diags.Err() != nil {
		t.Fatal(diags)
	}
	want := "[Interface(Box [Copying] [TypeParam(Item)] Named(Root) [Member(Declaration(int [Declarator(_count)]))]) " +
		"Method(Named(Box [Named(Item)]) [*] map: [Param(block Named(Item) [func([Param(Named(Item)) " +
		"Param(Named(size_t))]) ^])]) " +
		"Property(Flags=1 Declaration(Named(Item) [Declarator(first)]))]"
	if got := show(reflect.ValueOf(rows)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// A tree that is written with only the parentheses that C's grammar needs reads back as itself.
func TestPrecedence(t *testing.T) {
	t.Parallel()
	levels := []string{",", "||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"}
	var draw func(t *rapid.T, depth, lowest int) (text, tree string)
	draw = func(t *rapid.T, depth, lowest int) (string, string) {
		if depth == 0 || rapid.IntRange(0, 4).Draw(t, "leaf") == 0 {
			return "1", "1"
		}
		level := rapid.IntRange(0, len(levels)-1).Draw(t, "level")
		op := rapid.SampledFrom(strings.Fields(levels[level])).Draw(t, "operator")
		left, leftTree := draw(t, depth-1, level)
		right, rightTree := draw(t, depth-1, level+1)
		text := left + " " + op + " " + right
		if level < lowest {
			text = "(" + text + ")"
		}
		return text, fmt.Sprintf("Binary(%s %s %s)", op, leftTree, rightTree)
	}
	rapid.Check(t, func(t *rapid.T) {
		if text, want := draw(t, 5, 0); showPrompt(text) != want {
			t.Fatalf("%s\n got %s\nwant %s", text, showPrompt(text), want)
		}
	})
}

func TestCompoundAssignmentsNameTheirOperators(t *testing.T) {
	t.Parallel()
	for k := token.AddAssign; k < token.Assign; k++ {
		if k.Operator().String()+"=" != k.String() {
			t.Errorf("the operator of %s is %s", k, k.Operator())
		}
	}
}
