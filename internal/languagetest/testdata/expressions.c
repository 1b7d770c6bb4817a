#include <limits.h>
#include <stdarg.h>
#include <stdint.h>
struct Bits { unsigned small : 3; int sign : 4; unsigned full : 32; unsigned long wide : 40; _Bool on : 1; };
struct __attribute__((packed)) Packed { char tag; unsigned long across : 60; int rest : 9; };
struct Small { char a; short b; };
struct Floats { float x, y, z; };
struct Mixed { double d; long n; };
struct Large { long items[5]; };
enum Mode { Off, On };

struct Small small(struct Small s) { s.b++; return s; }
struct Floats floats(struct Floats f, float by) { return (struct Floats){f.x * by, f.y * by, f.z * by}; }
struct Mixed mixed(int n, struct Mixed m) { m.n += n; return m; }
struct Large large(struct Large l) { l.items[4] *= 2; return l; }
long many(char a, short b, int c, long d, char e, short f, int g, long h, char i, short j, double k, int l) { return a + b + c + d + e + f + g + h + i + j + k + l; }
int old();
int twice(int n) { return 2 * n; }
int (*choose(int which))(int) { return which ? twice : 0; }
int old(int a, double b) { return a + b; }

double total(const char *kinds, va_list list) {
    double sum = 0;
    for (; *kinds; kinds++)
        sum += *kinds == 'i' ? va_arg(list, int) : *kinds == 'd' ? va_arg(list, double) : *kinds == 'm' ? va_arg(list, struct Mixed).d : va_arg(list, struct Large).items[4];
    return sum;
}
double sumTwice(const char *kinds, ...) {
    va_list list, copy;
    va_start(list, kinds);
    va_copy(copy, list);
    double sum = total(kinds, list) + total(kinds, copy);
    va_end(list);
    return sum;
}

int main(void) {
    signed char c = -1; unsigned char uc = 255; unsigned u = 1; long l = -1; float f = 0.1f; _Bool b = 0; enum Mode mode = On;
    EXPECT(c < uc && !(c < u) && l < u && uc + 1 == 256 && ~uc == -256 && -u == UINT_MAX && (c >> 1) == -1 && (uc << 24) < 0);
    EXPECT(IS(int, c + c) && IS(unsigned, c + u) && IS(long, l + u) && IS(unsigned long long, 1ll + 1ul) && IS(float, f * l) && IS(int, 'a') && IS(int, u < l));
    EXPECT(IS(long, 2147483648) && IS(unsigned, 0x80000000) && IS(int, c << l) && IS(unsigned, mode + 0) && IS(int, On) && IS(double, 1 ? 1 : 2.0));
    EXPECT(-7 / 2 == -3 && -7 % 3 == -1 && f != 0.1 && (int)-2.9 == -2 && (unsigned long)1e19 == 10000000000000000000u && (float)16777217 == 16777216 && (double)ULONG_MAX > 0);
    EXPECT((uc += 2) == 1 && (uc -= 2.5 - 2) == 0 && (c *= 200) == 56 && (u <<= 31) == 0x80000000 && (l /= 2u) == 0 && (f += 1) > 1);
    EXPECT(++b == 1 && ++b == 1 && b-- == 1 && b == 0 && --b == 1 && (b = 0.1) == 1 && (b = 256) == 1);

    struct Bits bits = {7, -8, UINT_MAX, -1, 1};
    EXPECT(bits.small - 8 < 0 && bits.full - 1 > 0 && (unsigned)bits.small - 8 > 0 && bits.wide == 0xffffffffff && bits.wide + 1 == 0x10000000000);
    EXPECT(++bits.small == 0 && bits.sign-- == -8 && bits.sign == 7 && (bits.sign = 9) == -7 && (bits.small = 13) == 5 && (bits.on = 2) == 1 && (bits.small /= -1) == 3);
    struct Packed packed = {1, 0x0fedcba987654321, -200};
    packed.across++;
    EXPECT(sizeof packed == 10 && packed.across == 0x0fedcba987654322 && packed.rest == -200 && packed.tag == 1);

    int grid[3][4] = {{1}, {2, 3}, {4, 5, 6}}, (*row)[4] = grid, *p = grid[2], i = 0;
    EXPECT((*++row)[1] == 3 && 2[p] == 6 && *(1 + p) == 5 && p - *grid == 8 && (char *)(row + 1) - (char *)row == 16 && sizeof *row == 16 && p > *row);
    p[i++] += 10, p -= 4u, p += (signed char)-4;
    EXPECT(i == 1 && grid[2][0] == 14 && *p == 1 && (void *)p + 4 == p + 1 && &*p == p && (0 ?: 5) == 5 && (i++ ?: 9) == 1 && i == 2);
    EXPECT((0 && i++) == 0 && (1 || i++) == 1 && i == 2 && sizeof i++ == 4 && i == 2 && (i, 3) == 3 && !0.0 && (0.5 && p));

    EXPECT(small((struct Small){1, 2}).b == 3 && floats((struct Floats){1, 2, 3}, 2).z == 6 && mixed(1, mixed(2, (struct Mixed){0.5, 1})).n == 4);
    struct Large big = {{1, 2, 3, 4, 5}}, other;
    other = big = large(large(big));
    EXPECT(other.items[4] == 20 && large(big).items[4] == 40 && big.items[4] == 20 && (i ? big : other).items[0] == 1);
    EXPECT(many(1, 2, 3, 4, 5, 6, 7, 8, -9, 10, 11.5, 12) == 60 && choose(1)(4) == 8 && (**twice)(1) == 2 && old((char)1, 2.0f) == 3);
    EXPECT(sumTwice("idmlidiiiiii", 1, 0.5f, (struct Mixed){2, 0}, big, (char)3, 4.0, 1, 1, 1, 1, 1, 1) == 73);

    __auto_type deduced = &grid[1];
    __typeof__(*deduced) same;
    EXPECT(sizeof same == 16 && __builtin_types_compatible_p(const int, int) && !__builtin_types_compatible_p(long, long long) && _Alignof(struct Mixed) == 8);
    EXPECT(({ int t = 2; t *= t; t + 1; }) == 5 && __builtin_choose_expr(1, 1, "") == 1 && __builtin_constant_p(3 * 4) && __builtin_expect(i, 0) == 2);
    EXPECT(__builtin_popcount(u | 5) == 3 && __builtin_clzl(i) == 62 && __builtin_ctz(u) == 31 && __builtin_ffs(i) == 2 && __builtin_bswap32(u) == 0x80 && __builtin_bswap16(0x1234) == 0x3412);
    EXPECT(__builtin_isnan(__builtin_nan("")) && __builtin_isinf(-__builtin_inff()) && __builtin_isfinite(f) && __builtin_signbit(-0.0) && __builtin_strlen("abc") == 3);
    int sum; unsigned long product; long signedProduct;
    EXPECT(__builtin_add_overflow(INT_MAX, i, &sum) && sum == INT_MIN + 1 && !__builtin_sub_overflow(-5, i, &sum) && __builtin_sub_overflow(INT_MIN, i, &sum));
    EXPECT(__builtin_mul_overflow(1ul << 63, 2, &product) && !__builtin_mul_overflow(0, 2, &product) && __builtin_mul_overflow(-1, LONG_MIN, &signedProduct) && !__builtin_mul_overflow(-1, 7, &signedProduct));

    _Atomic int atomic = 1;
    int expected = 0, plain = 4;
    EXPECT(__c11_atomic_fetch_add(&atomic, 2, 0) == 1 && !__c11_atomic_compare_exchange_strong(&atomic, &expected, 9, 0, 0) && expected == 3 && ++atomic == 4);
    EXPECT(__sync_bool_compare_and_swap(&plain, 4, 5) && __sync_add_and_fetch(&plain, 1) == 6 && __atomic_exchange_n(&plain, 7, 0) == 6 && __atomic_load_n(&plain, 0) == 7);
    EXPECT(!strcmp(__func__, "main") && !strcmp(__PRETTY_FUNCTION__, "int main(void)") && '\377' == -1 && 'ab' == 0x6162 && sizeof u"ab" == 6);
    DONE;
}
