#import <Foundation/Foundation.h>

static void note(const char **what) { printf("cleanup %s\n", *what); }

static int nested(int how) {
    for (int i = 0; i < 2; i++) {
        @try {
            @try {
                const char *scoped __attribute__((cleanup(note))) = "scoped";
                if (how == 0) return ({ if (i == 0) continue; 10; });
                if (how == 1) goto out;
                if (how == 2) @throw @"thrown";
                break;
            } @finally {
                printf("inner %d\n", i);
            }
        } @finally {
            printf("outer %d\n", i);
        }
    }
    return 30;
out:
    return 20;
}

static int overridden(void) {
    @try {
        return 1;
    } @finally {
        return 2;
    }
}

static int deep(int n) {
    id local = [NSObject new];
    __weak id unregistered = local;
    @synchronized (local) {
        if (n == 0) @throw @"bottom";
        return deep(n - 1) + 1;
    }
}

int main(void) {
    for (int how = 0; how < 4; how++) {
        @try {
            printf("got %d\n", nested(how));
        } @catch (NSString *text) {
            printf("caught %s\n", text.UTF8String);
        }
    }
    printf("%d\n", overridden());
    printf("%d\n", 1 + ({
        int result = 0;
        @try { deep(5000); } @catch (...) { result = 6; }
        result;
    }));
    return 0;
}
