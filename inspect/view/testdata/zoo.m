#import <Foundation/Foundation.h>
#import <objc/runtime.h>

struct Mixed {
    char tag;
    unsigned low : 3, high : 9;
    union { double real; int pair[2]; };
    struct { short x, y; } corner;
};

@protocol Walker <NSObject>
- (void)walk;
@end

@interface Machine : NSObject { @public char _model; }
- (void)start;
@end
@implementation Machine
- (void)start {}
@end

@interface Robot : Machine <Walker> { @public int _count; unsigned _isOn : 1; }
@property (nonatomic, copy) NSString *name;
@property (nonatomic, weak) Robot *owner;
- (void)wave;
- (int)add:(int)a to:(double)b;
+ (id)shared;
@end
@implementation Robot
- (void)wave { [self start]; }
- (void)walk {}
- (int)add:(int)a to:(double)b { return a + b; }
+ (id)shared { return nil; }
@end

@interface Robot (Dance)
- (void)dance;
@end
@implementation Robot (Dance)
- (void)dance {}
@end

@interface NSObject (Greeting)
- (void)greet;
- (void)fly;
@end
@implementation NSObject (Greeting)
- (void)greet {}
@end

static void flyImplementation(id self, SEL _cmd) {}

@interface 机器人 : NSObject { @public int 年龄; }
- (void)挥手;
@end
@implementation 机器人
- (void)挥手 {}
+ (BOOL)resolveInstanceMethod:(SEL)sel {
    return sel == @selector(fly) && class_addMethod(self, sel, (IMP)flyImplementation, "v@:");
}
- (id)forwardingTargetForSelector:(SEL)sel { return [Robot new]; }
@end

@interface Unused : Robot
@end
@implementation Unused
@end

static char key;
Robot *global;

int main(void) {
    @autoreleasepool {
        struct Mixed mixed = {'m', 5, 300, {2.5}, {3, 4}};
        Robot *robot = [[Robot alloc] init], *helper = [Robot new];
        robot.name = @"Robby";
        robot->_count = 7;
        robot->_isOn = 1;
        helper.owner = robot;
        global = robot;
        __weak Robot *weakRobot = robot;
        objc_setAssociatedObject(helper, &key, robot, OBJC_ASSOCIATION_RETAIN);
        [robot wave];
        [robot walk];
        [robot dance];
        [robot greet];
        [robot wave];
        机器人 *chinese = [机器人 new];
        [chinese fly];
        [(id)chinese dance];
        [chinese 挥手];
        NSNumber *seven = [NSNumber numberWithInt:robot->_count];
        int (^block)(int) = ^(int n) { return n + robot->_count; };
        __autoreleasing id pooled = helper;
        __unsafe_unretained id gone;
        { Machine *brief = [Machine new]; gone = brief; }
        return block(0) - 7; // stop here
    }
}
