#import <Foundation/Foundation.h>

int main(void) {
    dispatch_async(dispatch_get_global_queue(0, 0), ^{
        [NSException raise:@"Jam" format:@"stuck"]; // @stop
    });
    @try {
        sleep(1);
    } @catch (id caught) {
    }
    NSLog(@"not reached");
}
