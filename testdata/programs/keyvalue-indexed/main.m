#import <Foundation/Foundation.h>

@interface Box : NSObject { NSString *_pens; }
@end
@implementation Box
- (NSUInteger)countOfPens { return 2; }
- (id)objectInPensAtIndex:(NSUInteger)index { return @(index + 7); }
- (NSUInteger)countOfInks { return 1; }
- (NSArray *)inksAtIndexes:(NSIndexSet *)indexes { return @[@"red"]; }
@end

int main(void) {
    NSLog(@"%@", [[Box new] valueForKey:@"isa"]);
    NSArray *pens = [[Box new] valueForKey:@"pens"];
    NSLog(@"%@ %@ %@", [pens class], [pens componentsJoinedByString:@","], [[[Box new] valueForKey:@"inks"] firstObject]);
}
