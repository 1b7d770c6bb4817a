#import <Foundation/Foundation.h>

@interface Node : NSObject
@end
@implementation Node
+ (NSSet *)keyPathsForValuesAffectingValue { return [NSSet setWithObject:@"next.value"]; }
- (Node *)next { return [Node new]; }
@end

int main(void) {
    Node *node = [Node new];
    [node addObserver:node forKeyPath:@"value" options:0 context:NULL];
}
