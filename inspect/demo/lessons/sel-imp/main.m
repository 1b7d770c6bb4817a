#import <Foundation/Foundation.h>
#import <objc/runtime.h>

@interface Robot : NSObject
@end

@implementation Robot
- (int)add:(int)a to:(int)b {
    return a + b;
}
@end

int main(void) {
    Robot *robot = [Robot new];
    SEL sel = @selector(add:to:);
    Method method = class_getInstanceMethod([Robot class], sel);
    IMP imp = method_getImplementation(method);
    return [robot add:2 to:3] - 5;
}
