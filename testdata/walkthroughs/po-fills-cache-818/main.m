#import <Foundation/Foundation.h>

@interface Oboe : NSObject
@end
@implementation Oboe
@end

int main(void) {
    Oboe *oboe = [Oboe alloc];
    Class cls = [Oboe class];
    return oboe == cls; // @stop
}
