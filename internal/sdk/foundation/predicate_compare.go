package foundation

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rtdb/internal/sdk/foundation/unistr"
	"rtdb/machine"
)

var predicateOperators = []string{
	"<", "<=", ">", ">=", "==", "!=", "MATCHES", "LIKE", "BEGINSWITH", "ENDSWITH", "IN", "CONTAINS", "BETWEEN",
}

// The values of NSComparisonPredicateModifier.
const (
	directly = iota
	forAll
	forAny
)

// An expression is a constant, or a key path from the evaluated object. SELF is the path nil.
type expression struct {
	value  uint64
	isPath bool
}

// A comparison is what an NSComparisonPredicate holds.
type comparison struct {
	left, right expression
	operator    string
	modifier    uint64
	options     unistr.Options
}

const (
	comparisonLeft, comparisonRight             = 8, 16
	comparisonLeftIsPath, comparisonRightIsPath = 24, 32
	comparisonOperator, comparisonModifier      = 40, 48
	comparisonOptions                           = 56
)

func (m comparison) object(p *process) uint64 {
	made := p.New("NSComparisonPredicate", 0)
	p.SetWords(made+comparisonLeft, []uint64{
		p.Retain(m.left.value), p.Retain(m.right.value), machine.Bool(m.left.isPath), machine.Bool(m.right.isPath),
		uint64(slices.Index(predicateOperators, m.operator)), m.modifier, uint64(m.options),
	})
	return p.Autorelease(made)
}

func selfComparison(c *call) comparison {
	return comparison{
		left:     expression{c.Field(comparisonLeft), c.Field(comparisonLeftIsPath) != 0},
		right:    expression{c.Field(comparisonRight), c.Field(comparisonRightIsPath) != 0},
		operator: predicateOperators[c.Field(comparisonOperator)%uint64(len(predicateOperators))],
		modifier: c.Field(comparisonModifier), options: unistr.Options(c.Field(comparisonOptions)),
	}
}

func (o expression) evaluate(p *process, object uint64) uint64 {
	switch {
	case !o.isPath:
		return o.value
	case o.value == 0:
		return object
	}
	return p.Send(object, "valueForKeyPath:", o.value)
}

func evaluateComparison(c *call) {
	p, m := c.Process, selfComparison(c)
	left, right := m.left.evaluate(p, c.Arg(2)), m.right.evaluate(p, c.Arg(2))
	if m.modifier == directly {
		c.ReturnBool(m.holds(p, left, right))
		return
	}
	if left != 0 && !isSequence(p, left) {
		Raise(p, InvalidArgument, "The left hand side for an ALL or ANY operator must be either an NSArray or an "+
			"NSSet.")
	}
	// ANY looks for one that holds, and ALL for one that does not.
	wanted := m.modifier == forAny
	c.ReturnBool(wanted == slices.ContainsFunc(Elements(p, left), func(item uint64) bool {
		return m.holds(p, item, right) == wanted
	}))
}

func isSequence(p *process, object uint64) bool {
	return p.IsKindOf(object, "NSArray") || p.IsKindOf(object, "NSSet") || p.IsKindOf(object, "NSOrderedSet")
}

func (m comparison) holds(p *process, left, right uint64) bool {
	if m.operator == "==" || m.operator == "!=" {
		return m.equal(p, left, right) == (m.operator == "==")
	}
	if null := Null(p); left == 0 || right == 0 || left == null || right == null {
		return false
	}
	switch m.operator {
	case "<":
		return m.order(p, left, right) < 0
	case "<=":
		return m.order(p, left, right) <= 0
	case ">":
		return m.order(p, left, right) > 0
	case ">=":
		return m.order(p, left, right) >= 0
	case "BETWEEN":
		return m.order(p, left, p.Send(right, "objectAtIndex:", 0)) >= 0 &&
			m.order(p, left, p.Send(right, "objectAtIndex:", 1)) <= 0
	case "IN":
		return m.contains(p, right, left)
	case "CONTAINS":
		return m.contains(p, left, right)
	case "BEGINSWITH":
		return m.finds(p, left, right, unistr.Anchored)
	case "ENDSWITH":
		return m.finds(p, left, right, unistr.Anchored|unistr.Backwards)
	}
	return m.matches(p, left, right)
}

func areStrings(p *process, a, b uint64) bool {
	return p.IsKindOf(a, "NSString") && p.IsKindOf(b, "NSString")
}

func (m comparison) equal(p *process, a, b uint64) bool {
	a, b = cmp.Or(a, Null(p)), cmp.Or(b, Null(p))
	if areStrings(p, a, b) {
		return m.order(p, a, b) == 0
	}
	return a == b || p.SendBool(a, "isEqual:", b)
}

func (m comparison) order(p *process, a, b uint64) int64 {
	if areStrings(p, a, b) {
		return int64(p.Send(a, "compare:options:", b, uint64(m.options)))
	}
	return int64(p.Send(a, "compare:", b))
}

func (m comparison) contains(p *process, whole, part uint64) bool {
	switch {
	case p.IsKindOf(whole, "NSString"):
		return m.finds(p, whole, part, 0)
	case p.IsKindOf(whole, "NSDictionary"):
		whole = p.Send(whole, "allValues")
	case !isSequence(p, whole):
		Raise(p, InvalidArgument, "Can't use in/contains operator with collection %s (not a collection)",
			Describe(p, whole))
	}
	if m.options == 0 {
		return p.SendBool(whole, "containsObject:", part)
	}
	return slices.ContainsFunc(Elements(p, whole), func(item uint64) bool { return m.equal(p, item, part) })
}

func (m comparison) finds(p *process, whole, part uint64, place unistr.Options) bool {
	if !areStrings(p, whole, part) {
		Raise(p, InvalidArgument,
			"Can't do a substring operation with something that isn't a string (lhs = %s rhs = %s)",
			Describe(p, whole), Describe(p, part))
	}
	return search(p, stringAt(p, whole), textOf(p, part), m.options|place) != missing
}

var likeWildcards = strings.NewReplacer(`\\\*`, `\*`, `\\\?`, `\?`, `\*`, `.*`, `\?`, `.`)

// matches serves MATCHES and LIKE, whose patterns must cover the whole string.
func (m comparison) matches(p *process, subject, patternObject uint64) bool {
	if !p.IsKindOf(subject, "NSString") {
		Raise(p, InvalidArgument, "Can't do regex matching on object %s.", Describe(p, subject))
	}
	if m.options&unistr.DiacriticInsensitive != 0 {
		fold := func(s uint64) uint64 {
			return p.Send(s, "stringByFoldingWithOptions:locale:", uint64(unistr.DiacriticInsensitive), 0)
		}
		subject, patternObject = fold(subject), fold(patternObject)
	}
	pattern, options := GoString(p, patternObject), unistr.RegexDotMatchesLineEnds|unistr.RegexAnchorsMatchLines
	if m.operator == "LIKE" {
		pattern = likeWildcards.Replace(regexp.QuoteMeta(pattern))
	}
	if m.options&unistr.CaseInsensitive != 0 {
		options |= unistr.RegexIgnoresCase
	}
	regex := compileRegex(p, `\A(?:`+pattern+`)\z`, options)
	if regex == nil {
		Raise(p, "NSInternalInconsistencyException", "Can't do regex matching, reason: Can't open pattern %s", pattern)
	}
	return firstMatch(regexMatches(p, regex, stringAt(p, subject), false)) != missing
}

func describeComparison(c *call) {
	m := selfComparison(c)
	modifier := map[uint64]string{forAll: "ALL ", forAny: "ANY "}[m.modifier]
	options := map[unistr.Options]string{
		unistr.CaseInsensitive: "[c]", unistr.DiacriticInsensitive: "[d]",
		unistr.CaseInsensitive | unistr.DiacriticInsensitive: "[cd]",
	}[m.options]
	ReturnString(c, modifier+m.left.describe(c.Process)+" "+m.operator+options+" "+m.right.describe(c.Process))
}

func (o expression) describe(p *process) string {
	switch {
	case o.isPath && o.value == 0:
		return "SELF"
	case o.isPath:
		return GoString(p, o.value)
	case !isSequence(p, o.value):
		return describeConstant(p, o.value)
	}
	var items []string
	for _, item := range Elements(p, o.value) {
		items = append(items, describeConstant(p, item))
	}
	return "{" + strings.Join(items, ", ") + "}"
}

func describeConstant(p *process, value uint64) string {
	switch {
	case value == 0:
		return "nil"
	case p.IsKindOf(value, "NSString"):
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(GoString(p, value)) + `"`
	}
	return Describe(p, value)
}
