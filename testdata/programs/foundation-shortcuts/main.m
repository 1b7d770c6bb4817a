#import <Foundation/Foundation.h>
#import <objc/runtime.h>

static NSString *margin(int level) {
    return [@"" stringByPaddingToLength:4 * MIN(level, 100) withString:@" " startingAtIndex:0];
}

static void nestedDescriptions(int depth) {
    id nested = @"x";
    NSMutableString *opening = [NSMutableString string];
    NSMutableArray *closings = [NSMutableArray array];
    for (int level = 0; level < depth; level++) {
        nested = (depth - level) % 2 ? @[nested] : @{@"k": nested};
        [opening appendFormat:level % 2 ? @"%1$@{\n%1$@    k = " : @"%@(\n%@", margin(level), margin(level + 1)];
        [closings addObject:[NSString stringWithFormat:level % 2 ? @";\n%@}" : @"\n%@)", margin(level)]];
    }
    NSString *closing = [closings.reverseObjectEnumerator.allObjects componentsJoinedByString:@""];
    printf("%d deep: %d\n", depth, [[nested description] isEqual:[NSString stringWithFormat:@"%@x%@", opening, closing]]);
}

static NSUInteger find(NSString *pattern, NSString *text, NSUInteger from) {
    return [text rangeOfString:pattern options:NSRegularExpressionSearch range:NSMakeRange(from, text.length - from)].location;
}

static void longSearches(void) {
    NSMutableString *text = [[@"" stringByPaddingToLength:5000 withString:@"a" startingAtIndex:0] mutableCopy];
    [text appendString:@"1"];
    printf("%lu %lu", find(@"\\d", text, 0), find(@"^a", text, 7));
    [text replaceCharactersInRange:NSMakeRange(3000, 1) withString:@"2"];
    printf(" %lu", find(@"\\d", text, 1));
    // Each of these strings is likely to have the address of the last.
    for (int i = 0; i < 3; i++) @autoreleasepool {
        printf(" %lu", find(@"b", [text stringByReplacingCharactersInRange:NSMakeRange(4000 + i, 1) withString:@"b"], 0));
    }
    puts("");
}

static void json(void) {
    const char *text = "[ -0.5e1,1E2 ,\"a\\\\\",\"\\\"]\\u00e9\" ,{\"\":[],\"k,\" :{}},true,false,null,18446744073709551615]";
    NSArray *items = [NSJSONSerialization JSONObjectWithData:[NSData dataWithBytes:text length:strlen(text)] options:0 error:NULL];
    NSData *again = [NSJSONSerialization dataWithJSONObject:items options:NSJSONWritingSortedKeys error:NULL];
    printf("%.*s\n", (int)again.length, (const char *)again.bytes);
}

@interface Base : NSObject
@property int own;
@end
@implementation Base
@end
@interface Derived : Base
@end
@implementation Derived
- (int)own { return 1; }
@end

static void replacedMethods(void) {
    NSArray *numbers = @[@3, @2.5, @(1ULL << 63), @-1, @YES];
    puts([[numbers sortedArrayUsingSelector:@selector(compare:)] componentsJoinedByString:@" "].UTF8String);
    class_replaceMethod(NSNumber.class, @selector(compare:), imp_implementationWithBlock(^long(NSNumber *a, NSNumber *b) {
        return a.doubleValue < b.doubleValue;
    }), "q@:@");
    puts([[numbers sortedArrayUsingSelector:@selector(compare:)] componentsJoinedByString:@" "].UTF8String);

    Derived *object = [Derived new];
    printf("%d", [[object valueForKey:@"own"] intValue]);
    class_replaceMethod(Derived.class, @selector(own), imp_implementationWithBlock(^{ return 2; }), "i@:");
    printf(" %d\n", [[object valueForKey:@"own"] intValue]);
}

static int reads;
@interface Row : NSObject
@property (nonatomic) id rank;
@end
@implementation Row
- (id)rank { reads++; return _rank; }
@end

static void descriptors(void) {
    NSMutableArray *rows = [NSMutableArray array];
    for (id rank in @[@4, NSNull.null, @9, @1, @7, @2]) {
        [rows addObject:[Row new]];
        [rows.lastObject setRank:rank];
    }
    [rows sortUsingDescriptors:@[[NSSortDescriptor sortDescriptorWithKey:@"rank" ascending:NO],
                                 [NSSortDescriptor sortDescriptorWithKey:@"neverNeeded" ascending:YES]]];
    printf("%d reads: ", reads);
    puts([[rows valueForKey:@"rank"] componentsJoinedByString:@" "].UTF8String);
}

int main(void) {
    nestedDescriptions(40);
    nestedDescriptions(2000);
    longSearches();
    json();
    descriptors();
    replacedMethods();
    NSMutableArray *cycle = [NSMutableArray array];
    [cycle addObject:cycle];
    [cycle description];
}
