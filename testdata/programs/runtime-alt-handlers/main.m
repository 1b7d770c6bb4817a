#import <Foundation/Foundation.h>
#import <objc/objc-exception.h>

static void say(id unused, void *text) { puts(text); }

static void toss(void) {
    @try {
        objc_addExceptionHandler(say, "passing the inner @try");
        @throw @"ball";
    } @catch (NSNumber *number) {
        puts("not reached");
    }
}

int main(void) {
    printf("outside any @try: %lu\n", objc_addExceptionHandler(say, "never"));
    @try {
        objc_removeExceptionHandler(objc_addExceptionHandler(say, "removed"));
        objc_addExceptionHandler(say, "reaching the outer @try");
        toss();
    } @catch (NSString *text) {
        puts("caught");
    }
    return 0;
}
