#import <Foundation/Foundation.h>
#import <objc/runtime.h>

@interface Shelf : NSObject {
@public
    id held;
    __weak id watched;
    __unsafe_unretained id noted;
}
@property (nonatomic, copy, getter=caption) NSString *title;
@end

@implementation Shelf
@end

static objc_hook_getClass earlierHook;
static BOOL findAlias(const char *name, __unsafe_unretained Class *found) {
    if (strcmp(name, "Ledge") != 0) return earlierHook(name, found);
    *found = [Shelf class];
    return YES;
}

static long countOf(__unsafe_unretained id object) { return CFGetRetainCount((__bridge CFTypeRef)object); }

int main(void) {
    Class cls = [Shelf class];
    Shelf *shelf = [Shelf new];
    NSObject *book = [NSObject new];
    unsigned count;
    Ivar *ivars = class_copyIvarList(cls, &count);
    for (int i = 0; i < 3; i++) object_setIvar(shelf, ivars[i], book);
    printf("%u ivars, then %p; only the strong one counts: %ld\n", count, ivars[count], countOf(book));
    Shelf *twin = object_copy(shelf, 0);
    printf("a copy retains: %ld\n", countOf(book));
    shelf->held = twin->held = book = nil;
    printf("both weak ivars are nil: %d\n", shelf->watched == nil && twin->watched == nil);

    objc_property_t title = class_getProperty(cls, "title");
    objc_property_attribute_t *attributes = property_copyAttributeList(title, &count);
    for (unsigned i = 0; i < count; i++) printf("%s=%s ", attributes[i].name, attributes[i].value);
    printf("getter %s\n", property_copyAttributeValue(title, "G"));
    objc_property_attribute_t made[] = {{"T", "i"}, {"long", "name"}, {"R", NULL}, {"N", ""}};
    BOOL added = class_addProperty(cls, "width", made, 4), again = class_addProperty(cls, "width", made, 1);
    printf("%d %d %s\n", added, again, property_getAttributes(class_getProperty(cls, "width")));
    printf("no name, so the attributes are not read: %d\n", class_addProperty(cls, NULL, (void *)8, 1));

    Protocol *sturdy = objc_allocateProtocol("Sturdy");
    protocol_addProtocol(sturdy, @protocol(NSCopying));
    protocol_addMethodDescription(sturdy, @selector(caption), "@@:", NO, YES);
    printf("before registering %p\n", objc_getProtocol("Sturdy"));
    objc_registerProtocol(sturdy);
    protocol_addMethodDescription(sturdy, @selector(count), "Q@:", NO, YES);
    free(protocol_copyMethodDescriptionList(sturdy, NO, YES, &count));
    printf("%u optional; inherits %s\n", count, sel_getName(protocol_getMethodDescription(sturdy, @selector(copyWithZone:), YES, YES).name));
    added = class_addProtocol(cls, sturdy);
    printf("adopted %d, so copies %d\n", added, [shelf conformsToProtocol:@protocol(NSCopying)]);

    objc_setHook_getClass(findAlias, &earlierHook);
    printf("%s %s\n", class_getName(objc_getClass("Ledge")), class_getName(objc_getClass("Sill")));
    const char **names = objc_copyClassNamesForImage(class_getImageName(cls), &count);
    printf("%u in the program: %s; %s\n", count, names[0], class_getImageName([NSObject class]));
    printf("versions %d %d\n", class_getVersion(cls), class_getVersion(object_getClass(cls)));
    return 0;
}
