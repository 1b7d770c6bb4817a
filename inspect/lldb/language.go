package lldb

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"rtdb/layout"
	"rtdb/runtime"
)

var languageCommands = []command{
	{name: "language", help: "Commands for a source language."},
	{name: "language objc", help: "LLDB's commands for the Objective-C runtime. rtdb's own are under 'objc'."},
	{name: "language objc class-table", help: "Commands for the table of classes."},
	{name: "language objc class-table dump", args: "[<regex>]",
		help:    "List the classes in memory, or those whose names match.",
		example: "language objc class-table dump -v Robot", needs: needsProcess, run: dumpClassTable,
		options: optionSets{{flagOption('v', "verbose", "Add each class's ivars and methods.")}}},
	{name: "language objc tagged-pointer", help: "Commands for tagged pointers."},
	{name: "language objc tagged-pointer info", args: "<address> ...", help: "Decode tagged pointers.",
		example: "language objc tagged-pointer info @42", needs: needsProcess, run: describeTaggedPointers,
		complete: completeExpression},
}

func dumpClassTable(s *Session, c *call) error {
	if len(c.Args) > 1 {
		return failure("please provide 0 or 1 arguments")
	}
	pattern, err := regexp.Compile(strings.Join(c.Args, ""))
	if err != nil {
		return failure("invalid argument - please provide a valid regular expression")
	}
	return s.debugger.Read(func(rt *runtime.Reader) {
		for _, class := range rt.Classes() {
			if pattern.MatchString(rt.ClassName(class)) {
				s.printClass(rt, class, c.Has("verbose"))
			}
		}
	})
}

func (s *Session) printClass(rt *runtime.Reader, class uint64, verbose bool) {
	ivars := slices.Collect(rt.Ivars(class))
	s.printf("isa = %#x name = %s instance size = %d num ivars = %d", class, rt.ClassName(class),
		rt.UnalignedSize(class), len(ivars))
	if super := rt.Superclass(class); super != 0 {
		s.print(" superclass = " + rt.ClassName(super))
	}
	s.println("")
	if !verbose {
		return
	}
	for _, ivar := range ivars {
		name := "<unknown>"
		if t, _, err := layout.Decode(s.debugger.Target(), rt.Machine.Mem.CString(rt.IvarEncoding(ivar))); err == nil {
			name = t.Display()
		}
		s.printf("  ivar name = %s type = %s size = %d offset = %d\n", rt.Machine.Mem.CString(rt.IvarName(ivar)), name,
			rt.IvarSize(ivar), rt.IvarOffset(ivar))
	}
	s.printMethods(rt, class, "instance")
	s.printMethods(rt, rt.Metaclass(class), "class")
}

func (s *Session) printMethods(rt *runtime.Reader, class uint64, kind string) {
	if rt.HasUnwrittenLists(class) {
		s.printf("  its %s methods are built in, and are not in memory until the class is first used\n", kind)
	}
	for method := range rt.Members(class, runtime.MethodList) {
		s.printf("  %s method name = %s type = %s\n", kind, rt.SelName(rt.MethodName(method)),
			rt.Machine.Mem.CString(rt.MethodTypes(method)))
	}
}

func describeTaggedPointers(s *Session, c *call) error {
	if len(c.Args) == 0 {
		return failure("this command requires arguments")
	}
	for _, text := range c.Args {
		word, err := s.debugger.EvaluateAddress(text)
		if err != nil {
			return errors.Join(failf("could not convert '%s' to a valid address", text), err)
		}
		readErr := s.debugger.Read(func(rt *runtime.Reader) { err = s.printTagged(rt, word) })
		err = errors.Join(readErr, err)
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) printTagged(rt *runtime.Reader, word uint64) error {
	if !rt.IsTagged(word) {
		s.printf("%s is not tagged\n", pointerText(word))
		return nil
	}
	tag, payload, _ := rt.Untag(word)
	class := rt.ClassForTag(tag)
	if class == 0 {
		return failf("could not get class descriptor for %s", pointerText(word))
	}
	s.printf("%#x is tagged\n\tpayload = %s\n\tvalue = %s\n\tinfo bits = %s\n\tclass = %s\n",
		word, pointerText(payload), pointerText(payload>>4), pointerText(payload&0xf), rt.ClassName(class))
	return nil
}
