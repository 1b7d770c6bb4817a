package uikit

import (
	"fmt"
	"slices"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
)

const (
	ownFrame, ownBounds, ownCenter = "UIView._frame", "UIView._bounds", "UIView._center"
	ownSuperview, ownSubviews      = "UIView._superview", "UIView._subviews"
	ownController                  = "UIView._viewDelegate"
	rectSize                       = 32
)

func (d *declarations) views() {
	d.class("UIView : UIResponder <NSCoding>", []row{
		{"- (instancetype)init", initView},
		{"- (instancetype)initWithFrame:(CGRect)frame", initWithFrame},
		{"- (instancetype)initWithCoder:(NSCoder *)coder", startView},
		{"@property (nonatomic, assign) CGRect frame", nil},
		{"- (void)setFrame:(CGRect)frame", func(c *call) { setFrame(c.Process, c.Self(), foundation.RectArg(c)) }},
		{"@property (nonatomic, assign) CGRect bounds", nil},
		{"- (void)setBounds:(CGRect)bounds", setBounds},
		{"@property (nonatomic, assign) CGPoint center", nil},
		{"- (void)setCenter:(CGPoint)center", setCenter},
		{"@property (nonatomic, assign) CGFloat alpha", nil},
		{"@property (nonatomic, assign) NSInteger tag", nil},
		{"@property (nonatomic, strong) UIColor *backgroundColor", nil},
		{"@property (nonatomic, readonly, weak) UIView *superview", nil},
		{"@property (nonatomic, readonly, weak) UIViewController *viewDelegate", nil},
		{"@property (nonatomic, readonly, copy) NSArray<UIView *> *subviews", nil},
		{"@property (nonatomic, getter=isHidden) BOOL hidden", nil},
		{"@property (nonatomic, getter=isUserInteractionEnabled) BOOL userInteractionEnabled", nil},
		{"@property (nonatomic, assign) BOOL clipsToBounds", nil},
		{"@property (nonatomic, assign) UIViewContentMode contentMode", nil},
		{"@property (nonatomic, readonly, strong) NSArray<UIGestureRecognizer *> *gestureRecognizers", nil},
		{"- (void)addGestureRecognizer:(UIGestureRecognizer *)recognizer", addGestureRecognizer},
		{"- (UIView *)hitTest:(CGPoint)point withEvent:(UIEvent *)event", needsScreen},
		{"- (BOOL)pointInside:(CGPoint)point withEvent:(UIEvent *)event", needsScreen},
		{"- (void)encodeWithCoder:(NSCoder *)coder", func(c *call) { c.NotSimulated("rtdb cannot archive a view") }},
		{"@property (nonatomic, readonly, strong) CALayer *existingLayer", nil},
		{"@property (nonatomic, readonly) CALayer *layer", func(c *call) {
			c.Return(lazily(c.Process, c.Self(), "UIView._existingLayer", "CALayer"))
		}},
		{"- (__kindof UIView *)viewWithTag:(NSInteger)tag", viewWithTag},
		{"- (void)addSubview:(UIView *)view", addSubview},
		{"- (void)removeFromSuperview", func(c *call) {
			if get(c.Process, c.Self(), ownSuperview) != 0 {
				moveView(c.Process, c.Self(), 0)
			}
		}},
		{"- (void)willMoveToSuperview:(UIView *)superview", builtin.Nothing},
		{"- (void)didMoveToSuperview", builtin.Nothing},
		{"- (void)willMoveToWindow:(UIWindow *)window", builtin.Nothing},
		{"- (void)didMoveToWindow", builtin.Nothing},
		{"- (void)didAddSubview:(UIView *)subview", builtin.Nothing},
		{"- (void)willRemoveSubview:(UIView *)subview", builtin.Nothing},
		{"- (void)dealloc", ownDealloc("UIView")},
		{"- (void)layoutSubviews", builtin.Nothing},
		{"- (void)setNeedsLayout", func(c *call) { setNeedsLayout(c.Process, c.Self()) }},
		{"- (void)layoutIfNeeded", func(c *call) { layOut(c.Process, c.Self()) }},
		{"@property (nonatomic, assign) BOOL laidOut", nil},
		{"@property (nonatomic, readonly) UIWindow *window", func(c *call) {
			c.Return(windowOf(c.Process, get(c.Process, c.Self(), ownSuperview)))
		}},
		{"- (void)setNeedsDisplay", func(c *call) { invalidate(c.Process, c.Self(), ownDrawn) }},
		{"@property (nonatomic, assign) BOOL drawn", nil},
		{"- (void)drawRect:(CGRect)rect", builtin.Nothing},
		{"- (BOOL)endEditing:(BOOL)force", builtin.Yes},
		{"- (NSString *)description", describeView},
	})
	d.class("UIWindow : UIView", []row{
		{"- (instancetype)initWithWindowScene:(UIWindowScene *)scene", initView},
		{"@property (nonatomic, strong) UIViewController *rootViewController", nil},
		{"@property (nonatomic, weak) UIWindowScene *windowScene", nil},
		{"- (void)makeKeyAndVisible", makeKey},
		{"- (void)_updatePending", updatePending},
	})
	for _, name := range [...]string{"UITransitionView", "UIDropShadowView", "UILayoutContainerView",
		"UINavigationTransitionView", "UIViewControllerWrapperView"} {
		d.class(name+" : UIView", nil)
		d.classes[len(d.classes)-1].Hidden = true
	}
	d.controls()
	d.class("UIColor : NSObject", colorMethods())
	d.class("UIFont : NSObject", []row{
		{"+ (UIFont *)systemFontOfSize:(CGFloat)size", font},
		{"+ (UIFont *)boldSystemFontOfSize:(CGFloat)size", font},
		{"@property (nonatomic, readonly) CGFloat pointSize", nil},
	})
	d.class("UIImage : NSObject", []row{
		{"+ (UIImage *)imageNamed:(NSString *)name", builtin.HostAccess},
		{"- (UIImage *)imageWithRenderingMode:(UIImageRenderingMode)mode", builtin.Identity},
	})
}

type rect = foundation.Rect

func frameOf(p *process, view uint64) rect {
	return foundation.RectAt(p, field(p, view, ownFrame))
}

func setFrame(p *process, view uint64, r rect) {
	if old := frameOf(p, view); old.Width != r.Width || old.Height != r.Height {
		setNeedsLayout(p, view)
	}
	foundation.SetDoubles(p, field(p, view, ownFrame), r.Fields()...)
	foundation.SetDoubles(p, field(p, view, ownBounds)+rectSize/2, r.Width, r.Height)
	foundation.SetDoubles(p, field(p, view, ownCenter), r.X+r.Width/2, r.Y+r.Height/2)
}

func setBounds(c *call) {
	bounds, r := foundation.RectArg(c), frameOf(c.Process, c.Self())
	setFrame(c.Process, c.Self(), rect{X: r.X + (r.Width-bounds.Width)/2, Y: r.Y + (r.Height-bounds.Height)/2,
		Width: bounds.Width, Height: bounds.Height})
	foundation.SetDoubles(c.Process, field(c.Process, c.Self(), ownBounds), bounds.Fields()...)
}

func setCenter(c *call) {
	x, y := c.Double(0), c.Double(1)
	r := frameOf(c.Process, c.Self())
	setFrame(c.Process, c.Self(), rect{X: x - r.Width/2, Y: y - r.Height/2, Width: r.Width, Height: r.Height})
}

func initView(c *call) { sendRect(c.Process, c.Self(), "initWithFrame:", rect{}) }

// sendRect passes a rectangle: in registers on arm64, and on the stack on x86_64.
func sendRect(p *process, receiver uint64, selector string, r rect) {
	sp := p.SP()
	foundation.SetDoubles(p, p.Alloca(rectSize), r.Fields()...)
	for i, value := range r.Fields() {
		p.SetDouble(i, value)
	}
	p.Send(receiver, selector)
	p.Machine.Release(sp)
}

func initWithFrame(c *call) {
	setFrame(c.Process, c.Self(), foundation.RectArg(c))
	startView(c)
}

func startView(c *call) {
	p, view := c.Process, c.Self()
	foundation.SetDoubles(p, field(p, view, "UIView._alpha"), 1)
	p.Mem.SetU8(field(p, view, "UIView._userInteractionEnabled"), 1)
	p.StoreStrong(field(p, view, ownSubviews), foundation.Array(p))
	c.Return(view)
}

// changeSubviews leaves the new array in no pool, so that a view which is removed is freed when it would be.
func changeSubviews(p *process, view uint64, change func([]uint64) []uint64) {
	place := field(p, view, ownSubviews)
	p.WithPool(func() {
		p.StoreStrong(place, foundation.Array(p, change(foundation.Elements(p, p.Mem.U64(place)))...))
	})
}

func addSubview(c *call) {
	if view := c.Arg(2); view != 0 {
		moveView(c.Process, view, c.Self())
	}
}

// moveView gives a view another superview, or none.
func moveView(p *process, view, superview uint64) {
	old, window := get(p, view, ownSuperview), windowOf(p, superview)
	changesWindow := windowOf(p, old) != window
	p.Send(view, "willMoveToSuperview:", superview)
	if changesWindow {
		visit(p, view, "-[UIView(Hierarchy) _willMoveToWindow:withAncestorView:]", func(each uint64) {
			p.Send(each, "willMoveToWindow:", window)
		})
	}
	p.Send(old, "willRemoveSubview:", view)
	detach(p, view)
	if superview != 0 {
		changeSubviews(p, superview, func(views []uint64) []uint64 { return append(views, view) })
		p.Runtime.StoreWeak(field(p, view, ownSuperview), superview)
		setNeedsLayout(p, superview)
	}
	if changesWindow {
		tellDidMoveToWindow(p, view)
	}
	p.Send(view, "didMoveToSuperview")
	p.Send(superview, "didAddSubview:", view)
}

// tellDidMoveToWindow visits a view after its subviews.
func tellDidMoveToWindow(p *process, view uint64) {
	visitSubviews(p, view, "-[UIView(Internal) _didMoveFromWindow:toWindow:]", func(subview uint64) {
		tellDidMoveToWindow(p, subview)
	})
	p.Send(view, "didMoveToWindow")
}

func detach(p *process, view uint64) {
	if superview := get(p, view, ownSuperview); superview != 0 {
		p.Autorelease(p.Retain(view))
		p.Runtime.StoreWeak(field(p, view, ownSuperview), 0)
		changeSubviews(p, superview, func(views []uint64) []uint64 {
			return slices.DeleteFunc(views, func(other uint64) bool { return other == view })
		})
	}
}

func describeView(c *call) {
	class, r := c.ClassName(c.Send(c.Self(), "class")), frameOf(c.Process, c.Self())
	foundation.ReturnString(c, fmt.Sprintf("<%s: %#x; frame = (%g %g; %g %g); layer = <CALayer: %#x>>",
		class, c.Self(), r.X, r.Y, r.Width, r.Height, c.Send(c.Self(), "layer")))
}

func makeKey(c *call) {
	if application := stateOf(c).application; application != 0 {
		c.StoreStrong(field(c.Process, application, "UIApplication._keyWindow"), c.Self())
	}
}

func viewWithTag(c *call) {
	if c.Send(c.Self(), "tag") == c.Arg(2) {
		c.Return(c.Self())
		return
	}
	for _, subview := range foundation.Elements(c.Process, get(c.Process, c.Self(), ownSubviews)) {
		if c.Send(subview, "viewWithTag:", c.Arg(2)) != 0 {
			return
		}
	}
	c.Return(0)
}
