package foundation

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation/datefmt"
)

const (
	formatterFormat = 8
	formatterLocale = 16
	formatterZone   = 24
)

var dateFormatterHeader = builtin.Header{
	Path: "Foundation/NSDateFormatter.h", Module: builtin.Foundation,
	Includes: []string{"Foundation/NSLocale.h", "Foundation/NSTimeZone.h"},
	Text: []string{
		"@class NSCalendar;",
		"typedef enum NSNumberFormatterStyle : NSUInteger { NSNumberFormatterNoStyle, NSNumberFormatterDecimalStyle, " +
			"NSNumberFormatterCurrencyStyle, NSNumberFormatterPercentStyle } NSNumberFormatterStyle;",
	},
	Classes: []builtin.Class{{Decl: "@interface NSFormatter : NSObject", Methods: []row{
		{"- (NSString *)stringForObjectValue:(id)value", abstract},
		{
			"- (BOOL)getObjectValue:(out id *)value forString:(NSString *)string " +
				"errorDescription:(out NSString **)error",
			abstract,
		},
	}}, {Decl: "@interface NSNumberFormatter : NSFormatter", Methods: []row{
		{"- (instancetype)init", noNumberFormatter},
		{"- (void)setNumberStyle:(NSNumberFormatterStyle)style", noNumberFormatter},
		{"- (void)setLocale:(NSLocale *)locale", noNumberFormatter},
		{"- (NSNumber *)numberFromString:(NSString *)string", noNumberFormatter},
		{"- (NSString *)stringFromNumber:(NSNumber *)number", noNumberFormatter},
	}}, {
		Decl: "@interface NSDateFormatter : NSFormatter", Size: formatterZone + 8,
		Ivars: []builtin.Ivar{
			{"NSString *_dateFormat", formatterFormat}, {"NSLocale *_locale", formatterLocale},
			{"NSTimeZone *_timeZone", formatterZone},
		},
		Methods: []row{
			{"- (instancetype)init", func(c *call) {
				c.StoreStrong(c.Self()+formatterLocale, c.Send(c.Class("NSLocale"), "currentLocale"))
				c.StoreStrong(c.Self()+formatterZone, defaultZone(c.Process))
				c.Return(c.Self())
			}},
			{"@property (copy) NSString *dateFormat", nil},
			{"@property (copy) NSLocale *locale", nil},
			{"@property (copy) NSTimeZone *timeZone", nil},
			{"- (NSString *)stringFromDate:(NSDate *)date", func(c *call) {
				if c.Arg(2) == 0 {
					c.Return(0)
					return
				}
				local := localTime(c.Process, selfZone(c), dateSeconds(c.Process, c.Arg(2)))
				formatted, err := selfPattern(c).Format(local)
				simulated(c.Process, err)
				ReturnString(c, formatted)
			}},
			{"- (NSString *)stringForObjectValue:(id)value", func(c *call) {
				c.Return(0)
				if c.IsKindOf(c.Arg(2), "NSDate") {
					c.Return(c.Send(c.Self(), "stringFromDate:", c.Arg(2)))
				}
			}},
			{"- (BOOL)getObjectValue:(out id *)value forString:(NSString *)string " +
				"errorDescription:(out NSString **)error", func(c *call) {
				date := c.Send(c.Self(), "dateFromString:", c.Arg(3))
				if date != 0 {
					c.SetOut(c.Arg(2), date)
				}
				c.ReturnBool(date != 0)
			}},
			{"- (void)setCalendar:(NSCalendar *)calendar", onlyNil},
			{"- (void)setDefaultDate:(NSDate *)date", onlyNil},
			{"- (NSDate *)dateFromString:(NSString *)string", func(c *call) {
				date, err := selfPattern(c).Parse(StringArg(c, 2), zoneOf(c.Process, selfZone(c)))
				if c.Arg(2) == 0 || errors.Is(err, datefmt.ErrNoMatch) {
					c.Return(0)
					return
				}
				simulated(c.Process, err)
				returnDate(c, fromTime(date))
			}},
		},
	}},
}

func noNumberFormatter(c *call) { c.NotSimulated("NSNumberFormatter is not simulated") }

func onlyNil(c *call) {
	if c.Arg(2) != 0 {
		c.NotSimulated(c.Frame.Fn.Name + " takes only nil in rtdb")
	}
}

func selfZone(c *call) uint64 { return cmp.Or(c.Field(formatterZone), defaultZone(c.Process)) }

// These languages write a date's numbers as English does: in the same digits, and by the same calendar.
const plainLanguages = "da de es fi fr it ja ko nb nl pl pt ru sv tr uk vi zh"

func selfPattern(c *call) datefmt.Pattern {
	pattern := datefmt.Compile(GoString(c.Process, c.Field(formatterFormat)))
	locale := c.Field(formatterLocale)
	if pattern.HasNames() || !slices.Contains(strings.Fields(plainLanguages), languageOf(c.Process, locale)) {
		requireEnglish(c, locale, "calendar")
	}
	return pattern
}
