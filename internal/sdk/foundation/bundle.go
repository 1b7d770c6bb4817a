package foundation

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"rtdb/internal/sdk/builtin"
)

// The main bundle holds the files of the folders that the user named, and they are the only ones
// of the host's that a program can read. It sees them under a made-up path, which is resolved
// here and never reaches the host: a ".." is removed before the path is looked at.

const bundlesFolder = "/private/var/containers/Bundle/"

// Resources are the files of a program's bundle. Their names are relative, with slashes.
type Resources interface {
	// Names lists every file, those nearest the top first.
	Names() []string
	Read(name string) (string, error)
}

// SetResources gives a process its bundle's files. Without any, asking for one stops the program.
func SetResources(p *builtin.Process, resources Resources) { stateOf(p).resources = resources }

var bundleHeader = builtin.Header{
	Path: "Foundation/NSBundle.h", Module: builtin.Foundation, Includes: basics,
	Variables: []builtin.Variable{
		{"NSString *const NSBundleDidLoadNotification", Named("NSBundleDidLoadNotification")},
	},
	Text: []string{
		`#define NSLocalizedString(key, comment) [NSBundle.mainBundle localizedStringForKey:(key) value:@"" table:nil]`,
		`#define NSLocalizedStringFromTable(key, name, comment) ` +
			`[NSBundle.mainBundle localizedStringForKey:(key) value:@"" table:(name)]`,
		`#define NSLocalizedStringFromTableInBundle(key, name, bundle, comment) ` +
			`[bundle localizedStringForKey:(key) value:@"" table:(name)]`,
	},
	Classes: []builtin.Class{{
		Decl: "@interface NSBundle : NSObject", Size: identifierText + 8, Methods: []row{
			{"@property (class, readonly, strong) NSBundle *mainBundle", func(c *call) {
				identified("NSBundle", mainBundlePath(c.Process))(c)
			}},
			{"+ (NSBundle *)bundleForClass:(Class)cls", func(c *call) {
				class := c.Arg(2)
				isBuiltIn := class != 0 && c.Runtime.SystemClass(c.ClassName(class)) == c.Runtime.NonMetaclass(class)
				if !isBuiltIn {
					c.Send(c.Self(), "mainBundle")
				} else {
					identified("NSBundle", "/System/Library/Frameworks/Foundation.framework")(c)
				}
			}},
			{"+ (instancetype)bundleWithPath:(NSString *)path", func(c *call) {
				folder, inside := resourceName(c.Process, StringArg(c, 2))
				if c.Arg(2) == 0 || inside && !hasFolder(c, folder) {
					c.Return(0)
				} else if inside {
					identified("NSBundle", path.Clean(StringArg(c, 2)))(c)
				} else {
					builtin.HostAccess(c)
				}
			}},
			{"@property (readonly, copy) NSString *bundlePath", builtin.Getter(identifierText)},
			{"@property (readonly, copy) NSString *resourcePath", builtin.Getter(identifierText)},
			{"@property (readonly, copy) NSURL *bundleURL", asFileURL("bundlePath")},
			{"@property (readonly, copy) NSURL *resourceURL", asFileURL("resourcePath")},
			{"@property (readonly, copy) NSString *executablePath", madeByXcode},
			{"@property (readonly, copy) NSString *bundleIdentifier", madeByXcode},
			{"@property (readonly, copy) NSDictionary<NSString *, id> *infoDictionary", madeByXcode},
			{"- (id)objectForInfoDictionaryKey:(NSString *)key", madeByXcode},
			{"- (NSString *)localizedStringForKey:(NSString *)key value:(NSString *)fallback table:(NSString *)name",
				localizedString},
			{"- (NSString *)pathForResource:(NSString *)name ofType:(NSString *)extension", func(c *call) {
				findResource(c, "")
			}},
			{"- (NSString *)pathForResource:(NSString *)name ofType:(NSString *)extension " +
				"inDirectory:(NSString *)folder",
				func(c *call) { findResource(c, StringArg(c, 4)) }},
			{"- (NSURL *)URLForResource:(NSString *)name withExtension:(NSString *)extension",
				asFileURL("pathForResource:ofType:")},
			{"- (NSURL *)URLForResource:(NSString *)name withExtension:(NSString *)extension " +
				"subdirectory:(NSString *)folder",
				asFileURL("pathForResource:ofType:inDirectory:")},
		},
	}},
}

func mainBundlePath(p *process) string { return bundlesFolder + p.Name + ".app" }

func madeByXcode(c *call) {
	c.NotSimulated(c.Frame.Fn.Name + ": rtdb builds no executable file and no Info.plist")
}

// asFileURL is a method that turns the path which that one gives into a URL.
func asFileURL(selector string) builtin.Func {
	return func(c *call) {
		if found := c.Send(c.Self(), selector, c.Arg(2), c.Arg(3), c.Arg(4)); found != 0 {
			c.Send(c.Class("NSURL"), "fileURLWithPath:", found)
		}
	}
}

// resourceName gives the part of a path that is inside the main bundle.
func resourceName(p *process, whole string) (name string, inside bool) {
	name, inside = strings.CutPrefix(path.Clean(whole)+"/", mainBundlePath(p)+"/")
	return strings.TrimSuffix(name, "/"), inside
}

func resourceNames(c *call) []string {
	resources := stateOf(c.Process).resources
	if resources == nil {
		c.NotSimulated(c.Frame.Fn.Name + ": the program has no bundle. To give it a folder's files, " +
			"name that folder among its sources")
	}
	return resources.Names()
}

// locateResource finds a file at any depth, since Xcode puts the files of all its groups at a bundle's top.
func locateResource(c *call, name string) (found string, exists bool) {
	for _, candidate := range resourceNames(c) {
		if strings.HasSuffix("/"+candidate, "/"+name) {
			return candidate, true
		}
	}
	return "", false
}

func hasFolder(c *call, name string) bool {
	return name == "" || slices.ContainsFunc(resourceNames(c), func(file string) bool {
		return strings.Contains("/"+file, "/"+name+"/")
	})
}

func findResource(c *call, folder string) {
	file := StringArg(c, 2)
	if extension := strings.TrimPrefix(StringArg(c, 3), "."); extension != "" {
		file += "." + extension
	}
	whole := path.Join(GoString(c.Process, c.Field(identifierText)), folder, file)
	name, inside := resourceName(c.Process, whole)
	if !inside {
		builtin.HostAccess(c)
	}
	if _, exists := locateResource(c, name); exists || c.Arg(2) != 0 && hasFolder(c, name) {
		ReturnString(c, whole)
	} else {
		c.Return(0)
	}
}

func localizedString(c *call) {
	text := c.Send(stringsTable(c, cmp.Or(StringArg(c, 4), "Localizable")+".strings"), "objectForKey:", c.Arg(2))
	if text == 0 && c.Send(c.Arg(3), "length") > 0 {
		text = c.Arg(3)
	}
	c.Return(cmp.Or(text, c.Arg(2), Constant(c.Process, "")))
}

// stringsTable gives the dictionary in one of the receiver's files, or nil. The system's language is English.
func stringsTable(c *call, file string) uint64 {
	folder, inside := resourceName(c.Process, GoString(c.Process, c.Field(identifierText)))
	if !inside || stateOf(c.Process).resources == nil {
		return 0
	}
	for _, language := range []string{"en.lproj", "Base.lproj", ""} {
		name, exists := locateResource(c, path.Join(folder, language, file))
		if isForeign := folder+language == "" && strings.Contains(name, ".lproj/"); !exists || isForeign {
			continue
		}
		tables, key := store(c.Process, "strings"), String(c.Process, path.Join(mainBundlePath(c.Process), name))
		if tables.value(key) == 0 {
			contents := c.Send(c.Class("NSDictionary"), "dictionaryWithContentsOfFile:", key)
			tables.put(key, cmp.Or(contents, Dictionary(c.Process, nil, nil)))
		}
		return tables.value(key)
	}
	return 0
}

// readResource gives an NSData, or nil.
func readResource(c *call, name string) uint64 {
	found, exists := locateResource(c, name)
	if !exists {
		return 0
	}
	contents, err := stateOf(c.Process).resources.Read(found)
	simulated(c.Process, err)
	return Data(c.Process, []byte(contents))
}
