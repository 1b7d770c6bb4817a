int calls;

int add(int a, int b, int c) {
    calls++;
    return a + b + c;
}

int main(void) {
    int one = 1, two = 2;
    add(one, // @first
        two, // @second
        add(one, one, one)); // @third
    return calls; // @last
}
