#import <Foundation/Foundation.h>
#import <objc/runtime.h>

#import <UIKit/UIKit.h>

@interface Badge : UILabel
@end

@implementation Badge
- (void)willMoveToSuperview:(UIView *)superview { NSLog(@"moves to %ld", superview.tag); }
@end

@interface Screen : UITableViewController
@property (nonatomic, strong) UITabBarController *tabBarController;
@end

@implementation Screen
- (void)tap { NSLog(@"tapped"); }
@end

int main(void) {
    @autoreleasepool {
        Screen *screen = [Screen new];
        screen.tabBarController = [UITabBarController new];
        screen.tableView.tag = 1;
        Badge *badge = [Badge new];
        badge.tag = 2;
        [screen.view addSubview:badge];
        [UIView animateWithDuration:1 animations:^{ badge.layer.cornerRadius = 4; }];
        NSLog(@"%g %@", [screen.view viewWithTag:2].layer.cornerRadius, UIDevice.currentDevice.systemVersion);

        UIButton *button = [UIButton buttonWithType:UIButtonTypeCustom];
        [button addTarget:screen action:@selector(tap) forControlEvents:UIControlEventTouchUpInside];
        [button sendActionsForControlEvents:UIControlEventTouchUpInside];
        [button removeTarget:nil action:NULL forControlEvents:UIControlEventTouchUpInside];
        [button sendActionsForControlEvents:UIControlEventTouchUpInside];

        SEL dealloc = NSSelectorFromString(@"dealloc");
        NSLog(@"%d", class_getInstanceMethod(Screen.class, dealloc) == class_getInstanceMethod(NSObject.class, dealloc));
        free(class_copyIvarList(UIButton.class, NULL));
    }
    return 0;
}
