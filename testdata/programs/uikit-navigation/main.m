#import <UIKit/UIKit.h>

@interface Badge : UIView
@end

@implementation Badge
- (instancetype)initWithFrame:(CGRect)frame {
    NSLog(@"badge %.0f wide", frame.size.width);
    return [super initWithFrame:frame];
}
- (void)dealloc { NSLog(@"badge gone"); }
@end

@interface Detail : UIViewController
@end

@implementation Detail
- (void)viewDidLoad { [self.view addSubview:[Badge new]]; }
- (void)viewDidAppear:(BOOL)animated { NSLog(@"detail appeared"); }
- (void)touchesBegan:(NSSet<UITouch *> *)touches withEvent:(UIEvent *)event { [self.navigationController popViewControllerAnimated:YES]; }
- (void)dealloc { NSLog(@"detail gone"); }
@end

@interface Home : UIViewController
@property (nonatomic, strong) NSThread *thread;
@end

@implementation Home
- (void)viewDidLoad {
    UIButton *button = [UIButton buttonWithType:UIButtonTypeCustom];
    button.frame = CGRectMake(10, 20, 100, 40);
    button.backgroundColor = UIColor.redColor;
    [button addTarget:self action:@selector(open:) forControlEvents:UIControlEventTouchUpInside];
    [self.view addSubview:button];
    NSLog(@"%@ %@ %@", NSStringFromCGRect(self.view.bounds), NSStringFromCGPoint(button.center), button.backgroundColor);
    [NSTimer scheduledTimerWithTimeInterval:1 repeats:NO block:^(NSTimer *timer) { [button sendActionsForControlEvents:UIControlEventTouchUpInside]; }];
    [NSTimer scheduledTimerWithTimeInterval:0.5 repeats:YES block:^(NSTimer *timer){}];
    self.thread = [[NSThread alloc] initWithBlock:^{
        [NSRunLoop.currentRunLoop addPort:[NSPort port] forMode:NSDefaultRunLoopMode];
        [NSRunLoop.currentRunLoop run];
    }];
    [self.thread start];
}
- (void)viewDidAppear:(BOOL)animated { [self performSelector:@selector(report) onThread:self.thread withObject:nil waitUntilDone:NO]; }
- (void)report { NSLog(@"home appeared, says the kept thread: %d", NSThread.currentThread == self.thread); }
- (void)open:(UIButton *)sender { [self.navigationController pushViewController:[Detail new] animated:YES]; }
@end

@interface SceneDelegate : UIResponder <UIWindowSceneDelegate>
@property (strong, nonatomic) UIWindow *window;
@end

@implementation SceneDelegate
- (void)scene:(UIScene *)scene willConnectToSession:(UISceneSession *)session options:(UISceneConnectionOptions *)options {
    self.window = [[UIWindow alloc] initWithFrame:UIScreen.mainScreen.bounds];
    self.window.rootViewController = [[UINavigationController alloc] initWithRootViewController:[Home new]];
    [self.window makeKeyAndVisible];
}
@end

@interface AppDelegate : UIResponder <UIApplicationDelegate>
@end

@implementation AppDelegate
- (UISceneConfiguration *)application:(UIApplication *)application configurationForConnectingSceneSession:(UISceneSession *)session
                              options:(UISceneConnectionOptions *)options API_AVAILABLE(ios(13.0)) {
    return [[UISceneConfiguration alloc] initWithName:@"Default Configuration" sessionRole:session.role];
}
@end

int main(int argc, char *argv[]) { return UIApplicationMain(argc, argv, nil, @"AppDelegate"); }
