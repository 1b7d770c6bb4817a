#include <stdarg.h>
#include <stdio.h>

static void note(int *which) { printf("cleanup %d\n", *which); }
#define SCOPED(name, n) int name __attribute__((cleanup(note))) = n
#define TRY(x) ({ SCOPED(inner, 90); int got = (x); if (got < 0) return -got; got; })

static int add(int a, int b) {
    SCOPED(outer, 1);
    return TRY(a) + TRY(b);
}

typedef struct { float x, y, z; } Vec;
typedef struct { long a, b, c; } Big;
typedef struct { char tag; double weight; } Mixed;

static double total(int count, ...) {
    va_list list;
    va_start(list, count);
    double sum = 0;
    while (count--) {
        Vec v = va_arg(list, Vec);
        Big b = va_arg(list, Big);
        Mixed m = va_arg(list, Mixed);
        sum += v.x + v.z + b.c + m.tag + m.weight + va_arg(list, int) + va_arg(list, double);
    }
    va_end(list);
    return sum;
}

static long many(char a, short b, int c, long d, char e, short f, int g, long h, char i, short j, char k, Big big, int l) {
    big.a = 0;
    return a + b + c + d + e + f + g + h + i + j + k + big.b + l;
}

int main(void) {
    printf("%d\n", add(2, 3));
    printf("%d\n", add(2, -7));
    for (int i = 0; i < 4; i++) {
        SCOPED(turn, 10 + i);
        printf("value %d\n", ({ if (i == 0) continue; if (i == 2) goto out; ({ if (i == 9) break; i * 5; }); }));
    }
out:;
    int again = 0;
top:;
    {
        SCOPED(back, 20 + again);
        char room[16 + again];
        if (sizeof room < 18 && ++again) goto top;
    }
    Vec v = {1.5f, 0, 2};
    Big b = {1, 2, 30};
    Mixed m = {4, 0.25};
    printf("%g\n", total(4, v, b, m, 1, 0.5, v, b, m, 2, 0.5, v, b, m, 3, 0.5, v, b, m, 4, 0.5));
    printf("%ld", many(-1, -2, 3, 4, 5, 6, 7, 8, -9, -10, 11, b, 12));
    printf(" %ld\n", b.a);
    return 0;
}
