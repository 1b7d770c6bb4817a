#import <Foundation/Foundation.h>

@interface Robot : NSObject
@end

@implementation Robot
- (instancetype)init {
    return self; // @init
}
- (void)wave {
    printf("wave\n");
}
- (void)bow {
    printf("bow\n");
}
@end

int main(void) {
    Class cls = [Robot class];
    Robot *robot = [[Robot alloc] init]; // @make
    [robot wave]; // @wave
    [robot bow]; // @bow
    return 0; // @stop
}
