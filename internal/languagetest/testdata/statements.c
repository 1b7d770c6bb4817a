void leave(const char **name) { NOTE(*name); }
#define GUARD(name) const char *name __attribute__((cleanup(leave))) = #name

int started;
__attribute__((constructor(200))) void second(void) { started = started * 10 + 2; }
__attribute__((constructor(101))) void first(void) { started = 1; }
int renamed(void) __asm__("_other");
int renamed(void) { return 5; }
static inline int square(int n) { return n * n; }

int classify(long n) {
    switch (n) {
    default: n = -n;
    case 1: return n;
    case -5 ... -2: return 100;
    case 1L << 40: { int inner = 7; return inner; }
    case 'a' ... 'z':;
    }
    return 0;
}

int duff(int count) {
    int done = 0, rounds = (count + 3) / 4;
    switch (count % 4) {
    case 0: do { done++;
    case 3:      done++;
    case 2:      done++;
    case 1:      done++;
            } while (--rounds > 0);
    }
    return done;
}

int early(int n) {
    GUARD(a);
    for (int i = 0; i < 3; i++) {
        GUARD(b);
        if (i == 0) continue;
        { GUARD(c); if (n) goto out; }
        break;
    }
    return ({ GUARD(d); if (n == 0) return NOTE("r"), 1; 2; });
out:
    return 3;
}

int trace(int n, int matrix[n][n]) {
    int sum = 0;
    for (int i = 0; i < n; i++) sum += matrix[i][i];
    return sum + sizeof *matrix;
}

int main(void) {
    EXPECT(started == 12 && renamed() == 5 && square(3) == 9);
    EXPECT(classify(1) == 1 && classify(9) == -9 && classify(-3) == 100 && classify(1L << 40) == 7 && classify('q') == 0 && duff(7) == 7 && duff(8) == 8);
    EXPECT(early(0) == 1); NOTED("bcbrda");
    EXPECT(early(1) == 3); NOTED("bcba");

    int steps = 0;
    goto middle;
    while (steps < 10) {
        steps += 3;
    middle:
        if (++steps == 5) continue; else if (steps > 8) break;
    }
    do steps++; while (0);
    for (;;) switch (steps++) { case 10: continue; case 11: break; default: goto after; }
after:
    EXPECT(steps == 13);

    int n = 3;
    typedef int Row[n];
    int matrix[n][n++], (*rows)[3] = matrix;
    Row row;
    for (int i = 0; i < 9; i++) matrix[i / 3][i % 3] = i;
    EXPECT(sizeof row == 12 && sizeof(char[n][2]) == 8 && rows[2][1] == 7 && trace(3, matrix) == 24 && &matrix[2] - matrix == 2);
    EXPECT(((int (*)[n])matrix)[1][0] == 4);
    for (int i = 0; i < 20000; i++) { char big[1000 + n]; big[n] = i; }

    struct Inner { int a; } outer = {1};
    { struct Inner { char b[9]; } inner; int outer = sizeof inner; typedef long n; EXPECT(outer == 9 && sizeof(n) == 8); }
    { extern int started; enum { n = 2 }; EXPECT(outer.a + n == 3 && started == 12); }
    DONE;
}
