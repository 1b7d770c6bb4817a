package uikit

import (
	"slices"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
	"rtdb/machine"
)

// A control keeps its targets and actions, and sends them when the program asks.
func (d *declarations) controls() {
	textMethods := []row{
		{"@property (nonatomic, copy) NSString *text", nil},
		{"@property (nonatomic, strong) UIColor *textColor", nil},
		{"@property (nonatomic, strong) UIFont *font", nil},
		{"@property (nonatomic, assign) NSTextAlignment textAlignment", nil},
	}
	d.class("UILabel : UIView",
		slices.Concat(textMethods, []row{{"@property (nonatomic, assign) NSInteger numberOfLines", nil}}))
	d.class("UIImageView : UIView", []row{{"@property (nonatomic, strong) UIImage *image", nil}})
	d.class("UIScrollView : UIView", []row{
		{"@property (nonatomic, assign) CGSize contentSize", nil},
		{"@property (nonatomic, assign) CGPoint contentOffset", nil},
	})
	d.class("UIControl : UIView", []row{
		{"- (void)addTarget:(id)target action:(SEL)action forControlEvents:(UIControlEvents)events", addTarget},
		{"- (void)removeTarget:(id)target action:(SEL)action forControlEvents:(UIControlEvents)events", removeTarget},
		{"- (void)sendActionsForControlEvents:(UIControlEvents)events", sendActions},
		{"- (void)sendAction:(SEL)action to:(id)target forEvent:(UIEvent *)event", func(c *call) {
			c.SendSel(c.Arg(3), c.Arg(2), c.Self(), c.Arg(4))
		}},
		{"@property (nonatomic, readonly, strong) NSMutableArray *targetActions", nil},
		{"@property (nonatomic, getter=isSelected) BOOL selected", nil},
		{"@property (nonatomic, assign) BOOL disabled", nil},
		{"@property (nonatomic, getter=isEnabled) BOOL enabled", func(c *call) {
			c.ReturnBool(!c.SendBool(c.Self(), "disabled"))
		}},
		{"- (void)setEnabled:(BOOL)enabled", func(c *call) {
			c.Send(c.Self(), "setDisabled:", machine.Bool(!c.BoolArg(2)))
		}},
	})
	d.class("UIControlTargetAction : NSObject", []row{
		{"@property (nonatomic, weak) id target", nil},
		{"@property (nonatomic, assign) SEL action", nil},
		{"@property (nonatomic, assign) UIControlEvents eventMask", nil},
	})
	d.class("UIButton : UIControl", []row{
		{"+ (instancetype)buttonWithType:(UIButtonType)type", newAutoreleased},
		{"- (void)setTitle:(NSString *)title forState:(UIControlState)state",
			settingIfNormal("UIButton._currentTitle")},
		{"- (void)setTitleColor:(UIColor *)color forState:(UIControlState)state",
			settingIfNormal("UIButton._currentTitleColor")},
		{"- (void)setImage:(UIImage *)image forState:(UIControlState)state",
			settingIfNormal("UIButton._currentImage")},
		{"- (void)setBackgroundImage:(UIImage *)image forState:(UIControlState)state",
			settingIfNormal("UIButton._currentBackgroundImage")},
		{"@property (nonatomic, readonly, strong) UIImage *currentImage", nil},
		{"@property (nonatomic, readonly, strong) UIImage *currentBackgroundImage", nil},
		{"@property (nonatomic, readonly, strong) UILabel *existingTitleLabel", nil},
		{"@property (nonatomic, readonly) UILabel *titleLabel", func(c *call) {
			label := lazily(c.Process, c.Self(), "UIButton._existingTitleLabel", "UILabel")
			if title := get(c.Process, c.Self(), "UIButton._currentTitle"); title != 0 {
				c.Send(label, "setText:", title)
			}
			c.Return(label)
		}},
		{"@property (nonatomic, readonly, strong) NSString *currentTitle", nil},
		{"@property (nonatomic, assign) UIEdgeInsets imageEdgeInsets", nil},
		{"@property (nonatomic, assign) UIEdgeInsets titleEdgeInsets", nil},
		{"@property (nonatomic, readonly, strong) UIColor *currentTitleColor", nil},
	})
	d.class("UITextField : UIControl", slices.Concat(textMethods, []row{
		{"@property (nonatomic, copy) NSString *placeholder", nil},
		{"@property (nonatomic, weak) id<UITextFieldDelegate> delegate", nil},
		{"@property (nonatomic, assign) UITextBorderStyle borderStyle", nil},
	}))
}

func addTarget(c *call) {
	entry := c.New("UIControlTargetAction", 0)
	c.Send(entry, "setTarget:", c.Arg(2))
	c.Send(entry, "setAction:", c.Arg(3))
	c.Send(entry, "setEventMask:", c.Arg(4))
	c.Send(lazily(c.Process, c.Self(), "UIControl._targetActions", "NSMutableArray"), "addObject:", entry)
	c.Release(entry)
}

// removeTarget takes nil for any target, and NULL for any action.
func removeTarget(c *call) {
	for _, entry := range foundation.Elements(c.Process, get(c.Process, c.Self(), "UIControl._targetActions")) {
		hasTarget := c.Arg(2) == 0 || c.Send(entry, "target") == c.Arg(2)
		if hasTarget && (c.Arg(3) == 0 || c.Send(entry, "action") == c.Arg(3)) {
			c.Send(entry, "setEventMask:", c.Send(entry, "eventMask")&^c.Arg(4))
		}
	}
}

func sendActions(c *call) {
	for _, entry := range foundation.Elements(c.Process, get(c.Process, c.Self(), "UIControl._targetActions")) {
		if c.Send(entry, "eventMask")&c.Arg(2) != 0 {
			c.Send(c.Self(), "sendAction:to:forEvent:", c.Send(entry, "action"), c.Send(entry, "target"), 0)
		}
	}
}

// settingIfNormal is a setter that keeps its value in that ivar, but only for UIControlStateNormal.
func settingIfNormal(ivar string) builtin.Func {
	return func(c *call) {
		if c.Arg(3) == 0 {
			c.StoreStrong(field(c.Process, c.Self(), ivar), c.Arg(2))
		}
	}
}
