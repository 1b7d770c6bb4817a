#import <Foundation/Foundation.h>

@interface Robot : NSObject
- (void)wave;
@end

@implementation Robot
- (void)wave {
    NSLog(@"%s", __func__);
}
@end

int main(int argc, const char *argv[]) {
    @autoreleasepool {
        Robot *robot = [Robot alloc];
        Class cls = [Robot class];
        [robot wave];
        NSLog(@"%@ has waved", cls);
    }
    return 0;
}
