#include <stdio.h>

enum { size = 200 };
static long left[size][size], right[size][size], product[size][size];

int main(void) {
    for (int i = 0; i < size; i++) {
        for (int j = 0; j < size; j++) {
            left[i][j] = (i * 31 + j) % 17;
            right[i][j] = (i + j * 7) % 13;
        }
    }
    long check = 0;
    for (int i = 0; i < size; i++) {
        for (int j = 0; j < size; j++) {
            long sum = 0;
            for (int k = 0; k < size; k++) sum += left[i][k] * right[k][j];
            product[i][j] = sum;
            check = (check * 3 + sum) % 1000003;
        }
    }
    printf("%ld\n", check);
    return 0;
}
