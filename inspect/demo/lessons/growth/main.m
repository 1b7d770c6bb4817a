#import <Foundation/Foundation.h>

@interface Robot : NSObject
@end

@implementation Robot
- (void)walk {}
- (void)turn {}
- (void)wave {}
@end

int main(void) {
    Robot *robot = [Robot alloc];
    [robot walk];
    [robot turn];
    [robot wave];
    [robot walk];
    return 0;
}
