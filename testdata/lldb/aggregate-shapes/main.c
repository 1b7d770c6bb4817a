#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
struct Empty {};
struct Text { char tag[4]; int n; };
struct Pointers { int *p; void *v; };
struct Voids { void *a; char *s; };
struct Callback { int (*f)(void); int n; };
struct Flexible { int n; int items[]; };
struct Holder { struct Empty e; int n; };
typedef struct { float r, g; } Pair;
typedef Pair Pairs[2];
typedef enum { Low = -1, Mid, High } Level;
enum Bits { One = 1, Two = 2, Both = 3, Eight = 8 };
union Mixed { char c; double d; uint8_t bytes[8]; };
struct Wide { unsigned a : 1; bool b : 1; char c : 4; long long d : 40; int : 3; Level l : 2; };
int seven(void) { return 7; }
int take(struct Text t, Pair p, struct Pointers q, Level l, bool b, char c, float f, void *v, int (*g)(void), union Mixed m, unsigned char u) {
    return t.n;
}
int main(void) {
    struct Empty empty;
    struct Text text = {"abc", 1};
    struct Pointers pointers = {0, 0};
    struct Voids voids = {0, "s"};
    struct Callback callback = {seven, 2};
    struct Holder holder = {{}, 4};
    Pairs pairs = {{1, 2}, {3, 4.5f}};
    Level levels[3] = {Low, Mid, 9};
    enum Bits bits = 11;
    union Mixed mixed = {.d = 2};
    struct Wide wide = {1, true, -2, -5, Low};
    int ten[10] = {0}, eleven[20] = {1};
    int *refs[2] = {0, 0};
    bool truths[2] = {true, false};
    char holes[8] = "a\0b";
    int8_t tiny[3] = {1, -2, 65};
    uint16_t shorts[2] = {1, 65535};
    const volatile int fixed = 3;
    const struct Text frozen = {"x", 2};
    char *const label = "label";
    size_t size = 5;
    long double big = 1.25L;
    int cube[2][1][2] = {{{1, 2}}, {{3, 4}}};
    int (*row)[2] = cube[1];
    struct Flexible *flexible = (struct Flexible *)cube;
    int (*functions[2])(void) = {seven, 0};
    return take(text, pairs[1], pointers, High, true, 'x', 0.5f, 0, seven, mixed, 200);
}
