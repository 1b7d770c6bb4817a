#import <Foundation/Foundation.h>

@interface Relay : NSObject
@property (weak) id next;
@end
@implementation Relay
- (id)forwardingTargetForSelector:(SEL)sel { return self.next; }
@end

int main(void) {
    Relay *first = [Relay new], *second = [Relay new];
    first.next = second;
    second.next = @"four";
    NSUInteger total = 0;
    for (int i = 0; i < 6000; i++) total += [(id)first length];
    printf("%lu\n", total);
    second.next = first;
    [(id)first length]; // @cycle
}
