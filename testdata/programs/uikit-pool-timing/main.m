#import <UIKit/UIKit.h>

static __weak NSString *witness;

@implementation ViewController
- (void)viewDidLoad {
    NSString *text = [NSString stringWithFormat:@"too long to be tagged: %d", 1];
    witness = text;
}
- (void)viewWillAppear:(BOOL)animated { NSLog(@"will: %@", witness); }
- (void)viewDidAppear:(BOOL)animated { NSLog(@"did: %@", witness); }
@end
