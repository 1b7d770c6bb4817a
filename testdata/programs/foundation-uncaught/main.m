#import <Foundation/Foundation.h>

static void last(NSException *exception) { NSLog(@"handler: %@, %d", exception.name, exception.callStackSymbols.count > 2); }

int main(void) {
    NSSetUncaughtExceptionHandler(last);
    [NSException raise:@"Spill" format:@"%d cups", 2];
    return 0;
}
