#import <Foundation/Foundation.h>
#import <objc/runtime.h>

@interface Machine : NSObject
@end

@implementation Machine
@end

@interface Robot : Machine
@property int battery;
@end

@implementation Robot
@end

int main(void) {
    Robot *robot = [Robot new];
    robot.battery = 80;
    Robot *again = robot;
    __weak Robot *weakly = robot;
    return 0;
}
