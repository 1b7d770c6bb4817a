static int one(void) {
    return 1;
}

static int two(void) {
    int a = one();
    int b = one();
    return a + b;
}

// Three is
// a little
// further on.
static int three(void) {
    int a = two();
    int b = one();
    a += b;
    a -= b;
    a += b;
    return a;
}

int main(void) {
    int x = three();
    x++;
    x--;
    x++;
    x--;
    return x;
}
