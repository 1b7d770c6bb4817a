package xctest

import (
	"strings"

	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
)

var assertionHeader = builtin.Header{
	Path: headerPath, Module: module, Includes: []string{"Foundation/Foundation.h"},
	Text: []string{
		// A claim is the opening of a failure's text, and the rest of the arguments the test's own message.
		`#define _XCTFail(text, ...) _XCTFailureHandler(__FILE__, __LINE__, text, @"" __VA_ARGS__)`,
		`#define _XCTGuard(claim, check, ...) do { @try { check; } ` +
			`@catch (id _xctThrown) { _XCTFail(_XCTThrowing(claim, _xctThrown), __VA_ARGS__); } } while (0)`,
		`#define _XCTTest(claim, holds, ...) ` +
			`_XCTGuard(claim, if (!(holds)) _XCTFail(claim @" failed", __VA_ARGS__), __VA_ARGS__)`,
		`#define _XCTValue(value) _XCTDescriptionForValue(@encode(__typeof__(value)), (const void *)&value)`,
		`#define _XCTCompare(a, b, claim, fails, verdict, ...) _XCTGuard(claim, ({ ` +
			`__typeof__(a) _xctA = (a); __typeof__(b) _xctB = (b); ` +
			`if (fails) _XCTFail(_XCTMismatch(claim, _XCTValue(_xctA), verdict, _XCTValue(_xctB), nil), ` +
			`__VA_ARGS__); }), __VA_ARGS__)`,
		`#define _XCTCompareObjects(a, b, claim, wanted, verdict, ...) _XCTGuard(claim, ({ ` +
			`id _xctA = (a); id _xctB = (b); if ((_xctA == _xctB || [_xctA isEqual:_xctB]) != wanted) ` +
			`_XCTFail(_XCTMismatch(claim, _xctA, verdict, _xctB, nil), __VA_ARGS__); }), __VA_ARGS__)`,
		`#define _XCTCompareNear(a, b, accuracy, claim, wanted, verdict, ...) _XCTGuard(claim, ({ ` +
			`__typeof__(a) _xctA = (a); __typeof__(b) _xctB = (b); __typeof__(accuracy) _xctC = (accuracy); ` +
			`if ((_xctA == _xctB || (_xctA > _xctB ? _xctA - _xctB : _xctB - _xctA) <= _xctC) != wanted) ` +
			`_XCTFail(_XCTMismatch(claim, _XCTValue(_xctA), verdict, _XCTValue(_xctB), _XCTValue(_xctC)), ` +
			`__VA_ARGS__); }), __VA_ARGS__)`,
		`#define _XCTExpectThrow(e, claim, wanted, cls, name, ...) do { id _xctCaught = nil; ` +
			`@try { (void)(e); } @catch (id _xctThrown) { _xctCaught = _xctThrown; } ` +
			`NSString *_xctText = _XCTCheckThrow(claim, _xctCaught, wanted, cls, name); ` +
			`if (_xctText) _XCTFail(_xctText, __VA_ARGS__); } while (0)`,

		`#define XCTFail(...) _XCTFail(@"failed", __VA_ARGS__)`,
		`#define XCTAssert(e, ...) _XCTTest(@"((" #e ") is true)", e, __VA_ARGS__)`,
		`#define XCTAssertTrue(e, ...) _XCTTest(@"((" #e ") is true)", e, __VA_ARGS__)`,
		`#define XCTAssertFalse(e, ...) _XCTTest(@"((" #e ") is false)", !(e), __VA_ARGS__)`,
		`#define XCTAssertNotNil(e, ...) _XCTTest(@"((" #e ") != nil)", (e) != nil, __VA_ARGS__)`,
		`#define XCTAssertNil(e, ...) _XCTGuard(@"((" #e ") == nil)", ({ id _xctA = (e); if (_xctA) ` +
			`_XCTFail(([NSString stringWithFormat:@"((%@) == nil) failed: \"%@\"", @#e, _xctA]), __VA_ARGS__); ` +
			`}), __VA_ARGS__)`,
		`#define XCTAssertEqual(a, b, ...) _XCTCompare(a, b, ` +
			`@"((" #a ") equal to (" #b "))", _xctA != _xctB, @"is not equal to", __VA_ARGS__)`,
		`#define XCTAssertNotEqual(a, b, ...) _XCTCompare(a, b, ` +
			`@"((" #a ") not equal to (" #b "))", _xctA == _xctB, @"is equal to", __VA_ARGS__)`,
		`#define XCTAssertGreaterThan(a, b, ...) _XCTCompare(a, b, ` +
			`@"((" #a ") greater than (" #b "))", _xctA <= _xctB, @"is less than or equal to", __VA_ARGS__)`,
		`#define XCTAssertGreaterThanOrEqual(a, b, ...) _XCTCompare(a, b, ` +
			`@"((" #a ") greater than or equal to (" #b "))", _xctA < _xctB, @"is less than", __VA_ARGS__)`,
		`#define XCTAssertLessThan(a, b, ...) _XCTCompare(a, b, ` +
			`@"((" #a ") less than (" #b "))", _xctA >= _xctB, @"is greater than or equal to", __VA_ARGS__)`,
		`#define XCTAssertLessThanOrEqual(a, b, ...) _XCTCompare(a, b, ` +
			`@"((" #a ") less than or equal to (" #b "))", _xctA > _xctB, @"is greater than", __VA_ARGS__)`,
		`#define XCTAssertIdentical(a, b, ...) _XCTCompare(a, b, ` +
			`@"((" #a ") identical to (" #b "))", _xctA != _xctB, @"is not identical to", __VA_ARGS__)`,
		`#define XCTAssertNotIdentical(a, b, ...) _XCTCompare(a, b, ` +
			`@"((" #a ") not identical to (" #b "))", _xctA == _xctB, @"is identical to", __VA_ARGS__)`,
		`#define XCTAssertEqualObjects(a, b, ...) _XCTCompareObjects(a, b, ` +
			`@"((" #a ") equal to (" #b "))", 1, @"is not equal to", __VA_ARGS__)`,
		`#define XCTAssertEqualWithAccuracy(a, b, accuracy, ...) _XCTCompareNear(a, b, accuracy, ` +
			`@"((" #a ") equal to (" #b ") +/- (" #accuracy "))", 1, @"is not equal to", __VA_ARGS__)`,
		`#define XCTAssertNotEqualObjects(a, b, ...) _XCTCompareObjects(a, b, ` +
			`@"((" #a ") not equal to (" #b "))", 0, @"is equal to", __VA_ARGS__)`,
		`#define XCTAssertNotEqualWithAccuracy(a, b, accuracy, ...) _XCTCompareNear(a, b, accuracy, ` +
			`@"((" #a ") not equal to (" #b ") +/- (" #accuracy "))", 0, @"is equal to", __VA_ARGS__)`,
		`#define XCTAssertThrows(e, ...) ` +
			`_XCTExpectThrow(e, @"((" #e ") throws", YES, Nil, nil, __VA_ARGS__)`,
		`#define XCTAssertThrowsSpecific(e, cls, ...) ` +
			`_XCTExpectThrow(e, @"((" #e ") throws", YES, [cls class], nil, __VA_ARGS__)`,
		`#define XCTAssertThrowsSpecificNamed(e, cls, name, ...) ` +
			`_XCTExpectThrow(e, @"((" #e ") throws", YES, [cls class], (name), __VA_ARGS__)`,
		`#define XCTAssertNoThrow(e, ...) ` +
			`_XCTExpectThrow(e, @"((" #e ") does not throw", NO, Nil, nil, __VA_ARGS__)`,
		`#define XCTAssertNoThrowSpecific(e, cls, ...) ` +
			`_XCTExpectThrow(e, @"((" #e ") does not throw", NO, [cls class], nil, __VA_ARGS__)`,
		`#define XCTAssertNoThrowSpecificNamed(e, cls, name, ...) ` +
			`_XCTExpectThrow(e, @"((" #e ") does not throw", NO, [cls class], (name), __VA_ARGS__)`,

		`#define XCTSkip(...) _XCTSkipHandler(__FILE__, __LINE__, @"" __VA_ARGS__)`,
		`#define XCTSkipIf(e, ...) do { if (e) XCTSkip(__VA_ARGS__); } while (0)`,
		`#define XCTSkipUnless(e, ...) XCTSkipIf(!(e), __VA_ARGS__)`,
	},
	Functions: []row{
		{"void _XCTFailureHandler(const char *file, NSUInteger line, NSString *text, NSString *format, ...)",
			func(c *call) {
				text := withMessage(c, 3)
				recordFailure(c,
					failure{c.StringArg(0), c.Arg(1), foundation.StringArg(c, 2) + text,
						assertionFailure})
			}},
		{"void _XCTSkipHandler(const char *file, NSUInteger line, NSString *format, ...)", func(c *call) {
			s := stateOf(c.Process)
			say(c.Process, "%s:%d: %s : Test skipped%s", c.StringArg(0), c.Arg(1), s.name, withMessage(c, 2))
			s.isSkipped = true
			interrupt(c.Process)
		}},
		{"NSString *_XCTDescriptionForValue(const char *type, const void *value)", describeValue},
		{"NSString *_XCTMismatch(NSString *claim, id first, NSString *verdict, id second, id accuracy)", func(c *call) {
			describe := func(i int) string { return foundation.Describe(c.Process, c.Arg(i)) }
			text := describe(0) + ` failed: ("` + describe(1) + `") ` + describe(2) + ` ("` + describe(3) + `")`
			if c.Arg(4) != 0 {
				text += ` +/- ("` + describe(4) + `")`
			}
			foundation.ReturnString(c, text)
		}},
		{"NSString *_XCTThrowing(NSString *claim, id thrown)", func(c *call) {
			passOnInterruption(c.Process, c.Arg(1))
			foundation.ReturnString(c,
				foundation.StringArg(c, 0)+throwing(c.Process, c.Arg(1)))
		}},
		{"NSString *_XCTCheckThrow(NSString *claim, id thrown, BOOL wanted, Class cls, NSString *name)", checkThrow},
	},
}

// withMessage formats the test's own message, which is that argument and those after it.
func withMessage(c *call, format int) string {
	if message := foundation.Format(c.Process, c.Arg(format), c.Varargs(format+1)); message != "" {
		return " - " + message
	}
	return ""
}

func describeValue(c *call) {
	p, encoding := c.Process, strings.TrimLeft(c.StringArg(0), "r")
	if encoding == "B" {
		c.Return(foundation.Constant(p, pick.If(c.Mem.U8(c.Arg(1)) != 0, "YES", "NO")))
	} else {
		c.Send(foundation.Box(p, encoding, c.Arg(1)), "description")
	}
}

func property(p *process, object uint64, name string) string {
	return foundation.Describe(p, p.Send(object, name))
}

func throwing(p *process, thrown uint64) string {
	if p.IsKindOf(thrown, "NSException") {
		return ` failed: throwing "` + property(p, thrown, "reason") + `"`
	}
	return " failed: throwing an unknown exception"
}

// checkThrow gives the text of a failure, or nil. The claim is still open, for the class and name that it asks for.
func checkThrow(c *call) {
	p, thrown := c.Process, c.Arg(1)
	class, name := c.Arg(3), c.Arg(4)
	passOnInterruption(p, thrown)
	matches := thrown != 0 && (class == 0 || c.Runtime.IsKindOf(thrown, class))
	if matches && name != 0 {
		matches = c.SendBool(c.Send(thrown, "name"), "isEqual:", name)
	}
	if matches == c.BoolArg(2) {
		c.Return(0)
		return
	}
	text := foundation.GoString(p, c.Arg(0))
	if name != 0 {
		text += " <" + c.ClassName(class) + `, "` + foundation.GoString(p, name) + `">`
	} else if class != 0 {
		text += " <" + c.ClassName(class) + ">"
	}
	if thrown == 0 {
		text += ") failed"
	} else {
		text += ")" + throwing(p, thrown)
	}
	foundation.ReturnString(c, text)
}
