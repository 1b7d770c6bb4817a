#import <Foundation/Foundation.h>
#import <objc/runtime.h>

@interface Counter : NSObject
@property _Atomic(int) count;
@end
@implementation Counter
@end

int main(void) {
    Counter *counter = [Counter new];
    counter.count = 2;
    printf("%d %s %s\n", counter.count, method_getTypeEncoding(class_getInstanceMethod([Counter class], @selector(count))),
           method_getTypeEncoding(class_getInstanceMethod([Counter class], @selector(setCount:))));
}
