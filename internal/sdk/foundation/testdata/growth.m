// Each case does n things to a collection or a string of n items, none of which takes Apple's Foundation
// longer as that grows. The arguments are a case's name and n. With no arguments it lists the names.
#import <Foundation/Foundation.h>

static int n;

static NSMutableArray *numbers(void) {
    NSMutableArray *all = [NSMutableArray new];
    for (int i = 0; i < n; i++) [all addObject:@(i)];
    return all;
}

static NSMutableArray *objects(void) {
    NSMutableArray *all = [NSMutableArray new];
    for (int i = 0; i < n; i++) [all addObject:[NSObject new]];
    return all;
}

static NSMutableString *repeated(NSString *word) {
    NSMutableString *s = [NSMutableString new];
    for (int i = 0; i < n; i++) [s appendString:word];
    return s;
}

#define CASE(name, setUp, ...) \
    if (argc < 3) puts(name); \
    else if (!strcmp(argv[1], name)) { setUp; for (int i = 0; i < n; i++) @autoreleasepool { __VA_ARGS__; } }
#define ARRAY NSMutableArray *a = numbers()
#define DICTIONARY NSMutableDictionary *d = [NSMutableDictionary dictionaryWithObjects:numbers() forKeys:numbers()]
#define SET NSMutableSet *s = [NSMutableSet setWithArray:numbers()]; NSSet *one = [NSSet setWithObject:@-1]
#define ORDERED NSMutableOrderedSet *s = [NSMutableOrderedSet orderedSetWithArray:numbers()]
#define WEAK NSArray *a = objects(); NSHashTable *t = NSHashTable.weakObjectsHashTable; NSMapTable *m = NSMapTable.weakToWeakObjectsMapTable
#define INDEXES NSMutableIndexSet *s = [NSMutableIndexSet new]; for (int i = 0; i < n; i++) [s addIndex:2 * i]
#define CENTER NSArray *a = objects(); NSNotificationCenter *c = [NSNotificationCenter new]; \
    for (id o in a) [c addObserver:o selector:@selector(isEqual:) name:@"ping" object:o]
#define ASCII NSMutableString *s = repeated(@"12 word\n"); NSCharacterSet *space = NSCharacterSet.whitespaceCharacterSet
#define WIDE NSMutableString *s = repeated(@"12 wörd\n"); NSCharacterSet *space = NSCharacterSet.whitespaceCharacterSet
#define REST NSMakeRange(8 * i, s.length - 8 * i)
#define STRING_CASES(kind, setUp) \
    CASE(kind "/affix", setUp, [s hasPrefix:@"12"]; [s hasSuffix:@"d\n"]) \
    CASE(kind "/find", setUp, [s containsString:@"rd"]; [s rangeOfString:@"RD" options:NSCaseInsensitiveSearch range:REST]; \
         [s rangeOfString:@"12" options:NSBackwardsSearch]; [s rangeOfString:@"no" options:NSAnchoredSearch]) \
    CASE(kind "/character", setUp, [s characterAtIndex:i]; [s rangeOfCharacterFromSet:space options:0 range:REST]) \
    CASE(kind "/compare", setUp, [s compare:@"13"]; [s caseInsensitiveCompare:@"1"]; [s isEqual:@"12"]; [s hash]) \
    CASE(kind "/number", setUp, [s intValue]; [s doubleValue]; [s boolValue]) \
    CASE(kind "/part", setUp, [s substringWithRange:NSMakeRange(i, 9)]; [s substringToIndex:3]; [s substringFromIndex:s.length - 3]) \
    CASE(kind "/segment", setUp, [s lineRangeForRange:NSMakeRange(8 * i, 1)]; [s rangeOfComposedCharacterSequenceAtIndex:i]) \
    CASE(kind "/edit", setUp, [s appendFormat:@"%d", i]; [s deleteCharactersInRange:NSMakeRange(s.length - 1, 1)]; \
         [s replaceCharactersInRange:NSMakeRange(i, 1) withString:@"x"]) \
    CASE(kind "/lines", setUp; s = [s copy], [s enumerateLinesUsingBlock:^(NSString *line, BOOL *stop) { *stop = YES; }]) \
    CASE(kind "/scan", setUp; NSScanner *scanner = [NSScanner scannerWithString:s], [scanner scanInt:NULL]; \
         [scanner scanUpToString:@"\n" intoString:NULL]; [scanner isAtEnd]) \
    CASE(kind "/regex", setUp, [s rangeOfString:@"\\d+" options:NSRegularExpressionSearch range:REST]; \
         [s rangeOfString:@"none" options:NSRegularExpressionSearch | NSAnchoredSearch range:REST]) \
    CASE(kind "/whole", setUp, if (i == 0) { [s componentsSeparatedByString:@" "]; [s componentsSeparatedByCharactersInSet:space]; \
         [s stringByReplacingOccurrencesOfString:@"12" withString:@"3"]; [s stringByTrimmingCharactersInSet:space]; \
         [s capitalizedString]; [s dataUsingEncoding:NSUTF8StringEncoding]; [s pathComponents]; })

int main(int argc, char **argv) {
    n = argc < 3 ? 0 : atoi(argv[2]);
    CASE("array/ends", ARRAY, [a insertObject:@0 atIndex:0]; [a removeLastObject]; [a removeObjectAtIndex:0]; [a addObject:@1])
    CASE("array/read", ARRAY, [a lastObject]; [a subarrayWithRange:NSMakeRange(i, 1)]; [a containsObject:@0]; [a isEqual:@[]]; [a hash])
    CASE("array/write", ARRAY, a[i] = @0; [a exchangeObjectAtIndex:0 withObjectAtIndex:i]; [a addObjectsFromArray:@[@1]])
    CASE("array/copy", ARRAY, [a copy]; [a mutableCopy]; [NSArray arrayWithArray:a])
    CASE("array/first", ARRAY, [a.objectEnumerator nextObject]; [a.reverseObjectEnumerator nextObject]; for (id o in a) break;
         [a indexOfObjectPassingTest:^(id o, NSUInteger at, BOOL *stop) { return YES; }])
    CASE("array/whole", ARRAY, if (i == 0) { [a sortUsingSelector:@selector(compare:)]; [a componentsJoinedByString:@","]; [a description];
         [a valueForKeyPath:@"@sum.self"]; [NSKeyedUnarchiver unarchiveObjectWithData:[NSKeyedArchiver archivedDataWithRootObject:a]];
         [NSJSONSerialization dataWithJSONObject:a options:0 error:NULL]; [a removeObjectsInArray:numbers()]; })
    CASE("array/nested", id a = @"x"; for (int i = 0; i < n / 3; i++) a = @[a], if (i == 0) [a description])
    CASE("dictionary/change", DICTIONARY, d[@(n + i)] = d[@(i)]; [d removeObjectForKey:@(i)]; [d isEqual:@{}])
    CASE("dictionary/copy", DICTIONARY, [d copy]; [d mutableCopy])
    CASE("dictionary/first", DICTIONARY, [d.keyEnumerator nextObject]; [d.objectEnumerator nextObject]; for (id k in d) break;
         [d enumerateKeysAndObjectsUsingBlock:^(id k, id v, BOOL *stop) { *stop = YES; }])
    CASE("set/drain", SET, [s removeObject:s.anyObject])
    CASE("set/compare", SET, [s intersectsSet:one]; [s isSubsetOfSet:one]; [s isEqual:one]; [s minusSet:one]; [s unionSet:one])
    CASE("set/copy", SET, [s copy]; [s.objectEnumerator nextObject])
    CASE("set/counted", NSCountedSet *s = [NSCountedSet new], [s addObject:@(i / 2)]; [s countForObject:@0])
    CASE("ordered/index", ORDERED, [s indexOfObject:@(i)]; [s.array lastObject]; [s.set containsObject:@(i)])
    CASE("ordered/drain", ORDERED, [s removeObject:i % 2 ? s.firstObject : s.lastObject])
    CASE("ordered/rotate", ORDERED, id last = s.lastObject; [s removeObject:last]; [s insertObject:last atIndex:0]; [s indexOfObject:@(n / 2)];
         [s exchangeObjectAtIndex:0 withObjectAtIndex:1])
    CASE("weak/fill", WEAK, [t addObject:a[i]]; [t count]; [t anyObject]; [m setObject:a[i] forKey:a[i]]; [m count])
    CASE("weak/churn", WEAK, [t addObject:a[i]]; [t addObject:[NSObject new]]; [t containsObject:a[i / 2]])
    CASE("weak/drain", WEAK; for (id o in a) [t addObject:o], [t removeObject:t.anyObject])
    CASE("pointers", NSPointerArray *a = NSPointerArray.weakObjectsPointerArray, [a addPointer:NULL]; [a pointerAtIndex:i])
    CASE("cache", NSCache *c = [NSCache new], [c setObject:@1 forKey:@(i)]; [c objectForKey:@0])
    CASE("indexes", INDEXES, [s count]; [s containsIndex:i]; [s indexGreaterThanIndex:i]; [s removeIndex:s.lastIndex])
    CASE("data", NSMutableData *d = [NSMutableData new], [d appendBytes:"12345678" length:8]; [d hash]; [d isEqual:[NSData data]];
         [d subdataWithRange:NSMakeRange(i, 1)])
    CASE("center/post", CENTER, [c postNotificationName:@"ping" object:a[i]]; [c postNotificationName:@"pong" object:nil])
    CASE("center/remove", CENTER, [c removeObserver:a[i]])
    STRING_CASES("ascii", ASCII)
    STRING_CASES("wide", WIDE)
    return 0;
}
