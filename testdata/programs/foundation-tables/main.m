#import <Foundation/Foundation.h>

#define TRY(...) @try { __VA_ARGS__; } @catch (NSException *e) { NSLog(@"%@: %@", e.name, e.reason); }

@interface Key : NSObject <NSCopying>
@property int number;
@end

@implementation Key
- (NSUInteger)hash { return 7; }
- (BOOL)isEqual:(Key *)other { return self.number == other.number; }
- (id)copyWithZone:(NSZone *)zone {
    Key *copy = [Key new];
    copy.number = self.number;
    return copy;
}
@end

static NSString *line(NSArray *array) { return [[array sortedArrayUsingSelector:@selector(compare:)] componentsJoinedByString:@" "]; }

int main(void) {
    @autoreleasepool {
        NSDictionary *d = [NSDictionary dictionaryWithObjectsAndKeys:@1, @"one", @2, @"two", nil];
        NSLog(@"%@ %@ %@", [@{} class], [@{@1 : @1} class], [d class]);
        NSLog(@"%@ %@ %@; %@", d[@"two"], d[@"six"], line(d.allKeys), line(d.allValues));
        NSMutableDictionary *m = [d mutableCopy];
        NSMutableString *name = [@"six" mutableCopy];
        m[name] = @6;
        [name appendString:@"ty"];
        m[@"one"] = nil;
        NSLog(@"%@ %d", m, [m isEqual:@{@"two" : @2, @"six" : @6}]);

        [m removeAllObjects];
        Key *key = [Key new];
        for (key.number = 0; key.number < 20; key.number++) m[key] = @(key.number);
        for (key.number = 0; key.number < 20; key.number += 2) [m removeObjectForKey:key];
        int sum = 0;
        for (Key *each in m) sum += [m[each] intValue];
        NSLog(@"%lu %d", m.count, sum);
        id none = nil;
        TRY([m setObject:none forKey:@"k"])
        TRY((void)@{@"k" : none})

        NSMutableSet *set = [NSMutableSet setWithArray:@[ @1, @2, @2.0, @3 ]];
        [set intersectSet:[NSSet setWithObjects:@2, @3, @4, nil]];
        NSLog(@"%@ %d", line(set.allObjects), [set isSubsetOfSet:[set setByAddingObject:@9]]);
        NSCountedSet *bag = [NSCountedSet setWithArray:@[ @"a", @"b", @"a" ]];
        [bag removeObject:@"b"];
        NSLog(@"%lu %lu", bag.count, [bag countForObject:@"a"]);
        NSMutableOrderedSet *ordered = [NSMutableOrderedSet orderedSetWithArray:@[ @3, @1, @3 ]];
        [ordered addObjectsFromArray:@[ @1, @2 ]];
        [ordered removeObject:@3];
        NSLog(@"%@", ordered);

        NSMapTable *map = [NSMapTable strongToWeakObjectsMapTable];
        NSHashTable *watchers = [NSHashTable weakObjectsHashTable];
        NSPointerArray *pointers = [NSPointerArray weakObjectsPointerArray];
        @autoreleasepool {
            NSObject *brief = [NSObject new];
            [map setObject:brief forKey:@"k"];
            [watchers addObject:brief];
            [pointers addPointer:(__bridge void *)brief];
            NSLog(@"%d %lu", [map objectForKey:@"k"] == brief, watchers.allObjects.count);
        }
        NSLog(@"%@ %lu %lu %p", [map objectForKey:@"k"], watchers.allObjects.count, pointers.count, [pointers pointerAtIndex:0]);
    }
    return 0;
}
