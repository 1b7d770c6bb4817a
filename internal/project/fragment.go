package project

import (
	"cmp"
	"slices"
	"strings"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/parse"
	"rtdb/internal/compiler/preprocess"
	"rtdb/internal/compiler/source"
	"rtdb/internal/compiler/token"
	"rtdb/internal/pick"
)

// Articles print parts of programs: a class with no header, a method with no class, statements with no function. Such a
// file is parsed as a list of whatever it holds, and its tree is then completed. The text is never rewritten, so errors
// and breakpoints keep the lines that the user sees.

// survey is what the tokens of all the units tell, before they are parsed.
type survey struct {
	hasMain     bool
	classes     [][]string      // those that each unit declares or implements
	implemented map[string]bool // in any unit
}

func fragmentOptions(env *preprocess.Env, u Unit) preprocess.Options {
	if !u.Options.ObjC {
		return u.Options
	}
	u.Options.Fragment = true
	return withUsualImports(env, u.Options)
}

func (p *Project) survey(env *preprocess.Env) *survey {
	s := &survey{implemented: map[string]bool{}}
	for _, u := range p.Units {
		pp := start(env, u.Path, fragmentOptions(env, u))
		var classes []string
		var last [4]string // the newest token first
		for t := pp.Next(); t.Kind != token.EOF; t = pp.Next() {
			last = [4]string{t.Text, last[0], last[1], last[2]}
			s.hasMain = s.hasMain || last[0] == "(" && last[1] == "main"
			if last[3] == "@" && (last[2] == "interface" || last[2] == "implementation") {
				classes = append(classes, last[1])
				s.implemented[last[1]] = s.implemented[last[1]] || last[2] == "implementation" && last[0] != "("
			}
		}
		// After a fatal error nothing is known, and the ordinary parse has reported it.
		s.hasMain = s.hasMain || pp.Diagnostics.Stopped()
		s.classes = append(s.classes, classes)
	}
	return s
}

// parseFragments parses the units as pasted text, and supplies what such text leaves out.
func (p *Project) parseFragments(env *preprocess.Env, s *survey) []Parsed {
	units := make([]Parsed, len(p.Units))
	controller := ""
	for i, u := range p.Units {
		pp := start(env, u.Path, fragmentOptions(env, u))
		if !u.Options.ObjC {
			units[i] = Parsed{pp, parse.File(pp)}
			continue
		}
		f := fragment{pp: pp, survey: s, declared: map[string]bool{}, selectors: map[string]bool{}}
		units[i] = Parsed{pp, f.complete(s.classes[i])}
		if controller != defaultController && f.controller != "" {
			controller = f.controller
		}
	}
	if controller == "" || slices.ContainsFunc(units, Parsed.definesMain) {
		return units
	}
	p.Controller = cmp.Or(p.Controller, controller)
	delegate := pick.If(s.implemented["AppDelegate"], `@"AppDelegate"`, "nil")
	// An environment of its own keeps the made-up file apart from the user's.
	disk := source.InMemory(map[string]string{"<main>": "#import <UIKit/UIKit.h>\n" +
		"int main(int argc, char *argv[]) {\n" +
		"    return UIApplicationMain(argc, argv, nil, " + delegate + ");\n" +
		"}\n"})
	own := preprocess.NewEnv(disk, env.Files, env.Headers, env.Target)
	pp := start(own, "<main>", preprocess.Options{ObjC: true, ARC: true})
	return append(units, Parsed{pp, parse.File(pp)})
}

// defaultController is the class of methods that stand outside any @implementation.
const defaultController = "ViewController"

// fragment completes one unit. Declarations keep their order and come first,
// and the bodies follow, so that any body can use any class or function.
type fragment struct {
	pp     *preprocess.Preprocessor
	survey *survey

	heads, bodies []ast.Decl
	methods       []*ast.Method // outside any class
	statements    []ast.Stmt    // outside any function
	declared      map[string]bool
	selectors     map[string]bool
	controller    string // the class that an app would show
}

func (f *fragment) complete(classes []string) *ast.File {
	pasted := parse.Fragment(f.pp, classes)
	if f.pp.Diagnostics.ErrorCount() > 0 {
		return &ast.File{}
	}
	forward := &ast.ForwardClasses{}
	for _, name := range classes {
		if f.pp.Env.Headers.Class(name) == nil {
			forward.Names = append(forward.Names, ast.Name{Text: name})
		}
	}
	f.heads = []ast.Decl{forward}
	var decls []ast.Decl
	hasStatements := slices.ContainsFunc(pasted.Nodes, func(node ast.Node) bool {
		_, isDecl := node.(ast.Decl)
		return !isDecl
	})
	for _, node := range pasted.Nodes {
		switch n := node.(type) {
		case *ast.Method:
			f.methods = append(f.methods, n)
		case *ast.Declaration:
			if f.isLocal(n, pasted) || hasStatements && onlyLooselyUsed(n, pasted) {
				f.statements = append(f.statements, n)
			} else {
				decls = append(decls, n)
			}
		case ast.Decl:
			decls = append(decls, n)
		case ast.Stmt:
			f.statements = append(f.statements, n)
		}
	}
	decls = f.enclose(decls, needsApp(pasted))
	for _, d := range decls {
		if class, ok := d.(*ast.Interface); ok && !class.IsCategory {
			f.declared[class.Name] = true
		}
	}
	for _, d := range decls {
		f.place(d)
	}
	f.declareUnknown(pasted.Discarded)
	return &ast.File{Decls: append(f.heads, f.bodies...)}
}

// isLocal reports whether a declaration at the top level belongs with the loose statements.
func (f *fragment) isLocal(d *ast.Declaration, pasted *parse.Pasted) bool {
	return d.Storage == ast.NoStorage && slices.ContainsFunc(d.Declarators, func(v *ast.Declarator) bool {
		isFunction := ast.FunctionStep(v.Derived) != nil
		followsStatements := f.statements != nil && !seemsGlobal(v.Name, pasted)
		return !isFunction && (followsStatements || d.ByRef || !isLiteral(v.Init))
	})
}

// seemsGlobal reports whether a function uses a variable, or its name says what a demo means it to be.
func seemsGlobal(name string, pasted *parse.Pasted) bool {
	return pasted.UsedInside[name] || strings.Contains(strings.ToLower(name), "global")
}

// onlyLooselyUsed reports whether initialized variables are used by the loose statements and by no
// function. Then they were locals where they came from, which matters to a block that captures them.
func onlyLooselyUsed(d *ast.Declaration, pasted *parse.Pasted) bool {
	_, definesType := d.Base.(*ast.Record)
	return d.Storage == ast.NoStorage && !definesType && len(d.Declarators) > 0 &&
		!slices.ContainsFunc(d.Declarators, func(v *ast.Declarator) bool {
			return v.Init == nil || seemsGlobal(v.Name, pasted) || !pasted.UsedOutside[v.Name]
		})
}

// needsApp reports whether the loose statements speak of self, or leave work for a run loop.
func needsApp(pasted *parse.Pasted) bool {
	names := []string{"self", "super", "dispatch_async", "dispatch_after", "dispatch_group_notify"}
	return slices.ContainsFunc(names, func(name string) bool { return pasted.UsedOutside[name] })
}

func isLiteral(x ast.Expr) bool {
	switch x := x.(type) {
	case nil, *ast.IntLit, *ast.FloatLit, *ast.CharLit, *ast.StringLit, *ast.ObjCString, *ast.BoolLit, *ast.Nullptr:
		return true
	case *ast.Paren:
		return isLiteral(x.X)
	case *ast.Cast:
		return isLiteral(x.X)
	case *ast.Unary:
		return isLiteral(x.X)
	case *ast.Binary:
		return isLiteral(x.X) && isLiteral(x.Y)
	case *ast.InitList:
		return !slices.ContainsFunc(x.Items, func(item ast.InitItem) bool { return !isLiteral(item.Value) })
	}
	return false
}

// enclose gives the loose methods a class, and the loose statements a function:
// that class's viewDidLoad if they need an app, and otherwise main.
func (f *fragment) enclose(decls []ast.Decl, inApp bool) []ast.Decl {
	end := f.pp.Main.Base + source.Pos(len(strings.TrimRight(f.pp.Main.Text, "\n")))
	if f.statements != nil {
		at := ast.At(f.statements[0].Pos())
		body := &ast.Compound{At: at, List: f.statements, End: end}
		switch {
		case f.survey.hasMain:
			f.pp.Diagnostics.Errorf(at.Pos(),
				"this statement is outside any function, and the program has its own main")
		case inApp:
			f.methods = append(f.methods, voidMethod(at, "viewDidLoad", body))
		default:
			decls = append(decls, &ast.Function{
				Specifiers: ast.BasicTypeName(at, ast.Int).Specifiers,
				Declarator: &ast.Declarator{At: at, Name: "main", Derived: []ast.Derived{{At: at, Kind: ast.Func}}},
				Body:       &ast.Compound{At: at, List: []ast.Stmt{&ast.AutoreleasePool{At: at, Body: body}}, End: end},
			})
		}
	}
	if f.methods == nil {
		return decls
	}
	at := slices.IndexFunc(decls, func(d ast.Decl) bool {
		own, ok := d.(*ast.Implementation)
		return ok && own.Name == defaultController && own.Category == ""
	})
	class := &ast.Implementation{Container: ast.Container{At: f.methods[0].At, Name: defaultController, End: end}}
	if at >= 0 {
		class = decls[at].(*ast.Implementation)
	} else {
		decls = append(decls, class)
	}
	for _, m := range f.methods {
		class.Members = append(class.Members, m)
	}
	f.survey.implemented[defaultController] = true
	return decls
}

// place sorts a declaration into the heads and the bodies.
func (f *fragment) place(d ast.Decl) {
	switch d := d.(type) {
	case *ast.Function:
		f.heads, f.bodies = append(f.heads, prototype(d)), append(f.bodies, d)
	case *ast.Implementation:
		f.placeImplementation(d)
	case *ast.Interface:
		f.declareClass(d.Container, nil)
		f.noteSelectors(d.Members)
		f.heads = append(f.heads, d)
		if !d.IsCategory && !f.survey.implemented[d.Name] && f.pp.Env.Headers.Class(d.Name) == nil {
			f.survey.implemented[d.Name] = true
			f.bodies = append(f.bodies, &ast.Implementation{Container: emptyCopy(d.Container)})
		}
	case *ast.Protocol:
		f.noteSelectors(d.Members)
		f.heads = append(f.heads, d)
	default:
		f.heads = append(f.heads, d)
	}
}

func voidMethod(at ast.At, selector string, body *ast.Compound) *ast.Method {
	return &ast.Method{At: at, Result: ast.BasicTypeName(at, ast.Void), Selector: selector, Body: body}
}

// emptyCopy returns a container with the name and the place of c, and no members.
func emptyCopy(c ast.Container) ast.Container {
	return ast.Container{At: c.At, Name: c.Name, End: c.End}
}

func prototype(f *ast.Function) ast.Decl {
	return &ast.Declaration{Specifiers: f.Specifiers, Declarators: []*ast.Declarator{f.Declarator}}
}

// placeImplementation also declares its methods, as its missing header would have.
func (f *fragment) placeImplementation(d *ast.Implementation) {
	f.noteSelectors(d.Members)
	header := &ast.Interface{Container: emptyCopy(d.Container), IsCategory: true, Category: "Pasted"}
	var members []ast.Decl
	for _, member := range d.Members {
		switch m := member.(type) {
		case *ast.Method:
			declaration := *m
			declaration.Body = nil
			header.Members, members = append(header.Members, &declaration), append(members, m)
			if startsApp(m.Selector, d.Name) && d.Category == "" && f.controller != defaultController {
				f.controller = d.Name
			}
		case *ast.Function:
			f.heads, members = append(f.heads, prototype(m)), append(members, m)
		case *ast.PropertyImpl:
			members = append(members, m)
		default:
			f.heads = append(f.heads, m)
		}
	}
	d.Members = members
	f.declareClass(d.Container, d.Super)
	f.heads, f.bodies = append(f.heads, header), append(f.bodies, d)
}

// startsApp reports whether a class's method is one that only a launched app would call.
func startsApp(selector, class string) bool {
	later := []string{"viewWillAppear:", "viewDidAppear:", "touchesBegan:withEvent:"}
	return selector == "viewDidLoad" || class == defaultController && slices.Contains(later, selector)
}

// declareClass makes up the @interface of a class that has none.
func (f *fragment) declareClass(c ast.Container, super *ast.Named) {
	if f.declared[c.Name] || f.pp.Env.Headers.Class(c.Name) != nil {
		return
	}
	f.declared[c.Name] = true
	isController := strings.HasSuffix(c.Name, "ViewController") || c.Name == f.controller
	super = cmp.Or(super, &ast.Named{At: c.At, Name: pick.If(isController, "UIViewController", "NSObject")})
	f.heads = append(f.heads, &ast.Interface{Container: emptyCopy(c), Super: super})
}

func (f *fragment) noteSelectors(members []ast.Decl) {
	for _, member := range members {
		switch m := member.(type) {
		case *ast.Method:
			f.selectors[m.Selector] = true
		case *ast.Property:
			f.selectors[m.Getter] = true
			for _, d := range m.Decl.Declarators {
				f.selectors[d.Name] = true
			}
		}
	}
}

// declareUnknown declares the messages that only a missing header declared, as
// in a demo of forwarding. It takes those with no argument and an unused result,
// since their type cannot be guessed wrong.
func (f *fragment) declareUnknown(messages []*ast.Message) {
	header := &ast.Interface{Container: ast.Container{Name: "NSObject"}, IsCategory: true, Category: "PastedUndeclared"}
	for _, m := range messages {
		if f.selectors[m.Selector] || m.Args != nil || f.pp.Env.Headers.Selector(m.Selector) != nil {
			continue
		}
		f.selectors[m.Selector], header.At = true, m.At
		for _, isClass := range []bool{false, true} {
			declared := voidMethod(m.At, m.Selector, nil)
			declared.IsClass = isClass
			header.Members = append(header.Members, declared)
		}
	}
	if header.Members != nil {
		f.heads = append(f.heads, header)
	}
}
