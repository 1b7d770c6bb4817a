#include <string.h>

static void fill(void) {
    char room[8];
    memset(room, 'A', 64);
}

int main(void) {
    fill();
    return 0;
}
