#import <Foundation/Foundation.h>

typedef long (^Step)(long);

static Step adder(long n) {
    return ^(long x) { return x + n; };
}

static Step compose(Step first, Step second) {
    return ^(long x) { return second(first(x)); };
}

static Step accumulator(void) {
    __block long sum = 0;
    return ^(long x) { return sum += x; };
}

int main(void) {
    long total = 0;
    for (long i = 0; i < 200000; i++) {
        @autoreleasepool {
            Step step = compose(adder(i), accumulator());
            total += step(1);
            total += step(2);
        }
    }
    printf("%ld\n", total);
    return 0;
}
