#import <Foundation/Foundation.h>
#import <objc/runtime.h>

@interface Machine : NSObject
- (void)start;
@end

@interface Robot : Machine
- (void)wave;
- (void)bow;
@end

@interface Robot (Missing)
- (void)dance;
- (void)sing;
- (void)juggle;
- (void)fly;
@end

@interface Singer : NSObject
@end

static void dance(id self, SEL _cmd) {
    puts("dance"); // @dance
}

@implementation Machine
- (void)start {
    puts("start"); // @start
}
@end

@implementation Singer
- (void)sing {
    puts("sing"); // @sing
}
@end

@implementation Robot
- (void)wave {
    puts("wave"); // @wave
}
- (void)bow {
    [super start]; // @bow
}
+ (BOOL)resolveInstanceMethod:(SEL)sel {
    return sel == @selector(dance) && class_addMethod(self, sel, (IMP)dance, "v@:"); // @resolver
}
- (id)forwardingTargetForSelector:(SEL)sel {
    return sel == @selector(sing) ? [Singer new] : nil;
}
- (NSMethodSignature *)methodSignatureForSelector:(SEL)sel {
    return sel == @selector(juggle) ? [NSMethodSignature signatureWithObjCTypes:"v@:"] : nil;
}
- (void)forwardInvocation:(NSInvocation *)invocation {
    puts("juggle"); // @invocation
}
@end

int main(void) {
    Robot *nobody = nil;
    NSNumber *seven = @(7 + (nobody != nil));
    Robot *robot = [Robot alloc]; // @first
    [robot wave]; // @miss
    [robot wave]; // @hit
    [robot bow]; // @collision
    [nobody wave]; // @nil
    [seven intValue]; // @tagged
    [robot dance]; // @resolved
    [robot sing]; // @redirected
    [robot juggle]; // @invoked
    [robot fly]; // @unrecognized
    return 0;
}
