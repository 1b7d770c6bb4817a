#import "Parrot.h"

@implementation HomeViewController
- (void)viewDidLoad {
    [super viewDidLoad];
    Parrot *parrot = [Parrot new];
    NSLog(@"%d words", [parrot words]);
    [parrot squawk];
}
@end

@implementation Parrot
- (int)words { return 3; }
+ (BOOL)resolveInstanceMethod:(SEL)sel {
    return class_addMethod(self, sel, (IMP)speak, "v@:");
}
void speak(id self, SEL _cmd) {
    NSLog(@"%@ on %@", NSStringFromSelector(_cmd), [self superclass]);
}
