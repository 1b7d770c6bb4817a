#import <Foundation/Foundation.h>

typedef struct { short a; double b; } Pair;

int main(void) {
    @autoreleasepool {
        NSLog(@"%@ %@ %@ %@ %@ %@", @'a', @-7, @3.14f, @(1.0 / 3), @1e20, @(ULLONG_MAX));
        NSLog(@"%s %s %s %s %s %s", @(1).objCType, @(1L).objCType, @(1U).objCType, @(1.5f).objCType, @(1.5).objCType, @YES.objCType);
        NSLog(@"%@ %@ %@ %@", [@1 class], [@1.5 class], [@YES class], [[@1 class] superclass]);
        NSLog(@"%d %d %lu %.1f %d", @(3.9).intValue, @(300).charValue, @(-1).unsignedIntegerValue, @(2).floatValue, @(0.5).boolValue);
        NSLog(@"%d %d %d %lu", [@1 isEqual:@1.0], [@1 isEqual:@YES], [@1 isEqual:@"1"], @(1).hash);
        NSLog(@"%ld %ld %d", [@-1 compare:@(ULLONG_MAX)], [@2.5 compare:@2], @(LLONG_MIN).longLongValue == LLONG_MIN);
        NSLog(@"%d %d", [NSNumber numberWithInt:5] == @5, [NSNull new] == NSNull.null);

        Pair pair = {1, 2.5}, back;
        [[NSValue valueWithBytes:&pair objCType:@encode(Pair)] getValue:&back];
        NSLog(@"%d %.1f", back.a, back.b);
        NSValue *box = [NSValue valueWithRect:NSMakeRect(1, 2, 3.5, 4)];
        NSLog(@"%@ %@", box, [NSValue valueWithRange:NSMakeRange(1, 2)]);
        NSLog(@"%g %@", CGRectGetMaxX(box.rectValue), NSStringFromPoint([NSValue valueWithPoint:CGPointMake(5, 6)].pointValue));
        NSLog(@"%d %d", CGRectContainsPoint(box.rectValue, CGPointMake(2, 3)), CGRectEqualToRect(box.rectValue, CGRectZero));
    }
    return 0;
}
