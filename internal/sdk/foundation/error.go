package foundation

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"rtdb/internal/sdk/builtin"
)

const (
	errorCode     = 16
	errorDomain   = 24
	errorUserInfo = 32

	cocoaDomain    = "NSCocoaErrorDomain"
	descriptionKey = "NSLocalizedDescription"
	reasonKey      = "NSLocalizedFailureReason"
	suggestionKey  = "NSLocalizedRecoverySuggestion"
	debugKey       = "NSDebugDescription"
)

var errorHeader = builtin.Header{
	Path: "Foundation/NSError.h", Module: builtin.Foundation, Includes: basics,
	Text: []string{"typedef NSString *NSErrorDomain;", "typedef NSString *NSErrorUserInfoKey;",
		"enum : NSInteger { NSKeyValueValidationError = 1024, NSFormattingError = 2048 };"},
	Variables: []builtin.Variable{
		{"const NSErrorDomain NSCocoaErrorDomain", Named(cocoaDomain)},
		{"const NSErrorDomain NSPOSIXErrorDomain", Named("NSPOSIXErrorDomain")},
		{"const NSErrorDomain NSOSStatusErrorDomain", Named("NSOSStatusErrorDomain")},
		{"const NSErrorDomain NSURLErrorDomain", Named("NSURLErrorDomain")},
		{"const NSErrorUserInfoKey NSLocalizedDescriptionKey", Named(descriptionKey)},
		{"const NSErrorUserInfoKey NSLocalizedFailureReasonErrorKey", Named(reasonKey)},
		{"const NSErrorUserInfoKey NSLocalizedRecoverySuggestionErrorKey", Named(suggestionKey)},
		{"const NSErrorUserInfoKey NSDebugDescriptionErrorKey", Named(debugKey)},
		{"const NSErrorUserInfoKey NSUnderlyingErrorKey", Named("NSUnderlyingError")},
		{"const NSErrorUserInfoKey NSFilePathErrorKey", Named(filePathKey)},
	},
	Classes: []builtin.Class{{
		Decl: "@interface NSError : NSObject <NSCopying, NSSecureCoding>", Size: errorUserInfo + 8,
		Ivars: []builtin.Ivar{
			{"void *_reserved", 8}, {"NSInteger _code", errorCode}, {"NSString *_domain", errorDomain},
			{"NSDictionary *_userInfo", errorUserInfo},
		},
		Methods: []row{
			{"+ (instancetype)errorWithDomain:(NSErrorDomain)domain code:(NSInteger)code " +
				"userInfo:(NSDictionary *)userInfo", via("initWithDomain:code:userInfo:")},
			{"- (instancetype)initWithDomain:(NSErrorDomain)domain code:(NSInteger)code " +
				"userInfo:(NSDictionary *)userInfo", func(c *call) {
				c.SetWords(c.Self()+errorCode, []uint64{c.Arg(3), c.Send(c.Arg(2), "copy"), c.Send(c.Arg(4), "copy")})
				c.Return(c.Self())
			}},
			{"@property (readonly, copy) NSErrorDomain domain", builtin.Getter(errorDomain)},
			{"@property (readonly) NSInteger code", builtin.Getter(errorCode)},
			{"@property (readonly, copy) NSDictionary<NSErrorUserInfoKey, id> *userInfo", func(c *call) {
				c.Return(cmp.Or(c.Field(errorUserInfo), Dictionary(c.Process, nil, nil)))
			}},
			{"@property (readonly, copy) NSString *localizedDescription", localizedDescription},
			{"@property (readonly, copy) NSString *localizedFailureReason", func(c *call) {
				c.Return(errorInfo(c, reasonKey))
			}},
			{"@property (readonly, copy) NSString *localizedRecoverySuggestion", func(c *call) {
				c.Return(errorInfo(c, suggestionKey))
			}},
			{"- (NSString *)description", describeError},
			{"- (NSUInteger)hash", func(c *call) {
				c.Return(c.Field(errorCode) + hashOf(c.Process, c.Field(errorDomain)))
			}},
			{"- (BOOL)isEqual:(id)object", func(c *call) {
				c.ReturnBool(c.IsKindOf(c.Arg(2), "NSError") && c.Field(errorCode) == c.Mem.U64(c.Arg(2)+errorCode) &&
					equalLists(c.Process, words(c.Process, c.Self()+errorDomain, 2),
						words(c.Process, c.Arg(2)+errorDomain, 2)))
			}},
			{"- (id)copyWithZone:(NSZone *)zone", retainSelf},
			{"- (void)dealloc", releasing(errorDomain, errorUserInfo)},
		},
	}},
}

// The codes of NSCocoaErrorDomain.
const (
	cannotRemoveError   = 4
	noSuchFileError     = 260
	malformedError      = 3840
	invalidListError    = 3851
	corruptArchiveError = 4864
	unarchivableError   = 4866
)

const filePathKey = "NSFilePath"

// cocoaErrorText is the localized description of a code, with %s for a file's name. It is empty if not known.
func cocoaErrorText(code uint64) string {
	switch code {
	case cannotRemoveError:
		return "“%s” couldn’t be removed."
	case noSuchFileError:
		return "The file “%s” couldn’t be opened because there is no such file."
	case malformedError, corruptArchiveError:
		return "The data couldn’t be read because it isn’t in the correct format."
	case invalidListError, unarchivableError:
		return "The data couldn’t be written because it isn’t in the correct format."
	}
	return ""
}

// setCocoaError fills in an optional NSError ** parameter. The user info is given as keys and values in turn.
func setCocoaError(p *process, out, code uint64, info ...uint64) {
	if out != 0 {
		userInfo := container(p, info, true, false)
		p.Mem.SetU64(out,
			p.Send(p.Class("NSError"), "errorWithDomain:code:userInfo:", Constant(p, cocoaDomain), code, userInfo))
	}
}

func setDebugError(p *process, out, code uint64, why string) {
	setCocoaError(p, out, code, Constant(p, debugKey), String(p, why))
}

// standardText is the description that Foundation has for the receiver's code, or nil.
func standardText(c *call) uint64 {
	text := cocoaErrorText(c.Field(errorCode))
	file := errorInfo(c, filePathKey)
	lacksFile := file == 0 && strings.Contains(text, "%s")
	if text == "" || lacksFile || GoString(c.Process, c.Field(errorDomain)) != cocoaDomain {
		return 0
	}
	return String(c.Process, strings.Replace(text, "%s", path.Base(GoString(c.Process, file)), 1))
}

func errorInfo(c *call, key string) uint64 {
	return objectForKey(c.Process, c.Field(errorUserInfo), Constant(c.Process, key))
}

func localizedDescription(c *call) {
	const opening = "The operation couldn’t be completed. "
	domain := GoString(c.Process, c.Field(errorDomain))
	if domain == cocoaDomain {
		domain = "Cocoa"
	}
	if given := cmp.Or(errorInfo(c, descriptionKey), standardText(c)); given != 0 {
		c.Return(given)
	} else if reason := errorInfo(c, reasonKey); reason != 0 {
		ReturnString(c, opening+GoString(c.Process, reason))
	} else {
		ReturnString(c, fmt.Sprintf("%s(%s error %d.)", opening, domain, int64(c.Field(errorCode))))
	}
}

func describeError(c *call) {
	p := c.Process
	summary := cmp.Or(errorInfo(c, descriptionKey), errorInfo(c, reasonKey), errorInfo(c, debugKey), standardText(c))
	line := fmt.Sprintf(`Error Domain=%s Code=%d "%s"`, Describe(p, c.Field(errorDomain)), int64(c.Field(errorCode)),
		Describe(p, summary))
	if keys, values := Entries(p, c.Field(errorUserInfo)); len(keys) > 0 {
		pairs := descriptions(p, keys)
		for i, value := range values {
			pairs[i] += "=" + Describe(p, value)
		}
		line += " UserInfo={" + strings.Join(pairs, ", ") + "}"
	}
	ReturnString(c, line)
}
