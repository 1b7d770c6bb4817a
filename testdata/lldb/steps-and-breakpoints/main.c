#include <stdlib.h>
int calls;
static int add(int a, int b) {
    calls++;
    return a + b;
}
static void leave(void) { exit(3); }
static int spin(int n) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += add(i, 1);
    return sum;
}
int main(void) {
    int result = spin(3);
    result += spin(2);
    if (result < 0) leave();
    return result;
}
