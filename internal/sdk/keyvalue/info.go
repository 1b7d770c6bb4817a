package keyvalue

import (
	"fmt"

	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
)

const (
	infoObservances = 8

	observanceObserver = 8
	observanceProperty = 16
	observanceContext  = 24
	observanceOptions  = 32

	propertyPath = 8
)

// People print an object's observationInfo, and dig into it with these ivars' names.
var infoPart = builtin.Header{Module: builtin.Foundation, Classes: []builtin.Class{{
	Decl: "@interface NSKeyValueObservationInfo : NSObject", Hidden: true, Size: infoObservances + 8,
	Ivars: []builtin.Ivar{{"NSArray *_observances", infoObservances}},
	Methods: []row{{"@property (readonly, retain) NSArray *observances", nil},
		{"- (NSString *)description", describeInfo}},
}, {
	Decl: "@interface NSKeyValueObservance : NSObject", Hidden: true, Size: observanceOptions + 8,
	Ivars: []builtin.Ivar{
		{"id _observer", observanceObserver}, {"id _property", observanceProperty},
		{"void *_context", observanceContext}, {"NSUInteger _options", observanceOptions},
	},
	Methods: []row{{"@property (readonly, retain) id property", nil},
		{"- (NSString *)description", describeObservance}},
}, {
	Decl: "@interface NSKeyValueProperty : NSObject", Hidden: true, Size: propertyPath + 8,
	Ivars:   []builtin.Ivar{{"NSString *_keyPath", propertyPath}},
	Methods: []row{{"@property (readonly, retain) NSString *keyPath", nil}},
}}}

// observationInfo gives an autoreleased picture of the registrations as they are now.
func observationInfo(c *call) {
	target := stateOf(c).observed[c.Self()]
	c.Return(0)
	if target == nil {
		return
	}
	var all []uint64
	for _, o := range target.registered {
		object := c.Autorelease(c.New("NSKeyValueObservance", 0))
		property := c.New("NSKeyValueProperty", 0)
		c.StoreStrong(property+propertyPath, o.path)
		c.SetWords(object+observanceObserver, []uint64{o.observer, property, o.context, o.options})
		all = append(all, object)
	}
	info := c.New("NSKeyValueObservationInfo", 0)
	c.StoreStrong(info+infoObservances, foundation.Array(c.Process, all...))
	c.Return(c.Autorelease(info))
}

func describeInfo(c *call) {
	text := fmt.Sprintf("<NSKeyValueObservationInfo %#x> (\n", c.Self())
	for _, object := range foundation.Elements(c.Process, c.Field(infoObservances)) {
		text += foundation.Describe(c.Process, object) + "\n"
	}
	foundation.ReturnString(c, text+")")
}

func describeObservance(c *call) {
	wants := func(option uint64) string { return pick.If(c.Field(observanceOptions)&option != 0, "YES", "NO") }
	foundation.ReturnString(c, fmt.Sprintf(
		"<NSKeyValueObservance %#x: Observer: %#x, Key path: %s, Options: "+
			"<New: %s, Old: %s, Prior: %s> Context: %#x, Property: %#x>",
		c.Self(), c.Field(observanceObserver),
		foundation.GoString(c.Process, c.Mem.U64(c.Field(observanceProperty)+propertyPath)),
		wants(wantsNew), wants(wantsOld), wants(wantsPrior), c.Field(observanceContext), c.Field(observanceProperty)))
}
