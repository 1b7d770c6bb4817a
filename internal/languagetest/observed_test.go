package languagetest

import (
	"fmt"
	"hash/crc32"
	"testing"

	"rtdb/heap"
	"rtdb/internal/program"
	"rtdb/machine"
)

// busyProgram repeats each thing that libobjc does, so that caches are warm for most of it.
const busyProgram = `#import <Foundation/Foundation.h>
#import <objc/runtime.h>
static int ended;
@interface Link : NSObject
@property Link *next;
@property (nonatomic) Link *other;
@property (weak) Link *back;
@property (copy) NSString *name;
@property (copy) void (^atEnd)(void);
@end
@implementation Link
+ (void)load { ended = 1; }
+ (void)initialize { @try { @throw [NSObject new]; } @catch (id thrown) { ended++; } }
+ (BOOL)resolveInstanceMethod:(SEL)sel { return class_addMethod(self, sel, imp_implementationWithBlock(^{}), "v@:"); }
+ (instancetype)linkTo:(Link *)next { Link *link = [self new]; link.next = next; next.back = link; return link; }
- (Link *)last { return _next ? [_next last] : self; }
- (void)dealloc { if (_atEnd) _atEnd(); }
@end
@interface Thrower : NSObject
@end
@implementation Thrower
+ (id)alloc { @throw [NSObject new]; }
@end
static long leftOnTheStack(void) {
	long words[200], sum = 0;
	for (int i = 0; i < 200; i += 9) sum ^= words[i];
	return sum;
}
int main(void) {
	NSMutableDictionary *byName = [NSMutableDictionary dictionary];
	Link *list = nil;
	__block long seen = 0;
	for (int i = 0; i < 12; i++) @autoreleasepool {
		list = [Link linkTo:i % 4 ? list : [[Link alloc] init]];
		list.other = list.next;
		list.other = list.last;
		list.atEnd = ^{ seen += leftOnTheStack(); };
		list.name = i % 2 ? @"a constant" : [NSString stringWithFormat:@"link number %d", i];
		objc_setAssociatedObject(list, &ended, [NSObject new], OBJC_ASSOCIATION_RETAIN);
		@synchronized (list.next.back) { byName[list.name] = @(i); }
		[@[list, @(i)] enumerateObjectsUsingBlock:^(id each, NSUInteger at, BOOL *stop) { byName[@(at)] = each; }];
		[list performSelector:NSSelectorFromString([NSString stringWithFormat:@"missing%d", i % 5])];
		@try { (void)[Thrower alloc]; } @catch (id thrown) { seen += leftOnTheStack(); }
	}
	return (int)byName.count;
}`

// shortLives makes and drops what libobjc can foresee, with now and then an object that it cannot among the ivars.
const shortLives = `#import <Foundation/Foundation.h>
#import <objc/runtime.h>
static long seen;
static void readTheStack(void) {
	long words[200];
	for (int i = 0; i < 200; i += 7) seen ^= words[i];
}
@interface Leaf : NSObject
@property (nonatomic) long number;
@property char letter;
@property unsigned short count;
@property float ratio;
@property (nonatomic) double weight;
@end
@implementation Leaf
@end
@interface Pair : Leaf
@property (nonatomic) id left, right;
@end
@implementation Pair
@end
@interface Twin : Pair
@end
@implementation Twin
@end
@interface Triple : Twin
@property (nonatomic, copy) NSString *name;
@end
@implementation Triple
@end
@interface Loud : Pair
@end
@implementation Loud
- (void)dealloc { readTheStack(); }
@end
static unsigned state = 1;
static unsigned draw(unsigned choices) { return (state = state * 1103515245 + 12345) / 65536 % choices; }
static __weak id watched;
static id grow(int depth) {
	switch (depth ? 5 + draw(9) : draw(6)) {
	case 0: return nil;
	case 1: return @"a constant";
	case 2: return @(depth);
	case 3: return draw(2) ? [@"a string that is too long for a tag" uppercaseString] : [@"changes" mutableCopy];
	case 4: case 5: return [Leaf new];
	}
	Class classes[] = {Pair.class, Pair.class, Twin.class, Triple.class, Triple.class, Twin.class, Loud.class};
	Pair *pair = [[classes[draw(7)] alloc] init];
	pair.letter = -depth;
	pair.count -= 3;
	pair.ratio += pair.letter;
	pair.weight = pair.ratio * pair.count;
	pair.number = pair.weight;
	pair.left = grow(depth - 1);
	pair.right = draw(5) ? grow(depth - 1) : pair.left;
	if ([pair isKindOfClass:Triple.class]) ((Triple *)pair).name = @"named";
	if (draw(16) == 0) watched = pair;
	return pair;
}
int main(void) {
	for (int i = 0; i < 24; i++) {
		(void)grow(3);
		readTheStack();
		if (i == 15) _objc_flush_caches(Nil);
	}
	return (int)seen;
}`

// ownCounting shares and drops objects whose classes count for themselves: blocks, numbers and one of the program's.
const ownCounting = `#import <Foundation/Foundation.h>
#import <objc/runtime.h>
static long seen;
static void readTheStack(void) {
	long words[200];
	for (int i = 0; i < 200; i += 7) seen ^= words[i];
}
@interface Counted : NSObject
@property (nonatomic) id held;
@end
@implementation Counted
- (BOOL)_isDeallocating { return NO; }
- (void)dealloc { readTheStack(); }
@end
@interface Box : NSObject
@property (nonatomic) id first, second;
@end
@implementation Box
@end
typedef long (^Step)(long);
static Step both(Step f, Step g) { return ^(long x) { return g(f(x)); }; }
static Step adding(id kept) { __block long sum = 0; return ^(long x) { return sum += x + !!kept; }; }
int main(void) {
	NSMutableArray *all = [NSMutableArray array];
	for (int i = 0; i < 20; i++) @autoreleasepool {
		Counted *counted = [Counted new];
		counted.held = @(i + 0.25);
		Step step = both(adding(counted), adding(counted.held));
		Box *box = [Box new];
		box.first = i % 2 ? step : counted;
		box.second = i % 3 ? counted.held : step;
		for (int copies = i == 9 ? 300 : 2; copies > 0; copies--) [all addObject:box.first];
		seen += step(i);
		box = nil;
		if (i % 4 == 3) [all removeAllObjects];
		readTheStack();
		if (i == 13) _objc_flush_caches(Nil);
	}
	return (int)seen;
}`

// An observer makes the debugger hear of more than the event that a test waits for.
type observer func(*machine.Machine)

var observers = map[string]observer{
	"every event": func(m *machine.Machine) { m.SetAlarm(0) },
	"a breakpoint": func(m *machine.Machine) {
		fn := m.FunctionNamed("objc_release")
		fn.SetTrap(fn.Addr, true)
	},
	"a watch on the stack": func(m *machine.Machine) {
		m.OnWatch = func(heap.Access) {}
		m.SetWatches([]heap.Watch{{Addr: m.SP() - 4096, Size: 4096, Kinds: heap.Write}})
	},
}

// snapshotsFrom describes the process at the first few events from that step on. It is empty if the run ends first.
func snapshotsFrom(t *testing.T, p *program.Program, step uint64, observe observer) (text string) {
	process, err := p.Load(machine.Config{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	m := process.M
	sum := func(addr, size uint64) uint32 {
		data := make([]byte, size)
		_, _ = m.Mem.Peek(addr, data) // the heap may be shorter
		return crc32.ChecksumIEEE(data)
	}
	left := 6
	m.Hook = func(event machine.Event, f *machine.Frame) {
		if m.Steps < step {
			return
		}
		text += fmt.Sprintf("%v, event %d in %s at %#x, depth %d: %x, stack %x\n", m.Position(), event, f.Fn.Name,
			f.PC, f.Depth, m.Regs, sum(m.Stack.End()-32<<10, 32<<10))
		left--
		if left == 0 {
			text += fmt.Sprintf("heap %x", sum(m.Addresses.Heap.Start, 256<<10))
			m.Pause()
		}
	}
	m.SetAlarm(step)
	observe(m)
	task := m.Start(process.Main)
	defer task.Abandon()
	if stop := task.Resume(); stop.Fatal() {
		t.Fatal(stop.Error())
	}
	return text
}

// Going backwards is a re-run with something else observing, so being observed may leave no difference.
func TestObservingChangesNothing(t *testing.T) {
	t.Parallel()
	for _, target := range []string{"arm64", "arm64e/951.1", "x86_64/750"} {
		for _, source := range []string{busyProgram, shortLives, ownCounting} {
			p, err := compile(target, "main.m", source)
			if err != nil {
				t.Fatal(err)
			}
			for step, want := uint64(1), "not yet run"; want != ""; step += 997 {
				want = snapshotsFrom(t, p, step, func(*machine.Machine) {})
				for name, observe := range observers {
					if got := snapshotsFrom(t, p, step, observe); got != want {
						t.Fatalf("%s, step %d, unobserved:\n%s\nobserving %s:\n%s", target, step, want, name, got)
					}
				}
			}
		}
	}
}
