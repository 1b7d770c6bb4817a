#import <Foundation/Foundation.h>

@interface Greeter : NSObject
@end

@implementation Greeter
- (void)greet:(NSString *)name { printf("hello, %s\n", name.UTF8String); } // @greet
@end

static void clobber(long a, long b, long c) {}

int main(void) {
    Greeter *greeter = [Greeter new];
    void (*loose)(id, SEL, ...) = (void (*)(id, SEL, ...))[greeter methodForSelector:@selector(greet:)];
    clobber(1, 2, 0x40);
    loose(greeter, @selector(greet:), @"reader");
    return 0;
}
