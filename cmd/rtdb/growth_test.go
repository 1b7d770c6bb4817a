package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// A shape is a program that can be made at any size. SIZE in its source stands for that, and EACH for as many copies of
// each, in which # is the copy's number.
type shape struct {
	name         string
	usual        int
	source, each string
}

// timeShapes times a command on each shape, at its usual size and at ten times that.
func timeShapes(b *testing.B, shapes []shape, args ...string) {
	for _, s := range shapes {
		for _, size := range []int{s.usual, 10 * s.usual} {
			b.Run(fmt.Sprint(s.name, "/", size), func(b *testing.B) {
				path := s.write(b, size)
				b.ReportAllocs()
				for b.Loop() {
					if output, status := invoke("", append(args, path)...); status != 0 {
						b.Fatal(output)
					}
				}
			})
		}
	}
}

func (s shape) write(b *testing.B, size int) (path string) {
	var copies strings.Builder
	for i := range size {
		copies.WriteString(strings.ReplaceAll(s.each, "#", strconv.Itoa(i)) + "\n")
	}
	const head = `#import <XCTest/XCTest.h>
#include <os/lock.h>
#include <pthread.h>
@interface Node : NSObject
@property Node *next;
@property NSMutableArray *children;
@end
@implementation Node
@end
`
	source := head + strings.NewReplacer("SIZE", strconv.Itoa(size), "EACH", copies.String()).Replace(s.source)
	path = filepath.Join(b.TempDir(), "main.m")
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}

func onThreads(count, globals, work string) string {
	return globals + `
void *work(void *number) { long me = (long)number; ` + work + ` return NULL; }
int main(void) {
 static pthread_t threads[` + count + `];
 for (long i = 0; i < ` + count + `; i++) pthread_create(&threads[i], NULL, work, (void *)i);
 for (int i = 0; i < ` + count + `; i++) pthread_join(threads[i], NULL);
}`
}

func inMain(body string) string {
	return "Node *root;\nint main(void) {\nroot = [Node new];\n{" + body + "}\nreturn 0; // stop\n}\n"
}

var threadShapes = []shape{
	{name: "threads", usual: 200, source: onThreads("SIZE", "pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER; long n;",
		`for (int i = 0; i < 200; i++) {
		  pthread_mutex_lock(&m); n++; if (i % 50 == 0) sched_yield(); pthread_mutex_unlock(&m);
		}`)},
	{name: "locks", usual: 5000, source: onThreads("4", "os_unfair_lock locks[SIZE]; long cells[SIZE];",
		`for (int i = 0; i < SIZE; i++) {
		  os_unfair_lock_lock(&locks[i]); cells[i]++; os_unfair_lock_unlock(&locks[i]);
		}`)},
	{name: "cells", usual: 50000, source: onThreads("4", "long rows[4][SIZE], table[SIZE];",
		"for (int i = 0; i < SIZE; i++) rows[me][i] = table[i] + 1;")},
	{name: "jobs", usual: 5000, source: inMain(`dispatch_group_t group = dispatch_group_create();
		for (int i = 0; i < SIZE; i++)
		  dispatch_group_async(group, dispatch_get_global_queue(0, 0), ^{ @synchronized(root) { root.next = nil; } });
		dispatch_group_wait(group, DISPATCH_TIME_FOREVER);`)},
}

func BenchmarkGrowthOfThreads(b *testing.B) {
	timeShapes(b, threadShapes, "run")
}

func BenchmarkGrowthOfRaces(b *testing.B) {
	timeShapes(b, threadShapes, "run", "-fsanitize=thread")
}

func BenchmarkGrowthOfTests(b *testing.B) {
	suite := func(name, methods string) string {
		return "@interface " + name + " : XCTestCase @end @implementation " + name + "\n" + methods + "\n@end"
	}
	timeShapes(b, []shape{
		{"cases", 300, suite("Tests", "EACH"), "- (void)test# { XCTAssertEqual(#, #); }"},
		{"classes", 100, "EACH", suite("Tests#", `- (void)testText { XCTAssertEqualObjects(@"a", @"a"); }`)},
		{"assertions", 500, suite("Tests", "- (void)testAll { EACH }"), "XCTAssertEqualObjects(@#, @#);"},
	}, "test")
}

func BenchmarkGrowthOfRewrite(b *testing.B) {
	timeShapes(b, []shape{
		{"properties", 500, "@interface Wide : NSObject\nEACH@end @implementation Wide @end", "@property id p#;"},
		{"blocks", 200, inMain("__block int n; EACH"), "^{ n += #; }();"},
	}, "rewrite")
}

func BenchmarkGrowthOfLeaks(b *testing.B) {
	timeShapes(b, []shape{
		{name: "chain", usual: 20000, source: inMain(`Node *first = [Node new], *last = first;
			for (int i = 0; i < SIZE; i++) { last.next = [Node new]; last = last.next; }
			last.next = first;`)},
		{name: "array", usual: 20000, source: inMain(`Node *owner = [Node new]; owner.children = [NSMutableArray new];
			for (int i = 0; i < SIZE; i++) { Node *n = [Node new]; n.next = owner; [owner.children addObject:n]; }`)},
		{name: "cycles", usual: 10000,
			source: inMain("for (int i = 0; i < SIZE; i++) { Node *n = [Node new]; n.next = n; }")},
	}, "-b", "-o", "br set -p '// stop'", "-o", "run", "-o", "objc leaks")
}

func BenchmarkGrowthOfLifetime(b *testing.B) {
	timeShapes(b, []shape{
		{name: "retains", usual: 10000, source: inMain("for (int i = 0; i < SIZE; i++) { Node *held = root; }")},
		{name: "holders", usual: 5000, source: inMain(`root.children = [NSMutableArray new];
			for (int i = 0; i < SIZE; i++) { Node *n = [Node new]; n.next = root; [root.children addObject:n]; }`)},
	}, "-b", "-o", "br set -p '// stop'", "-o", "run", "-o", "objc lifetime root")
}

// BenchmarkGrowthOfListings lists the source at each line of a file that grows.
func BenchmarkGrowthOfListings(b *testing.B) {
	timeShapes(b, []shape{{"lines", 300, inMain("EACH"), "[root respondsToSelector:@selector(s#)];"}},
		"-b", "-o", "br set -p respondsToSelector -C 'source list' -G true", "-o", "run")
}

// BenchmarkGrowthOfStopsInside shows the variables and the frames at each of libobjc's lookups.
func BenchmarkGrowthOfStopsInside(b *testing.B) {
	timeShapes(b, []shape{{"classes", 300, `EACH
int main(void) {
 for (int i = 0; i < SIZE; i++) [NSClassFromString([NSString stringWithFormat:@"C%d", i]) hash];
}`, "@interface C# : NSObject @end @implementation C# @end"}},
		"-b", "-o", "br set -n lookUpImpOrForward -C 'frame variable' -C bt -G true", "-o", "run")
}
