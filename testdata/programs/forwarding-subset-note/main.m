#import <Foundation/Foundation.h>

int main(void) {
    [@"tea" performSelector:NSSelectorFromString(@"localizedUppercaseKettle")]; // @stop
    NSLog(@"not reached");
}
