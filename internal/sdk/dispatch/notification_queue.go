package dispatch

import (
	"slices"

	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/threads"
)

// A notification that waits in a queue is an observer of the thread's run loop, which posts it and is dropped.

const queueCenter = 8

const (
	postWhenIdle, postNow            = 1, 3
	coalesceOnName, coalesceOnSender = 1, 2
)

var notificationQueueHeader = builtin.Header{
	Path: "Foundation/NSNotificationQueue.h", Module: builtin.Foundation,
	Includes: []string{"Foundation/NSNotification.h", "Foundation/NSRunLoop.h"},
	Text: []string{
		"typedef NS_ENUM(NSUInteger, NSPostingStyle) { NSPostWhenIdle = 1, NSPostASAP = 2, NSPostNow = 3 };",
		"typedef NS_OPTIONS(NSUInteger, NSNotificationCoalescing) { NSNotificationNoCoalescing = 0, " +
			"NSNotificationCoalescingOnName = 1, NSNotificationCoalescingOnSender = 2 };",
	},
	Classes: []builtin.Class{{
		Decl: "@interface NSNotificationQueue : NSObject", Size: queueCenter + 8,
		Ivars: []builtin.Ivar{{"id _notificationCenter", queueCenter}},
		Methods: []row{
			{"@property (class, readonly, strong) NSNotificationQueue *defaultQueue", defaultNotificationQueue},
			{"- (instancetype)init", func(c *call) { initNotificationQueue(c, defaultCenter(c.Process)) }},
			{"- (instancetype)initWithNotificationCenter:(NSNotificationCenter *)center",
				func(c *call) { initNotificationQueue(c, c.Arg(2)) }},
			{"- (void)enqueueNotification:(NSNotification *)notification postingStyle:(NSPostingStyle)style",
				func(c *call) { enqueueNotification(c, coalesceOnName|coalesceOnSender, nil) }},
			{"- (void)enqueueNotification:(NSNotification *)notification postingStyle:(NSPostingStyle)style " +
				"coalesceMask:(NSNotificationCoalescing)mask forModes:(NSArray<NSRunLoopMode> *)modes",
				func(c *call) { enqueueNotification(c, c.Arg(4), modesArg(c, 5)) }},
			{"- (void)dequeueNotificationsMatching:(NSNotification *)notification coalesceMask:(NSUInteger)mask",
				func(c *call) { stateOf(c).dequeue(c.Self(), matchingNotifications(c, c.Arg(3))...) }},
			{"- (void)dealloc", func(c *call) {
				s := stateOf(c)
				s.dequeue(c.Self(), slices.Clone(s.queuedNotifications[c.Self()])...)
				delete(s.queuedNotifications, c.Self())
				c.FinishDealloc("NSNotificationQueue", queueCenter)
			}},
		},
	}},
}

func defaultCenter(p *process) uint64 {
	return p.Send(p.Class("NSNotificationCenter"), "defaultCenter")
}

func defaultNotificationQueue(c *call) {
	t := currentThread(c)
	if t.notificationQueue == 0 {
		t.notificationQueue = c.Send(c.Class("NSNotificationQueue"), "new")
	}
	c.Return(t.notificationQueue)
}

func initNotificationQueue(c *call, center uint64) {
	c.StoreStrong(c.Self()+queueCenter, center)
	c.Return(c.Self())
}

// matchingNotifications gives those in the queue that the mask makes the same as the method's first argument.
func matchingNotifications(c *call, mask uint64) (matching []*threads.Item) {
	if mask == 0 {
		return nil
	}
	name, sender := c.Send(c.Arg(2), "name"), c.Send(c.Arg(2), "object")
	for _, item := range slices.Clone(stateOf(c).queuedNotifications[c.Self()]) {
		if item.Loop == nil { // its thread has ended
			continue
		}
		sameName := mask&coalesceOnName == 0 || c.SendBool(c.Send(item.Object, "name"), "isEqual:", name)
		if sameName && (mask&coalesceOnSender == 0 || c.Send(item.Object, "object") == sender) {
			matching = append(matching, item)
		}
	}
	return matching
}

func (s *state) dequeue(queue uint64, items ...*threads.Item) {
	for _, item := range items {
		queued := s.queuedNotifications[queue]
		if at := slices.Index(queued, item); at == 0 { // as it mostly is, which must not cost a copy
			s.queuedNotifications[queue] = queued[1:]
		} else if at > 0 {
			s.queuedNotifications[queue] = slices.Delete(queued, at, at+1)
		}
		item.Drop()
	}
}

func enqueueNotification(c *call, mask uint64, modes []string) {
	s, queue := stateOf(c), c.Self()
	notification, style := c.Arg(2), c.Arg(3)
	post := func() { s.p.Send(s.p.Mem.U64(queue+queueCenter), "postNotification:", notification) }
	matching := matchingNotifications(c, mask)
	if style == postNow {
		s.dequeue(queue, matching...)
		post()
		return
	}
	if len(matching) > 0 {
		return
	}
	item := &threads.Item{Kind: threads.Observer, Object: notification, Once: true}
	item.Activities = pick.If(style == postWhenIdle, threads.BeforeWaiting, threads.BeforeTimers|threads.Exit)
	item.Call = func(threads.Activity) {
		s.dequeue(queue, item)
		s.p.WithPool(post)
	}
	s.queuedNotifications[queue] = append(s.queuedNotifications[queue], item)
	if len(modes) == 0 {
		modes = defaultModes
	}
	s.Current.Loop().Add(item, modes...)
}
