#import <Foundation/Foundation.h>

int main(void) {
    @autoreleasepool {
        NSArray *cities = @[@"Lisbon", @"Oslo", @"Buenos Aires", @"Kuala Lumpur"];
        NSMutableArray<NSDictionary *> *rows = [NSMutableArray array];
        for (long i = 0; i < 40000; i++) {
            [rows addObject:@{@"id": @(i), @"city": cities[i % 4], @"price": @(i * 7919 % 1000 / 4.0)}];
        }
        [rows sortUsingComparator:^(NSDictionary *a, NSDictionary *b) { return [a[@"price"] compare:b[@"price"]]; }];

        NSMutableString *text = [NSMutableString string];
        for (NSDictionary *row in rows) {
            NSString *city = [row[@"city"] uppercaseString];
            [text appendFormat:@"%@,%@,%.2f\n", row[@"id"], city, [row[@"price"] doubleValue]];
        }
        long total = 0;
        for (NSString *line in [text componentsSeparatedByString:@"\n"]) {
            if ([line containsString:@"OSLO"]) total += [line componentsSeparatedByString:@","][0].integerValue;
        }
        printf("%lu %ld\n", text.length, total);
    }
    return 0;
}
