#include <stdlib.h>
struct Big { long a, b, c; };
static double half(int n) { return n / 2.0; }
static const char *word(void) { return "word"; }
static struct Big big(void) { struct Big b = {1, 2, 3}; return b; }
static void quiet(int *p) {
    *p = 1;
    *p = 2;
}
static char initial(void) {
    return 'q';
}
static int inner(int n) {
    return n + 1;
}
static int outer(int n) {
    return inner(n) * 2;
}
int main(int argc, char **argv) {
    int n = 0;
    double d = half(5);
    const char *w = word();
    struct Big b = big();
    quiet(&n);
    char c = initial();
    n += outer(1);
    n += outer(2);
    if (argc > 1)
        exit(n);
    return n + 256;
}
