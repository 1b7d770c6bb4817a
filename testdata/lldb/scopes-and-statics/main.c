#include <stdarg.h>
int value = 1;
static int hidden = 2;
const int fixed = 3;
extern int later;
typedef int (*Visit)(int);
static int counter(void) {
    static int count = 10;
    return ++count + hidden + fixed + later;
}
int later = 4;
static int shadow(int value) {
    int result = value;
    for (int value = 0; value < 2; value++) {
        int inner = value * 10;
        result += inner;
    }
    return result;
}
static int apply(Visit visit, int n) { return visit(n); }
static int total(int count, ...) {
    va_list list;
    va_start(list, count);
    int sum = 0;
    while (count--)
        sum += va_arg(list, int);
    va_end(list);
    return sum;
}
static int sized(int n) {
    int items[n];
    for (int i = 0; i < n; i++) items[i] = i;
    return items[n - 1];
}
static int many(int a, int b, int c, int d, int e, int f, int g, int h, double x, char last) {
    return a + h;
}
int main(int argc, const char *argv[]) {
    struct Local { int q; } local = {5};
    enum { Red, Green } colour = Green;
    struct { int u, v; } unnamed = {1, 2};
    counter();
    apply(shadow, 7);
    total(2, 3, 4);
    sized(3);
    many(1, 2, 3, 4, 5, 6, 7, 8, 9.5, 'z');
    return argc;
}
