#import <Foundation/Foundation.h>
#import <objc/runtime.h>

typedef uint32_t mask_t;
struct object_head { void *isa; };
struct cache_head {
    uintptr_t word;
    static constexpr uintptr_t maskShift = 48;
    static const int limit;
    enum { Initial = 4 };
    mask_t mask() const { return word >> maskShift; }
    mask_t capacity() const { return mask() ? this->mask() + 1 : 0; }
    static int twice(int n) { return 2 * n; }
private:
    uintptr_t rest;
};
const int cache_head::limit = 7;
struct class_head : object_head {
    Class superclass;
    cache_head cache;
    struct inner { int n; };
public:
    class_head *parent();
    uintptr_t &word() { return cache.word; }
    int pick(int) { return 1; }
    int pick(double) { return 2; }
};
class_head *class_head::parent() { return (__bridge class_head *)superclass; }
struct Left { long l; long left() { return l; } };
struct Right { long r; long right() { return r; } };
struct Both : Left, Right { long sum() { return left() + right() + r; } };

extern "C" void bump(int &n, const long &by) { n += by; }

@interface Words : NSObject
@end
@implementation Words
+ (int)not { return 1; }
+ (int)and:(int)a or:(int)b { return a and not b; }
@end
#if not defined(UNDEFINED) and (1 or 0)
#define SPELLED(x) #x
#endif

int main() {
    int bits = compl 0 bitand 6;
    bits xor_eq 3, bits or_eq 8, bits and_eq 12 bitor 1;
    EXPECT(bits == 13 and (bits xor 1) not_eq 13 and not (0 or false) and sizeof SPELLED(and) == 4);
    EXPECT([Words not] and [Words and:1 or 0 or:0] and [Words respondsToSelector:@selector(and:or:)]);
    class_head *cls = (__bridge class_head *)[NSMutableArray class];
    EXPECT(cls->parent() == (__bridge void *)[NSArray class] && cls->parent()->isa != nullptr);
    class_head fake = {};
    fake.cache.word = NULL;
    fake.word() = 3ul << cache_head::maskShift;
    EXPECT(fake.cache.capacity() == cache_head::Initial && cache_head::twice(cache_head::limit) == 14 && fake.pick(1) == 1 && fake.pick(1.0) == 2);
    class_head::inner nested = {1};
    int &alias = nested.n;
    bump(alias, 2);
    EXPECT(nested.n == 3 && &alias == &nested.n && sizeof('a') == 1 && sizeof(1 < 2) == 1);
    Both both;
    both.l = 1, both.r = 2;
    Right *right = &both, *none = (Both *)nullptr;
    auto back = static_cast<Both *>(right);
    EXPECT(both.sum() == 5 && right->right() == 2 && back == &both && !none && reinterpret_cast<char *>(right) - (char *)&both == 8);
    DONE;
}
