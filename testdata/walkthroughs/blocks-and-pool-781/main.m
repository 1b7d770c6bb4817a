#import <Foundation/Foundation.h>

int main(void) {
    @autoreleasepool {
        __autoreleasing NSObject *pooled = [NSObject new];
        NSObject *pending = pooled;
        void (^keeper)(int) = ^(int times) {
            NSLog(@"%@ %d", pending ? @"kept" : @"lost", times); // @inside
        };
        keeper(2); // @stop
        [pending performSelector:@selector(vanish)];
    }
    return 0;
}
