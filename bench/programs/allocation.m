#import <Foundation/Foundation.h>

@interface Node : NSObject {
@public
    long value;
    Node *next;
}
- (instancetype)initWithValue:(long)number next:(Node *)rest;
@end

@implementation Node
- (instancetype)initWithValue:(long)number next:(Node *)rest {
    if ((self = [super init])) {
        value = number;
        next = rest;
    }
    return self;
}
@end

int main(void) {
    long total = 0;
    for (long round = 0; round < 200000; round++) {
        Node *list = nil;
        for (long i = 0; i < 10; i++) list = [[Node alloc] initWithValue:round + i next:list];
        total += list->value;
    }
    printf("%ld\n", total);
    return 0;
}
