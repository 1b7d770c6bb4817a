package dispatch

import (
	"cmp"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/threads"
)

// A dispatch_queue_attr_t is no object here, but these bits.
const (
	concurrentAttribute, inactiveAttribute = 1, 2
	qualityShift, relativePriorityShift    = 8, 16
)

var qualityPart = builtin.Header{
	Path: dispatchPath, Module: builtin.LibDispatch,
	Text: []string{
		"typedef enum { QOS_CLASS_USER_INTERACTIVE = 0x21, QOS_CLASS_USER_INITIATED = 0x19, " +
			"QOS_CLASS_DEFAULT = 0x15, " +
			"QOS_CLASS_UTILITY = 0x11, QOS_CLASS_BACKGROUND = 0x09, QOS_CLASS_UNSPECIFIED = 0 } qos_class_t;",
		"typedef qos_class_t dispatch_qos_class_t;", "#define QOS_MIN_RELATIVE_PRIORITY (-15)",
	},
	Functions: []row{
		{"dispatch_queue_attr_t dispatch_queue_attr_make_with_qos_class(dispatch_queue_attr_t attributes, " +
			"qos_class_t qos, int priority)", func(c *call) {
			flags := c.Arg(0) & (concurrentAttribute | inactiveAttribute)
			c.Return(flags | uint64(uint8(c.Arg(1)))<<qualityShift | uint64(uint8(c.Arg(2)))<<relativePriorityShift)
		}},
		{"qos_class_t dispatch_queue_get_qos_class(dispatch_queue_t queue, int *priority)", getQueueQuality},
		{"qos_class_t qos_class_self(void)", func(c *call) {
			c.Return(uint64(cmp.Or(stateOf(c).Current.Quality, threads.DefaultQuality)))
		}},
		{"qos_class_t qos_class_main(void)", func(c *call) { c.Return(uint64(threads.UserInteractive)) }},
		{"int pthread_set_qos_class_self_np(qos_class_t qos, int priority)", func(c *call) {
			stateOf(c).Current.Quality = threads.Quality(c.Arg(0))
			c.Return(0)
		}},
	},
}

func getQueueQuality(c *call) {
	q := queueArg(c, 0)
	if c.Arg(1) != 0 {
		c.Mem.SetU32(c.Arg(1), uint32(q.relativePriority))
	}
	c.Return(uint64(q.lane.Quality))
}

// defaultService is NSQualityOfServiceDefault. Foundation's other values are the same as libdispatch's.
const defaultService = -1

func serviceArg(c *call) threads.Quality {
	if int64(c.Arg(2)) == defaultService {
		return threads.Unspecified
	}
	return threads.Quality(c.Arg(2))
}

func returnService(c *call, quality threads.Quality) {
	if quality == threads.Unspecified || quality == threads.DefaultQuality {
		c.ReturnInt(defaultService)
	} else {
		c.Return(uint64(quality))
	}
}
