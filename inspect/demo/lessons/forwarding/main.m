#import <Foundation/Foundation.h>

@interface Horn : NSObject
- (void)sound;
@end

@implementation Horn
- (void)sound { NSLog(@"beep"); }
@end

@interface Cart : NSObject
@end

@implementation Cart
+ (BOOL)resolveInstanceMethod:(SEL)sel {
    NSLog(@"1. Will you add %@? No.", NSStringFromSelector(sel));
    return NO;
}
- (id)forwardingTargetForSelector:(SEL)sel {
    NSLog(@"2. Who else should get it? Nobody.");
    return nil;
}
- (NSMethodSignature *)methodSignatureForSelector:(SEL)sel {
    NSLog(@"3. What are its types? Those of Horn's.");
    return [Horn instanceMethodSignatureForSelector:sel];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
    [invocation invokeWithTarget:[Horn new]];
}
@end

int main(void) {
    id cart = [Cart alloc];
    [cart sound];
    return 0;
}
