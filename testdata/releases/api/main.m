#import <Foundation/Foundation.h>
#import <objc/runtime.h>
#import <objc/objc-internal.h>
#import <objc/objc-sync.h>

@interface Own : NSObject {
@public
    id *watched;
}
@end

@implementation Own
+ (id)alloc { puts("+alloc"); return [super alloc]; }
+ (BOOL)resolveInstanceMethod:(SEL)sel { printf("resolve %s\n", sel_getName(sel)); return NO; }
- (id)retain {
    if (watched) printf("during the store: %p\n", *watched);
    return [super retain];
}
@end

int main(void) {
    Own *own = [Own alloc];
    puts("new:");
    [Own new];

    puts("weak:");
    id weak = nil, strong = nil;
    objc_storeWeak(&weak, own);
    own->watched = &strong;
    objc_storeStrong(&strong, own);

    Protocol *first = objc_allocateProtocol("Twin"), *second = objc_allocateProtocol("Twin");
    SEL low = @selector(low), high = @selector(high);
    protocol_addMethodDescription(first, high, "v@:", YES, YES);
    protocol_addMethodDescription(first, low, "v@:", YES, YES);
    objc_registerProtocol(first);
    objc_registerProtocol(second);
    printf("protocol: %s\n", objc_getProtocol("Twin") == first ? "first" : "second");
    printf("its first method: %s\n", sel_getName(protocol_copyMethodDescriptionList(first, YES, YES, NULL)->name));

    puts("root:");
    objc_disposeClassPair(objc_allocateClassPair(Nil, "Root", 0));
    puts("end");
    return 0;
}
