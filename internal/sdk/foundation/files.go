package foundation

import (
	"path"
	"strings"

	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
)

// The simulated process has a home and a temporary folder, both empty at launch. No host has either, so a file
// that is not there is known to be missing; any other path might be the host's, and is refused.
// What it writes, anywhere, goes in a dictionary on its own heap and ends with it.
const (
	homeDirectory      = "/Users/rtdb"
	temporaryDirectory = "/var/folders/rt/db/T/"
)

var fileHeader = builtin.Header{
	Path: "Foundation/NSPathUtilities.h", Module: builtin.Foundation, Includes: basics,
	Text: []string{
		`typedef enum NSSearchPathDirectory : NSUInteger { NSLibraryDirectory = 5, NSDocumentationDirectory = 8,
			NSDocumentDirectory = 9,
			NSDesktopDirectory = 12, NSCachesDirectory = 13,
			NSApplicationSupportDirectory = 14 } NSSearchPathDirectory;`,
		"typedef enum NSSearchPathDomainMask : NSUInteger { NSUserDomainMask = 1, " +
			"NSAllDomainsMask = 0xffff } NSSearchPathDomainMask;",
	},
	Functions: []row{
		{"NSString *NSHomeDirectory(void)", func(c *call) { ReturnString(c, homeDirectory) }},
		{"NSString *NSTemporaryDirectory(void)", func(c *call) { ReturnString(c, temporaryDirectory) }},
		{"NSArray<NSString *> *NSSearchPathForDirectoriesInDomains(NSSearchPathDirectory directory, " +
			"NSSearchPathDomainMask domains, BOOL expandTilde)",
			searchPath},
	},
	Classes: []builtin.Class{{Decl: "@protocol NSFileManagerDelegate <NSObject>"},
		{Decl: "@interface NSFileManager : NSObject", Methods: []row{
			{"@property (class, readonly, strong) NSFileManager *defaultManager", sharedInstance("NSFileManager")},
			{"- (BOOL)fileExistsAtPath:(NSString *)path", func(c *call) { c.ReturnBool(readFile(c, c.Arg(2)) != 0) }},
			{"- (NSData *)contentsAtPath:(NSString *)path", func(c *call) { c.Return(readFile(c, c.Arg(2))) }},
			{"- (BOOL)createFileAtPath:(NSString *)path contents:(NSData *)data attributes:(NSDictionary *)attributes",
				func(c *call) {
					writeFile(c, c.Arg(2), bytesOf(c.Process, c.Arg(3)))
				}},
			{"- (BOOL)removeItemAtPath:(NSString *)path error:(NSError **)error", removeFile},
		}}},
}

func searchPath(c *call) {
	folders := [...]string{5: "Library", 8: "Library/Documentation", 9: "Documents", 12: "Desktop",
		13: "Library/Caches", 14: "Library/Application Support"}
	if c.Arg(0) >= uint64(len(folders)) || folders[c.Arg(0)] == "" {
		builtin.HostAccess(c)
	}
	home := pick.If(c.BoolArg(2), homeDirectory, "~")
	c.Return(Strings(c.Process, []string{home + "/" + folders[c.Arg(0)]}))
}

// store is a dictionary that lasts as long as the process.
func store(p *process, purpose string) table {
	stores := stateOf(p).shared
	if stores[purpose] == 0 {
		stores[purpose] = newDictionary(p, nil, nil, mutableDictionary)
	}
	return tableIn(p, stores[purpose])
}

func files(c *call) table { return store(c.Process, "files") }

func removedFiles(c *call) table { return store(c.Process, "removed files") }

func fileKey(c *call, name uint64) uint64 {
	return String(c.Process, path.Clean(GoString(c.Process, name)))
}

// readFile gives an NSData, or nil where the file is known not to exist.
func readFile(c *call, name uint64) uint64 {
	if resource, inside := resourceName(c.Process, GoString(c.Process, name)); inside {
		return readResource(c, resource)
	}
	key := fileKey(c, name)
	contents := files(c).value(key)
	if contents == 0 && name != 0 && !isOwnPath(GoString(c.Process, key)) && removedFiles(c).value(key) == 0 {
		builtin.HostAccess(c)
	}
	return contents
}

func isOwnPath(clean string) bool {
	return strings.HasPrefix(clean+"/", homeDirectory+"/") || strings.HasPrefix(clean+"/", temporaryDirectory)
}

func removeFile(c *call) {
	existed := readFile(c, c.Arg(2)) != 0 && files(c).has(fileKey(c, c.Arg(2)))
	if !existed {
		setCocoaError(c.Process, c.Arg(3), cannotRemoveError, Constant(c.Process, filePathKey), c.Arg(2))
	}
	key := fileKey(c, c.Arg(2))
	files(c).remove(key)
	removedFiles(c).put(key, key)
	c.ReturnBool(existed)
}

// requireFile is readFile of the first argument, with an NSError for a missing file.
func requireFile(c *call, errorOut uint64) uint64 {
	contents := readFile(c, c.Arg(2))
	if contents == 0 {
		setCocoaError(c.Process, errorOut, noSuchFileError, Constant(c.Process, filePathKey), c.Arg(2))
	}
	return contents
}

// writeFile returns whether it worked, as the call's result. A bundle cannot be written to.
func writeFile(c *call, name uint64, contents []byte) {
	_, isInBundle := resourceName(c.Process, GoString(c.Process, name))
	if name != 0 && !isInBundle {
		files(c).put(fileKey(c, name), Data(c.Process, contents))
	}
	c.ReturnBool(name != 0 && !isInBundle)
}

func readStringFile(c *call) {
	if contents := requireFile(c, c.Arg(4)); contents == 0 {
		c.Return(0)
	} else {
		c.Send(c.Self(), "initWithData:encoding:", contents, c.Arg(3))
	}
}

func writeStringFile(c *call) {
	c.Send(c.Send(c.Self(), "dataUsingEncoding:", c.Arg(4)), "writeToFile:atomically:", c.Arg(2), c.Arg(3))
}

// withFilePath is a method that takes a URL first, and sends that one with its path.
func withFilePath(selector string) builtin.Func {
	return func(c *call) {
		if c.Arg(2) != 0 && !c.SendBool(c.Arg(2), "isFileURL") {
			builtin.HostAccess(c)
		}
		c.Send(c.Self(), selector, c.Send(c.Arg(2), "path"), c.Arg(3), c.Arg(4), c.Arg(5))
	}
}
