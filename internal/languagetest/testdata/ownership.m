#import <Foundation/Foundation.h>

@interface Token : NSObject { const char *name; }
@property (nonatomic) Token *next;
@property (nonatomic, weak) Token *back;
@end
@implementation Token
- (instancetype)initWithName:(const char *)text {
    if (!text) return nil;
    self = [super init];
    name = text;
    return self;
}
- (instancetype)initAsOther { return self = [[Token alloc] initWithName:"o"]; }
+ (Token *)newToken:(const char *)text { return [[self alloc] initWithName:text]; }
+ (Token *)newsworthy { return [self newToken:"w"]; }
+ (Token *)make __attribute__((ns_returns_retained)) { return [self newToken:"m"]; }
+ (BOOL)fill:(Token **)out { if (out) *out = [self newToken:"f"]; return out != NULL; }
+ (void)swallow:(Token *) __attribute__((ns_consumed)) token { NOTE("s"); }
- (void (^)(void))cycle:(BOOL)bare {
    __weak Token *weak = self;
    if (bare) return ^{ Token *self = weak; (void)self; NOTE(name); };
    return ^{ Token *self = weak; if (self) NOTE(self->name); };
}
- (void)dealloc { NOTE(name ?: "?"); }
@end
#define NEW(text) [Token newToken:text]

struct Holder { Token *first; int n; Token *more[2]; };
struct Holder pass(struct Holder h) { h.n++; return h; }
static Token *global;
typedef int (^Counter)(void);

Counter counter(void) {
    __block int calls = 0;
    Token *held = NEW("h");
    return ^{ return (void)held, ++calls; };
}

int thrower(int n) {
    @try {
        @synchronized (global) { @autoreleasepool { if (n) @throw n == 1 ? @"text" : (id)[NSException exceptionWithName:@"E" reason:nil userInfo:nil]; } }
        return 0;
    } @catch (NSException *e) {
        NOTE("e");
        @throw;
    } @catch (NSString *text) {
        return (int)text.length;
    } @finally {
        NOTE("F");
    }
}

int main(void) {
    { Token *a = NEW("a"), *b = NEW("b"); (void)a, (void)b; } NOTED("ba");
    NEW("t"); (void)NEW("v"); [Token make]; NOTED("tvm");
    { Token *a = NEW("a"); a = NEW("b"); NOTE("-"); a = a; } NOTED("a-b");
    { Token *a = NEW("a"); a.next = NEW("b"); a.next.back = a; } NOTED("ab");
    EXPECT(![[Token alloc] initWithName:NULL]); NOTED("?");
    (void)[[Token alloc] initAsOther]; NOTED("?o");
    __weak Token *weak;
    { Token *a = NEW("a"); weak = a; EXPECT(weak == a); } EXPECT(!weak); NOTED("a");
    @autoreleasepool { __autoreleasing Token *a = NEW("a"); (void)a; [Token newsworthy]; } EXPECT(strlen(trail) == 2); trail[0] = 0;
    @autoreleasepool { Token *out = NEW("x"); EXPECT([Token fill:&out] && ![Token fill:NULL]); NOTE("-"); } NOTED("x-f");
    [Token swallow:NEW("c")]; NOTED("sc");
    global = NEW("g"); global = nil; NOTED("g");
    for (int i = 0; i < 3; i++) { Token *a = NEW("l"); if (i == 0) continue; if (a) break; } NOTED("ll");
    { Token *pair[2] = {NEW("1"), NEW("2")}; (void)pair; } NOTED("21");
    { int n = 2; Token *row[n]; EXPECT(!row[1]); row[0] = NEW("1"); row[1] = NEW("2"); } NOTED("21");
    { struct Holder h = {NEW("p")}, copy = pass(h); h.first = nil; NOTE("-"); EXPECT(copy.n == 1); } NOTED("-p");
    { int yes = 1; Token *a = yes ? NEW("y") : global, *b = global ?: NEW("z"); NOTE("-"); (void)a, (void)b; } NOTED("-zy");
    { Token *a = ({ Token *inner = NEW("i"); inner; }); NOTE("-"); (void)a; } NOTED("-i");
    void *raw = (__bridge_retained void *)NEW("r"); NOTE("-"); (void)(__bridge_transfer Token *)raw; NOTED("-r");
    CFTypeRef cf = CFBridgingRetain(NEW("c")); NOTE("-"); CFRelease(cf); NOTED("-c");
    @autoreleasepool { NSArray *list = @[NEW("e")]; NOTE("-"); (void)list; } NOTED("-e");

    @autoreleasepool { void (^held)(void) = [NEW("k") cycle:YES], (^loose)(void) = [NEW("l") cycle:NO]; NOTE("-"); held(), loose(); } NOTED("l-kk");
    @autoreleasepool { Counter c = counter(), same = c; EXPECT(c() == 1 && same() == 2 && counter()() == 1); } NOTED("hh");
    {
        __block Token *shared = NEW("1");
        __block int depth = 0;
        const int limit = 3;
        __block __weak void (^again)(void);
        void (^recurse)(void) = ^{ if (++depth < limit) again(); else ^{ shared = NEW("2"); }(); };
        again = recurse;
        recurse();
        EXPECT(depth == 3);
    } NOTED("12");
    @autoreleasepool {
        NSMutableArray *blocks = [NSMutableArray new];
        for (int i = 0; i < 3; i++) [blocks addObject:^{ return i; }];
        EXPECT(((Counter)blocks[0])() == 0 && ((Counter)blocks[2])() == 2);
    }

    @autoreleasepool {
        EXPECT(thrower(0) == 0 && thrower(1) == 4); NOTED("FF");
        @try { thrower(2); } @catch (...) { NOTE("c"); } NOTED("eFc");
        for (int i = 0; i < 2; i++) { @try { if (i) break; continue; } @finally { NOTE("f"); } } NOTED("ff");
    }
    DONE;
}
