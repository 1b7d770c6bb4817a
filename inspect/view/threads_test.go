package view_test

import "testing"

func TestRefsFindsAnotherThreadsVariable(t *testing.T) {
	t.Parallel()
	s := start(t, "arm64", `#import <Foundation/Foundation.h>
#include <pthread.h>
static unsigned long hidden;
static void *work(void *unused) {
    NSObject *mine = [NSObject new];
    hidden = ~(unsigned long)mine;
    sleep(5);
    return 0;
}
int main(void) {
    pthread_t worker;
    pthread_create(&worker, 0, work, 0);
    sleep(1);
    return 0; // stop here
}`)
	s.says("objc refs ~hidden", "the stack of thread #2")
}
