package parse

import (
	"math/big"
	"strings"
	"unicode/utf8"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/source"
	"rtdb/internal/compiler/token"
)

// report makes a literal's fault an error, after which parsing can go on.
func (p *parser) report(at ast.At, err error) {
	if err != nil {
		p.diags.Errorf(at.Pos(), "%v", err)
	}
}

func (p *parser) number() ast.Expr {
	text := p.tok.Text
	at := p.next()
	if !token.IsFloat(text) {
		n, err := token.ParseInt(text)
		p.report(at, err)
		return &ast.IntLit{At: at, Integer: n}
	}
	value, suffix, err := token.ParseFloat(text)
	p.report(at, err)
	x := &ast.FloatLit{At: at, Value: value, Kind: ast.Double}
	switch suffix {
	case 'f':
		x.Kind = ast.Float
	case 'l':
		precise, _, err := big.ParseFloat(text[:len(text)-1], 0, 64, big.ToNearestEven)
		x.Kind, x.Rounded = ast.LongDouble, err != nil || precise.Cmp(big.NewFloat(value)) != 0
	}
	return x
}

func (p *parser) character() ast.Expr {
	text := p.tok.Text
	at := p.next()
	c, err := token.ParseChar(text)
	p.report(at, err)
	return &ast.CharLit{At: at, Character: c}
}

// stringLiteral: string+
func (p *parser) stringLiteral() *ast.StringLit { return p.strings(false) }

// strings joins adjacent literals. In an Objective-C string each may have its own @.
func (p *parser) strings(objc bool) *ast.StringLit {
	if !p.is(token.String) {
		p.fail("expected string literal")
	}
	x := &ast.StringLit{At: p.here()}
	var buffer [4]string
	bodies, size := buffer[:0], 0
	for p.is(token.String) || objc && p.is(token.At) && p.isAt(1, token.String) {
		p.accept(token.At)
		encoding, body := token.SplitQuoted(p.tok.Text)
		if x.Encoding != token.Narrow && encoding != token.Narrow && encoding != x.Encoding {
			p.fail("unsupported non-standard concatenation of string literals")
		}
		if !utf8.ValidString(body) {
			p.diags.Errorf(p.tok.Pos, "illegal character encoding in string literal; save the file as UTF-8")
		}
		size += len(body)
		if size > source.MaxFileSize {
			p.fail("the string literal exceeds the size limit of %d MiB", source.MaxFileSize>>20)
		}
		x.Encoding, bodies = max(x.Encoding, encoding), append(bodies, body)
		p.next()
	}
	for i, body := range bodies {
		var err error
		if x.Encoding == token.Narrow {
			bodies[i], err = token.UnescapeBytes(body)
		} else {
			var units []uint32
			units, err = token.Unescape(body, x.Encoding)
			x.Units, bodies[i] = append(x.Units, units...), ""
		}
		p.report(x.At, err)
	}
	x.Value = strings.Join(bodies, "")
	return x
}
