package parse

import (
	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/preprocess"
	"rtdb/internal/compiler/source"
	"rtdb/internal/compiler/token"
	"rtdb/internal/host"
)

// item is a token with what the parser adds to it.
type item struct {
	token.Token
	end     source.Pos
	keyword keyword
	pack    uint8 // for an opening brace, the #pragma pack in force
}

// brackets counts the open brackets of each kind.
type brackets struct{ round, square, curly int }

type parser struct {
	pp    *preprocess.Preprocessor
	diags *source.Diagnostics
	objc  bool
	cpp   bool

	builtin   bool // a row of the SDK: an unknown name where a type may stand is one
	replaying bool // its tokens are all in ahead already
	openEnded bool // the end of the text serves as a semicolon or @end

	tok     item
	ahead   []item // read from ahead[head] on
	head    int
	prevEnd source.Pos
	taken   int // tokens so far

	open  brackets
	depth int // of the node being parsed
	reach int // the depth of the deepest node in the current chain of operators

	scopes    scopes
	outer     func(string) NameKind
	protocols map[string]bool
	record    string  // the C++ record whose members are being parsed
	pasted    *Pasted // nil except in a fragment
}

// bailout is the panic that unwinds after a syntax error.
type bailout struct{}

func newParser(pp *preprocess.Preprocessor, outer func(string) NameKind) *parser {
	p := &parser{pp: pp, diags: pp.Diagnostics, objc: pp.Options.ObjC, cpp: pp.Options.CPlusPlus, outer: outer}
	p.tok = p.fetch()
	return p
}

func (p *parser) fetch() item {
	if p.replaying {
		return item{}
	}
	it := item{Token: p.pp.Next()}
	it.end = p.pp.End(it.Token)
	switch it.Kind {
	case token.Ident:
		it.keyword = p.keywordOf(it.Text)
	case token.LBrace:
		it.pack = uint8(p.pp.Pack())
	}
	return it
}

// peek returns the token n places after the current one.
func (p *parser) peek(n int) *item {
	if n == 0 {
		return &p.tok
	}
	for len(p.ahead)-p.head < n {
		p.ahead = append(p.ahead, p.fetch())
	}
	return &p.ahead[p.head+n-1]
}

// next takes the current token, and returns its position.
func (p *parser) next() ast.At {
	at := p.here()
	if token.LParen <= p.tok.Kind && p.tok.Kind <= token.RBrace {
		p.countBracket()
	}
	p.prevEnd = p.tok.end
	p.taken++
	if p.head == len(p.ahead) {
		p.tok = p.fetch()
		return at
	}
	p.tok = p.ahead[p.head]
	p.head++
	if p.head*2 >= len(p.ahead) {
		p.ahead, p.head = p.ahead[:copy(p.ahead, p.ahead[p.head:])], 0
	}
	return at
}

func (p *parser) countBracket() {
	switch p.tok.Kind {
	case token.LParen:
		p.open.round++
	case token.RParen:
		p.open.round--
	case token.LBracket:
		p.open.square++
	case token.RBracket:
		p.open.square--
	case token.LBrace:
		p.open.curly++
	default:
		p.open.curly--
	}
	if max(p.open.round, p.open.square, p.open.curly) > source.MaxBracketDepth {
		p.diags.Fatalf(p.tok.Pos, "bracket nesting level exceeded maximum of %d", source.MaxBracketDepth)
	}
}

func (p *parser) skip(n int) {
	for range n {
		p.next()
	}
}

func (p *parser) here() ast.At { return ast.At(p.tok.Pos) }

func (p *parser) is(kind token.Kind) bool { return p.tok.Kind == kind }

// isAt reports whether the token n places ahead is of a kind.
func (p *parser) isAt(n int, kind token.Kind) bool { return p.peek(n).Kind == kind }

// isSign reports whether a - or a + comes next, as at the start of a method.
func (p *parser) isSign() bool { return p.is(token.Sub) || p.is(token.Add) }

// commas yields once for each item of a list that has at least one, and takes the commas between them.
func (p *parser) commas(yield func() bool) {
	for yield() && p.accept(token.Comma) {
		continue
	}
}

// commasUntil is commas for a list that may be empty or end in a comma. It leaves the closing bracket.
func (p *parser) commasUntil(closer token.Kind) func(yield func() bool) {
	return func(yield func() bool) { p.commas(func() bool { return !p.is(closer) && yield() }) }
}

func (p *parser) accept(kind token.Kind) bool {
	if p.tok.Kind != kind {
		return false
	}
	p.next()
	return true
}

// acceptWord takes an identifier that is a keyword only in this place.
func (p *parser) acceptWord(word string) bool { return p.tok.Text == word && p.accept(token.Ident) }

func (t *item) isName() bool { return t.Kind == token.Ident && t.keyword == notKeyword }

// isWord reports whether a token can be part of a selector, as a keyword or an operator such as "and" can.
func (t *item) isWord() bool {
	return t.Kind == token.Ident || token.OperatorWords[t.Text] != token.EOF
}

func (t *item) startsLine() bool { return t.Flags&token.LineStart != 0 }

func (p *parser) expect(kind token.Kind) ast.At {
	if p.tok.Kind != kind {
		p.fail("expected '%s'", kind)
	}
	return p.next()
}

// expectAfter is expect with a message such as "expected '(' after 'if'".
func (p *parser) expectAfter(kind token.Kind, what string) ast.At {
	if p.tok.Kind != kind {
		p.fail("expected '%s' after %s", kind, what)
	}
	return p.next()
}

// closing takes the bracket that matches the one at open.
func (p *parser) closing(kind token.Kind, open ast.At) source.Pos {
	if p.tok.Kind != kind {
		opener := kind - 1
		d := p.errorHere("expected '%s'", kind)
		if !p.is(token.Invalid) {
			d.Notef(open.Pos(), "to match this '%s'", opener)
		}
		panic(bailout{})
	}
	return p.next().Pos()
}

// semicolon ends a statement or declaration. A missing one is reported where it
// belongs, and parsing goes on if it was only forgotten at the end of a line.
func (p *parser) semicolon(where string) {
	switch {
	case p.accept(token.Semicolon), p.openEnded && p.is(token.EOF):
	case p.is(token.Invalid):
		p.fail("")
	case (p.is(token.RParen) || p.is(token.RBracket)) && p.isAt(1, token.Semicolon):
		p.fail("extraneous '%s' before ';'", p.tok.Kind)
	default:
		p.diags.Errorf(p.prevEnd, "expected ';' %s", where)
		if !p.tok.startsLine() && !p.is(token.RBrace) {
			panic(bailout{})
		}
	}
}

// name takes an identifier that is not a keyword.
func (p *parser) name() ast.Name {
	if !p.tok.isName() {
		p.fail("expected identifier")
	}
	return p.word()
}

// word takes an identifier or a keyword.
func (p *parser) word() ast.Name {
	if !p.tok.isWord() {
		p.fail("expected identifier")
	}
	text := p.tok.Text
	return ast.Name{At: p.next(), Text: text}
}

// errorHere reports an error at the current token. If that is a stray character
// or C++ that rtdb lacks, it reports this, the likelier cause.
func (p *parser) errorHere(format string, args ...any) *source.Diagnostic {
	switch {
	case p.is(token.Invalid):
		return p.diags.Errorf(p.tok.Pos, "%s", preprocess.Explain(p.tok.Token))
	case p.is(token.Less) && p.isAt(1, token.Hash):
		return p.diags.Errorf(p.tok.Pos, "editor placeholder in source file")
	case p.tok.keyword == kwUnsupported:
		return p.diags.Errorf(p.tok.Pos, "%s not supported by rtdb", unsupported(p.tok.Text, p.cpp))
	case p.is(token.EOF) && p.prevEnd != source.NoPos:
		return p.diags.Errorf(p.prevEnd, format, args...)
	}
	return p.diags.Errorf(p.tok.Pos, format, args...)
}

// fail reports an error at the current token and unwinds.
func (p *parser) fail(format string, args ...any) {
	p.errorHere(format, args...)
	panic(bailout{})
}

func (p *parser) failAt(at ast.At, format string, args ...any) {
	p.diags.Errorf(at.Pos(), format, args...)
	panic(bailout{})
}

// lacks fails on a feature, named with its verb: "C++ lambdas are".
func (p *parser) lacks(feature string) { p.failAt(p.here(), "%s not supported by rtdb", feature) }

// recovering runs a rule for one statement or declaration, and after a syntax
// error skips what is left of it.
func (p *parser) recovering(rule func()) {
	open := p.open
	depth := p.depth
	scope := p.scopes.mark()
	taken := p.taken
	record := p.record
	defer func() {
		switch r := recover(); r {
		case nil:
		case bailout{}:
			p.scopes.restore(scope)
			p.depth, p.record = depth, record
			p.skipRest(open)
			if p.taken == taken {
				p.next()
			}
			p.open = open
		default:
			panic(r)
		}
	}()
	rule()
}

// skipRest skips to the end of the statement or declaration that began with
// these brackets open.
func (p *parser) skipRest(start brackets) {
	for !p.is(token.EOF) && p.directive() != "end" {
		kind := p.tok.Kind
		if kind == token.RBrace && p.open.curly <= start.curly {
			return
		}
		// An unclosed quote has swallowed the rest of its line, semicolon and all.
		ends := kind == token.Semicolon || kind == token.Invalid && p.peek(1).startsLine()
		p.next()
		if p.open.curly > start.curly || p.tok.keyword == kwElse {
			continue
		}
		if ends && p.open.round <= start.round || (ends || kind == token.RBrace) && p.tok.startsLine() {
			return
		}
	}
}

// skipParens skips a parenthesized group, if one comes next.
func (p *parser) skipParens() {
	outside, open := p.open.round, p.here()
	if !p.accept(token.LParen) {
		return
	}
	for p.open.round > outside {
		if p.is(token.EOF) {
			p.closing(token.RParen, open)
		}
		p.next()
	}
}

// enter goes one level down the tree; the caller decrements depth afterwards.
func (p *parser) enter() {
	p.depth++
	p.reachTo(p.depth)
}

// beginChain starts a chain such as a+b+c or a.b.c. A loop parses it, but each
// link puts all that came before one level deeper. Pass the result to endChain.
func (p *parser) beginChain() (outerReach int) {
	outerReach, p.reach = p.reach, p.depth
	return outerReach
}

func (p *parser) link() { p.reachTo(p.reach + 1) }

func (p *parser) endChain(outerReach int) { p.reach = max(p.reach, outerReach) }

func (p *parser) reachTo(depth int) {
	host.Descend(depth)
	p.reach = max(p.reach, depth)
	if depth > source.MaxTreeDepth {
		p.diags.Fatalf(p.tok.Pos, "statements or operators are nested or chained too deeply; the limit is %d",
			source.MaxTreeDepth)
		panic(bailout{})
	}
}
