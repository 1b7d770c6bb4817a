package foundation

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation/unistr"
)

// A URL, a UUID, a locale and a time zone each keep just their text.
const identifierText = 8

var identifierMethods = []row{
	{"- (NSUInteger)hash", func(c *call) { c.Return(hashOf(c.Process, c.Field(identifierText))) }},
	{"- (BOOL)isEqual:(id)object", func(c *call) {
		c.ReturnBool(c.ClassOf(c.Arg(2)) == c.ClassOf(c.Self()) &&
			equal(c.Process, c.Field(identifierText), c.Mem.U64(c.Arg(2)+identifierText)))
	}},
	{"- (id)copyWithZone:(NSZone *)zone", retainSelf},
	{"- (void)dealloc", releasing(identifierText)},
}

var uuidHeader = builtin.Header{Path: "Foundation/NSUUID.h", Module: builtin.Foundation, Includes: basics,
	Classes: []builtin.Class{{
		Decl: "@interface NSUUID : NSObject <NSCopying, NSSecureCoding>", Size: identifierText + 8,
		Methods: append([]row{
			{"+ (instancetype)UUID", via("init")},
			{"- (instancetype)init", func(c *call) {
				bits := func(n int) uint64 { return c.Rand.Uint64() >> (64 - n) }
				initIdentifier(c,
					fmt.Sprintf("%08X-%04X-4%03X-%04X-%012X", bits(32), bits(16), bits(12), 0x8000|bits(14), bits(48)))
			}},
			{"@property (readonly, copy) NSString *UUIDString", builtin.Getter(identifierText)},
			{"- (NSString *)description", builtin.Getter(identifierText)},
			{"- (instancetype)initWithUUIDString:(NSString *)string", func(c *call) {
				given := strings.ToUpper(StringArg(c, 2))
				shape := strings.Map(func(r rune) rune {
					if unicode.Is(unicode.ASCII_Hex_Digit, r) {
						return '0'
					}
					return r
				}, given)
				initIdentifierIf(c, given, shape == "00000000-0000-0000-0000-000000000000")
			}},
		}, identifierMethods...),
	}}}

var urlHeader = builtin.Header{Path: "Foundation/NSURL.h", Module: builtin.Foundation, Includes: basics,
	Classes: []builtin.Class{{
		Decl: "@interface NSURL : NSObject <NSCopying, NSSecureCoding>", Size: identifierText + 8,
		Methods: append([]row{
			{"+ (instancetype)URLWithString:(NSString *)string", via("initWithString:")},
			{"+ (NSURL *)fileURLWithPath:(NSString *)path", func(c *call) {
				c.Send(c.Self(), "URLWithString:",
					String(c.Process, (&url.URL{Scheme: "file", Path: absolutePath(firstText(c).String())}).String()))
			}},
			{"- (instancetype)initWithString:(NSString *)string", func(c *call) {
				given := StringArg(c, 2)
				_, err := url.Parse(given)
				initIdentifierIf(c, given,
					err == nil && c.Arg(2) != 0 && strings.Trim(given, urlQueryCharacters+"#%[]") == "")
			}},
			{"@property (readonly, copy) NSString *absoluteString", builtin.Getter(identifierText)},
			{"- (NSString *)description", builtin.Getter(identifierText)},
			{"@property (readonly, copy) NSString *scheme", func(c *call) { returnUnlessEmpty(c, selfURL(c).Scheme) }},
			{"@property (readonly, copy) NSString *host", func(c *call) {
				returnUnlessEmpty(c, selfURL(c).Hostname())
			}},
			{"@property (readonly, copy) NSNumber *port", func(c *call) {
				if port, err := strconv.ParseInt(selfURL(c).Port(), 10, 32); err != nil {
					c.Return(0)
				} else {
					c.Return(box(c.Process, scalar('i', uint64(port))))
				}
			}},
			{"@property (readonly, copy) NSString *user", func(c *call) {
				returnUnlessEmpty(c, selfURL(c).User.Username())
			}},
			{"@property (readonly, getter=isFileURL) BOOL fileURL", func(c *call) {
				c.ReturnBool(selfURL(c).Scheme == "file")
			}},
			{"@property (readonly, copy) NSString *pathExtension", askPath},
			{"- (NSURL *)URLByAppendingPathComponent:(NSString *)component", func(c *call) {
				returnWithPath(c, strings.TrimSuffix(selfURL(c).Path, "/")+"/"+strings.TrimPrefix(StringArg(c, 2), "/"))
			}},
			{"- (NSURL *)URLByAppendingPathExtension:(NSString *)extension", func(c *call) {
				stem, slash := cutSlash(selfURL(c).Path)
				returnWithPath(c, stem+"."+StringArg(c, 2)+slash)
			}},
			{"@property (readonly, copy) NSURL *URLByDeletingPathExtension", func(c *call) {
				stem, slash := cutSlash(selfURL(c).Path)
				stem = GoString(c.Process, c.Send(String(c.Process, stem), "stringByDeletingPathExtension"))
				returnWithPath(c, stem+slash)
			}},
			{"@property (readonly, copy) NSURL *URLByDeletingLastPathComponent", func(c *call) {
				stem, _ := cutSlash(selfURL(c).Path)
				returnWithPath(c, cmp.Or(stem[:strings.LastIndex(stem, "/")+1], "/../"))
			}},
			{"@property (readonly, copy) NSURL *absoluteURL", builtin.Identity},
			{"@property (readonly, copy) NSString *query", func(c *call) { returnUnlessEmpty(c, selfURL(c).RawQuery) }},
			{"@property (readonly, copy) NSString *fragment", func(c *call) {
				returnUnlessEmpty(c, selfURL(c).EscapedFragment())
			}},
			{"@property (readonly, copy) NSString *path", func(c *call) {
				ReturnString(c, unistr.JoinPath(selfURL(c).Path))
			}},
			{"@property (readonly, copy) NSArray<NSString *> *pathComponents", askPath},
			{"@property (readonly, copy) NSString *lastPathComponent", askPath},
		}, identifierMethods...),
	}, {
		Decl: "@interface NSString (NSURLUtilities)", Methods: []row{
			{"- (NSString *)stringByAddingPercentEncodingWithAllowedCharacters:(NSCharacterSet *)allowed",
				func(c *call) {
					escapeString(c, func(b byte) bool {
						return b < 0x80 && c.SendBool(c.Arg(2), "characterIsMember:", uint64(b))
					})
				}},
			{"- (NSString *)stringByAddingPercentEscapesUsingEncoding:(NSStringEncoding)encoding", func(c *call) {
				escapeString(c, func(b byte) bool { return strings.IndexByte(urlQueryCharacters, b) >= 0 })
			}},
			{"- (NSString *)stringByReplacingPercentEscapesUsingEncoding:(NSStringEncoding)encoding",
				sends("stringByRemovingPercentEncoding")},
			{"@property (readonly, copy) NSString *stringByRemovingPercentEncoding", func(c *call) {
				if plain, err := url.PathUnescape(selfString(c)); err != nil {
					c.Return(0)
				} else {
					ReturnString(c, plain)
				}
			}},
		},
	}}}

// askPath is a method of NSURL that its path has too.
func askPath(c *call) { c.SendSel(c.Send(c.Self(), "path"), c.Cmd()) }

// cutSlash parts a path from the slash that may end it.
func cutSlash(path string) (stem, slash string) {
	stem = strings.TrimSuffix(path, "/")
	return stem, path[len(stem):]
}

func returnWithPath(c *call, path string) {
	changed := selfURL(c)
	changed.Path, changed.RawPath = path, ""
	c.Send(c.Class("NSURL"), "URLWithString:", String(c.Process, changed.String()))
}

func initIdentifier(c *call, s string) {
	c.SetField(identifierText, NewString(c.Process, s))
	c.Return(c.Self())
}

func initIdentifierIf(c *call, s string, isValid bool) {
	if isValid {
		initIdentifier(c, s)
	} else {
		c.FailInit()
	}
}

func selfURL(c *call) *url.URL {
	parsed, err := url.Parse(GoString(c.Process, c.Field(identifierText)))
	if err != nil {
		return &url.URL{}
	}
	return parsed
}

func returnUnlessEmpty(c *call, s string) {
	if s == "" {
		c.Return(0)
	} else {
		ReturnString(c, s)
	}
}

func escapeString(c *call, allowed func(byte) bool) {
	ReturnString(c, percentEscaped([]byte(selfString(c)), allowed))
}

func percentEscaped(plain []byte, allowed func(byte) bool) string {
	var escaped []byte
	for _, b := range plain {
		if allowed(b) {
			escaped = append(escaped, b)
		} else {
			escaped = fmt.Appendf(escaped, "%%%02X", b)
		}
	}
	return string(escaped)
}

// absolutePath starts from the root, which is the simulated process's working folder.
func absolutePath(given string) string { return "/" + strings.TrimPrefix(given, "/") }
