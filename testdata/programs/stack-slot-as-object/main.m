#import <Foundation/Foundation.h>

@interface Person : NSObject
@property (nonatomic, unsafe_unretained) id name;
- (void)print;
@end

@implementation Person
- (void)print { NSLog(@"my name is %@", [self.name class]); }
@end

@interface Screen : NSObject
@end

@implementation Screen
- (void)appear {}
@end

@interface Home : Screen
@end

@implementation Home
- (void)appear {
    [super appear];
    id cls = [Person class];
    void *object = &cls;
    [(__bridge id)object print];
}
- (void)again {
    NSString *text = @"text";
    id cls = [Person class];
    void *object = &cls;
    [(__bridge id)object print];
}
@end

int main(void) {
    [[Home new] appear];
    [[Home new] again];
    return 0;
}
