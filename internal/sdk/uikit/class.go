// Package uikit is UIKit without a UI: views are objects that remember their
// properties and draw nothing, and UIApplicationMain takes an app through its
// launch, one touch and its exit.
package uikit

import (
	"slices"
	"strings"

	"rtdb/heap"
	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
)

type (
	call    = builtin.Call
	process = builtin.Process
	row     = builtin.Row
)

const path = "UIKit/UIKit.h"

// Headers lists the library's headers.
func Headers() []builtin.Header {
	d := &declarations{sizes: map[string]uint64{"NSObject": 8}}
	d.application()
	d.views()
	d.controllers()
	d.tables()
	d.widgets()
	d.layers()
	d.displayLink()
	return []builtin.Header{
		{
			Path: path, Module: builtin.UIKit,
			Includes: []string{"Foundation/Foundation.h", "CoreGraphics/CoreGraphics.h"},
			Text:     slices.Concat(text, tableText, widgetText), Variables: variables, Classes: d.classes,
			Functions: []row{
				{
					"int UIApplicationMain(int argc, char *argv[], NSString *principalClass, NSString *delegateClass)",
					applicationMain,
				},
				{"CFTimeInterval CACurrentMediaTime(void)", func(c *call) { c.ReturnDouble(c.Uptime().Seconds()) }},
			},
		},
		descriptions,
		{Path: "QuartzCore/QuartzCore.h", Includes: []string{path}},
		{Path: "Cocoa/Cocoa.h", Includes: []string{"AppKit/AppKit.h"}},
		{
			Path: "AppKit/AppKit.h", Module: "AppKit", Includes: []string{"Foundation/Foundation.h"},
			Variables: []builtin.Variable{{
				"NSString *const NSApplicationWillTerminateNotification",
				foundation.Named("NSApplicationWillTerminateNotification"),
			}},
			Functions: []row{
				{"int NSApplicationMain(int argc, const char *argv[])", func(c *call) {
					c.NotSimulated("rtdb has no AppKit, so NSApplicationMain cannot run")
				}},
			},
		},
	}
}

// declarations lays out classes, each after its superclass.
type declarations struct {
	classes []builtin.Class
	sizes   map[string]uint64
}

// class adds a class. Each property with no Go function gets an ivar.
func (d *declarations) class(head string, methods []row) {
	name, super, _ := strings.Cut(head, " : ")
	super, _, _ = strings.Cut(super, " ")
	class := builtin.Class{Decl: "@interface " + head, Size: d.sizes[super], Methods: methods}
	for _, row := range methods {
		if row.Run != nil {
			continue
		}
		_, decl, _ := strings.Cut(row.Decl, ") ")
		at := strings.LastIndexAny(decl, " *") + 1
		size := sizeOf(decl[:at])
		offset := heap.RoundUp(class.Size, min(size, 8))
		class.Ivars, class.Size = append(class.Ivars, builtin.Ivar{decl[:at] + "_" + decl[at:], offset}), offset+size
	}
	d.classes, d.sizes[name] = append(d.classes, class), class.Size
}

func sizeOf(typeName string) uint64 {
	switch typeName {
	case "BOOL ":
		return 1
	case "CGPoint ", "CGSize ":
		return 16
	case "CGRect ", "UIEdgeInsets ":
		return 32
	}
	return 8
}

// category adds methods to a class. A subclass that declares one of its properties again gets its own.
func (d *declarations) category(head string, methods []row) {
	d.classes = append(d.classes, builtin.Class{Decl: "@interface " + head, Methods: methods})
}

// optionalProtocol adds a protocol whose members are all optional.
func (d *declarations) optionalProtocol(head string, members ...string) {
	rows := []row{{"@optional", nil}}
	for _, member := range members {
		rows = append(rows, row{member, nil})
	}
	d.classes = append(d.classes, builtin.Class{Decl: "@protocol " + head, Methods: rows})
}

// field is the address of an ivar, which is named with its built-in class: "UIView._frame".
func field(p *process, object uint64, name string) uint64 {
	class, ivar, _ := strings.Cut(name, ".")
	return object + p.Runtime.IvarOffset(p.Runtime.FindIvar(p.Runtime.Realize(p.Class(class)), ivar))
}

func get(p *process, object uint64, name string) uint64 {
	return p.Mem.U64(field(p, object, name))
}

// lazily gives the object in an ivar, where it first puts a new instance of a class if there is none.
func lazily(p *process, object uint64, name, class string) uint64 {
	place := field(p, object, name)
	if p.Mem.U64(place) == 0 {
		p.Mem.SetU64(place, p.Send(p.Class(class), "new"))
	}
	return p.Mem.U64(place)
}

// newAutoreleased is a class method that makes an instance and ignores its arguments.
func newAutoreleased(c *call) { c.Return(c.Autorelease(c.Send(c.Self(), "new"))) }

// ownDealloc gives a class a -dealloc, so that swizzling it leaves NSObject's alone.
func ownDealloc(class string) builtin.Func {
	return func(c *call) { c.FinishDealloc(class) }
}
