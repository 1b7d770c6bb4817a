package inspect_test

import (
	"fmt"
	"log"

	"rtdb/inspect"
)

// Stop on a line, send a message, and see it in the cache.
func Example() {
	const source = `#import <Foundation/Foundation.h>
@interface Robot : NSObject
@end
@implementation Robot
- (int)answer { return 42; }
@end
int main(void) {
    Robot *robot = [Robot alloc];
    return 0;
}`
	d, err := inspect.Open(inspect.Options{Files: []inspect.File{{Name: "main.m", Text: source}}})
	if err != nil {
		log.Fatal(err)
	}
	defer d.Close()
	if _, err := d.SetBreakpoint(inspect.BreakpointSpec{File: "main.m", Line: 9}); err != nil {
		log.Fatal(err)
	}
	if _, err := d.Launch(); err != nil {
		log.Fatal(err)
	}
	stop, err := d.Continue()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(stop.Description, "in", d.Frame(0).Symbol)

	for _, text := range []string{"[robot answer]", "((objc_class *)object_getClass(robot))->cache.capacity()"} {
		result, err := d.Evaluate(text, inspect.EvalOptions{})
		if err != nil {
			log.Fatal(err)
		}
		v := result.Value
		fmt.Printf("(%s) %s = %s\n", v.TypeName(), v.Name, v.Line(inspect.FormatDefault))
	}
	// Output:
	// breakpoint 1.1 in main
	// (int) $0 = 42
	// (unsigned int) $1 = 4
}
