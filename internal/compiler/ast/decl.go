package ast

import "rtdb/internal/compiler/source"

// Decl is a declaration at the top level. Those of extern "C" { } are listed as
// if the braces were not there.
type Decl interface {
	Node
	decl()
}

// Declaration declares variables, functions, typedefs or fields. With no
// declarators it declares a tag or an anonymous member. It is also a Stmt.
type Declaration struct {
	isStmt
	isDecl
	*Specifiers
	Declarators []*Declarator
}

// Function is a function with its body. The last Derived of its declarator is a
// Func, and holds the parameters.
type Function struct {
	isDecl
	*Declarator
	Specifiers *Specifiers
	Body       *Compound
}

// Structor is a C++ constructor or destructor.
type Structor struct {
	isDecl
	At
	Record     string
	Destructor bool
	Params     []*Param
	Inits      []MemberInit
	Body       *Compound // nil if it is only declared; "= default" has an empty one
	Deleted    bool
	// Errors is set if it could not be parsed. That matters only if it has to run: a mirror struct is pasted with
	// constructors that name things which were not. Then only TakesNothing is known.
	Errors       *source.Diagnostics
	TakesNothing bool
}

// MemberInit is one item after a constructor's colon.
type MemberInit struct {
	Name
	Args *InitList
}

// StaticAssert is _Static_assert. It is also a Stmt.
type StaticAssert struct {
	isStmt
	isDecl
	At
	Cond    Expr
	Message string
}

// ForwardClasses is @class A, B;
type ForwardClasses struct {
	isDecl
	At
	Names []Name
}

// ForwardProtocols is @protocol A, B;
type ForwardProtocols struct {
	isDecl
	At
	Names []Name
}

// Alias is @compatibility_alias Name Class;
type Alias struct {
	isDecl
	At
	Name, Class Name
}

// TypeParam is a generic class's parameter.
type TypeParam struct {
	Name
	Bound *TypeName // nil for id
}

// Container is what @interface, @implementation and @protocol share. Its
// position is that of its name.
type Container struct {
	At
	Name       string
	Protocols  []Name
	Attributes Attributes
	// Members is in source order. It holds *Method, *Property, *PropertyImpl, and
	// the C declarations and functions written among them, which have file scope.
	Members []Decl
	End     source.Pos // of @end
}

// Interface is the @interface of a class, a category or an extension.
type Interface struct {
	isDecl
	Container
	IsCategory bool
	Category   string // "" for an extension
	TypeParams []TypeParam
	Super      *Named // nil for a root class or a category; its Protocols are always empty
	Ivars      []Member
}

// Implementation is the @implementation of a class or a category.
type Implementation struct {
	isDecl
	Container
	Category string // "" for a class
	Super    *Named // nil unless it is repeated here
	Ivars    []Member
}

// Protocol is a protocol's definition.
type Protocol struct {
	isDecl
	Container
}

// Method declares or defines a method. Its position is that of its - or +.
type Method struct {
	isDecl
	At
	IsClass    bool
	Optional   bool      // after @optional
	Result     *TypeName // id if none was written; the same goes for a parameter's type
	Selector   string
	Params     []*Param
	Variadic   bool
	Attributes Attributes
	Body       *Compound // nil in a declaration
}

// PropertyFlags is the set of attributes written in a property's parentheses.
type PropertyFlags uint32

// The property attributes. Nullability is accepted and not recorded.
const (
	PropertyReadonly PropertyFlags = 1 << iota
	PropertyReadwrite
	PropertyAssign
	PropertyRetain
	PropertyStrong
	PropertyCopy
	PropertyWeak
	PropertyUnsafeUnretained
	PropertyAtomic
	PropertyNonatomic
	PropertyClass
	PropertyDirect
)

// Property is one @property line, which may declare several names.
type Property struct {
	isDecl
	At
	Flags          PropertyFlags
	Getter, Setter string // selectors, or ""; Setter has its colon
	Optional       bool
	Decl           *Declaration
}

// PropertyImpl is one item of a @synthesize or @dynamic line.
type PropertyImpl struct {
	isDecl
	At
	Dynamic bool
	IsClass bool // @dynamic (class)
	Name    string
	Ivar    string // after =, or ""
}
