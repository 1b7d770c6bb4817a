#import <Foundation/Foundation.h>
#import <objc/runtime.h>

@interface Robot : NSObject {
@public
    int waves;
}
@property(nonatomic, copy) NSString *name;
@end

@implementation Robot
- (void)wave {
    waves += 1; // @wave
    printf("wave\n");
}
- (void)bow {
    printf("bow\n"); // @bow
}
- (void)spin {
}
- (int)doubled:(int)n {
    return 2 * n; // @doubled
}
@end

int total;

static int add(int n) {
    total += n; // @add
    return total;
}

static void fail(void) {
    @throw [NSException exceptionWithName:@"Broken" reason:@"on purpose" userInfo:nil]; // @throw
}

int main(int argc, char **argv) {
    Robot *robot = [Robot alloc]; // @first
    Class cls = object_getClass(robot);
    [robot wave]; // @send
    [robot wave]; // @again
    [robot bow];  // @more
    [robot spin];
    int four = [robot doubled:2]; // @four
    robot.name = [NSString stringWithFormat:@"unit %d of the line", four];
    NSArray *parts = @[ @"arm", @7 ];
    for (int i = 0; i < 10; i++)
        add(i); // @loop
    @try {
        fail(); // @try
    } @catch (NSException *e) {
        total += 100; // @caught
    }
    class_addMethod(cls, @selector(rest), class_getMethodImplementation(cls, @selector(spin)), "v@:"); // @flush
    if (argc > 1)
        *(volatile int *)8 = total; // @crash
    return total + (int)parts.count; // @last
}
