package foundation

import (
	"net/url"
	"strings"

	"rtdb/internal/sdk/builtin"
)

const (
	componentsURL  = wrappedObject
	queryItemName  = 8
	queryItemValue = 16
)

// NSURLComponents takes a URL apart, and cannot put one together.
var componentsPart = builtin.Header{Path: urlHeader.Path, Module: builtin.Foundation, Classes: []builtin.Class{
	{
		Decl: "@interface NSURLQueryItem : NSObject", Size: queryItemValue + 8,
		Ivars: []builtin.Ivar{{"NSString *_name", queryItemName}, {"NSString *_value", queryItemValue}},
		Methods: []row{
			{"@property (readonly) NSString *name", builtin.Getter(queryItemName)},
			{"@property (readonly) NSString *value", builtin.Getter(queryItemValue)},
			{"- (void)dealloc", releasing(queryItemName, queryItemValue)},
		},
	},
	{
		Decl: "@interface NSURLComponents : NSObject", Size: componentsURL + 8,
		Ivars: []builtin.Ivar{{"NSURL *_URL", componentsURL}},
		Methods: []row{
			{"+ (instancetype)componentsWithString:(NSString *)string", via("initWithString:")},
			{"- (instancetype)initWithString:(NSString *)string", func(c *call) {
				c.StoreStrong(c.Self()+componentsURL, c.Send(c.Class("NSURL"), "URLWithString:", c.Arg(2)))
				c.Return(c.Self())
				if c.Field(componentsURL) == 0 {
					c.FailInit()
				}
			}},
			{"@property (readonly, copy) NSURL *URL", builtin.Getter(componentsURL)},
			{"@property (readonly, copy) NSString *scheme", askWrapped},
			{"@property (readonly, copy) NSString *host", askWrapped},
			{"@property (readonly, copy) NSNumber *port", askWrapped},
			{"@property (readonly, copy) NSArray<NSURLQueryItem *> *queryItems", queryItems},
			{"- (void)dealloc", releasing(componentsURL)},
		},
	},
}}

func queryItems(c *call) {
	query := c.Send(c.Field(componentsURL), "query")
	if query == 0 {
		c.Return(0)
		return
	}
	decoded := func(text string) uint64 {
		plain, _ := url.PathUnescape(text)
		return String(c.Process, plain)
	}
	var items []uint64
	for pair := range strings.SplitSeq(GoString(c.Process, query), "&") {
		item := c.Autorelease(c.New("NSURLQueryItem", 0))
		name, value, hasValue := strings.Cut(pair, "=")
		c.StoreStrong(item+queryItemName, decoded(name))
		if hasValue {
			c.StoreStrong(item+queryItemValue, decoded(value))
		}
		items = append(items, item)
	}
	returnArray(c, items)
}
