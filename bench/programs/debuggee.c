struct Point { int x, y; };

long rounds = 1, total, watched;
struct Point points[4] = {{1, 2}, {3, 4}, {5, 6}, {7, 8}};

void visit(long i) {
    total += i;
}

void done(void) {
}

void start(int seed) {
    for (long i = 0; i < rounds; i++) {
        visit(i);
        watched = i + seed;
    }
    done();
}

int main(void) {
    start(7);
    return 0;
}
