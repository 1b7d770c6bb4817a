#import <Foundation/Foundation.h>
#import <Block.h>

@interface Cup : NSObject
@property (retain) Cup *kept;
@property (nonatomic, retain) Cup *quick;
@property (assign) Cup *loose;
@end
@implementation Cup
- (void)dealloc { NOTE("d"); self.kept = nil; [_quick release]; [super dealloc]; }
- (id)undeclared:(long)n { return (id)(n + 1); }
@end

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    Cup *a = [Cup new], *b = [Cup new];
    a.kept = a.quick = a.loose = b;
    EXPECT(b.retainCount == 3);
    EXPECT(a.kept == b && b.retainCount == 4 && a.quick == b && b.retainCount == 4);
    EXPECT((long)[(NSObject *)a undeclared:1] == 2);
    __block Cup *uncounted = a;
    void (^block)(void) = ^{ (void)b, (void)uncounted; };
    EXPECT(b.retainCount == 4);
    block = Block_copy(block);
    EXPECT(b.retainCount == 5 && a.retainCount == 1);
    Block_release(block);
    [a release]; NOTED("d");
    [b release]; NOTED("");
    [pool drain]; NOTED("d");
    DONE;
}
