package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rtdb/inspect/replay/internal/output"
	"rtdb/inspect/replay/internal/pattern"
	"rtdb/inspect/replay/internal/transcript"
)

// binding is what the author's $N stands for.
type binding struct {
	ours  string           // rtdb's $N, or "" if the step was skipped
	shown *transcript.Step // the step that printed it
}

// bind ties the author's $N to ours. Where the article shows no number but uses
// the next one later, the step must have made it.
func (pl *player) bind(s *transcript.Step, ours string) {
	n := s.Want.Number
	switch {
	case n >= 0:
	case s.Want.Kind == output.Nothing && ours != "":
		n = pl.nextN
		pl.nextN++
	case s.VerbIs("po", "x") && s.Want.Kind != output.Error && !slices.Contains(s.Uses, pl.nextN-1):
		// Xcode 12 numbered these results too, unseen.
		if _, taken := pl.bound[pl.nextN]; !taken {
			pl.unseen[pl.nextN] = s.Operand
		}
		return
	default:
		return
	}
	pl.bound[n] = binding{ours, s}
}

// literal returns the author's own value of a $N, as an expression.
func (b binding) literal() (string, bool) {
	if b.shown == nil {
		return "", false
	}
	want := b.shown.Want
	if len(want.Facts) == 0 || want.Facts[0].Name != "" || !want.Facts[0].HasNumber {
		return "", false
	}
	return fmt.Sprintf("((%s)%#x)", want.Type, want.Facts[0].Number), true
}

// unknown is what keeps a command from being rewritten: an address, or else a $N.
type unknown struct {
	address uint64
	result  string
}

// rewrite puts rtdb's addresses and $N in place of the author's.
func (pl *player) rewrite(command string) (rewritten string, missing *unknown) {
	// A stored IMP is the difference of two addresses, so it looks like any small number.
	decodesIMP := strings.Contains(command, "(IMP)") && strings.Contains(command, "^")
	rewritten = transcript.Item().ReplaceAllStringFunc(command, func(item string) string {
		replacement, lacks := pl.rewriteItem(item)
		if n, _, _ := transcript.Literal(item); decodesIMP && n > 0xfff && pl.addresses.words[n] == 0 {
			lacks = &unknown{address: n}
		}
		missing = cmp.Or(missing, lacks)
		return replacement
	})
	return rewritten, missing
}

func (pl *player) rewriteItem(item string) (string, *unknown) {
	if n, ok := transcript.ResultNumber(item); ok {
		b, isBound := pl.bound[n]
		if b.ours != "" {
			return b.ours, nil
		}
		// A $ in what is rewritten next could lead back here.
		literal, isShown := b.literal()
		if isShown && output.HoldsAddress(b.shown.Want.Pointer()) && !strings.Contains(literal, "$") {
			return pl.rewrite(literal)
		}
		if operand := pl.unseen[n]; !isBound && operand != "" && !strings.ContainsAny(operand, "$[(") {
			return pl.rewrite("(" + operand + ")")
		}
		return item, &unknown{result: item}
	}
	theirs, suffix, _ := transcript.Literal(item) // anything else reads as 0, which is never learned
	if ours, isKnown := pl.addresses.translate(theirs); isKnown {
		return fmt.Sprintf("%#x%s", ours, suffix), nil
	} else if output.HoldsAddress(theirs) {
		return item, &unknown{address: theirs}
	}
	return item, nil
}

func isIntegerType(name string) bool {
	const words = "const unsigned long int short uintptr_t uint64_t uint32_t uint16_t mask_t NSInteger NSUInteger"
	return name != "" && !slices.ContainsFunc(strings.Fields(name), func(w string) bool {
		return !pattern.IsOneOf(w, words)
	})
}

// checkArithmetic judges a step that only computes with numbers. That is done
// with the author's own, since a shifted address can be translated in no other way.
func (pl *player) checkArithmetic(s *transcript.Step) (result Step, ok bool) {
	isOneNumber := len(s.Want.Facts) == 1 && s.Want.Facts[0].HasNumber
	if !isOneNumber || !isIntegerType(s.Want.Type) {
		return result, false
	}
	_, reprints := transcript.ResultNumber(s.Operand)
	ok = !reprints && !strings.Contains(s.Operand, "*)")
	expression := transcript.Item().ReplaceAllStringFunc(s.Operand, func(item string) string {
		if n, isResult := transcript.ResultNumber(item); isResult {
			literal, shown := pl.bound[n].literal()
			ok = ok && shown && isIntegerType(pl.bound[n].shown.Want.Type)
			return literal
		}
		_, _, isNumber := transcript.Literal(item)
		ok = ok && (isNumber || isIntegerType(item))
		return item
	})
	if !ok {
		return result, false
	}
	v, want := pl.process.value(expression), s.Want.Facts[0]
	if v == nil {
		return result, false
	}
	if unused := 64 - 8*min(v.Type.Size, 8); (v.Uint()^want.Number)<<unused == 0 {
		result = outcome(s, Same, "")
	} else {
		result = differs(s, "worked out with the article's own numbers",
			textMismatch("", want.Text, like(want.Text, v.Uint())))
	}
	result.isArithmetic = true
	return result, true
}

// like writes a number in the base of another.
func like(model string, n uint64) string {
	if strings.HasPrefix(model, "0x") {
		return fmt.Sprintf("0x%0*x", len(model)-2, n)
	}
	return fmt.Sprint(int64(n))
}
