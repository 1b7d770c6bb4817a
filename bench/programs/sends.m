#import <Foundation/Foundation.h>

@interface Scale : NSObject
@property (nonatomic) long factor;
@end

@implementation Scale
@end

@interface Shape : NSObject {
@public
    long side;
}
- (long)areaAt:(Scale *)scale;
@end

@implementation Shape
- (long)areaAt:(Scale *)scale { return side * scale.factor; }
@end

@interface Square : Shape
@end

@implementation Square
- (long)areaAt:(Scale *)scale { return side * side * scale.factor; }
@end

@interface Tile : Square
@end

@implementation Tile
- (long)areaAt:(Scale *)scale { return [super areaAt:scale] + 1; }
@end

int main(void) {
    Shape *shapes[3] = {[Shape new], [Square new], [Tile new]};
    for (int i = 0; i < 3; i++) shapes[i]->side = i + 2;
    Scale *scale = [Scale new];
    scale.factor = 3;
    long total = 0;
    for (long i = 0; i < 4000000; i++) total += [shapes[i % 3] areaAt:scale];
    printf("%ld\n", total);
    return 0;
}
