package dispatch

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
	"rtdb/internal/sdk/threads"
	"rtdb/machine"
)

// An operation queue keeps its operations until each says that it is ready, then starts them by priority, as many at
// once as its width allows. Each start is a job on a lane. The operation's place is free again when it announces that
// it has finished, which an asynchronous one does long after -start has returned.

const operationsName, operationsUnderlying, operationsSize = 8, 16, 24

var operationQueueClass = builtin.Class{
	Decl: "@interface NSOperationQueue : NSObject", Size: operationsSize,
	Ivars: []builtin.Ivar{{"NSString *_name", operationsName}, {"id _dispatchQueue", operationsUnderlying}},
	Methods: []row{
		{"@property (class, readonly, strong) NSOperationQueue *mainQueue", mainOperationQueue},
		{"@property (class, readonly, strong) NSOperationQueue *currentQueue", currentOperationQueue},
		{"- (void)addOperation:(NSOperation *)operation", func(c *call) { selfQueue(c).add(c.Arg(2)) }},
		{"- (void)addOperationWithBlock:(void (^)(void))block", func(c *call) {
			selfQueue(c).add(blockOperation(c, c.Class("NSBlockOperation")))
		}},
		{"- (void)addOperations:(NSArray<NSOperation *> *)operations waitUntilFinished:(BOOL)wait", addOperations},
		{"- (void)addBarrierBlock:(void (^)(void))block", addBarrier},
		{"- (void)waitUntilAllOperationsAreFinished", waitForOperations},
		{"- (void)cancelAllOperations", cancelOperations},
		{"@property (readonly, copy) NSArray<NSOperation *> *operations", func(c *call) {
			c.Return(selfQueue(c).array())
		}},
		{"@property (readonly) NSUInteger operationCount", func(c *call) { c.ReturnInt(len(selfQueue(c).members)) }},
		{"@property NSInteger maxConcurrentOperationCount", func(c *call) { c.ReturnInt(selfQueue(c).width) }},
		{"- (void)setMaxConcurrentOperationCount:(NSInteger)count", setWidth},
		{"@property (getter=isSuspended) BOOL suspended", func(c *call) { c.ReturnBool(selfQueue(c).suspended) }},
		{"- (void)setSuspended:(BOOL)suspended", func(c *call) {
			selfQueue(c).suspended = c.BoolArg(2) && !selfQueue(c).isMain()
			selfQueue(c).startReady()
		}},
		{"@property (copy) NSString *name", func(c *call) {
			if name := c.Field(operationsName); name != 0 {
				c.Return(name)
			} else {
				foundation.ReturnString(c, selfQueue(c).name())
			}
		}},
		{"- (void)setName:(NSString *)name", func(c *call) {
			c.Runtime.SetCopyProperty(c.Self(), operationsName, c.Arg(2))
			selfQueue(c).relabel()
		}},
		{"@property NSQualityOfService qualityOfService",
			func(c *call) { returnService(c, selfQueue(c).lane.Quality) }},
		{"- (void)setQualityOfService:(NSQualityOfService)quality", func(c *call) {
			if q := selfQueue(c); !q.isMain() {
				q.lane.Quality = serviceArg(c)
				q.relabel()
			}
		}},
		{"@property (assign) dispatch_queue_t underlyingQueue", underlyingQueue},
		{"- (void)setUnderlyingQueue:(dispatch_queue_t)queue", setUnderlyingQueue},
		{"- (NSString *)description", func(c *call) { describeNamed(c, "") }},
		{"- (void)dealloc", func(c *call) {
			delete(stateOf(c).operationQueues, c.Self())
			c.FinishDealloc("NSOperationQueue", operationsName, operationsUnderlying)
		}},
	},
}

// operationQueue retains its operations, and each of those retains it.
type operationQueue struct {
	s              *state
	object         uint64
	lane           *threads.Lane
	width          int // negative for no limit
	suspended      bool
	added, running int
	members        map[int]*operation // by number
	ready          []*operation       // in the order in which they will start
	barrier        *operation         // the latest, which those added since wait for
}

func (s *state) newOperationQueue(object uint64, lane *threads.Lane, width int) {
	s.operationQueues[object] = &operationQueue{
		s: s, object: object, lane: lane, width: width, members: map[int]*operation{},
	}
}

func selfQueue(c *call) *operationQueue {
	s := stateOf(c)
	if s.operationQueues[c.Self()] == nil {
		s.newOperationQueue(c.Self(), &threads.Lane{Object: c.Self()}, -1)
		s.operationQueues[c.Self()].relabel()
	}
	return s.operationQueues[c.Self()]
}

func (q *operationQueue) isMain() bool { return q.object == q.s.mainOperations }

func (q *operationQueue) name() string {
	if name := q.s.p.Mem.U64(q.object + operationsName); name != 0 {
		return foundation.GoString(q.s.p, name)
	}
	return fmt.Sprintf("NSOperationQueue %#x", q.object)
}

// relabel gives the lane the label that the debugger shows.
func (q *operationQueue) relabel() {
	switch {
	case q.isMain():
	case q.lane.Target != nil:
		q.lane.Label = q.lane.Target.Label
	default:
		quality := strings.ReplaceAll(strings.ToUpper(q.lane.Quality.Name()), "-", "_")
		q.lane.Label = q.name() + " (QOS: " + cmp.Or(quality, "UNSPECIFIED") + ")"
	}
}

func setWidth(c *call) {
	q, width := selfQueue(c), int(c.Arg(2))
	if width < -1 {
		foundation.Raise(c.Process, foundation.InvalidArgument,
			"*** -[NSOperationQueue setMaxConcurrentOperationCount:]: count (%d) cannot be negative", width)
	}
	if !q.isMain() {
		q.width = width
		q.startReady()
	}
}

func underlyingQueue(c *call) {
	if selfQueue(c).isMain() {
		c.Return(stateOf(c).main().object)
	} else {
		c.Return(c.Field(operationsUnderlying))
	}
}

func setUnderlyingQueue(c *call) {
	q := selfQueue(c)
	if q.isMain() {
		return
	}
	if len(q.members) > 0 {
		foundation.Raise(c.Process, foundation.InvalidArgument, "*** -[NSOperationQueue setUnderlyingQueue:]: "+
			"operation queue must be empty in order to change underlying dispatch queue")
	}
	q.lane.Target = nil
	if c.Arg(2) != 0 {
		q.lane.Target = queueArg(c, 2).lane
	}
	c.StoreStrong(c.Self()+operationsUnderlying, c.Arg(2))
	q.relabel()
}

// changeMembers tells the observers of the queue's operations, if it has any.
func (q *operationQueue) changeMembers(change func()) {
	p := q.s.p
	if p.ClassOf(q.object) == p.Class("NSOperationQueue") { // observing would have changed it
		change()
		return
	}
	operations, count := foundation.Constant(p, "operations"), foundation.Constant(p, "operationCount")
	p.Send(q.object, "willChangeValueForKey:", operations)
	p.Send(q.object, "willChangeValueForKey:", count)
	change()
	p.Send(q.object, "didChangeValueForKey:", count)
	p.Send(q.object, "didChangeValueForKey:", operations)
}

func mainOperationQueue(c *call) {
	s := stateOf(c)
	if s.mainOperations == 0 {
		s.mainOperations = c.New("NSOperationQueue", 0)
		c.Mem.SetU64(s.mainOperations+operationsName, foundation.Constant(c.Process, "NSOperationQueue Main Queue"))
		s.newOperationQueue(s.mainOperations, &s.MainLane, 1)
	}
	c.Return(s.mainOperations)
}

func currentOperationQueue(c *call) {
	s := stateOf(c)
	switch lane := s.Current.Lane(); {
	case s.Current == s.Main:
		mainOperationQueue(c)
	case lane != nil && s.operationQueues[lane.Object] != nil:
		c.Return(lane.Object)
	default:
		c.Return(0)
	}
}

func (q *operationQueue) array() uint64 {
	var objects []uint64
	for _, number := range slices.Sorted(maps.Keys(q.members)) {
		objects = append(objects, q.members[number].object)
	}
	return foundation.Array(q.s.p, objects...)
}

func (q *operationQueue) add(object uint64) {
	p, op := q.s.p, q.s.operation(object)
	if op.queue != nil || op.stage == finished {
		foundation.Raise(p, foundation.InvalidArgument, "*** -[NSOperationQueue addOperation:]: operation is %s",
			pick.If(op.stage == finished, "finished and cannot be enqueued", "already enqueued on a queue"))
	}
	p.Retain(q.object)
	p.Retain(object)
	p.Races.ReleaseAt(object)
	if q.barrier != nil {
		op.dependOn(q.barrier)
	}
	q.added++
	op.queue, op.number = q, q.added
	q.changeMembers(func() { q.members[op.number] = op })
	q.s.checkReady(op)
}

// checkReady moves an operation of a queue on, if it now says that it is ready.
func (s *state) checkReady(op *operation) {
	q, p := op.queue, s.p
	if q == nil || op.stage != unready {
		return
	}
	object := p.Retain(op.object)
	// Another thread may have moved it on during the call.
	if p.SendBool(object, "isReady") && op.stage == unready {
		priority := func(op *operation) int64 { return int64(p.Mem.U64(op.object + operationPriority)) }
		at, _ := slices.BinarySearchFunc(q.ready, op, func(a, b *operation) int {
			return cmp.Or(cmp.Compare(priority(b), priority(a)), a.number-b.number)
		})
		op.stage = ready
		q.ready = slices.Insert(q.ready, at, op)
		q.startReady()
	}
	p.Release(object)
}

// widest is how many operations a queue with no limit starts at once.
const widest = 64

func (q *operationQueue) canStartMore() bool {
	return !q.suspended && q.running < pick.If(q.width < 0, widest, q.width)
}

func (q *operationQueue) startReady() {
	s, p := q.s, q.s.p
	for len(q.ready) > 0 && q.canStartMore() {
		op := q.ready[0]
		q.ready = q.ready[1:]
		if op.stage != ready {
			continue
		}
		if op.unmet > 0 && p.Mem.U8(op.object+operationCancelled) == 0 { // it has gained a dependency
			op.stage = unready
			continue
		}
		op.stage = started
		q.running++
		object := p.Retain(op.object)
		quality := threads.Quality(p.Mem.U64(object + operationQuality))
		s.Submit(q.lane, &threads.Job{Quality: quality, Run: func() {
			s.callOut(builtin.Foundation, "__NSOQSchedule_f", func() {
				q.acquireFor(object)
				p.Send(object, "start")
				p.Release(object)
			})
		}})
	}
}

// acquireFor tells the race detector what an operation comes after.
func (q *operationQueue) acquireFor(object uint64) {
	p := q.s.p
	if p.Races == nil {
		return
	}
	p.Races.AcquireAt(object)
	for _, dependency := range foundation.Elements(p, p.Mem.U64(object+operationDependencies)) {
		p.Races.AcquireAt(dependency)
	}
	if q.width == 1 || q.barrier != nil {
		p.Races.AcquireAt(q.object)
	}
}

// remove drops an operation that has finished, from that stage.
func (q *operationQueue) remove(op *operation, from stage) {
	p := q.s.p
	if from == started {
		q.running--
	}
	q.changeMembers(func() { delete(q.members, op.number) })
	p.Races.ReleaseAt(q.object)
	if len(q.members) == 0 {
		p.WakeAll(q.object)
	}
	q.startReady()
	p.Release(op.object)
	p.Release(q.object)
}

func addBarrier(c *call) {
	q := selfQueue(c)
	barrier := q.s.operation(blockOperation(c, c.Class("NSBlockOperation")))
	for _, op := range q.members {
		barrier.dependOn(op)
	}
	q.add(barrier.object)
	q.barrier = barrier
}

func addOperations(c *call) {
	operations := foundation.Elements(c.Process, c.Arg(2))
	for _, operation := range operations {
		selfQueue(c).add(operation)
	}
	if c.BoolArg(3) {
		for _, operation := range operations {
			waitForOperation(c, operation)
		}
	}
}

func waitForOperations(c *call) {
	q, w := selfQueue(c), machine.Wait{On: c.Self(), For: "the operations of a queue", Object: c.Self()}
	q.s.WaitFor("__psynch_cvwait", w, threads.Forever, func() bool { return len(q.members) == 0 })
	c.Races.AcquireAt(q.object)
}

func cancelOperations(c *call) {
	for _, operation := range foundation.Elements(c.Process, selfQueue(c).array()) {
		c.Send(operation, "cancel")
	}
}
