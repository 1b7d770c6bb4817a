package foundation

import (
	"fmt"
	"strings"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/threads"
)

var processInfoHeader = builtin.Header{Path: "Foundation/NSProcessInfo.h", Module: builtin.Foundation, Includes: basics,
	Classes: []builtin.Class{{
		Decl: "@interface NSProcessInfo : NSObject", Methods: []row{
			{"@property (class, readonly, strong) NSProcessInfo *processInfo", sharedInstance("NSProcessInfo")},
			{"@property (readonly, copy) NSString *processName", func(c *call) { ReturnString(c, c.Name) }},
			{"@property (readonly, copy) NSString *globallyUniqueString", func(c *call) {
				uuid := GoString(c.Process, c.Send(c.Send(c.Class("NSUUID"), "UUID"), "UUIDString"))
				ReturnString(c, fmt.Sprintf("%s-%d-%016X", uuid, c.PID, c.Uptime().Nanoseconds()))
			}},
			// Programs size their pools of queues by these. Threads still run one at a time.
			{"@property (readonly) NSUInteger processorCount", constant(threads.Cores)},
			{"@property (readonly) NSUInteger activeProcessorCount", constant(threads.Cores)},
			{"@property (readonly) int processIdentifier", func(c *call) { c.ReturnInt(c.PID) }},

			{"@property (readonly) NSTimeInterval systemUptime", func(c *call) {
				c.ReturnDouble(c.Uptime().Seconds())
			}},
			{"@property (readonly, copy) NSArray<NSString *> *arguments", func(c *call) {
				c.Return(Strings(c.Process, append([]string{c.Name}, c.Args...)))
			}},
			{"@property (readonly, copy) NSDictionary<NSString *, NSString *> *environment", func(c *call) {
				var keys, values []uint64
				for _, variable := range c.Env {
					name, value, _ := strings.Cut(variable, "=")
					keys, values = append(keys, String(c.Process, name)), append(values, String(c.Process, value))
				}
				c.Return(Dictionary(c.Process, keys, values))
			}},
		},
	}}}
