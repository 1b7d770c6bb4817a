#import <Foundation/Foundation.h>

@interface Robot : NSObject
@end

@implementation Robot
- (void)advance {}
- (void)retreat {}
@end

int main(void) {
    Robot *robot = [Robot alloc];
    [robot advance];
    [robot retreat];
    return 0;
}
