#import <Foundation/Foundation.h>

static dispatch_time_t in(double seconds) { return dispatch_time(DISPATCH_TIME_NOW, seconds * NSEC_PER_SEC); }

int main(void) {
    dispatch_queue_t wide = dispatch_queue_create("wide", DISPATCH_QUEUE_CONCURRENT), global = dispatch_get_global_queue(0, 0);
    __block int reads = 0;
    for (int i = 0; i < 3; i++) dispatch_async(wide, ^{ usleep(1000); reads++; });
    dispatch_barrier_async(wide, ^{ NSLog(@"barrier after %d", reads); });
    dispatch_sync(wide, ^{ NSLog(@"on %s, main thread %d", dispatch_queue_get_label(DISPATCH_CURRENT_QUEUE_LABEL), NSThread.isMainThread); });

    dispatch_semaphore_t two = dispatch_semaphore_create(2);
    dispatch_group_t group = dispatch_group_create();
    NSObject *token = [NSObject new];
    __block int passed = 0;
    for (int i = 0; i < 1000; i++) {
        dispatch_group_async(group, global, ^{
            dispatch_semaphore_wait(two, DISPATCH_TIME_FOREVER);
            usleep(10);
            dispatch_semaphore_signal(two);
            usleep(10);
            @synchronized (token) {
                int seen = passed;
                usleep(10);
                passed = seen + 1;
            }
        });
    }
    dispatch_group_wait(group, DISPATCH_TIME_FOREVER);
    NSLog(@"passed %d, timed out %d", passed, dispatch_semaphore_wait(dispatch_semaphore_create(0), in(2)) != 0);
    __block size_t sum = 0;
    dispatch_apply(5, dispatch_queue_create(NULL, NULL), ^(size_t i) { sum += i; });
    NSLog(@"sum %zu", sum);

    dispatch_queue_t held = dispatch_queue_create("held", NULL);
    dispatch_suspend(held);
    dispatch_group_async(group, held, ^{
        dispatch_sync(dispatch_get_main_queue(), ^{ NSLog(@"resumed, main thread %d", NSThread.isMainThread); });
    });
    dispatch_group_notify(group, dispatch_get_main_queue(), ^{ NSLog(@"group done"); });
    dispatch_after(in(2.5), dispatch_get_main_queue(), ^{ dispatch_resume(held); });

    CFAbsoluteTime start = CFAbsoluteTimeGetCurrent();
    dispatch_source_t timer = dispatch_source_create(DISPATCH_SOURCE_TYPE_TIMER, 0, 0, dispatch_get_main_queue());
    __block int ticks = 0;
    dispatch_source_set_timer(timer, in(1), NSEC_PER_SEC, 0);
    dispatch_source_set_event_handler(timer, ^{
        NSLog(@"tick at %.1f", CFAbsoluteTimeGetCurrent() - start);
        if (++ticks == 3) dispatch_source_cancel(timer);
    });
    dispatch_source_set_cancel_handler(timer, ^{ NSLog(@"cancelled"); });
    dispatch_resume(timer);
    dispatch_main();
}
