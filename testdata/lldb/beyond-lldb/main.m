#import <Foundation/Foundation.h>

@interface Robot : NSObject {
    int _steps;
}
- (void)walk:(int)steps;
@end

@implementation Robot
- (void)walk:(int)steps {
    _steps += steps; // @walk
}
@end

int main(void) {
    Robot *robot = [Robot new];
    for (int i = 0; i < 200; i++) // @loop
        [robot walk:i];
    return 0; // @end
}
