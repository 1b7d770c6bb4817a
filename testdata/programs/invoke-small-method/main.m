#import <Foundation/Foundation.h>
#import <objc/message.h>
#import <objc/runtime.h>

@interface Scale : NSObject
@end

@implementation Scale
- (double)times:(int)count by:(double)factor {
    printf("%s\n", sel_getName(_cmd));
    return count * factor;
}
@end

static double sum(id self, SEL _cmd, int count, double factor) { return count + factor; }

int main(void) {
    double (*invoke)(id, Method, int, double) = (void *)method_invoke;
    Method method = class_getInstanceMethod([Scale class], @selector(times:by:));
    Scale *scale = [Scale new];
    printf("%g\n", invoke(scale, method, 3, 1.5));
    method_setImplementation(method, (IMP)sum);
    printf("%g\n", invoke(scale, method, 3, 1.25));
}
