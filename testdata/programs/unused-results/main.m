#import <Foundation/Foundation.h>

@interface Bell : NSObject
@end

@implementation Bell
- (long)ring { return 24; }
+ (Bell *)bell { return [Bell new]; }
- (void)dealloc { NSLog(@"freed"); }
@end

@implementation NSArray (Middle)
- (id)_middleForKeyPath:(NSString *)path { return [self[self.count / 2] valueForKeyPath:path]; }
@end

int main(void) {
    @autoreleasepool {
        [Bell bell];
        Bell *bell = [Bell new];
        [bell performSelector:@selector(ring)];
        ((id (*)(id, SEL))[bell methodForSelector:@selector(ring)])(bell, @selector(ring));
        NSLog(@"%@", [@[ @"a", @"bcd", @"ef" ] valueForKeyPath:@"@middle.length"]);
    }
    return 0;
}
