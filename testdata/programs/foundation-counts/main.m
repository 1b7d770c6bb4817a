#import <Foundation/Foundation.h>

@interface Leaf : NSObject
@end

@implementation Leaf
- (void)dealloc {
    NSLog(@"freed");
    [super dealloc];
}
@end

int main(void) {
    Leaf *leaf = [Leaf new];
    @autoreleasepool {
        [NSArray arrayWithObjects:leaf, leaf, nil];
        [NSSet setWithObject:leaf];
        NSMutableDictionary *dictionary = [NSMutableDictionary dictionaryWithObject:leaf forKey:@"a"];
        NSLog(@"%lu", leaf.retainCount);
        dictionary[@"a"] = @1;
        NSLog(@"%lu", leaf.retainCount);
    }
    NSLog(@"%lu", leaf.retainCount);
    @autoreleasepool {
        NSString *heap = [[NSString alloc] initWithFormat:@"a string of some length %d", 1], *tagged = [NSString stringWithFormat:@"%d", 1];
        NSLog(@"%ld %ld %ld", (long)@"a".retainCount, (long)tagged.retainCount, (long)[[heap copy] retainCount]);
        CFTypeRef held = CFBridgingRetain(leaf);
        NSLog(@"%ld", CFGetRetainCount(held));
        CFBridgingRelease(held);
        [leaf release];
        NSLog(@"the pool ends");
    }
    return 0;
}
