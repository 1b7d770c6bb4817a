#import <Foundation/Foundation.h>

int main(void) {
    dispatch_sync(dispatch_get_main_queue(), ^{}); // @stop
    NSLog(@"not reached");
}
