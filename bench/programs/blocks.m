#import <Foundation/Foundation.h>

static NSArray *map(NSArray *numbers, long (^change)(long)) {
    NSMutableArray *changed = [NSMutableArray array];
    for (NSNumber *number in numbers) [changed addObject:@(change(number.longValue))];
    return changed;
}

int main(void) {
    NSMutableArray *numbers = [NSMutableArray array];
    for (long i = 0; i < 1000; i++) [numbers addObject:@(i)];
    NSMutableDictionary *last = [NSMutableDictionary dictionary];
    __block long total = 0;
    for (long round = 0; round < 1000; round++) {
        @autoreleasepool {
            NSArray *changed = map(numbers, ^(long n) { return (n * 7 + round) % 500; });
            [changed enumerateObjectsUsingBlock:^(NSNumber *number, NSUInteger i, BOOL *stop) {
                total += number.longValue + i;
                last[number] = @(round);
            }];
        }
    }
    printf("%ld %lu\n", total, last.count);
    return 0;
}
