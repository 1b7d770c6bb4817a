#include <objc/message.h>
#include <objc/objc-gdb.h>
#include <objc/runtime.h>
#include <ptrauth.h>
#include <stdio.h>

static id send(id receiver, const char *name) { return ((id (*)(id, SEL))objc_msgSend)(receiver, sel_registerName(name)); }

static int isPlain(id object) { return ptrauth_strip(*(Class *)object, ptrauth_key_process_independent_data) == object_getClass(object); }

int main(void) {
    id object = send((id)objc_getClass("NSObject"), "new"), queueLike = send((id)objc_getClass("OS_object"), "new");
    printf("%s has a plain isa: %d\n", object_getClassName(object), isPlain(object));
    printf("%s has a plain isa: %d\n", object_getClassName(queueLike), isPlain(queueLike));
    printf("packed %d\n", (*(uintptr_t *)object & objc_debug_isa_magic_mask) == objc_debug_isa_magic_value);
    return 0;
}
