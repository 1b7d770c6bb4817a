#import <Foundation/Foundation.h>

@interface Lute : NSObject
@end
@implementation Lute
@end

int main(void) {
    id root = [NSObject alloc]; // @root
    Lute *lute = [Lute alloc];
    return root == lute;
}
