#import <Foundation/Foundation.h>
#import <objc/runtime.h>

#define TRY(...) @try { __VA_ARGS__; } @catch (NSException *e) { NSLog(@"%@: %@", e.name, e.reason); }

@implementation NSMutableArray (Safe)
- (void)safe_insertObject:(id)object atIndex:(NSUInteger)index {
    if (object) [self safe_insertObject:object atIndex:index];
}
@end

@interface Squares : NSArray
@end

@implementation Squares
- (NSUInteger)count { return 3; }
- (id)objectAtIndex:(NSUInteger)index { return @(index * index); }
@end

static NSString *line(NSArray *array) { return [array componentsJoinedByString:@" "]; }

int main(void) {
    @autoreleasepool {
        NSArray *a = @[ @3, @1, @2 ];
        NSLog(@"%@ %@ %@ %@", [[NSArray alloc] class], [@[] class], [@[ @1 ] class], [a class]);
        NSLog(@"%@ %@ %@ %lu %d", a.firstObject, a.lastObject, @[].lastObject, [a indexOfObject:@2], [a containsObject:@4]);
        NSLog(@"%@", line([a sortedArrayUsingSelector:@selector(compare:)]));
        NSLog(@"%@", line([a sortedArrayUsingComparator:^NSComparisonResult(id x, id y) { return [y compare:x]; }]));
        NSLog(@"%@", line([@[ @"ccc", @"b", @"aa", @"a" ] sortedArrayUsingDescriptors:@[ [NSSortDescriptor sortDescriptorWithKey:@"length" ascending:YES] ]]));
        NSLog(@"%@", line(a.reverseObjectEnumerator.allObjects));
        NSIndexSet *large = [a indexesOfObjectsPassingTest:^BOOL(NSNumber *n, NSUInteger i, BOOL *stop) { return n.intValue > 1; }];
        NSLog(@"%@ %@", line([a objectsAtIndexes:large]), large);
        [a enumerateObjectsWithOptions:NSEnumerationReverse usingBlock:^(id object, NSUInteger i, BOOL *stop) {
            NSLog(@"%lu: %@", i, object);
            *stop = i == 1;
        }];
        NSLog(@"%@", @[ @[ @-1, @2.5 ], @{@"k" : @[]} ]);

        NSMutableArray *m = [a mutableCopy];
        [m insertObject:@0 atIndex:0];
        m[4] = @1;
        [m removeObject:@1];
        [m exchangeObjectAtIndex:0 withObjectAtIndex:2];
        [m addObjectsFromArray:[Squares new]];
        NSLog(@"%@", line(m));
        [m replaceObjectsInRange:NSMakeRange(1, 3) withObjectsFromArray:@[ @9 ]];
        [m sortUsingSelector:@selector(compare:)];
        NSLog(@"%@ %d %d", line(m), [m isEqual:@[ @1, @2, @4, @9 ]], [a copy] == a);

        id none = nil;
        TRY(a[3])
        TRY((void)@[ @1, none ])
        TRY([m addObject:none])
        TRY([[NSMutableArray array] removeObjectAtIndex:2])
        TRY(for (id object in m) [m removeObject:object])

        Class concrete = NSClassFromString(@"__NSArrayM");
        method_exchangeImplementations(class_getInstanceMethod(concrete, @selector(insertObject:atIndex:)),
                                       class_getInstanceMethod(concrete, @selector(safe_insertObject:atIndex:)));
        [m addObject:none];
        [m addObject:@5];
        NSLog(@"%@", line(m));
    }
    return 0;
}
