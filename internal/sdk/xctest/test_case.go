package xctest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
	"rtdb/runtime"
)

const (
	caseInvocation = 8
	// caseExpectations has those that the test case made and has not yet waited for.
	caseExpectations   = 16
	caseTeardownBlocks = 24
	caseContinues      = 32

	// measurements is how often -measureBlock: runs its block.
	measurements = 10
)

var caseHeader = builtin.Header{Path: headerPath, Module: module, Classes: []builtin.Class{{
	Decl: "@interface XCTest : NSObject", Methods: []row{
		{"- (void)setUp", builtin.Nothing},
		{"- (void)tearDown", builtin.Nothing},
		{"- (BOOL)setUpWithError:(NSError **)error", builtin.Yes},
		{"- (BOOL)tearDownWithError:(NSError **)error", builtin.Yes},
	},
}, {
	Decl: "@interface XCTestCase : XCTest", Size: caseContinues + 1,
	Ivars: []builtin.Ivar{
		{"NSInvocation *_invocation", caseInvocation}, {"NSMutableArray *_xct_expectations", caseExpectations},
		{"NSMutableArray *_xct_teardownBlocks", caseTeardownBlocks}, {"BOOL _continueAfterFailure", caseContinues},
	},
	Methods: []row{
		{"+ (void)setUp", builtin.Nothing},
		{"+ (void)tearDown", builtin.Nothing},
		{"@property (class, readonly, copy) NSArray<NSInvocation *> *testInvocations", testInvocations},
		{"- (instancetype)init", func(c *call) { c.Send(c.Self(), "initWithInvocation:", 0) }},
		{"- (instancetype)initWithInvocation:(NSInvocation *)invocation", func(c *call) {
			c.Mem.SetU8(c.Self()+caseContinues, 1)
			c.StoreStrong(c.Self()+caseExpectations, foundation.MutableArray(c.Process))
			c.StoreStrong(c.Self()+caseTeardownBlocks, foundation.MutableArray(c.Process))
			initWith(caseInvocation)(c)
		}},
		{"@property (strong) NSInvocation *invocation", nil},
		{"@property (readonly, strong) NSMutableArray *xct_expectations", nil},
		{"@property (readonly, strong) NSMutableArray *xct_teardownBlocks", nil},
		{"@property BOOL continueAfterFailure", nil},
		{"@property (readonly, copy) NSString *name", func(c *call) {
			foundation.ReturnString(c,
				testName(c.Process, c.Send(c.Self(), "class"), c.Field(caseInvocation)))
		}},
		{"- (NSString *)description", func(c *call) { c.Send(c.Self(), "name") }},
		{"- (void)invokeTest", invokeTest},
		{"- (void)addTeardownBlock:(void (^)(void))block", func(c *call) {
			c.Send(c.Field(caseTeardownBlocks), "addObject:", c.Autorelease(c.CopyBlock(c.Arg(2))))
		}},
		{"- (void)measureBlock:(void (^)(void))block", func(c *call) {
			for range measurements {
				c.WithPool(func() { c.CallBlock(c.Arg(2)) })
			}
			c.Note("time is simulated, so measureBlock: ran its block but measured nothing")
		}},
		{"- (void)recordIssue:(XCTIssue *)issue", recordIssue},
		{"- (void)recordFailureWithDescription:(NSString *)text inFile:(NSString *)file atLine:(NSUInteger)line " +
			"expected:(BOOL)expected", printFailure},
	},
}}}

func testName(p *process, class, invocation uint64) string {
	return "-[" + p.ClassName(class) + " " + p.SelName(p.Send(invocation, "selector")) + "]"
}

// byName is the order of classes and of methods.
func byName(a, b string) int {
	return cmp.Or(strings.Compare(strings.ToLower(a), strings.ToLower(b)), strings.Compare(a, b))
}

// testInvocations has each method, inherited or not, whose name starts with "test" and that takes and returns nothing.
func testInvocations(c *call) {
	p, rt := c.Process, c.Runtime
	var names []string
	for class := range rt.Ancestry(c.Self()) {
		for method := range rt.Members(class, runtime.MethodList) {
			name := p.SelName(rt.MethodName(method))
			hasTestName := strings.HasPrefix(name, "test") && !strings.Contains(name, ":")
			if hasTestName && p.Mem.U8(rt.MethodTypes(method)) == 'v' {
				names = append(names, name)
			}
		}
	}
	slices.SortFunc(names, byName)
	var invocations []uint64
	var signature uint64
	for _, name := range slices.Compact(names) {
		if signature == 0 { // all tests have the same, and asking for each would search the class's methods each time
			signature = p.Send(c.Self(), "instanceMethodSignatureForSelector:", p.Sel(name))
		}
		invocation := p.Send(p.Class("NSInvocation"), "invocationWithMethodSignature:", signature)
		p.Send(invocation, "setSelector:", p.Sel(name))
		invocations = append(invocations, invocation)
	}
	c.Return(foundation.Array(p, invocations...))
}

// invokeTest tears down whether or not the rest went well.
func invokeTest(c *call) {
	test := c.Self()
	guarded(c, func() {
		sendWithError(c, "setUpWithError:")
		c.Send(test, "setUp")
		c.Send(c.Field(caseInvocation), "invokeWithTarget:", test)
		reportUnwaited(c)
	})
	for _, block := range slices.Backward(foundation.Elements(c.Process, c.Field(caseTeardownBlocks))) {
		guarded(c, func() { c.CallBlock(block) })
	}
	c.Send(c.Field(caseTeardownBlocks), "removeAllObjects")
	guarded(c, func() { c.Send(test, "tearDown") })
	guarded(c, func() { sendWithError(c, "tearDownWithError:") })
}

func sendWithError(c *call, selector string) {
	out := c.Alloca(8)
	c.Mem.SetU64(out, 0)
	if !c.SendBool(c.Self(), selector, out) {
		text := `failed: caught error: "` + foundation.Describe(c.Process, c.Mem.U64(out)) + `"`
		recordFailure(c, failure{unknownFile, 0, text, thrownError})
		interrupt(c.Process)
	}
}

// guarded runs a part of a test. An exception ends that part, and is a failure.
func guarded(c *call, part func()) {
	p, s := c.Process, stateOf(c.Process)
	wasGuarded := s.isGuarded
	s.isGuarded = true
	thrown, didThrow := c.Frame.Catch(part)
	s.isGuarded = false
	if didThrow && !c.IsKindOf(thrown, interruptionClass) {
		recordFailure(c, uncaught(p, thrown))
	}
	c.Release(thrown)
	s.isGuarded = wasGuarded
}

// uncaught puts the failure at the innermost line of the program's that the exception came through.
func uncaught(p *process, thrown uint64) failure {
	if !p.IsKindOf(thrown, "NSException") {
		return failure{unknownFile, 0, "failed: caught an unknown exception", uncaughtException}
	}
	text := `failed: caught "` + property(p, thrown, "name") + `", "` + property(p, thrown, "reason") + `"`
	var addresses []uint64
	for _, address := range foundation.Elements(p, p.Send(thrown, "callStackReturnAddresses")) {
		addresses = append(addresses, p.Send(address, "unsignedLongValue"))
	}
	return locatedAt(p, addresses, text, uncaughtException)
}

// locatedAt gives a failure the place of the first address that is in the program's source.
func locatedAt(p *process, addresses []uint64, text string, issueType uint64) failure {
	for _, address := range addresses {
		if file, line, found := strings.Cut(p.Runtime.Locate(address), ":"); found {
			number, _ := strconv.ParseUint(line, 10, 64) // rtdb wrote it
			return failure{file, number, text, issueType}
		}
	}
	return failure{unknownFile, 0, text, issueType}
}
