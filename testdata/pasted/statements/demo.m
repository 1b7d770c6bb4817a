int calls = 0;
void count(void) { calls++; }
NSString *word = [@"tea" uppercaseString];
for (int i = 0; i < 3; i++) count();
NSLog(@"%@ %d", word, calls);
