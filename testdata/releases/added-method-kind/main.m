#import <Foundation/Foundation.h>
#import <objc/message.h>
#import <objc/runtime.h>

static void greet(id self, SEL _cmd) { printf("called as %s\n", sel_getName(_cmd)); }

int main(void) {
    Class cls = objc_allocateClassPair([NSObject class], "Made", 0);
    class_addMethod(cls, @selector(added), (IMP)greet, "v@:");
    objc_registerClassPair(cls);
    Method added = class_getInstanceMethod(cls, @selector(added));
    struct objc_method_description *description = method_getDescription(added);
    printf("%s %s\n", sel_getName(description->name), description->types); // @stop
    @autoreleasepool {
        ((void (*)(id, Method))method_invoke)([cls new], added);
    }
    objc_disposeClassPair(cls);
    return 0;
}
