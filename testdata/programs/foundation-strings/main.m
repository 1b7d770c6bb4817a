#import <Foundation/Foundation.h>

#define TRY(...) @try { __VA_ARGS__; } @catch (NSException *e) { NSLog(@"%@: %@", e.name, e.reason); }

@interface Shout : NSString
@end

@implementation Shout
- (NSUInteger)length { return 3; }
- (unichar)characterAtIndex:(NSUInteger)index { return "HEY"[index]; }
@end

int main(void) {
    @autoreleasepool {
        NSString *s = @"Hello, 世界";
        NSLog(@"%lu %lu %C %s", s.length, strlen(s.UTF8String), [s characterAtIndex:7], s.UTF8String);
        NSLog(@"%@|%@|%@", [s substringFromIndex:7], [s substringToIndex:5], [s substringWithRange:NSMakeRange(1, 3)]);
        NSLog(@"%@ %@ %@", s.uppercaseString, s.lowercaseString, @"setNAME of-it".capitalizedString);
        NSLog(@"%d %d %d %d", [s hasPrefix:@"Hell"], [s hasSuffix:@"界"], [s hasPrefix:@""], [s containsString:@"lo,"]);
        NSLog(@"%@ %d", NSStringFromRange([s rangeOfString:@"L" options:NSCaseInsensitiveSearch | NSBackwardsSearch]),
              [s rangeOfString:@"x"].location == NSNotFound);
        NSLog(@"%@", [@"a-b-c-d" stringByReplacingOccurrencesOfString:@"-" withString:@"+" options:0 range:NSMakeRange(2, 4)]);
        NSLog(@"%@", [[@"a,,b" componentsSeparatedByString:@","] componentsJoinedByString:@"/"]);
        NSLog(@"[%@]", [@" \t x y\n" stringByTrimmingCharactersInSet:NSCharacterSet.whitespaceAndNewlineCharacterSet]);
        NSLog(@"%@", [[@"a1b22c" componentsSeparatedByCharactersInSet:NSCharacterSet.decimalDigitCharacterSet.invertedSet]
                         componentsJoinedByString:@"."]);
        NSLog(@"%d %.1f %d %@", @" 12ab".intValue, @"2.5e1".floatValue, @"yes".boolValue,
              [@"abc" stringByPaddingToLength:9 withString:@". " startingAtIndex:1]);
        NSLog(@"%ld %ld %ld", [@"a" compare:@"b"], [@"A" caseInsensitiveCompare:@"a"], [@"f10" compare:@"f9" options:NSNumericSearch]);
        NSLog(@"%lu %@", @"a".hash, [[@"/tmp/a.txt" stringByDeletingPathExtension] stringByAppendingPathComponent:@"b"]);
        NSLog(@"%2$@ %1$d", 1, @"two");

        NSMutableString *m = [NSMutableString stringWithString:@"abc"];
        [m appendFormat:@"%d", 123];
        [m insertString:@"箱" atIndex:1];
        [m deleteCharactersInRange:NSMakeRange(2, 2)];
        NSString *before = [m copy];
        [m replaceCharactersInRange:NSMakeRange(1, 1) withString:@"--"];
        NSLog(@"%@ %@ %d", before, m, [m isEqual:@"a--123"]);
        NSLog(@"%@ %@ %@ %@", [m class], [[m copy] class], [before class], [[NSString alloc] class]);
        NSLog(@"%d %d %d", [s copy] == s, [before copy] == before, [NSString stringWithString:s] == s);

        NSString *shout = [Shout new];
        NSLog(@"%@ %@ %d", shout, shout.lowercaseString, [@"HEY" isEqualToString:shout]);

        TRY([@"abcdefgh" substringFromIndex:100])
        TRY([m insertString:@"x" atIndex:20])
        TRY([(NSMutableString *)before appendString:@"x"])
    }
    return 0;
}
