package xctest

import (
	"fmt"
	"slices"
	"strings"

	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
	"rtdb/internal/sdk/threads"
	"rtdb/machine"
)

// Waiting runs the current run loop in simulated time, so a timeout costs no real time.

const (
	expectationText     = 8
	expectationWanted   = 16
	expectationCount    = 24
	expectationOrder    = 32 // when it was fulfilled, among all
	expectationInverted = 40
	expectationAsserts  = 41

	// An expectation of a notification or of a key's value has these too.
	watchedObject  = 48
	watchedHandler = 56
	watchedPath    = 64
	watchedValue   = 72
)

// The values of XCTWaiterResult.
const (
	completed = iota + 1
	timedOut
	incorrectOrder
	invertedFulfillment
)

var expectationHeader = builtin.Header{
	Path: headerPath, Module: module,
	Text: []string{
		`typedef NS_ENUM(NSInteger, XCTWaiterResult) { XCTWaiterResultCompleted = 1, XCTWaiterResultTimedOut,
			XCTWaiterResultIncorrectOrder, XCTWaiterResultInvertedFulfillment, XCTWaiterResultInterrupted };`,
		"typedef void (^XCWaitCompletionHandler)(NSError *error);",
		"typedef BOOL (^XCNotificationExpectationHandler)(NSNotification *notification);",
	},
	Classes: []builtin.Class{{
		Decl: "@interface XCTestExpectation : NSObject", Size: watchedObject,
		Ivars: []builtin.Ivar{
			{"NSString *_expectationDescription", expectationText},
			{"NSUInteger _expectedFulfillmentCount", expectationWanted},
			{"NSUInteger _fulfillments", expectationCount}, {"NSUInteger _order", expectationOrder},
			{"BOOL _inverted", expectationInverted}, {"BOOL _assertForOverFulfill", expectationAsserts},
		},
		Methods: []row{
			{"- (instancetype)init", func(c *call) { initExpectation(c, "no description provided") }},
			{"- (instancetype)initWithDescription:(NSString *)text", func(c *call) {
				initExpectation(c, foundation.StringArg(c, 2))
			}},
			{"@property (copy) NSString *expectationDescription", nil},
			{"@property (nonatomic) NSUInteger expectedFulfillmentCount", nil},
			{"@property (getter=isInverted) BOOL inverted", nil},
			{"@property (nonatomic) BOOL assertForOverFulfill", nil},
			{"- (NSString *)description", builtin.Getter(expectationText)},
			{"- (void)fulfill", fulfill},
		},
	}, {
		Decl: "@interface XCTNSNotificationExpectation : XCTestExpectation", Size: watchedHandler + 8,
		Ivars: []builtin.Ivar{{"id _observedObject", watchedObject}, {"id _handler", watchedHandler}},
		Methods: []row{
			{"- (instancetype)initWithName:(NSNotificationName)name", func(c *call) {
				c.Send(c.Self(), "initWithName:object:", c.Arg(2), 0)
			}},
			{"- (instancetype)initWithName:(NSNotificationName)name object:(id)object", func(c *call) {
				center := c.Send(c.Class("NSNotificationCenter"), "defaultCenter")
				c.Send(center, "addObserver:selector:name:object:", c.Self(), c.Sel("_notified:"), c.Arg(2), c.Arg(3))
				c.StoreStrong(c.Self()+watchedObject, c.Arg(3))
				initExpectation(c, "Expect notification '"+foundation.StringArg(c, 2)+"'")
			}},
			{"@property (readonly, strong) id observedObject", nil},
			{"@property (copy) XCNotificationExpectationHandler handler", nil},
			{"- (void)_notified:(NSNotification *)notification", func(c *call) {
				if handler := c.Field(watchedHandler); handler == 0 || machine.IsTrue(c.CallBlock(handler, c.Arg(2))) {
					c.Send(c.Self(), "fulfill")
				}
			}},
		},
	}, {
		Decl: "@interface XCTKVOExpectation : XCTestExpectation", Size: watchedValue + 8,
		Ivars: []builtin.Ivar{
			{"id _observedObject", watchedObject}, {"id _reserved", watchedHandler},
			{"NSString *_keyPath", watchedPath},
			{"id _expectedValue", watchedValue},
		},
		Methods: []row{
			{"- (instancetype)initWithKeyPath:(NSString *)path object:(id)object expectedValue:(id)value",
				initKeyExpectation},
			{"@property (readonly, strong) id observedObject", nil},
			{"@property (readonly, copy) NSString *keyPath", nil},
			{"@property (readonly, strong) id expectedValue", nil},
			{"- (void)observeValueForKeyPath:(NSString *)path ofObject:(id)object change:(NSDictionary *)change " +
				"context:(void *)context",
				func(c *call) {
					expected := c.Field(watchedValue)
					if expected == 0 ||
						c.SendBool(expected, "isEqual:", c.Send(c.Arg(3), "valueForKeyPath:", c.Arg(2))) {
						c.Send(c.Self(), "fulfill")
					}
				}},
			{"- (void)dealloc", func(c *call) {
				c.Send(c.Field(watchedObject), "removeObserver:forKeyPath:", c.Self(), c.Field(watchedPath))
				c.FinishDealloc("XCTKVOExpectation")
			}},
		},
	}, {
		Decl: "@interface XCTWaiter : NSObject", Methods: []row{
			{"+ (XCTWaiterResult)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations " +
				"timeout:(NSTimeInterval)seconds",
				func(c *call) { c.Return(wait(c, c.Double(0), c.Arg(2), false).result) }},
			{"+ (XCTWaiterResult)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations " +
				"timeout:(NSTimeInterval)seconds " +
				"enforceOrder:(BOOL)inOrder", func(c *call) {
				c.Return(wait(c, c.Double(0), c.Arg(2), c.BoolArg(3)).result)
			}},
		},
	}, {
		Decl: "@interface XCTestCase (AsynchronousTesting)", Methods: []row{
			{"- (XCTestExpectation *)expectationWithDescription:(NSString *)text", func(c *call) {
				expectation := create(c.Process, "XCTestExpectation", "initWithDescription:", c.Arg(2))
				c.Mem.SetU8(expectation+expectationAsserts, 1)
				expect(c, expectation)
			}},
			{"- (XCTestExpectation *)expectationForNotification:(NSNotificationName)name object:(id)object " +
				"handler:(XCNotificationExpectationHandler)handler", func(c *call) {
				expectation := create(c.Process, "XCTNSNotificationExpectation", "initWithName:object:", c.Arg(2),
					c.Arg(3))
				c.Send(expectation, "setHandler:", c.Arg(4))
				expect(c, expectation)
			}},
			{"- (XCTestExpectation *)keyValueObservingExpectationForObject:(id)object keyPath:(NSString *)path " +
				"expectedValue:(id)value",
				func(c *call) {
					expect(c, create(c.Process, "XCTKVOExpectation", "initWithKeyPath:object:expectedValue:", c.Arg(3),
						c.Arg(2), c.Arg(4)))
				}},
			{"- (void)waitForExpectationsWithTimeout:(NSTimeInterval)seconds " +
				"handler:(XCWaitCompletionHandler)handler", waitForAll},
			{"- (void)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations timeout:(NSTimeInterval)seconds",
				func(c *call) { wait(c, c.Double(0), c.Arg(2), false).report(c) }},
			{"- (void)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations " +
				"timeout:(NSTimeInterval)seconds " +
				"enforceOrder:(BOOL)inOrder", func(c *call) { wait(c, c.Double(0), c.Arg(2), c.BoolArg(3)).report(c) }},
		},
	}},
}

func initExpectation(c *call, text string) {
	c.SetWords(c.Self()+expectationText, []uint64{foundation.NewString(c.Process, text), 1})
	c.Return(c.Self())
}

// initKeyExpectation is fulfilled at once by a value that is already the expected one.
func initKeyExpectation(c *call) {
	const initialOption = 4
	initExpectation(c, "Expect value of '"+foundation.StringArg(c, 2)+"'")
	options := pick.If[uint64](c.Arg(4) != 0, initialOption, 0)
	initWith(watchedPath, watchedObject, watchedValue)(c)
	c.Send(c.Arg(3), "addObserver:forKeyPath:options:context:", c.Self(), c.Arg(2), options, 0)
	c.Return(c.Self())
}

func expect(c *call, expectation uint64) {
	c.Send(c.Field(caseExpectations), "addObject:", expectation)
	c.Return(expectation)
}

func fulfill(c *call) {
	count, wanted := c.Field(expectationCount)+1, c.Field(expectationWanted)
	if count > wanted && c.Flag(expectationAsserts) {
		foundation.Raise(c.Process, foundation.Inconsistency, "API violation - multiple calls made to "+
			"-[XCTestExpectation fulfill] for %s.",
			foundation.Describe(c.Process, c.Self()))
	}
	c.SetField(expectationCount, count)
	if count == wanted {
		s := stateOf(c.Process)
		s.fulfillments++
		c.SetField(expectationOrder, s.fulfillments)
		for _, loop := range s.waiting {
			loop.Post([]string{threads.DefaultMode}, func() {})
		}
	}
}

// An outcome is how a wait ended and, unless it was completed, the text of the failure.
type outcome struct {
	result uint64
	text   string
}

func wait(c *call, seconds float64, array uint64, inOrder bool) outcome {
	p := c.Process
	kept := c.Send(array, "copy")
	expectations := foundation.Elements(p, kept)
	if len(expectations) == 0 {
		foundation.Raise(p, foundation.Inconsistency, "API violation - call made to wait without any expectations "+
			"having been set.")
	}
	s, scheduler := stateOf(p), threads.Of(p)
	loop, deadline := scheduler.Current.Loop(), scheduler.After(seconds)
	o := judge(p, expectations, inOrder, seconds, false)
	for o.result == 0 {
		s.waiting = append(s.waiting, loop)
		if loop.Run(threads.DefaultMode, deadline, true) == threads.Finished { // it has nothing to sleep on
			const pause = 1000 // microseconds
			c.InvokeNamed("usleep", pause)
		}
		s.waiting = slices.DeleteFunc(s.waiting, func(other *threads.Loop) bool { return other == loop })
		o = judge(p, expectations, inOrder, seconds, c.Uptime() >= deadline)
	}
	if test := s.test; test != 0 {
		c.Send(c.Mem.U64(test+caseExpectations), "removeObjectsInArray:", kept)
	}
	c.Release(kept)
	return o
}

// judge gives no result while the wait has to go on.
func judge(p *process, expectations []uint64, inOrder bool, seconds float64, isOver bool) outcome {
	var unfulfilled []uint64
	hasInverted, latest := false, uint64(0)
	for _, expectation := range expectations {
		order, isInverted := p.Mem.U64(expectation+expectationOrder), p.Mem.U8(expectation+expectationInverted) != 0
		switch {
		case isInverted && order != 0:
			return outcome{invertedFulfillment, "Fulfilled inverted expectation " + quoted(p, `"`, expectation) + "."}
		case isInverted:
			hasInverted = true
		case order == 0:
			unfulfilled = append(unfulfilled, expectation)
		case inOrder && (order < latest || len(unfulfilled) > 0):
			return outcome{incorrectOrder,
				"Failed due to expectation fulfilled in incorrect order: " + quoted(p, `"`, expectation) + "."}
		default:
			latest = order
		}
	}
	switch {
	case isOver && len(unfulfilled) > 0:
		return outcome{timedOut, fmt.Sprintf("Asynchronous wait failed: Exceeded timeout of %g seconds, "+
			"with unfulfilled expectations: %s.",
			seconds, quoted(p, `"`, unfulfilled...))}
	case isOver, len(unfulfilled) == 0 && !hasInverted:
		return outcome{result: completed}
	}
	return outcome{}
}

func quoted(p *process, quote string, expectations ...uint64) string {
	var texts []string
	for _, expectation := range expectations {
		texts = append(texts, quote+foundation.Describe(p, expectation)+quote)
	}
	return strings.Join(texts, ", ")
}

// report puts a failure at the line that waited.
func (o outcome) report(c *call) {
	if o.result != completed {
		recordFailure(c, locatedAt(c.Process, []uint64{c.Frame.Outer().PC}, o.text, assertionFailure))
	}
}

func waitForAll(c *call) {
	o := wait(c, c.Double(0), c.Field(caseExpectations), false)
	o.report(c)
	var err uint64
	if o.result != completed {
		domain := foundation.Constant(c.Process, "com.apple.XCTestErrorDomain")
		err = c.Send(c.Class("NSError"), "errorWithDomain:code:userInfo:", domain, 0, 0)
	}
	if c.Arg(2) != 0 {
		c.CallBlock(c.Arg(2), err)
	}
}

func reportUnwaited(c *call) {
	if left := foundation.Elements(c.Process, c.Field(caseExpectations)); len(left) > 0 {
		text := "Failed due to unwaited expectation " + quoted(c.Process, "'", left...) + "."
		recordFailure(c, failure{unknownFile, 0, text, assertionFailure})
	}
}
