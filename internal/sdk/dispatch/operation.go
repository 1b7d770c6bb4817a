package dispatch

import (
	"slices"
	"strings"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
	"rtdb/internal/sdk/threads"
	"rtdb/machine"
)

const (
	operationName, operationCompletion, operationDependencies, operationWork = 8, 16, 24, 32
	operationPriority, operationQuality                                      = 40, 48
	operationExecuting, operationFinished, operationCancelled, operationSize = 56, 57, 58, 59
)

var operationHeader = builtin.Header{
	Path: "Foundation/NSOperation.h", Module: builtin.Foundation,
	Includes: []string{"Foundation/NSThread.h", "Foundation/NSArray.h", dispatchPath},
	Text: []string{
		"typedef NS_ENUM(NSInteger, NSOperationQueuePriority) { NSOperationQueuePriorityVeryLow = -8, " +
			"NSOperationQueuePriorityLow = -4, " +
			"NSOperationQueuePriorityNormal = 0, NSOperationQueuePriorityHigh = 4, " +
			"NSOperationQueuePriorityVeryHigh = 8 };",
		"enum { NSOperationQueueDefaultMaxConcurrentOperationCount = -1 };",
	},
	Classes: []builtin.Class{{
		Decl: "@interface NSOperation : NSObject", Size: operationSize,
		Ivars: []builtin.Ivar{
			{"NSString *_name", operationName}, {"id _completionBlock", operationCompletion},
			{"id _needs", operationDependencies},
			{"id _work", operationWork}, {"NSInteger _queuePriority", operationPriority},
			{"NSInteger _qualityOfService", operationQuality},
			{"BOOL _isRunning", operationExecuting}, {"BOOL _isDone", operationFinished},
			{"BOOL _isCalledOff", operationCancelled},
		},
		Methods: []row{
			{"- (void)start", startOperation},
			{"- (void)main", builtin.Nothing},
			{"- (void)cancel", cancelOperation},
			{"- (void)waitUntilFinished", func(c *call) { waitForOperation(c, c.Self()) }},
			{"- (void)addDependency:(NSOperation *)other", addDependency},
			{"- (void)removeDependency:(NSOperation *)other", removeDependency},
			{"@property (readonly, copy) NSArray<NSOperation *> *dependencies", copyOfList(operationDependencies)},
			{"@property (readonly, getter=isReady) BOOL ready", isReady},
			{"@property (readonly, getter=isExecuting) BOOL executing", flag(operationExecuting)},
			{"@property (readonly, getter=isFinished) BOOL finished", acquiringFlag(operationFinished)},
			{"@property (readonly, getter=isCancelled) BOOL cancelled", flag(operationCancelled)},
			{"@property (readonly, getter=isAsynchronous) BOOL asynchronous", builtin.Nothing},
			{"@property (readonly, getter=isConcurrent) BOOL concurrent", builtin.Nothing},
			{"@property (copy) void (^completionBlock)(void)", nil},
			{"@property (copy) NSString *name", nil},
			{"@property NSOperationQueuePriority queuePriority", nil},
			{"@property NSQualityOfService qualityOfService",
				func(c *call) { returnService(c, threads.Quality(c.Field(operationQuality))) }},
			{"- (void)setQualityOfService:(NSQualityOfService)quality",
				func(c *call) { c.SetField(operationQuality, uint64(serviceArg(c))) }},
			{"- (NSString *)description", describeOperation},
			{"- (void)didChangeValueForKey:(NSString *)key", operationDidChange},
			{"- (void)dealloc", deallocOperation},
		},
	}, {
		Decl: "@interface NSBlockOperation : NSOperation",
		Methods: []row{
			{"+ (instancetype)blockOperationWithBlock:(void (^)(void))block", func(c *call) {
				c.Return(blockOperation(c, c.Self()))
			}},
			{"- (void)addExecutionBlock:(void (^)(void))block", addExecutionBlock},
			{"@property (readonly, copy) NSArray<void (^)(void)> *executionBlocks", copyOfList(operationWork)},
			{"- (void)main", runBlocks},
		},
	}, {
		Decl: "@interface NSInvocationOperation : NSOperation",
		Methods: []row{
			{"- (instancetype)initWithTarget:(id)target selector:(SEL)sel object:(id)argument",
				initOperationWithTarget},
			{"- (instancetype)initWithInvocation:(NSInvocation *)invocation", func(c *call) {
				keepInvocation(c, c.Arg(2))
			}},
			{"- (void)main", func(c *call) { c.Send(c.Field(operationWork), "invoke") }},
			{"@property (readonly, retain) NSInvocation *invocation", builtin.Getter(operationWork)},
			{"@property (readonly, retain) id result", invocationResult},
		},
	}, operationQueueClass},
}

// listIn is the array in one of self's ivars, made at first use.
func listIn(c *call, offset uint64) uint64 {
	if c.Field(offset) == 0 {
		c.StoreStrong(c.Self()+offset, foundation.MutableArray(c.Process))
	}
	return c.Field(offset)
}

// copyOfList is the getter of such an array.
func copyOfList(offset uint64) builtin.Func {
	return func(c *call) { c.Return(c.Autorelease(c.Send(listIn(c, offset), "copy"))) }
}

// operation is what is known of an NSOperation. As in Foundation, a subclass is asked whether it is ready or
// finished only after it has announced a change.
type operation struct {
	object uint64 // 0 once it is deallocated
	// queue is the one that it was added to, and number its place in that.
	queue  *operationQueue
	number int
	stage  stage
	// unmet counts its dependencies that have not finished, and dependents are the operations that count it.
	unmet      int
	dependents []*operation
}

type stage uint8

const (
	unready stage = iota
	ready
	started
	finished
)

func (s *state) operation(object uint64) *operation {
	if s.operations[object] == nil {
		s.operations[object] = &operation{object: object}
	}
	return s.operations[object]
}

func deallocOperation(c *call) {
	s := stateOf(c)
	s.operation(c.Self()).object = 0
	delete(s.operations, c.Self())
	c.FinishDealloc("NSOperation", operationDependencies, operationWork)
}

func addDependency(c *call) {
	s := stateOf(c)
	op, other := s.operation(c.Self()), s.operation(c.Arg(2))
	c.Send(listIn(c, operationDependencies), "addObject:", other.object)
	op.dependOn(other)
}

func (op *operation) dependOn(other *operation) {
	if other.stage != finished {
		op.unmet++
		other.dependents = append(other.dependents, op)
	}
}

func removeDependency(c *call) {
	s := stateOf(c)
	op, other := s.operation(c.Self()), s.operation(c.Arg(2))
	before := len(other.dependents)
	other.dependents = slices.DeleteFunc(other.dependents, func(dependent *operation) bool { return dependent == op })
	op.unmet -= before - len(other.dependents)
	c.Send(listIn(c, operationDependencies), "removeObject:", c.Arg(2))
	s.checkReady(op)
}

func isReady(c *call) {
	c.ReturnBool(c.Flag(operationCancelled) || stateOf(c).operation(c.Self()).unmet == 0)
}

func startOperation(c *call) {
	if c.Flag(operationFinished) {
		return
	}
	refuse := func(why string) {
		class := c.ClassName(c.Send(c.Self(), "class"))
		foundation.Raise(c.Process, foundation.InvalidArgument, "*** -[%s start]: receiver is %s", class, why)
	}
	if c.Flag(operationExecuting) {
		refuse("already executing")
	}
	if stateOf(c).operation(c.Self()).stage == unready && !c.SendBool(c.Self(), "isReady") {
		refuse("not yet ready to execute")
	}
	if !c.Flag(operationCancelled) {
		setObserved(c, "isExecuting", operationExecuting, 1)
		c.Send(c.Self(), "main")
		setObserved(c, "isExecuting", operationExecuting, 0)
	}
	c.Races.ReleaseAt(c.Self())
	setObserved(c, "isFinished", operationFinished, 1)
}

func cancelOperation(c *call) { setObserved(c, "isCancelled", operationCancelled, 1) }

// setObserved tells those that observe the getter's name, such as isFinished, or the property's.
func setObserved(c *call, getter string, offset uint64, value uint8) {
	key := foundation.Constant(c.Process, getter)
	property := foundation.Constant(c.Process, strings.ToLower(strings.TrimPrefix(getter, "is")))
	c.Send(c.Self(), "willChangeValueForKey:", key)
	c.Send(c.Self(), "willChangeValueForKey:", property)
	c.Mem.SetU8(c.Self()+offset, value)
	c.SendSuper(c.Self(), c.Class("NSOperation"), "didChangeValueForKey:", property) // the queue is to hear only once
	c.Send(c.Self(), "didChangeValueForKey:", key)
}

// operationDidChange is how a queue hears of an operation, an asynchronous subclass's included.
func operationDidChange(c *call) {
	s, key := stateOf(c), strings.ToLower(foundation.StringArg(c, 2))
	op := s.operation(c.Retain(c.Self()))
	c.SendSuper(op.object, c.Class("NSOperation"), "didChangeValueForKey:", c.Arg(2))
	switch strings.TrimPrefix(key, "is") {
	case "finished":
		if c.SendBool(op.object, "isFinished") && op.stage != finished {
			s.finish(op)
		}
	case "ready", "cancelled":
		s.checkReady(op)
	}
	c.Release(op.object)
}

func (s *state) finish(op *operation) {
	p := s.p
	p.Races.ReleaseAt(op.object)
	if completion := p.Mem.U64(op.object + operationCompletion); completion != 0 {
		s.submitBlock(s.defaultQueue(), completion)
	}
	earlier, dependents := op.stage, op.dependents
	op.stage, op.dependents = finished, nil
	p.WakeAll(op.object)
	for _, dependent := range dependents {
		dependent.unmet--
	}
	for _, dependent := range dependents {
		s.checkReady(dependent)
	}
	p.StoreStrong(op.object+operationCompletion, 0)
	if op.queue != nil {
		op.queue.remove(op, earlier)
	}
}

func waitForOperation(c *call, object uint64) {
	s := stateOf(c)
	op, w := s.operation(object), machine.Wait{On: object, For: "an operation", Object: object}
	s.WaitFor("__psynch_cvwait", w, threads.Forever, func() bool { return op.stage == finished })
	c.Races.AcquireAt(object)
}

func blockOperation(c *call, class uint64) uint64 {
	operation := c.Autorelease(c.Send(class, "new"))
	c.Send(operation, "addExecutionBlock:", c.Arg(2))
	return operation
}

func addExecutionBlock(c *call) {
	if c.Flag(operationExecuting) || c.Flag(operationFinished) {
		foundation.Raise(c.Process, foundation.InvalidArgument, "*** -[NSBlockOperation addExecutionBlock:]: "+
			"blocks cannot be added after the operation has started executing or finished")
	}
	c.Send(listIn(c, operationWork), "addObject:", c.Autorelease(c.CopyBlock(c.Arg(2))))
}

// runBlocks runs them together, as Foundation does.
func runBlocks(c *call) {
	s, blocks := stateOf(c), foundation.Elements(c.Process, listIn(c, operationWork))
	s.Apply(s.defaultQueue().lane, uint64(len(blocks)), func(i uint64) { s.p.CallBlock(blocks[i]) })
}

func initOperationWithTarget(c *call) {
	signature := c.Send(c.Arg(2), "methodSignatureForSelector:", c.Arg(3))
	if signature == 0 {
		c.FailInit()
		return
	}
	invocation := c.Send(c.Class("NSInvocation"), "invocationWithMethodSignature:", signature)
	for i := range min(c.Send(signature, "numberOfArguments"), 3) {
		c.Send(invocation, "setArgument:atIndex:", c.Frame.ParamAddr(2+int(i)), i)
	}
	keepInvocation(c, invocation)
}

func keepInvocation(c *call, invocation uint64) {
	c.Send(invocation, "retainArguments")
	c.StoreStrong(c.Self()+operationWork, invocation)
	c.Return(c.Self())
}

// invocationResult is nil until the operation has finished. A result that is no object comes in an NSValue.
func invocationResult(c *call) {
	invocation := c.Field(operationWork)
	signature := c.Send(invocation, "methodSignature")
	encoding := c.Mem.CString(c.Send(signature, "methodReturnType"))
	switch {
	case !c.SendBool(c.Self(), "isFinished"):
		c.Return(0)
		return
	case c.SendBool(c.Self(), "isCancelled"):
		foundation.Raise(c.Process, "NSInvocationOperationCancelledException",
			"*** -[NSInvocationOperation result]: operation was cancelled")
	case encoding == "v":
		foundation.Raise(c.Process, "NSInvocationOperationVoidResultException",
			"*** -[NSInvocationOperation result]: void result")
	}
	place := c.Alloca(c.Send(signature, "methodReturnLength"))
	c.Send(invocation, "getReturnValue:", place)
	if strings.HasPrefix(encoding, "@") || encoding == "#" {
		c.Return(c.Mem.U64(place))
	} else {
		c.Return(c.Send(c.Class("NSValue"), "valueWithBytes:objCType:", place, c.Send(signature, "methodReturnType")))
	}
}

func describeOperation(c *call) {
	if c.Send(c.Self(), "name") != 0 {
		describeNamed(c, "")
	} else {
		foundation.ReturnString(c, plainDescription(c))
	}
}
