#import <Foundation/Foundation.h>

static char key;

int main(void) {
    dispatch_queue_t serial = dispatch_queue_create("serial", NULL);
    dispatch_queue_t first = dispatch_queue_create("first", NULL);
    dispatch_queue_t second = dispatch_queue_create_with_target("second", DISPATCH_QUEUE_CONCURRENT, serial);
    dispatch_set_target_queue(first, serial);
    dispatch_queue_set_specific(serial, &key, "inherited", NULL);
    dispatch_async(first, ^{ puts("first in"); sleep(2); puts("first out"); });
    dispatch_async(second, ^{ printf("%s %s\n", dispatch_queue_get_label(NULL), (char *)dispatch_get_specific(&key)); });
    dispatch_barrier_sync(second, ^{});

    __block int count = 0;
    while (count < 5) dispatch_async(dispatch_get_global_queue(0, 0), ^{ count++; });
    printf("at least five: %d\n", count >= 5);

    NSMutableArray *ran = [NSMutableArray array];
    [ran performSelector:@selector(addObject:) withObject:@"common" afterDelay:0.1 inModes:@[NSRunLoopCommonModes]];
    [ran performSelector:@selector(addObject:) withObject:@"other" afterDelay:0.1 inModes:@[@"Other"]];
    [NSRunLoop.mainRunLoop runUntilDate:[NSDate dateWithTimeIntervalSinceNow:1]];
    NSLog(@"%@", [ran componentsJoinedByString:@" "]);

    NSThread *brief = [[NSThread alloc] initWithBlock:^{ puts("no run loop"); }];
    [brief start];
    @try {
        [[NSObject new] performSelector:@selector(self) onThread:brief withObject:nil waitUntilDone:YES];
    } @catch (NSException *e) {
        NSLog(@"%@ %@", e.name, e.reason);
    }

    dispatch_sync(serial, ^{ dispatch_sync(first, ^{}); });
}
