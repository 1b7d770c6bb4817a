#import <Foundation/Foundation.h>

int main(void) {
    @autoreleasepool {
        NSScanner *scanner = [NSScanner scannerWithString:@"T@\"NSString\", size -12 2.5e1x"];
        NSString *name;
        int size;
        double scale;
        [scanner scanUpToString:@"\"" intoString:NULL];
        scanner.scanLocation++;
        [scanner scanCharactersFromSet:NSCharacterSet.letterCharacterSet intoString:&name];
        NSLog(@"%@ %d %d", name, [scanner scanInt:&size], [scanner scanString:@"\", SIZE" intoString:NULL]);
        [scanner scanInt:&size];
        [scanner scanDouble:&scale];
        NSLog(@"%d %g %lu %d", size, scale, scanner.scanLocation, scanner.isAtEnd);
    }
    return 0;
}
