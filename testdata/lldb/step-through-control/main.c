static int count;

static void nothing(void) {
}

static int twice(int n) { return 2 * n; }

static int sign(int n) {
    if (n < 0)
        return -1;
    else if (n > 0) {
        return 1;
    }
    return 0;
}

static void bump(void) {
    count++;
}

static int fact(int n) {
    if (n <= 1)
        return 1;
    return n * fact(n - 1);
}

int main(void) {
    int unset;
    int sum = 0;
    for (int i = 0; i < 2; i++) {
        if (i == 0)
            continue;
        sum += i;
    }
    while (sum < 3)
        sum++;
    do {
        sum--;
    } while (sum > 1);
    switch (sum) {
    case 0:
        sum = 10;
        break;
    case 1:
        sum = 20;
    default:
        sum++;
    }
    nothing();
    sum = twice(twice(sum));
    sum += sign(sum);
    bump();
    sum = sum > 3 ? twice(1) : twice(2);
    sum += fact(3);
    return sum;
}
