#include <stddef.h>
#include <stdio.h>

struct Impl {
    void *isa;
    int flags = 0;
    Impl(void *kind, int extra = 0) : isa(kind), flags{extra} { flags |= 1; }
};
union Isa {
    Isa() {}
    explicit constexpr Isa(long value) : bits(value) {}
    long bits;
};
struct Plain { long a; char b; };
class Closed { long a; public: char b; };
class Shut { long a; char b; };
struct OnShut : Shut { int last; };
#ifdef __arm64__
static_assert(sizeof(OnShut) == 24, "C++11 decides");
#else
static_assert(sizeof(OnShut) == 16, "C++03 decides");
#endif
struct Holder { Closed closed[1]; char b; };
struct OnImpl : Impl { int last; };
struct OnPlain : Plain { int last; };
struct OnClosed : Closed { int last; };
struct OnHolder : Holder { int last; };
static_assert(sizeof(OnImpl) == 16 && sizeof(OnPlain) == 24 && sizeof(OnClosed) == 16 && sizeof(OnHolder) == 24, "tail padding");

int main() {
    long words[2] = {0, 5};
    Impl copy = *(Impl *)words;
    Isa caf\u00e9;
    café.bits = 6;
    printf("%d %ld\n", copy.flags, café.bits);
}
