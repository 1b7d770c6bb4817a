#import <Foundation/Foundation.h>

int main(void) {
    NSLog(@"%@", [NSData dataWithContentsOfFile:@"data.json"]);
    return 0;
}
