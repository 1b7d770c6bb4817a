#import <Foundation/Foundation.h>

@interface Link : NSObject
@property (nonatomic, strong) Link *next;
@end

static int freed;

@implementation Link
- (void)dealloc { freed++; }
@end

int main(void) {
    Link *head = nil;
    for (int i = 0; i < 10000; i++) {
        Link *link = [Link new];
        link.next = head;
        head = link;
    }
    head = nil;
    printf("%d freed\n", freed);
    return 0;
}
