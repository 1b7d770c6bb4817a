#import <Foundation/Foundation.h>

int main(void) {
    @autoreleasepool {
        enum { limit = 200 };
        int list[limit], count = 0, values[limit] = {0}, wrong = 0;
        bool members[limit] = {false};
        NSMutableArray *array = [NSMutableArray array];
        NSMutableDictionary *dictionary = [NSMutableDictionary dictionary];
        NSMutableIndexSet *indexes = [NSMutableIndexSet indexSet];
        srand(7);
        for (int step = 1; step < 4000; step++) {
            int at = rand() % (count + 1), key = rand() % limit;
            bool adds = rand() % 100 < (step < 2500 ? 60 : 30);
            if (adds && count < limit) {
                memmove(list + at + 1, list + at, (count++ - at) * sizeof(int));
                [array insertObject:@(list[at] = step) atIndex:at];
            } else if (at < count) {
                memmove(list + at, list + at + 1, (--count - at) * sizeof(int));
                [array removeObjectAtIndex:at];
            }
            values[key] = adds ? step : 0;
            dictionary[[NSString stringWithFormat:@"key number %d", key]] = adds ? @(step) : nil;
            if ((members[key] = adds)) [indexes addIndex:key]; else [indexes removeIndex:key];
            if (step % 50) continue;
            int i = 0, present = 0;
            for (NSNumber *number in array) wrong += number.intValue != list[i++];
            for (key = 0; key < limit; key++) {
                wrong += [dictionary[[NSString stringWithFormat:@"key number %d", key]] intValue] != values[key];
                wrong += [indexes containsIndex:key] != members[key];
                present += members[key];
            }
            wrong += i != count || dictionary.count != present || indexes.count != present;
        }
        NSLog(@"%d differences", wrong);
    }
    return 0;
}
