IMP imp = [self methodForSelector:@selector(greet:)];
((void (*)(id, SEL, NSString *))imp)(self, @selector(greet:), @"hello");

- (void)greet:(NSString *)text {
    NSLog(@"%@ from %@", text, [self class]);
}
