#import <Foundation/Foundation.h>

@interface Till : NSObject
@end

@implementation Till
- (long)total { return 1234; }
- (Till *)spare { return [Till new]; }
- (void)dealloc { puts("gone"); }
@end

int main(void) {
    @autoreleasepool {
        Till *till = [Till new];
        [till performSelector:@selector(total)];
        puts("a number is not retained");
        [till spare];
        puts("the spare did not wait for the pool");
    }
    return 0;
}
