#import <Foundation/Foundation.h>

@protocol Tuned
@end

@interface Harp : NSObject <Tuned>
@property (nonatomic) int stringCount;
@end
@implementation Harp
@end

int main(void) {
    Harp *harp = [Harp alloc];
    Class cls = [Harp class];
    return harp.stringCount; // @stop
}
