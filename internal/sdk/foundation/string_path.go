package foundation

import (
	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation/unistr"
)

var stringPathMethods = []row{
	{"+ (NSString *)pathWithComponents:(NSArray<NSString *> *)components", func(c *call) {
		var parts []string
		for _, component := range objectsArg(c, 2) {
			parts = append(parts, GoString(c.Process, component))
		}
		ReturnString(c, unistr.JoinPath(parts...))
	}},
	{"@property (readonly, copy) NSArray<NSString *> *pathComponents", func(c *call) {
		c.Return(Strings(c.Process, unistr.PathComponents(selfString(c))))
	}},
	{"@property (readonly, copy) NSString *lastPathComponent", func(c *call) {
		_, last := unistr.SplitPath(selfString(c))
		ReturnString(c, last)
	}},
	{"@property (readonly, copy) NSString *stringByDeletingLastPathComponent", func(c *call) {
		directory, _ := unistr.SplitPath(selfString(c))
		ReturnString(c, directory)
	}},
	{"@property (readonly, copy) NSString *pathExtension", func(c *call) {
		_, extension := unistr.SplitExtension(selfString(c))
		ReturnString(c, extension)
	}},
	{"@property (readonly, copy) NSString *stringByDeletingPathExtension", func(c *call) {
		rest, _ := unistr.SplitExtension(selfString(c))
		ReturnString(c, rest)
	}},
	{"- (NSString *)stringByAppendingPathComponent:(NSString *)component", func(c *call) {
		ReturnString(c, unistr.JoinPath(selfString(c), StringArg(c, 2)))
	}},
	{"- (NSString *)stringByAppendingPathExtension:(NSString *)extension", func(c *call) {
		ReturnString(c, unistr.JoinPath(selfString(c))+"."+firstText(c).String())
	}},
	{"- (NSUInteger)completePathIntoString:(NSString **)name caseSensitive:(BOOL)sensitive " +
		"matchesIntoArray:(NSArray<NSString *> **)matches filterTypes:(NSArray<NSString *> *)types",
		builtin.HostAccess},
}

// CutKeyPath gives autoreleased strings for a path's first key and for what follows its dot. With no dot, both are nil.
func CutKeyPath(p *builtin.Process, path uint64) (first, rest uint64) {
	t := textOf(p, path)
	for i := range t.Len() {
		if t.At(i) == '.' {
			return p.Autorelease(newString(p, t.Slice(0, i))), p.Autorelease(newString(p, t.Tail(i+1)))
		}
	}
	return 0, 0
}

// StartsWith reports whether an NSString's first character is that one.
func StartsWith(p *builtin.Process, object uint64, character uint16) bool {
	s := stringAt(p, object)
	return s.length > 0 && s.unitAt(p, 0) == character
}
