#import <Foundation/Foundation.h>

@interface Wick : NSObject
@end

@implementation Wick
+ (void)load {}
@end

int main(void) {
    Wick *first = [Wick new];
    printf("the isa is the class: %d\n", *(Class *)first == [Wick class]);
    [first release]; // @freed
    [Wick new];
    [first description];
    return 0;
}
