package foundation

import (
	"cmp"
	"math"
	"time"

	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation/datefmt"
)

const (
	dateTime = 8

	// referenceDate is the start of 2001, from which dates count, in Unix time.
	referenceDate = 978307200
	distantFuture = 63113904000
	distantPast   = -63114076800
)

var dateHeader = builtin.Header{
	Path: "Foundation/NSDate.h", Module: builtin.CoreFoundation, Includes: basics,
	Text: []string{"#define NSTimeIntervalSince1970 978307200.0"},
	Classes: []builtin.Class{
		{Decl: "@interface NSDate : NSObject <NSCopying, NSSecureCoding>", Methods: dateMethods},
		{Decl: "@interface __NSPlaceholderDate : NSDate", Hidden: true, Methods: immortal(
			row{"- (instancetype)init", func(c *call) { initDate(c, now(c.Process)) }},
			row{"- (instancetype)initWithTimeIntervalSinceReferenceDate:(NSTimeInterval)seconds", func(c *call) {
				c.Return(newDate(c.Process, c.Double(0)))
			}},
		)},
		{Decl: "@interface __NSDate : NSDate", Hidden: true, Size: dateTime + 8,
			Ivars: []builtin.Ivar{{"double _time", dateTime}}, Methods: []row{
				{"- (NSTimeInterval)timeIntervalSinceReferenceDate", func(c *call) {
					c.ReturnDouble(math.Float64frombits(c.Field(dateTime)))
				}},
			}},
		{Decl: "@interface __NSTaggedDate : NSDate", Hidden: true, Methods: immortal(
			row{"- (NSTimeInterval)timeIntervalSinceReferenceDate", func(c *call) {
				c.ReturnDouble(unpackDate(c.Target.PacksDates, taggedPayload(c.Process, c.Self())))
			}},
		)},
	},
}

var dateMethods = []row{
	{"@property (readonly) NSTimeInterval timeIntervalSinceReferenceDate", abstract},
	{"- (instancetype)initWithTimeIntervalSinceReferenceDate:(NSTimeInterval)seconds", abstract},

	{"+ (instancetype)allocWithZone:(NSZone *)zone", allocPlaceholder},
	{"+ (instancetype)date", via("init")},
	{"@property (class, readonly, copy) NSDate *now", via("init")},
	{"+ (NSTimeInterval)timeIntervalSinceReferenceDate", func(c *call) { c.ReturnDouble(now(c.Process)) }},
	{"@property (class, readonly, copy) NSDate *distantFuture", func(c *call) { returnDate(c, distantFuture) }},
	{"@property (class, readonly, copy) NSDate *distantPast", func(c *call) { returnDate(c, distantPast) }},
	{"+ (instancetype)dateWithTimeIntervalSinceReferenceDate:(NSTimeInterval)seconds", func(c *call) {
		returnDate(c, c.Double(0))
	}},
	{"+ (instancetype)dateWithTimeIntervalSinceNow:(NSTimeInterval)seconds", func(c *call) {
		returnDate(c, now(c.Process)+c.Double(0))
	}},
	{"+ (instancetype)dateWithTimeIntervalSince1970:(NSTimeInterval)seconds", func(c *call) {
		returnDate(c, c.Double(0)-referenceDate)
	}},
	{"+ (instancetype)dateWithTimeInterval:(NSTimeInterval)seconds sinceDate:(NSDate *)date", func(c *call) {
		returnDate(c, c.Double(0)+dateSeconds(c.Process, c.Arg(2)))
	}},
	{"- (instancetype)initWithTimeIntervalSinceNow:(NSTimeInterval)seconds", func(c *call) {
		initDate(c, now(c.Process)+c.Double(0))
	}},
	{"- (instancetype)initWithTimeIntervalSince1970:(NSTimeInterval)seconds", func(c *call) {
		initDate(c, c.Double(0)-referenceDate)
	}},
	{"- (instancetype)dateByAddingTimeInterval:(NSTimeInterval)seconds", func(c *call) {
		returnDate(c, c.Double(0)+selfSeconds(c))
	}},

	{"@property (readonly) NSTimeInterval timeIntervalSince1970", func(c *call) {
		c.ReturnDouble(selfSeconds(c) + referenceDate)
	}},
	{"@property (readonly) NSTimeInterval timeIntervalSinceNow", func(c *call) {
		c.ReturnDouble(selfSeconds(c) - now(c.Process))
	}},
	{"- (NSTimeInterval)timeIntervalSinceDate:(NSDate *)other", func(c *call) {
		c.ReturnDouble(selfSeconds(c) - dateSeconds(c.Process, c.Arg(2)))
	}},
	{"- (NSComparisonResult)compare:(NSDate *)other", func(c *call) { c.ReturnInt(compareDates(c)) }},
	{"- (NSDate *)earlierDate:(NSDate *)other", func(c *call) {
		c.Return(pick.If(compareDates(c) <= 0, c.Self(), c.Arg(2)))
	}},
	{"- (NSDate *)laterDate:(NSDate *)other", func(c *call) {
		c.Return(pick.If(compareDates(c) >= 0, c.Self(), c.Arg(2)))
	}},
	{"- (BOOL)isEqualToDate:(NSDate *)other", func(c *call) { c.ReturnBool(c.Arg(2) != 0 && compareDates(c) == 0) }},
	{"- (BOOL)isEqual:(id)object", equalIf("NSDate", "isEqualToDate:")},
	{"- (NSUInteger)hash", func(c *call) { c.Return(truncate(selfSeconds(c), false)) }},
	{"- (id)copyWithZone:(NSZone *)zone", retainSelf},
	{"@property (readonly, copy) NSString *description", func(c *call) {
		ReturnString(c, datefmt.Description(toTime(selfSeconds(c)))+" +0000")
	}},
}

// Date makes an autoreleased NSDate, that many seconds from the start of 2001.
func Date(p *builtin.Process, seconds float64) uint64 { return p.Autorelease(newDate(p, seconds)) }

func newDate(p *process, seconds float64) uint64 {
	if payload, fits := packDate(p.Target.PacksDates, seconds); fits && p.Runtime.TaggedPointersEnabled() {
		return makeTagged(p, taggedDate, payload)
	}
	date := newObject(p, heapDate, 0)
	p.Mem.SetU64(date+dateTime, math.Float64bits(seconds))
	return date
}

// A tagged date has 60 bits for a double. Newer systems keep all of its fraction, and
// seven bits of exponent around this bias. Older ones drop the fraction's last four bits.
const (
	dateExponentBias = 0x3ef
	fractionBits     = 52
	fractionMask     = 1<<fractionBits - 1
)

func packDate(shortExponent bool, seconds float64) (payload uint64, fits bool) {
	bits := math.Float64bits(seconds)
	payload = bits >> 4
	if shortExponent && bits != 0 {
		exponent := (bits>>fractionBits - dateExponentBias) & 0x7f
		payload = bits>>63<<59 | exponent<<fractionBits | bits&fractionMask
	}
	return payload, math.Float64bits(unpackDate(shortExponent, payload)) == bits
}

func unpackDate(shortExponent bool, payload uint64) float64 {
	if !shortExponent || payload == 0 {
		return math.Float64frombits(payload << 4)
	}
	exponent := uint64(int64(payload<<5)>>57 + dateExponentBias)
	return math.Float64frombits(payload>>59<<63 | exponent<<fractionBits | payload&fractionMask)
}

// dateSeconds is the reverse of Date.
func dateSeconds(p *builtin.Process, date uint64) float64 {
	p.Send(date, "timeIntervalSinceReferenceDate")
	return p.Double(0)
}

func now(p *process) float64 { return fromTime(p.Now()) }

func fromTime(t time.Time) float64 {
	return float64(t.Unix()-referenceDate) + float64(t.Nanosecond())/1e9
}

func toTime(seconds float64) time.Time {
	whole := math.Floor(seconds)
	return time.Unix(int64(truncate(whole, false))+referenceDate, int64(math.Round((seconds-whole)*1e6))*1e3).UTC()
}

func selfSeconds(c *call) float64         { return dateSeconds(c.Process, c.Self()) }
func returnDate(c *call, seconds float64) { c.Return(Date(c.Process, seconds)) }
func compareDates(c *call) int            { return cmp.Compare(selfSeconds(c), dateSeconds(c.Process, c.Arg(2))) }

func initDate(c *call, seconds float64) {
	c.ReturnDouble(seconds)
	c.Send(c.Self(), "initWithTimeIntervalSinceReferenceDate:")
}
