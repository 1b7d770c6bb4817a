#import <Foundation/Foundation.h>

@interface Clock : NSObject
@property int ticks;
@end

@implementation Clock
- (void)tick:(NSTimer *)timer {
    NSLog(@"%@ %d", timer.userInfo, ++self.ticks);
    if (self.ticks == 2) [timer invalidate];
}
- (void)say:(NSString *)text { NSLog(@"%@, main thread %d", text, NSThread.isMainThread); }
- (void)work:(NSString *)text {
    NSLog(@"%@ on %@", text, NSThread.currentThread.name);
    [self performSelector:@selector(say:) withObject:@"delayed in the background" afterDelay:0];
    [NSRunLoop.currentRunLoop run];
    [self performSelectorOnMainThread:@selector(say:) withObject:@"back" waitUntilDone:YES];
}
- (void)dealloc { NSLog(@"clock gone"); }
@end

static void runFor(NSTimeInterval seconds) { [NSRunLoop.currentRunLoop runUntilDate:[NSDate dateWithTimeIntervalSinceNow:seconds]]; }

int main(void) {
    @autoreleasepool {
        [NSTimer scheduledTimerWithTimeInterval:1 target:[Clock new] selector:@selector(tick:) userInfo:@"tick" repeats:YES];
    }
    runFor(5);

    Clock *clock = [Clock new];
    [clock performSelector:@selector(say:) withObject:@"cancelled" afterDelay:1];
    [clock performSelector:@selector(say:) withObject:@"later" afterDelay:2];
    [NSObject cancelPreviousPerformRequestsWithTarget:clock selector:@selector(say:) object:@"cancelled"];
    dispatch_async(dispatch_get_global_queue(0, 0), ^{ [clock performSelector:@selector(say:) withObject:@"no run loop" afterDelay:0]; });
    NSThread *thread = [[NSThread alloc] initWithTarget:clock selector:@selector(work:) object:@"working"];
    thread.name = @"helper";
    [thread start];
    runFor(5);
    NSLog(@"finished %d, %@", thread.isFinished, NSThread.currentThread);

    NSOperationQueue *queue = [NSOperationQueue new];
    NSOperation *pour = [NSBlockOperation blockOperationWithBlock:^{ NSLog(@"pour"); }];
    NSOperation *boil = [[NSInvocationOperation alloc] initWithTarget:clock selector:@selector(say:) object:@"boil"];
    NSOperation *spill = [NSBlockOperation blockOperationWithBlock:^{ NSLog(@"spill"); }];
    [pour addDependency:boil];
    [spill cancel];
    [queue addOperations:@[ pour, spill, boil ] waitUntilFinished:NO];
    [queue waitUntilAllOperationsAreFinished];

    NSConditionLock *stage = [[NSConditionLock alloc] initWithCondition:1];
    for (int i = 2; i > 0; i--) {
        [NSThread detachNewThreadWithBlock:^{
            [stage lockWhenCondition:i];
            NSLog(@"stage %d", i);
            [stage unlockWithCondition:i + 1];
        }];
    }
    [stage lockWhenCondition:3];
    NSRecursiveLock *again = [NSRecursiveLock new];
    [again lock];
    NSLog(@"locks %d %d", [again tryLock], [stage tryLock]);
    exit(0);
}
