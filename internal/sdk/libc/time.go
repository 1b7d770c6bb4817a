package libc

import (
	"fmt"
	"strings"
	"time"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/threads"
)

// The time zone is always UTC.
var timeHeader = builtin.Header{
	Path: "time.h", Module: builtin.LibC, Includes: []string{"sys/types.h"},
	Text: []string{
		"#define CLOCKS_PER_SEC ((clock_t)1000000)",
		"struct timespec { time_t tv_sec; long tv_nsec; };",
		"struct tm { int tm_sec; int tm_min; int tm_hour; int tm_mday; int tm_mon; int tm_year; int tm_wday; " +
			"int tm_yday; int tm_isdst; long tm_gmtoff; char *tm_zone; };",
		"typedef enum { CLOCK_REALTIME = 0, CLOCK_MONOTONIC_RAW = 4, CLOCK_MONOTONIC = 6, CLOCK_UPTIME_RAW = 8, " +
			"CLOCK_PROCESS_CPUTIME_ID = 12, CLOCK_THREAD_CPUTIME_ID = 16 } clockid_t;",
	},
	Functions: []row{
		{"time_t time(time_t *result)", currentTime},
		{"clock_t clock(void)", func(c *call) { c.Return(uint64((c.Uptime() - c.Slept).Microseconds())) }},
		{"double difftime(time_t end, time_t start)", func(c *call) {
			c.ReturnDouble(float64(int64(c.Arg(0) - c.Arg(1))))
		}},
		{"int clock_gettime(clockid_t clock, struct timespec *result)", func(c *call) {
			putTime(c, c.Arg(1), readClock(c), 1)
		}},
		{"uint64_t clock_gettime_nsec_np(clockid_t clock)", func(c *call) { c.Return(uint64(readClock(c))) }},
		{"int nanosleep(const struct timespec *span, struct timespec *left)", nanosleep},
		{"struct tm *gmtime(const time_t *when)", gmtime},
		{"struct tm *localtime(const time_t *when)", gmtime},
		{"struct tm *gmtime_r(const time_t *when, struct tm *result)", gmtimeInto},
		{"struct tm *localtime_r(const time_t *when, struct tm *result)", gmtimeInto},
		{"time_t mktime(struct tm *fields)", mktime},
		{"char *ctime(const time_t *when)", func(c *call) { dateLine(c, timeAt(c, c.Arg(0))) }},
		{"char *asctime(const struct tm *fields)", func(c *call) { dateLine(c, readFields(c, c.Arg(0))) }},
		{"size_t strftime(char *buffer, size_t size, const char *format, const struct tm *fields)", strftime},
	},
}

var sysTimeHeader = builtin.Header{
	Path: "sys/time.h", Module: builtin.LibC, Includes: []string{"time.h"},
	Text: []string{"struct timeval { time_t tv_sec; suseconds_t tv_usec; };"},
	Functions: []row{
		{"int gettimeofday(struct timeval *result, void *zone)", func(c *call) {
			putTime(c, c.Arg(0), c.Now().UnixNano(), 1000)
		}},
	},
}

var machTimeHeader = builtin.Header{
	Path: "mach/mach_time.h", Module: threads.LibKernel, Includes: []string{"mach/mach.h"},
	Text: []string{"typedef struct mach_timebase_info { uint32_t numer; uint32_t denom; " +
		"} mach_timebase_info_data_t, *mach_timebase_info_t;"},
	Functions: []row{
		{"uint64_t mach_absolute_time(void)", machTime},
		{"uint64_t mach_continuous_time(void)", machTime},
		{"kern_return_t mach_timebase_info(mach_timebase_info_t info)", timebaseInfo},
	},
}

// timebase is the nanoseconds in a tick of mach_absolute_time, as a fraction.
func timebase(c *call) (numerator, denominator uint32) {
	if c.Target.CPU.ARM {
		return 125, 3
	}
	return 1, 1
}

func machTime(c *call) {
	numerator, denominator := timebase(c)
	c.Return(uint64(c.Uptime()) * uint64(denominator) / uint64(numerator))
}

func timebaseInfo(c *call) {
	numerator, denominator := timebase(c)
	c.Mem.SetU32(c.Arg(0), numerator)
	c.Mem.SetU32(c.Arg(0)+4, denominator)
	c.Return(0)
}

func currentTime(c *call) {
	c.ReturnInt(int(c.Now().Unix()))
	c.SetOut(c.Arg(0), c.Result())
}

func readClock(c *call) int64 {
	const realTime, processTime, threadTime = 0, 12, 16
	switch c.IntArg(0) {
	case realTime:
		return c.Now().UnixNano()
	case processTime, threadTime:
		return int64(c.Uptime() - c.Slept)
	}
	return int64(c.Uptime())
}

// putTime writes seconds, and the rest in that unit.
func putTime(c *call, addr uint64, nanoseconds, unit int64) {
	c.Mem.SetU64(addr, uint64(nanoseconds/1e9))
	c.Mem.SetU64(addr+8, uint64(nanoseconds%1e9/unit))
	c.Return(0)
}

func sleepFor(c *call, span time.Duration) {
	s := threads.Of(c.Process)
	s.Sleep(s.After(span.Seconds()))
	c.Return(0)
}

func nanosleep(c *call) {
	seconds := min(c.Mem.U64(c.Arg(0)), 1<<32)
	sleepFor(c, time.Duration(seconds)*time.Second+time.Duration(c.Mem.U64(c.Arg(0)+8)))
}

func timeAt(c *call, addr uint64) time.Time {
	return time.Unix(int64(c.Mem.U64(addr)), 0).UTC()
}

const (
	tmOffset    = 40
	tmZone      = 48
	tmSize      = 56
	tmFirstYear = 1900
)

func writeFields(c *call, addr uint64, t time.Time) uint64 {
	fields := [...]int{t.Second(), t.Minute(), t.Hour(), t.Day(), int(t.Month()) - 1, t.Year() - tmFirstYear,
		int(t.Weekday()), t.YearDay() - 1, 0}
	for i, field := range fields {
		c.Mem.SetU32(addr+4*uint64(i), uint32(field))
	}
	c.Mem.SetU64(addr+tmOffset, 0)
	c.Mem.SetU64(addr+tmZone, intern(c.Process, "UTC"))
	return addr
}

func readFields(c *call, addr uint64) time.Time {
	field := func(i uint64) int { return int(int32(c.Mem.U32(addr + 4*i))) }
	return time.Date(field(5)+tmFirstYear, time.Month(field(4)+1), field(3), field(2), field(1), field(0), 0, time.UTC)
}

func gmtime(c *call) {
	c.Return(writeFields(c, static(c.Process, "tm", tmSize), timeAt(c, c.Arg(0))))
}

func gmtimeInto(c *call) { c.Return(writeFields(c, c.Arg(1), timeAt(c, c.Arg(0)))) }

func mktime(c *call) {
	t := readFields(c, c.Arg(0))
	writeFields(c, c.Arg(0), t)
	c.Return(uint64(t.Unix()))
}

func dateLine(c *call, t time.Time) {
	c.Return(putString(c.Process, static(c.Process, "asctime", 48), t.Format(time.ANSIC)+"\n"))
}

// dateVerbs pairs strftime's conversions with Go's layouts.
const dateVerbs = "|aMon|AMonday|bJan|hJan|BJanuary|c" + time.ANSIC +
	"|d02|e_2|D01/02/06|x01/02/06|F2006-01-02|H15|I03|j002|m01|M04|pPM" +
	"|R15:04|S05|T15:04:05|X15:04:05|y06|Y2006|z-0700|ZMST|n\n|t\t|%%|"

func strftime(c *call) {
	t := readFields(c, c.Arg(3))
	var text []byte
	for format := c.StringArg(2); format != ""; format = format[1:] {
		if format[0] != '%' || len(format) == 1 {
			text = append(text, format[0])
			continue
		}
		format = format[1:]
		_, layout, known := strings.Cut(dateVerbs, "|"+format[:1])
		if !known {
			c.NotSimulated(fmt.Sprintf("rtdb's strftime has no %%%c", format[0]))
		}
		layout, _, _ = strings.Cut(layout, "|")
		text = t.AppendFormat(text, layout)
	}
	c.Return(0)
	if uint64(len(text)) < c.Arg(1) {
		copyToBuffer(c, c.Arg(1), text)
	}
}
