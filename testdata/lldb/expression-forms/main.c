#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
typedef struct Item { int id; struct Item *next; } Item;
enum Mode { Off, On };
#define LIMIT 10
static int add(int a, int b) { return a + b; }
static void nothing(void) {}
static float scale(float f, char c) { return f * c; }
static bool even(long n) { return n % 2 == 0; }
static Item *same(Item *item) { return item; }
static int crash(int *p) { return *p; }
int main(void) {
    Item item = {1, 0}, *pointer = &item;
    int n = 4, array[3] = {1, 2, 3};
    unsigned u = 1;
    uint8_t byte = 200;
    int64_t wide = -1;
    enum Mode mode = On;
    const char *s = "text";
    void *raw = &n;
    double d = 2.5;
    nothing(); free(malloc(strlen(s)));
    return add(1, scale(1, 2)) + even(2) + same(pointer)->id + crash(&n);
}
