#import <Foundation/Foundation.h>

#define TRY(...) @try { __VA_ARGS__; } @catch (NSException *e) { NSLog(@"%@: %@", e.name, e.reason); }

@interface Pet : NSObject <NSCoding>
@property (copy) NSString *name;
@property int age;
@property (strong) NSMutableArray *friends;
@end

@implementation Pet
- (void)encodeWithCoder:(NSCoder *)coder {
    [coder encodeObject:self.name forKey:@"name"];
    [coder encodeInt:self.age forKey:@"age"];
    [coder encodeObject:self.friends forKey:@"friends"];
}
- (instancetype)initWithCoder:(NSCoder *)coder {
    self = [super init];
    _name = [coder decodeObjectForKey:@"name"];
    _age = [coder decodeIntForKey:@"age"];
    _friends = [coder decodeObjectForKey:@"friends"];
    return self;
}
- (void)hear:(NSNotification *)note { NSLog(@"%@ hears %@ %@", self.name, note.name, note.userInfo[@"n"]); }
- (void)check { NSAssert(self.age > 5, @"only %d", self.age); }
@end

int main(void) {
    @autoreleasepool {
        Pet *pet = [Pet new];
        pet.name = @"Rex";
        pet.age = 3;
        pet.friends = [NSMutableArray arrayWithObjects:pet, @{@"k" : @2.5}, nil];
        NSString *path = [NSTemporaryDirectory() stringByAppendingPathComponent:@"pet"];
        NSLog(@"%@", [NSKeyedUnarchiver unarchiveObjectWithFile:path]);
        [NSKeyedArchiver archiveRootObject:pet toFile:path];
        Pet *twin = [NSKeyedUnarchiver unarchiveObjectWithFile:path];
        NSLog(@"%@ %d %d %@ %@", twin.name, twin.age, twin.friends[0] == twin, twin.friends[1][@"k"], twin.friends.class);

        NSNotificationCenter *center = NSNotificationCenter.defaultCenter;
        [center addObserver:pet selector:@selector(hear:) name:@"Bell" object:nil];
        id token = [center addObserverForName:nil object:twin queue:nil usingBlock:^(NSNotification *note) { NSLog(@"block %@", note.name); }];
        [center postNotificationName:@"Bell" object:nil userInfo:@{@"n" : @1}];
        [center removeObserver:pet];
        [center postNotificationName:@"Bell" object:twin];
        [center removeObserver:token];
        [center postNotificationName:@"Bell" object:twin];

        NSData *data = [@"{\"b\": [1, 2.5, true, null], \"a\": \"x/\\u7bb1\"}" dataUsingEncoding:NSUTF8StringEncoding];
        id object = [NSJSONSerialization JSONObjectWithData:data options:0 error:NULL];
        data = [NSJSONSerialization dataWithJSONObject:object options:NSJSONWritingSortedKeys | NSJSONWritingPrettyPrinted error:NULL];
        NSLog(@"%@", [[NSString alloc] initWithData:data encoding:NSUTF8StringEncoding]);
        NSError *error;
        object = [NSJSONSerialization JSONObjectWithData:[NSData dataWithBytes:"{" length:1] options:0 error:&error];
        NSLog(@"%@ %@ %ld", object, error.domain, error.code);

        NSMutableData *bytes = [NSMutableData dataWithBytes:"ab" length:2];
        [bytes appendBytes:"c" length:1];
        NSLog(@"%@ %@", bytes, [bytes base64EncodedStringWithOptions:0]);
        error = [NSError errorWithDomain:@"Shop" code:4 userInfo:@{NSLocalizedDescriptionKey : @"shut"}];
        NSLog(@"%@", error);
        NSLog(@"%@", [NSError errorWithDomain:@"Shop" code:4 userInfo:nil].localizedDescription);

        NSDate *date = [NSDate dateWithTimeIntervalSince1970:86400.25];
        NSDateFormatter *formatter = [NSDateFormatter new];
        formatter.dateFormat = @"yyyy年M月d日 'at' HH:mm:ss.SSS";
        NSString *text = [formatter stringFromDate:date];
        NSLog(@"%@; %@; %d", date, text, [[formatter dateFromString:text] isEqual:date]);
        NSLog(@"%@ %@", [NSURL URLWithString:@"http://example.com/a?b"].host, [NSURL URLWithString:@"http://example.com/箱"]);

        TRY([pet check])
    }
    return 0;
}
