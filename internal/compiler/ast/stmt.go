package ast

import "rtdb/internal/compiler/source"

// Stmt is a statement. *Declaration and *StaticAssert are statements too.
type Stmt interface {
	Node
	stmt()
}

// The statements. Each one's position is that of its first token.
type (
	// Compound is { List }.
	Compound struct {
		isStmt
		At
		List []Stmt
		End  source.Pos // of }
	}
	// Empty is a lone semicolon.
	Empty struct {
		isStmt
		At
	}
	// ExprStmt is X;
	ExprStmt struct {
		isStmt
		At
		X Expr
	}
	// If is an if statement. Else may be nil.
	If struct {
		isStmt
		At
		Cond       Expr
		Then, Else Stmt
	}
	// Switch is a switch statement.
	Switch struct {
		isStmt
		At
		X    Expr
		Body Stmt
	}
	// While is a while loop.
	While struct {
		isStmt
		At
		Cond Expr
		Body Stmt
	}
	// DoWhile is a do loop.
	DoWhile struct {
		isStmt
		At
		Body Stmt
		Cond Expr
	}
	// For is C's for loop. Init is a *Declaration, an *ExprStmt or nil; Cond and Post may be nil.
	For struct {
		isStmt
		At
		Init       Stmt
		Cond, Post Expr
		Body       Stmt
	}
	// ForIn is fast enumeration. Element is a *Declaration of one name, or an *ExprStmt.
	ForIn struct {
		isStmt
		At
		Element    Stmt
		Collection Expr
		Body       Stmt
	}
	// Labeled is a statement with all the labels that stand before it. Body may
	// be a *Declaration, whose scope is then the enclosing one.
	Labeled struct {
		isStmt
		At
		Labels []Label
		Body   Stmt
	}
	// Goto is goto Label;
	Goto struct {
		isStmt
		At
		Label Name
	}
	// Break is break;
	Break struct {
		isStmt
		At
	}
	// Continue is continue;
	Continue struct {
		isStmt
		At
	}
	// Return is a return statement. X may be nil.
	Return struct {
		isStmt
		At
		X Expr
	}
	// Try is @try with its handlers. Finally may be nil.
	Try struct {
		isStmt
		At
		Body    *Compound
		Catches []*Catch
		Finally *Compound
	}
	// Throw is @throw. X is nil in a rethrow.
	Throw struct {
		isStmt
		At
		X Expr
	}
	// Synchronized is @synchronized (X) Body.
	Synchronized struct {
		isStmt
		At
		X    Expr
		Body *Compound
	}
	// AutoreleasePool is @autoreleasepool Body.
	AutoreleasePool struct {
		isStmt
		At
		Body *Compound
	}
)

// Label is "Name:", "case Low:", "case Low ... High:" or, with no field set, "default:".
type Label struct {
	At
	Name      string
	Low, High Expr
}

// Catch is one @catch. Param is nil for (...).
type Catch struct {
	At
	Param *Param
	Body  *Compound
}
