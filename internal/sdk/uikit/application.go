package uikit

import (
	"cmp"
	"time"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
	"rtdb/internal/sdk/threads"
)

var text = []string{
	"#define UIKIT_EXTERN extern", "#define UI_APPEARANCE_SELECTOR", "#define UIKIT_STATIC_INLINE static inline",
	"typedef NSString *UIApplicationLaunchOptionsKey;", "typedef NSString *UISceneSessionRole;",
	"typedef NS_OPTIONS(NSUInteger, UIControlEvents) { UIControlEventTouchDown = 1, " +
		"UIControlEventTouchUpInside = 64, " +
		"UIControlEventTouchUpOutside = 128, UIControlEventValueChanged = 4096, " +
		"UIControlEventEditingChanged = 131072 };",
	"typedef NS_OPTIONS(NSUInteger, UIControlState) { UIControlStateNormal = 0, UIControlStateHighlighted = 1, " +
		"UIControlStateDisabled = 2, UIControlStateSelected = 4 };",
	"typedef NS_ENUM(NSInteger, UIButtonType) { UIButtonTypeCustom, UIButtonTypeSystem, UIButtonTypeRoundedRect = 1, " +
		"UIButtonTypeDetailDisclosure, " +
		"UIButtonTypeInfoLight, UIButtonTypeInfoDark, UIButtonTypeContactAdd };",
	"typedef NS_ENUM(NSInteger, UIBarButtonItemStyle) { UIBarButtonItemStylePlain, UIBarButtonItemStyleBordered, " +
		"UIBarButtonItemStyleDone };",
	"typedef NS_ENUM(NSInteger, UIBarButtonSystemItem) { UIBarButtonSystemItemDone, UIBarButtonSystemItemCancel, " +
		"UIBarButtonSystemItemEdit, " +
		"UIBarButtonSystemItemSave, UIBarButtonSystemItemAdd };",
	"typedef NS_ENUM(NSInteger, NSTextAlignment) { NSTextAlignmentLeft, NSTextAlignmentCenter, NSTextAlignmentRight };",
	"typedef NS_ENUM(NSInteger, UITextBorderStyle) { UITextBorderStyleNone, UITextBorderStyleLine, " +
		"UITextBorderStyleBezel, UITextBorderStyleRoundedRect };",
	"typedef NS_ENUM(NSInteger, UIModalPresentationStyle) { UIModalPresentationFullScreen, " +
		"UIModalPresentationPageSheet, UIModalPresentationFormSheet };",
}

const sceneRole, trackingMode = "UIWindowSceneSessionRoleApplication", "UITrackingRunLoopMode"

var variables = []builtin.Variable{
	{"const UIEdgeInsets UIEdgeInsetsZero", nil},
	{"const UIOffset UIOffsetZero", nil},
	{"const CATransform3D CATransform3DIdentity", foundation.Doubles(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)},
	{"const NSAttributedStringKey NSFontAttributeName", foundation.Named("NSFont")},
	{"const NSAttributedStringKey NSForegroundColorAttributeName", foundation.Named("NSColor")},
	{"const NSAttributedStringKey NSBackgroundColorAttributeName", foundation.Named("NSBackgroundColor")},
	{"const NSAttributedStringKey NSUnderlineStyleAttributeName", foundation.Named("NSUnderline")},
	{"const UISceneSessionRole UIWindowSceneSessionRoleApplication", foundation.Named(sceneRole)},
	{"NSString *const UITrackingRunLoopMode", foundation.Named(trackingMode)},
	{"NSString *const UIApplicationDidFinishLaunchingNotification", foundation.Named(didFinishLaunching)},
	{
		"NSString *const UIApplicationWillTerminateNotification",
		foundation.Named("UIApplicationWillTerminateNotification"),
	},
	{
		"NSString *const UIApplicationDidEnterBackgroundNotification",
		foundation.Named("UIApplicationDidEnterBackgroundNotification"),
	},
	{
		"NSString *const UIApplicationWillEnterForegroundNotification",
		foundation.Named("UIApplicationWillEnterForegroundNotification"),
	},
	{
		"NSString *const UIApplicationDidReceiveMemoryWarningNotification",
		foundation.Named("UIApplicationDidReceiveMemoryWarningNotification"),
	},
}

const didFinishLaunching = "UIApplicationDidFinishLaunchingNotification"

func (d *declarations) application() {
	d.optionalProtocol("UIApplicationDelegate <NSObject>",
		"- (BOOL)application:(UIApplication *)application willFinishLaunchingWithOptions:(NSDictionary *)options",
		"- (BOOL)application:(UIApplication *)application didFinishLaunchingWithOptions:(NSDictionary *)options",
		"- (void)applicationDidBecomeActive:(UIApplication *)application",
		"- (void)applicationWillResignActive:(UIApplication *)application",
		"- (void)applicationDidEnterBackground:(UIApplication *)application",
		"- (void)applicationWillEnterForeground:(UIApplication *)application",
		"- (void)applicationWillTerminate:(UIApplication *)application",
		"@property (nonatomic, strong) UIWindow *window")
	d.optionalProtocol("UISceneDelegate <NSObject>",
		"- (void)scene:(UIScene *)scene willConnectToSession:(UISceneSession *)session "+
			"options:(UISceneConnectionOptions *)options")
	d.optionalProtocol("UIWindowSceneDelegate <UISceneDelegate>", "@property (nonatomic, strong) UIWindow *window")
	d.class("UIResponder : NSObject", []row{
		{"- (void)touchesBegan:(NSSet<UITouch *> *)touches withEvent:(UIEvent *)event", builtin.Nothing},
		{"- (void)touchesMoved:(NSSet<UITouch *> *)touches withEvent:(UIEvent *)event", builtin.Nothing},
		{"- (void)touchesEnded:(NSSet<UITouch *> *)touches withEvent:(UIEvent *)event", builtin.Nothing},
		{"- (void)touchesCancelled:(NSSet<UITouch *> *)touches withEvent:(UIEvent *)event", builtin.Nothing},
		{"@property (nonatomic, readonly) UIResponder *nextResponder", nextResponder},
		{"- (BOOL)becomeFirstResponder", builtin.Nothing},
		{"- (BOOL)resignFirstResponder", builtin.Yes},
		{"- (void)awakeFromNib", builtin.Nothing},
	})
	d.class("UIApplication : UIResponder", []row{
		{"@property (class, readonly) UIApplication *sharedApplication", func(c *call) {
			c.Return(stateOf(c).application)
		}},
		{"@property (nonatomic, assign) id<UIApplicationDelegate> delegate", nil},
		{"@property (nonatomic, readonly) UIWindow *keyWindow", nil},
	})
	d.class("UIScene : UIResponder", []row{
		{"@property (nonatomic, readonly) UISceneSession *session", nil},
		{"@property (nonatomic, strong) id<UISceneDelegate> delegate", nil},
	})
	d.class("UIWindowScene : UIScene", nil)
	d.class("UISceneSession : NSObject", []row{{"@property (nonatomic, readonly) UISceneSessionRole role", nil}})
	d.class("UISceneConnectionOptions : NSObject", nil)
	d.class("UISceneConfiguration : NSObject", []row{
		{
			"+ (instancetype)configurationWithName:(NSString *)name sessionRole:(UISceneSessionRole)role",
			newAutoreleased,
		},
		{"- (instancetype)initWithName:(NSString *)name sessionRole:(UISceneSessionRole)role", builtin.Identity},
		{"@property (nonatomic, assign) Class delegateClass", nil},
	})
	d.class("UIEvent : NSObject", []row{{"@property (nonatomic, readonly) NSSet<UITouch *> *allTouches", nil}})
	d.class("UITouch : NSObject", []row{{"@property (nonatomic, readonly) UIView *view", nil}})
	d.class("UIScreen : NSObject", []row{
		{"@property (class, readonly) UIScreen *mainScreen", func(c *call) {
			c.Return(stateOf(c).mainScreen(c.Process))
		}},
		{"@property (nonatomic, readonly) CGRect bounds", nil},
		{"@property (nonatomic, readonly) CGFloat scale", func(c *call) { c.ReturnDouble(3) }},
	})
}

type state struct {
	storyboard                  Storyboard
	application, screen, device uint64
	window, scene               uint64
	leaving                     uint64 // the controller that is disappearing
	isUpdatePending             bool
	colors                      map[uint64]uint64 // by selector
}

func (s *state) Init(*process) { s.colors = map[uint64]uint64{} }

func stateOf(c *call) *state { return builtin.StateOf[state](c.Process) }

// Storyboard is what a project's main storyboard says about the launch.
type Storyboard struct {
	// Controller is the first view controller's class. If it is empty, that is ViewController.
	Controller   string
	InNavigation bool
}

// SetStoryboard tells UIApplicationMain where to start.
func SetStoryboard(p *builtin.Process, storyboard Storyboard) {
	builtin.StateOf[state](p).storyboard = storyboard
}

// screenBounds are those of an iPhone 14, in points.
var screenBounds = rect{Width: 390, Height: 844}

func (s *state) mainScreen(p *process) uint64 {
	if s.screen == 0 {
		s.screen = p.New("UIScreen", 0)
		foundation.SetDoubles(p, field(p, s.screen, "UIScreen._bounds"), screenBounds.Fields()...)
	}
	return s.screen
}

// touchDelay is how long repeating timers can put the touch off.
const touchDelay = 5 * time.Second

func applicationMain(c *call) {
	p := c.Process
	s := stateOf(c)
	scheduler := threads.Of(c.Process)
	loop := scheduler.Main.Loop()
	loop.DrainsPool, loop.Common = true, append(loop.Common, trackingMode)
	p.WithPool(func() { s.window = s.launch(c) })
	p.WithPool(func() { appear(p, p.Send(s.window, "rootViewController")) })
	scheduler.WhenIdle(touchDelay, func(bool) {
		loop.Post([]string{loop.Mode}, func() { touch(p, visible(p, p.Send(s.window, "rootViewController"))) })
		scheduler.ExitWhenIdle()
	})
	scheduler.RunMainLoop(threads.DefaultMode)
}

// classArg is the class that an argument names, or Nil for nil.
func classArg(c *call, i int) uint64 {
	if c.Arg(i) == 0 {
		return 0
	}
	name := foundation.StringArg(c, i)
	class := c.Runtime.GetClass(name)
	if class == 0 {
		foundation.Raise(c.Process, foundation.Inconsistency,
			"Unable to instantiate the UIApplication delegate instance. No class named %s is loaded.", name)
	}
	return class
}

// sendOptional sends a method of a delegate protocol if the delegate has it, and otherwise gives nil.
func sendOptional(p *process, delegate uint64, selector string, args ...uint64) uint64 {
	if !p.SendBool(delegate, "respondsToSelector:", p.Sel(selector)) {
		return 0
	}
	return p.Send(delegate, selector, args...)
}

// launch gives the app's window, which it keeps alive.
func (s *state) launch(c *call) (window uint64) {
	p, class := c.Process, classArg(c, 2)
	if class == 0 {
		class = p.Class("UIApplication")
	}
	s.application = p.Send(class, "new")
	delegate := p.Send(classArg(c, 3), "new")
	p.Send(s.application, "setDelegate:", delegate)
	sendOptional(p, delegate, "application:willFinishLaunchingWithOptions:", s.application, 0)
	sendOptional(p, delegate, "application:didFinishLaunchingWithOptions:", s.application, 0)
	center := p.Send(p.Class("NSNotificationCenter"), "defaultCenter")
	p.Send(center, "postNotificationName:object:", foundation.Constant(p, didFinishLaunching), s.application)
	owner := delegate
	if p.Target.Scenes {
		s.scene = p.New("UIWindowScene", 0)
	}
	if class := p.Runtime.GetClass("SceneDelegate"); class != 0 && s.scene != 0 {
		owner = connectScene(p, s.scene, class)
	}
	for _, window := range [...]uint64{
		sendOptional(p, owner, "window"), sendOptional(p, delegate, "window"), p.Send(s.application, "keyWindow"),
	} {
		if p.Send(window, "rootViewController") != 0 {
			return p.Retain(window)
		}
	}
	window = p.Send(p.Class("UIWindow"), "new")
	sendOptional(p, owner, "setWindow:", window)
	p.Send(window, "setRootViewController:", s.firstController(p))
	p.Send(window, "makeKeyAndVisible")
	return window
}

func connectScene(p *process, scene, delegateClass uint64) uint64 {
	delegate := p.Send(delegateClass, "new")
	session := lazily(p, scene, "UIScene._session", "UISceneSession")
	p.Mem.SetU64(field(p, session, "UISceneSession._role"), foundation.Constant(p, sceneRole))
	p.Send(scene, "setDelegate:", delegate)
	sendOptional(p, delegate, "scene:willConnectToSession:options:", scene, session,
		p.New("UISceneConnectionOptions", 0))
	return delegate
}

// firstController is made as a storyboard makes it, though with no coder and no outlets. It is nil if there is no such
// class.
func (s *state) firstController(p *process) uint64 {
	name := cmp.Or(s.storyboard.Controller, "ViewController")
	controller := p.Send(p.Send(p.Runtime.GetClass(name), "alloc"), "initWithCoder:", 0)
	p.Send(controller, "awakeFromNib")
	if s.storyboard.InNavigation {
		return p.Send(p.Send(p.Class("UINavigationController"), "alloc"), "initWithRootViewController:", controller)
	}
	return controller
}

func touch(p *process, controller uint64) {
	const selector = "touchesBegan:withEvent:"
	if controller == 0 {
		return
	}
	finger, event := p.Autorelease(p.New("UITouch", 0)), p.Autorelease(p.New("UIEvent", 0))
	touches := foundation.Set(p, finger)
	p.StoreStrong(field(p, finger, "UITouch._view"), p.Send(controller, "view"))
	p.StoreStrong(field(p, event, "UIEvent._allTouches"), touches)
	_, implementer := p.Runtime.FindMethod(p.ClassOf(controller), p.Sel(selector))
	if implementer != p.Class("UIResponder") {
		p.Note("touching the screen once")
	}
	p.Send(controller, selector, touches, event)
}
