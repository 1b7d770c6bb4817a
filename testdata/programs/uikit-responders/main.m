#import <UIKit/UIKit.h>

@interface ViewController : UIViewController
@end
@implementation ViewController {
    int _frames;
}
- (void)viewDidAppear:(BOOL)animated {
    UILabel *label = [UILabel new];
    [self.view addSubview:label];
    for (UIResponder *responder = label; responder && responder != self; responder = responder.nextResponder) NSLog(@"%@", [responder class]);
    NSLog(@"%d", self.view.nextResponder == self);
    [[CADisplayLink displayLinkWithTarget:self selector:@selector(tick:)] addToRunLoop:NSRunLoop.mainRunLoop forMode:NSDefaultRunLoopMode];
}
- (void)tick:(CADisplayLink *)link {
    NSLog(@"%.4f", link.duration);
    if (++_frames == 2) [link invalidate];
}
@end
