static int total;

static int add(int a,
               int b)
{
    int sum = a + b;

    total += sum;
    return sum;
}

void idle(void) {
}

int main(void) {
    int unset;
    for (int i = 0; i < 4; i++) {
        add(i, 1);
    }
    idle();
    return total;
}
