@implementation Father
@end
@implementation Son : Father
@end
NSLog(@"%@", [Son superclass]);
