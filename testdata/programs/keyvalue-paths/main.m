#import <Foundation/Foundation.h>
#import <dlfcn.h>
#import <objc/runtime.h>

@interface Shop : NSObject {
    float _secret;
}
@property (nonatomic, copy) NSString *street, *town;
@property (nonatomic) int number;
@property (nonatomic) double price;
@property (nonatomic) CGRect plot;
@property (nonatomic, strong) Shop *next;
@property (nonatomic, strong) NSMutableArray *stock;
@end

@implementation Shop
- (NSString *)address { return [NSString stringWithFormat:@"%d %@", _number, _street]; }
+ (NSSet *)keyPathsForValuesAffectingAddress { return [NSSet setWithObjects:@"number", @"street", nil]; }
+ (BOOL)automaticallyNotifiesObserversOfTown { return NO; }
@end

@interface Clerk : NSObject
@end

@implementation Clerk
- (void)observeValueForKeyPath:(NSString *)path ofObject:(id)object change:(NSDictionary *)change context:(void *)context {
    NSMutableString *line = [path mutableCopy];
    for (NSString *key in [change.allKeys sortedArrayUsingSelector:@selector(compare:)]) {
        id value = change[key];
        if ([value isKindOfClass:NSArray.class]) value = [value componentsJoinedByString:@","];
        if ([value isKindOfClass:NSIndexSet.class]) value = @([value firstIndex]);
        if ([value isKindOfClass:NSValue.class] && *[value objCType] == '{') value = NSStringFromRect([value rectValue]);
        [line appendFormat:@" %@=%@", key, value];
    }
    NSLog(@"%@", line);
}
@end

int main(void) {
    @autoreleasepool {
        Shop *shop = [Shop new], *other = [Shop new];
        Clerk *clerk = [Clerk new];
        [shop setValuesForKeysWithDictionary:@{@"number" : @"12", @"street" : @"Elm", @"town" : NSNull.null, @"price" : @0.1}];
        other.price = 0.2;
        NSArray *shops = @[ shop, other ];
        NSLog(@"%@ %@ %@ %@", [[shops valueForKey:@"street"] componentsJoinedByString:@","], [shops valueForKeyPath:@"@sum.price"],
              [shops valueForKeyPath:@"@max.number"], [@{@"all" : shops} valueForKeyPath:@"all.@count"]);

        NSKeyValueObservingOptions both = NSKeyValueObservingOptionNew | NSKeyValueObservingOptionOld;
        NSArray *paths = @[ @"address", @"next.number", @"secret", @"plot", @"stock", @"town" ];
        for (NSString *path in paths) [shop addObserver:clerk forKeyPath:path options:both context:NULL];
        shop.number = 14;
        shop.next = other;
        other.number = 5;
        shop.next = nil;
        other.number = 6;
        NSLog(@"%s", object_getClassName(other));
        [shop setValue:@1.5 forKey:@"secret"];
        shop.plot = CGRectMake(1, 2, 3, 4);
        [[shop mutableArrayValueForKey:@"stock"] addObject:@"tea"];
        [[shop mutableArrayValueForKey:@"stock"] removeObjectAtIndex:0];
        shop.town = @"silent";
        Dl_info info;
        dladdr([shop methodForSelector:@selector(setNumber:)], &info);
        NSLog(@"%s %@", info.dli_sname, NSStringFromRect([[shop valueForKey:@"plot"] rectValue]));
        for (NSString *path in paths) [shop removeObserver:clerk forKeyPath:path];

        [shop addObserver:clerk forKeyPath:@"number" options:both | NSKeyValueObservingOptionInitial | NSKeyValueObservingOptionPrior context:NULL];
        [shop setValue:@15 forKey:@"number"];
        NSLog(@"%@", shop.observationInfo);
        @try {
            [shop removeObserver:clerk forKeyPath:@"town"];
        } @catch (NSException *e) {
            NSLog(@"%@: %@", e.name, e.reason);
        }
    }
}
