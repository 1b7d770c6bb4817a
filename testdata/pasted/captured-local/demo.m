int captured = 10;
int shared = 10;
static int kept = 10;
int twice(int captured) { return captured + shared; }
void (^show)(void) = ^{ NSLog(@"%d %d %d", captured, shared, kept); };
captured = shared = kept = 20;
dispatch_async(dispatch_get_main_queue(), show);
