#import <Foundation/Foundation.h>
#import <objc/runtime.h>

typedef struct { long a, b, c; } Triple;

@protocol Extras
@optional
- (short)optional:(float)x;
@end

@interface Worker : NSObject <Extras>
@end

@implementation Worker
- (Triple)many:(char)a :(short)b :(int)c :(long)d :(long)e :(long)f :(char)g :(int)h :(float)i :(Triple)j :(CGRect)k {
    return (Triple){a + b + c + d + e + f, g * 100 + h, i * j.c + k.size.height};
}
- (NSString *)greet:(NSString *)name { return [NSString stringWithFormat:@"hello, dear %@", name]; }
- (NSRange)range { return NSMakeRange(3, 4); }
+ (float)half:(float)x { return x / 2; }
@end

@interface Fast : NSObject
@end

@implementation Fast
- (id)forwardingTargetForSelector:(SEL)sel { return [Worker new]; }
+ (id)forwardingTargetForSelector:(SEL)sel { return Worker.class; }
@end

@interface Slow : NSObject
@end

@implementation Slow
- (NSMethodSignature *)methodSignatureForSelector:(SEL)sel { return [Worker instanceMethodSignatureForSelector:sel]; }
- (void)forwardInvocation:(NSInvocation *)call {
    if ([Worker instancesRespondToSelector:call.selector]) [call invokeWithTarget:[Worker new]];
}
@end

@interface Bare : NSProxy
@end

@implementation Bare
@end

int main(void) {
    @autoreleasepool {
        for (Worker *worker in @[ [Fast new], [Slow new] ]) {
            Triple t = [worker many:-1:2:3:4:5:6:7:8:1.5:(Triple){0, 0, 4}:CGRectMake(0, 0, 0, 9)];
            NSLog(@"%ld %ld %ld %@ %@", t.a, t.b, t.c, [worker greet:@"kettle"], NSStringFromRange([worker range]));
        }
        NSLog(@"%.1f %d", [(id)Fast.class half:3], [(Worker *)[Slow new] optional:1]);

        NSMethodSignature *signature = [Worker instanceMethodSignatureForSelector:@selector(greet:)];
        NSInvocation *call = [NSInvocation invocationWithMethodSignature:signature];
        __weak NSString *watched;
        @autoreleasepool {
            NSString *name = [NSMutableString stringWithString:@"teapot"];
            watched = name;
            call.target = [Worker class];
            call.selector = @selector(greet:);
            [call setArgument:&name atIndex:2];
            [call retainArguments];
        }
        [call invokeWithTarget:[Worker new]];
        __unsafe_unretained NSString *result;
        [call getReturnValue:&result];
        NSLog(@"%@ %@ %s\n%@", watched, result, [signature getArgumentTypeAtIndex:1], call.debugDescription);
        @try {
            [call getArgument:&result atIndex:3];
        } @catch (NSException *e) {
            NSLog(@"%@", e.reason);
        }
        @try {
            [(id)[Bare alloc] range];
        } @catch (NSException *e) {
            NSLog(@"%@", e.reason);
        }
    }
}
