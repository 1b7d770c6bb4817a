#import <Foundation/Foundation.h>

@interface Tag : NSObject {
@public
    const char *name;
}
@end

@implementation Tag
- (void)dealloc { printf("  -%s\n", name); }
@end

static Tag *make(const char *name) {
    Tag *tag = [Tag new];
    tag->name = name;
    return tag;
}

typedef struct { Tag *first; int n; Tag *second; } Pair;

static Pair swapped(Pair pair) { return (Pair){pair.second, pair.n, pair.first}; }
static void fill(Tag **out) { *out = make("filled"); }
static void use(id a, id b) { printf("  use\n"); }
static void eat(id __attribute__((ns_consumed)) tag) { printf("  eat\n"); }

static int early(int which) {
    Tag *outer = make("outer");
    for (;;) {
        Tag *inner = make("inner");
        if (which) return which;
        break;
    }
    printf("  after the loop\n");
    return 0;
}

int main(void) {
    puts("temporaries");
    use(make("a"), make("b"));
    use(early(0) ? make("no") : make("yes"), nil);
    (void)(make("dropped"), use(nil, nil));
    puts("return");
    early(1);
    puts("assignment");
    {
        Tag *tag = make("old");
        __weak Tag *watcher = tag;
        tag = make("new");
        printf("  watcher %d\n", watcher != nil);
        Tag *several[2] = {make("0"), make("1")};
        eat(make("eaten"));
    }
    puts("struct");
    {
        Pair pair = {make("first"), 1, nil};
        Pair other = swapped(pair);
        pair = (Pair){0};
        printf("  %s\n", other.second->name);
    }
    puts("writeback");
    {
        Tag *tag;
        @autoreleasepool {
            fill(&tag);
        }
        printf("  %s\n", tag->name);
    }
    puts("block");
    void (^kept)(void);
    {
        Tag *held = make("held");
        __block Tag *shared = make("shared");
        __weak Tag *weak = held;
        kept = ^{
            ^{ shared = make("replaced"); }();
            printf("  %s %d\n", held->name, weak == held);
        };
    }
    kept();
    puts("drop");
    kept = nil;
    puts("bridge");
    void *raw = (__bridge_retained void *)make("bridged");
    puts("  still there");
    (void)(__bridge_transfer Tag *)raw;
    puts("end");
    return 0;
}
