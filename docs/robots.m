#import <Foundation/Foundation.h>

@interface Machine : NSObject {
    char _model;
}
- (void)start;
@end

@implementation Machine
- (void)start {}
@end

@interface Robot : Machine
@property (nonatomic) int steps;
@property (nonatomic, weak) Robot *leader;
@end

@implementation Robot
- (void)wave { [self start]; }
- (void)walk { _steps++; }
- (void)advance {}
- (void)rest {}
@end

int main(void) {
    @autoreleasepool {
        Robot *robot = [Robot alloc];
        __autoreleasing Robot *follower = [Robot alloc];
        follower.leader = robot;
        for (int i = 0; i < 2; i++) {
            [robot wave];
            [robot walk];
            [robot advance];
            [robot rest];
        }
        [robot wave];
        return 0;
    }
}
