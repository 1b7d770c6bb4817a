#import <Foundation/Foundation.h>

int main(void) {
    int n = 1;
    NSArray *blocks = [NSArray arrayWithObjects:^{ printf("%d", n); }, ^{ printf("%d", n); }, nil];
    NSLog(@"%@ %@", [blocks[0] class], [blocks[1] class]);
    NSLog(@"%@", ^{ printf("%d", n); });
    NSLog(@"%@", [^{ printf("%d", n); } class]);
}
