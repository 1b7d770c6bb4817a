package foundation

import (
	"cmp"
	"fmt"
	"strings"

	"rtdb/internal/sdk/builtin"
	"rtdb/machine"
)

// The names of Foundation's own exceptions.
const (
	Generic         = "NSGenericException"
	InvalidArgument = "NSInvalidArgumentException"
	OutOfRange      = "NSRangeException"
	Inconsistency   = "NSInternalInconsistencyException"
)

const (
	exceptionName     = 8
	exceptionReason   = 16
	exceptionUserInfo = 24
	// exceptionStack is an array of return addresses, made at the first throw.
	exceptionStack = 32

	// uncaughtHandler is the variable behind NSSetUncaughtExceptionHandler.
	uncaughtHandler = "__NSUncaughtExceptionHandler"
)

var exceptionHeader = builtin.Header{
	Path: "Foundation/NSException.h", Module: builtin.CoreFoundation, Includes: basics,
	Text: []string{
		"typedef void NSUncaughtExceptionHandler(NSException *exception);",
		"#define NS_DURING @try {", "#define NS_HANDLER } @catch (NSException *localException) {",
		"#define NS_ENDHANDLER }",
	},
	Variables: []builtin.Variable{
		{"const NSExceptionName NSGenericException", Named(Generic)},
		{"const NSExceptionName NSInvalidArgumentException", Named(InvalidArgument)},
		{"const NSExceptionName NSRangeException", Named(OutOfRange)},
		{"const NSExceptionName NSInternalInconsistencyException", Named(Inconsistency)},
		{"const NSExceptionName NSMallocException", Named("NSMallocException")},
		{"NSUncaughtExceptionHandler *" + uncaughtHandler, nil},
	},
	Functions: []row{
		{"NSUncaughtExceptionHandler *NSGetUncaughtExceptionHandler(void)", func(c *call) {
			c.Return(c.Global(uncaughtHandler))
		}},
		{"void NSSetUncaughtExceptionHandler(NSUncaughtExceptionHandler *handler)", func(c *call) {
			variable, _ := c.SymbolNamed(uncaughtHandler)
			c.Mem.SetU64(variable.Addr, c.Arg(0))
		}},
	},
	Classes: []builtin.Class{{
		Decl: "@interface NSException : NSObject <NSCopying, NSSecureCoding>", Size: exceptionStack + 8,
		Ivars: []builtin.Ivar{
			{"NSString *name", exceptionName}, {"NSString *reason", exceptionReason},
			{"NSDictionary *userInfo", exceptionUserInfo},
			{"id reserved", exceptionStack},
		},
		Methods: []row{
			{"+ (NSException *)exceptionWithName:(NSExceptionName)name reason:(NSString *)reason " +
				"userInfo:(NSDictionary *)userInfo",
				via("initWithName:reason:userInfo:")},
			{"- (instancetype)initWithName:(NSExceptionName)name reason:(NSString *)reason " +
				"userInfo:(NSDictionary *)userInfo", func(c *call) {
				c.SetWords(c.Self()+exceptionName, copies(c.Process, []uint64{c.Arg(2), c.Arg(3), c.Arg(4)}))
				c.Return(c.Self())
			}},
			{"+ (void)raise:(NSExceptionName)name format:(NSString *)format, ...", func(c *call) {
				raiseFormatted(c, c.Varargs(4))
			}},
			{"+ (void)raise:(NSExceptionName)name format:(NSString *)format arguments:(va_list)arguments",
				func(c *call) {
					raiseFormatted(c, c.VaListArg(4))
				}},
			{"- (void)raise", func(c *call) { Throw(c.Process, c.Self()) }},
			{"@property (readonly, copy) NSExceptionName name", builtin.Getter(exceptionName)},
			{"@property (readonly, copy) NSString *reason", builtin.Getter(exceptionReason)},
			{"@property (readonly, copy) NSDictionary *userInfo", builtin.Getter(exceptionUserInfo)},
			{"@property (readonly, copy) NSArray<NSNumber *> *callStackReturnAddresses",
				builtin.Getter(exceptionStack)},
			{"@property (readonly, copy) NSArray<NSString *> *callStackSymbols", func(c *call) {
				c.Return(callStackSymbols(c.Process, c.Field(exceptionStack)))
			}},
			{"- (NSString *)description", func(c *call) {
				c.Return(cmp.Or(c.Field(exceptionReason), c.Field(exceptionName)))
			}},
			{"- (id)copyWithZone:(NSZone *)zone", retainSelf},
			{"- (void)dealloc", releasing(exceptionName, exceptionReason, exceptionUserInfo, exceptionStack)},
		},
	}, {
		// Its lines are described bare, each after a tab.
		Decl: "@interface _NSCallStackArray : NSArray", Hidden: true, Size: callStackLines + 8, Methods: []row{
			{"- (NSUInteger)count", func(c *call) { c.Return(countOf(c.Process, c.Field(callStackLines))) }},
			{"- (id)objectAtIndex:(NSUInteger)index", func(c *call) {
				c.Return(objectAt(c.Process, c.Field(callStackLines), c.Arg(2)))
			}},
			{"- (NSString *)descriptionWithLocale:(id)locale indent:(NSUInteger)level", func(c *call) {
				ReturnString(c, "(\n\t"+strings.Join(descriptions(c.Process, selfObjects(c)), "\n\t")+"\n)")
			}},
			{"- (void)dealloc", releasing(callStackLines)},
		},
	}},
}

const callStackLines = 8

// Raise throws a new NSException, whose reason is formatted as by fmt.Sprintf. It does not return.
func Raise(p *builtin.Process, name, format string, args ...any) {
	Throw(p, Exception(p, name, fmt.Sprintf(format, args...), 0))
}

// Exception makes an autoreleased NSException.
func Exception(p *builtin.Process, name, reason string, userInfo uint64) uint64 {
	return p.Send(p.Class("NSException"), "exceptionWithName:reason:userInfo:", Constant(p, name), String(p, reason),
		userInfo)
}

// Throw is @throw. It does not return.
func Throw(p *builtin.Process, exception uint64) { p.Runtime.Throw(exception) }

// fail raises with the running method's name in front of the reason.
func fail(c *call, name, format string, args ...any) {
	Raise(c.Process, name, "*** %s: %s", c.Frame.Fn.Name, fmt.Sprintf(format, args...))
}

func raiseFormatted(c *call, args *builtin.Varargs) {
	reason := String(c.Process, Format(c.Process, c.Arg(3), args))
	Throw(c.Process, c.Send(c.Self(), "exceptionWithName:reason:userInfo:", c.Arg(2), reason, 0))
}

// deepestStack is how many frames a call stack lists.
const deepestStack = 128

// CallStack makes an autoreleased array of the return addresses from that frame outwards.
func CallStack(p *builtin.Process, from *machine.Frame) uint64 {
	var addresses []uint64
	for f := from; f != nil && len(addresses) < deepestStack; f = f.Outer() {
		addresses = append(addresses, Int(p, int64(f.PC)))
	}
	return Array(p, addresses...)
}

// CallStackSymbols is CallStack as lines of text.
func CallStackSymbols(p *builtin.Process, from *machine.Frame) uint64 {
	return callStackSymbols(p, CallStack(p, from))
}

func callStackSymbols(p *process, addresses uint64) uint64 {
	if addresses == 0 {
		return 0
	}
	var lines []string
	for i, address := range Elements(p, addresses) {
		lines = append(lines, p.FrameLine(i, numberOf(p, address).bits))
	}
	symbols := p.New("_NSCallStackArray", 0)
	p.StoreStrong(symbols+callStackLines, Strings(p, lines))
	return p.Autorelease(symbols)
}

// CoreFoundation gives these to libobjc as it starts.
var hookHeader = builtin.Header{Module: builtin.CoreFoundation, Start: installHooks, Functions: []row{
	{"id __exceptionPreprocess(id exception)", func(c *call) {
		if exception := c.Arg(0); c.IsKindOf(exception, "NSException") && c.Mem.U64(exception+exceptionStack) == 0 {
			c.StoreStrong(exception+exceptionStack, CallStack(c.Process, c.Frame))
		}
		c.Return(c.Arg(0))
	}},
	{"void __handleUncaughtException(id exception)", handleUncaught},
	{"void __NSFastEnumerationMutationHandler(id collection)", func(c *call) { raiseMutation(c.Process, c.Arg(0)) }},
}}

func handleUncaught(c *call) {
	p, exception := c.Process, c.Arg(0)
	if handler := c.Global(uncaughtHandler); handler != 0 {
		c.InvokePointer(handler, exception)
	}
	if !c.IsKindOf(exception, "NSException") {
		Log(p, fmt.Sprintf("*** Terminating app due to uncaught exception of class '%s'", p.ClassNameOf(exception)))
		return
	}
	Log(p,
		fmt.Sprintf("*** Terminating app due to uncaught exception '%s', reason: '%s'\n*** First throw call stack:\n%s",
			Describe(p, c.Send(exception, "name")), Describe(p, c.Send(exception, "reason")),
			Describe(p, c.Send(exception, "callStackSymbols"))))
}
