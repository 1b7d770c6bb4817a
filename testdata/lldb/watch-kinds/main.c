int level = 1, seen;
struct { short low, high; } range = {1, 2};
double ratio = 0.5;
char letter = 'a';
int *cursor;

static void local(void) {
    int mine = 1;
    mine = 2;
    mine = 3;
}

int main(void) {
    level = 1;
    level = 2;
    seen = level;
    range.high = 9;
    ratio *= 3;
    letter++;
    cursor = &level;
    *cursor = 5;
    level = 6;
    level = 7;
    local();
    return 0;
}
