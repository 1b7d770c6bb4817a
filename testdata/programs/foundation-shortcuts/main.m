#import <Foundation/Foundation.h>
#import <objc/runtime.h>

static int copies, lengths;
static id (*realCopy)(id, SEL, NSZone *);
static NSUInteger (*realLength)(id, SEL);

static void *countCopy(id self, SEL cmd, NSZone *zone) {
    copies++;
    return ((void *(*)(id, SEL, NSZone *))realCopy)(self, cmd, zone);
}

static NSUInteger countLength(id self, SEL cmd) {
    lengths++;
    return realLength(self, cmd);
}

static void *replace(id object, SEL sel, void *imp) {
    return method_setImplementation(class_getInstanceMethod(object_getClass(object), sel), imp);
}

int main(void) {
    NSString *key = [@"a key that is too long for a tag" uppercaseString];
    realCopy = replace(key, @selector(copyWithZone:), countCopy);
    [NSMutableDictionary dictionary][key] = @1;
    printf("the key is copied: %d\n", copies > 0);

    NSData *data = [key dataUsingEncoding:NSUTF8StringEncoding];
    realLength = replace(data, @selector(length), countLength);
    char first;
    [data getBytes:&first length:1];
    printf("the length is asked for: %d\n", lengths > 0);

    NSMutableString *text = [[@"" stringByPaddingToLength:20000 withString:@"a" startingAtIndex:0] mutableCopy];
    NSRegularExpression *b = [NSRegularExpression regularExpressionWithPattern:@"b" options:0 error:nil];
    for (int i = 0; i < 4; i++) {
        if (i == 3) [text replaceCharactersInRange:NSMakeRange(9000, 1) withString:@"b"];
        printf("%lu\n", [b numberOfMatchesInString:text options:0 range:NSMakeRange(0, text.length)]);
    }

    [NSValueTransformer valueTransformerForName:@"NSNegateBoolean"];
}
