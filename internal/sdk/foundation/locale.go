package foundation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation/datefmt"
	"rtdb/internal/sdk/foundation/unistr"
)

// The simulated machine speaks American English and is in UTC. Any other locale is only a
// name, and whatever would depend on it stops the program.

const (
	systemLocale = "en_US"
	systemZone   = "GMT"
)

var localeHeader = builtin.Header{
	Path: "Foundation/NSLocale.h", Module: builtin.CoreFoundation, Includes: basics,
	Classes: []builtin.Class{{
		Decl: "@interface NSLocale : NSObject <NSCopying, NSSecureCoding>", Size: identifierText + 8,
		Methods: append([]row{
			{"@property (class, readonly, copy) NSLocale *currentLocale", identified("NSLocale", systemLocale)},
			{"@property (class, readonly, strong) NSLocale *autoupdatingCurrentLocale",
				identified("NSLocale", systemLocale)},
			{"@property (class, readonly, copy) NSLocale *systemLocale", identified("NSLocale", "")},
			{"@property (class, readonly, copy) NSArray<NSString *> *preferredLanguages", func(c *call) {
				c.Return(Strings(c.Process, []string{"en-US"}))
			}},
			{"+ (instancetype)localeWithLocaleIdentifier:(NSString *)identifier", via("initWithLocaleIdentifier:")},
			{"- (instancetype)initWithLocaleIdentifier:(NSString *)identifier", func(c *call) {
				initIdentifier(c, StringArg(c, 2))
			}},
			{"@property (readonly, copy) NSString *localeIdentifier", builtin.Getter(identifierText)},
			{"@property (readonly, copy) NSString *languageCode", func(c *call) {
				ReturnString(c, languageOf(c.Process, c.Self()))
			}},
		}, identifierMethods...),
	}, {
		Decl: "@interface NSString (NSLocale)", Methods: []row{
			{"- (NSString *)uppercaseStringWithLocale:(NSLocale *)locale", inEnglish("uppercaseString")},
			{"- (NSString *)lowercaseStringWithLocale:(NSLocale *)locale", inEnglish("lowercaseString")},
			{"- (NSString *)capitalizedStringWithLocale:(NSLocale *)locale", inEnglish("capitalizedString")},
			{"- (NSString *)stringByFoldingWithOptions:(NSStringCompareOptions)options locale:(NSLocale *)locale",
				func(c *call) {
					requireEnglish(c, c.Arg(3), "rules of case")
					returnText(c, selfText(c).Folded(unistr.Options(c.Arg(2))))
				}},
		},
	}},
}

var timeZoneHeader = builtin.Header{
	Path: "Foundation/NSTimeZone.h", Module: builtin.CoreFoundation, Includes: basics,
	Classes: []builtin.Class{{
		Decl: "@interface NSTimeZone : NSObject <NSCopying, NSSecureCoding>", Size: identifierText + 8,
		Methods: append([]row{
			{"+ (instancetype)allocWithZone:(NSZone *)zone", allocConcrete("NSTimeZone", "__NSTimeZone")},
			{"@property (class, readonly, copy) NSTimeZone *systemTimeZone", identified("__NSTimeZone", systemZone)},
			{"@property (class, readonly, copy) NSTimeZone *localTimeZone", sends("defaultTimeZone")},
			{"@property (class, copy) NSTimeZone *defaultTimeZone", func(c *call) { c.Return(defaultZone(c.Process)) }},
			{"+ (void)setDefaultTimeZone:(NSTimeZone *)zone", func(c *call) {
				stateOf(c.Process).shared["defaultTimeZone"] = c.Retain(c.Arg(2))
			}},
			{"+ (instancetype)timeZoneWithName:(NSString *)name", via("initWithName:")},
			{"+ (instancetype)timeZoneWithAbbreviation:(NSString *)abbreviation", func(c *call) {
				c.Send(c.Self(), "timeZoneWithName:", String(c.Process, zoneNamed(c.Process, StringArg(c, 2)).Name))
			}},
			{"+ (instancetype)timeZoneForSecondsFromGMT:(NSInteger)seconds", func(c *call) {
				c.Send(c.Self(), "timeZoneWithName:", String(c.Process, datefmt.OffsetName(int(c.Arg(2)))))
			}},
			{"- (instancetype)initWithName:(NSString *)name", func(c *call) {
				name := zoneNamed(c.Process, StringArg(c, 2)).Name
				if isCity := strings.Contains(name, "/"); isCity {
					name = StringArg(c, 2) // which may be PST
				}
				initIdentifier(c, name)
			}},
			{"@property (readonly, copy) NSString *name", builtin.Getter(identifierText)},
			{"@property (readonly) NSInteger secondsFromGMT", func(c *call) { returnOffset(c, now(c.Process)) }},
			{"- (NSInteger)secondsFromGMTForDate:(NSDate *)date", func(c *call) {
				returnOffset(c, dateSeconds(c.Process, c.Arg(2)))
			}},
			{"@property (readonly, copy) NSString *abbreviation", func(c *call) {
				ReturnString(c, datefmt.Abbreviation(localTime(c.Process, c.Self(), now(c.Process))))
			}},
			{"- (BOOL)isDaylightSavingTimeForDate:(NSDate *)date", func(c *call) {
				c.ReturnBool(localTime(c.Process, c.Self(), dateSeconds(c.Process, c.Arg(2))).IsDST())
			}},
			{"- (BOOL)isEqualToTimeZone:(NSTimeZone *)other", sends("isEqual:")},
			{"- (NSString *)description", func(c *call) {
				local := localTime(c.Process, c.Self(), now(c.Process))
				_, offset := local.Zone()
				name := GoString(c.Process, c.Field(identifierText))
				ReturnString(c, fmt.Sprintf("%s (%s) offset %d", name, datefmt.Abbreviation(local), offset))
			}},
		}, identifierMethods...),
	}, {Decl: "@interface __NSTimeZone : NSTimeZone", Hidden: true}},
}

// identified is a class method that gives the one instance of a class with that identifier.
func identified(class, identifier string) builtin.Func {
	return func(c *call) {
		shared, key := stateOf(c.Process).shared, class+" "+identifier
		if shared[key] == 0 {
			shared[key] = c.New(class, 0)
			c.Mem.SetU64(shared[key]+identifierText, NewString(c.Process, identifier))
		}
		c.Return(shared[key])
	}
}

// languageOf is "en" for nil, and for a dictionary of locale settings.
func languageOf(p *process, locale uint64) string {
	if !p.IsKindOf(locale, "NSLocale") {
		return "en"
	}
	language, _, _ := strings.Cut(strings.ReplaceAll(GoString(p, p.Send(locale, "localeIdentifier")), "-", "_"), "_")
	return cmp.Or(language, "en")
}

func requireEnglish(c *call, locale uint64, what string) {
	if language := languageOf(c.Process, locale); language != "en" {
		c.NotSimulated(fmt.Sprintf("%s: rtdb knows only English, and not the %s of the language %q", c.Frame.Fn.Name,
			what, language))
	}
}

func hasDecimalComma(c *call, locale uint64) bool {
	const withComma = "da_DK de_DE es_ES fi_FI fr_FR it_IT nb_NO nl_NL pl_PL pt_BR pt_PT ru_RU sv_SE tr_TR uk_UA"
	if c.IsKindOf(locale, "NSLocale") &&
		slices.Contains(strings.Fields(withComma), GoString(c.Process, c.Send(locale, "localeIdentifier"))) {
		return true
	}
	requireEnglish(c, locale, "decimal separator")
	return false
}

func inEnglish(selector string) builtin.Func {
	return func(c *call) {
		requireEnglish(c, c.Arg(2), "rules of case")
		c.Send(c.Self(), selector)
	}
}

func defaultZone(p *process) uint64 {
	if zone := stateOf(p).shared["defaultTimeZone"]; zone != 0 {
		return zone
	}
	return p.Send(p.Class("NSTimeZone"), "systemTimeZone")
}

func zoneNamed(p *process, name string) datefmt.Zone {
	zone, err := datefmt.ZoneNamed(name)
	simulated(p, err)
	return zone
}

// simulated stops at an error that names something which rtdb lacks.
func simulated(p *process, err error) {
	if err != nil {
		p.NotSimulated(err.Error())
	}
}

func zoneOf(p *process, timeZone uint64) datefmt.Zone {
	return zoneNamed(p, GoString(p, p.Send(timeZone, "name")))
}

func localTime(p *process, timeZone uint64, seconds float64) time.Time {
	local, err := zoneOf(p, timeZone).In(toTime(seconds))
	simulated(p, err)
	return local
}

func returnOffset(c *call, seconds float64) {
	_, offset := localTime(c.Process, c.Self(), seconds).Zone()
	c.ReturnInt(offset)
}
