package foundation

import (
	"fmt"
	"path/filepath"

	"rtdb/internal/sdk/builtin"
)

var assertionHeader = builtin.Header{
	Path: "Foundation/NSException.h", Module: builtin.Foundation,
	Text: []string{
		"#define NSAssert(condition, ...) do { if (!(condition)) [[NSAssertionHandler currentHandler] " +
			"handleFailureInMethod:_cmd object:self file:@(__FILE__) lineNumber:__LINE__ description:__VA_ARGS__]; " +
			"} while (0)",
		"#define NSCAssert(condition, ...) do { if (!(condition)) [[NSAssertionHandler currentHandler] " +
			"handleFailureInFunction:@(__PRETTY_FUNCTION__) file:@(__FILE__) lineNumber:__LINE__ " +
			"description:__VA_ARGS__]; } while (0)",
		`#define NSParameterAssert(condition) ` +
			`NSAssert(condition, @"Invalid parameter not satisfying: %@", @#condition)`,
		`#define NSCParameterAssert(condition) ` +
			`NSCAssert(condition, @"Invalid parameter not satisfying: %@", @#condition)`,
		"#define NSAssert1 NSAssert", "#define NSAssert2 NSAssert", "#define NSAssert3 NSAssert",
		"#define NSCAssert1 NSCAssert", "#define NSCAssert2 NSCAssert", "#define NSCAssert3 NSCAssert",
	},
	Classes: []builtin.Class{{Decl: "@interface NSAssertionHandler : NSObject", Methods: []row{
		{"@property (class, readonly, strong) NSAssertionHandler *currentHandler",
			sharedInstance("NSAssertionHandler")},
		{"- (void)handleFailureInMethod:(SEL)selector object:(id)object file:(NSString *)file " +
			"lineNumber:(NSInteger)line description:(NSString *)format, ...",
			func(c *call) {
				reason := Format(c.Process, c.Arg(6), c.Varargs(7))
				failAssertion(c, MethodName(c.Process, c.Arg(3), c.Arg(2)), 4, reason)
			}},
		{"- (void)handleFailureInFunction:(NSString *)function file:(NSString *)file lineNumber:(NSInteger)line " +
			"description:(NSString *)format, ...",
			func(c *call) {
				reason := Format(c.Process, c.Arg(5), c.Varargs(6))
				failAssertion(c, StringArg(c, 2), 3, reason)
			}},
	}}},
}

// failAssertion takes the index of the file argument, which the line follows.
func failAssertion(c *call, where string, file int, reason string) {
	Log(c.Process,
		fmt.Sprintf("*** Assertion failure in %s, %s:%d", where, filepath.Base(StringArg(c, file)), c.Arg(file+1)))
	Raise(c.Process, Inconsistency, "%s", reason)
}
