#import <objc/NSObject.h>

int main(void) { [[NSObject new] performSelector:@selector(whistle)]; }
