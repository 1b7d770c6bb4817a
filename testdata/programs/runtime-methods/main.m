#import <Foundation/Foundation.h>
#import <objc/message.h>
#import <objc/objc-internal.h>
#import <objc/runtime.h>

typedef struct { long words[5]; } Crate;

@interface Dock : NSObject
- (Crate)stack:(Crate)crate times:(long)times;
- (long)sum:(long)a :(long)b :(long)c :(long)d :(long)e :(long)f :(long)g;
@end

@implementation Dock
- (const char *)label:(NSRange)range then:(void (^)(void))done list:(int (*)[4])list { return "dock"; }
- (int)depth { return 3; }
@end

static int seven(id self, SEL _cmd) { return 7; }

int main(void) {
    Method label = class_getInstanceMethod([Dock class], @selector(label:then:list:));
    printf("%u arguments, returns %s:", method_getNumberOfArguments(label), method_copyReturnType(label));
    for (unsigned i = 0; i < 6; i++) printf(" %s", method_copyArgumentType(label, i));
    char cut[5] = "....";
    method_getArgumentType(label, 2, cut, 3);
    printf("\ncut to %s, and nil has %u\n", cut, method_getNumberOfArguments(NULL));

    Dock *dock = [Dock new];
    IMP stack = imp_implementationWithBlock(^(id self, Crate crate, long times) {
        crate.words[4] *= times * [self depth];
        return crate;
    });
    class_addMethod([Dock class], @selector(stack:times:), stack, "");
    class_addMethod([Dock class], @selector(sum:::::::), imp_implementationWithBlock(^(id self, long a, long b, long c, long d, long e, long f, long g) {
        return a + b + c + d + e + f * 100 + g * 1000;
    }), "");
    printf("a struct in memory: %ld\n", [dock stack:(Crate){{0, 0, 0, 0, 5}} times:2].words[4]);
    printf("arguments on the stack: %ld\n", [dock sum:1 :2 :3 :4 :5 :6 :7]);
    BOOL had = imp_getBlock(stack) != nil, removed = imp_removeBlock(stack);
    printf("block %d, removed %d, again %d\n", had, removed, imp_removeBlock(stack));

    Method depth = class_getInstanceMethod([Dock class], @selector(depth));
    printf("invoked %d\n", ((int (*)(id, Method))method_invoke)(dock, depth));
    SEL names[] = {@selector(depth), sel_registerName("height")};
    IMP imps[] = {(IMP)seven, (IMP)seven};
    const char *types[] = {"i@:", "i@:"};
    uint32_t failures;
    SEL *failed = class_addMethodsBulk([Dock class], names, imps, types, 2, &failures);
    printf("%u not added: %s\n", failures, sel_getName(failed[0]));
    class_replaceMethodsBulk([Dock class], names, imps, types, 2);
    printf("replaced %d\n", [dock depth]);

    SEL absent = sel_registerName("absent");
    printf("missing %d %d\n", class_getMethodImplementation([Dock class], absent) == (IMP)_objc_msgForward,
           class_getMethodImplementation_stret([Dock class], absent) == (IMP)_objc_msgForward_stret);
    printf("%s %s %d\n", sel_getName(NULL), class_getName(Nil), sel_isMapped((SEL)(void *)strdup("depth")));
    return 0;
}
