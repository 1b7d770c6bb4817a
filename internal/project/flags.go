package project

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rtdb/arch"
	"rtdb/internal/compiler/preprocess"
	"rtdb/internal/pick"
)

// flagsFor turns settings into clang's flags, with Xcode's defaults for those that are absent.
func (s *settings) flagsFor(cPlusPlus bool) (flags []string) {
	for _, row := range [...]struct{ setting, flag string }{
		{"CLANG_ENABLE_OBJC_ARC", "-fobjc-arc"},
		{"CLANG_ENABLE_OBJC_WEAK", "-fobjc-weak"},
		{"CLANG_ENABLE_OBJC_ARC_EXCEPTIONS", "-fobjc-arc-exceptions"},
		{"GCC_CHAR_IS_UNSIGNED_CHAR", "-funsigned-char"},
		{"GCC_SHORT_ENUMS", "-fshort-enums"},
	} {
		if s.isOn(row.setting) {
			flags = append(flags, row.flag)
		}
	}
	for _, define := range s.list("GCC_PREPROCESSOR_DEFINITIONS", "GCC_PREPROCESSOR_DEFINITIONS_NOT_USED_IN_PRECOMPS") {
		flags = append(flags, "-D"+define)
	}
	if !s.isOn("ENABLE_STRICT_OBJC_MSGSEND") {
		flags = append(flags, "-DOBJC_OLD_DISPATCH_PROTOTYPES=1")
	}
	if s.get("ENABLE_NS_ASSERTIONS") == "NO" {
		flags = append(flags, "-DNS_BLOCK_ASSERTIONS=1")
	}
	if prefix := strings.Trim(s.get("GCC_PREFIX_HEADER"), `" `); prefix != "" {
		flags = append(flags, "-include", prefix)
	}
	for _, path := range s.list("USER_HEADER_SEARCH_PATHS", "HEADER_SEARCH_PATHS", "SYSTEM_HEADER_SEARCH_PATHS") {
		flags = append(flags, "-I"+path)
	}
	_, hasOwn := s.values["OTHER_CPLUSPLUSFLAGS"]
	return append(flags, s.list(pick.If(cPlusPlus && hasOwn, "OTHER_CPLUSPLUSFLAGS", "OTHER_CFLAGS"))...)
}

func (s *settings) deploymentTarget(platform arch.Platform) string {
	return s.get(pick.If(platform == arch.MacOS, "MACOSX_DEPLOYMENT_TARGET", "IPHONEOS_DEPLOYMENT_TARGET"))
}

// excludes reports whether the settings leave a source out of the build.
func (s *settings) excludes(path string) bool {
	matches := func(pattern string) bool {
		// A pattern stands for as many of the path's last parts as it has itself.
		parts := strings.Split(filepath.ToSlash(path), "/")
		tail := parts[max(0, len(parts)-1-strings.Count(pattern, "/")):]
		ok, _ := filepath.Match(filepath.FromSlash(pattern), filepath.Join(tail...))
		return ok
	}
	return slices.ContainsFunc(s.list("EXCLUDED_SOURCE_FILE_NAMES"), matches) &&
		!slices.ContainsFunc(s.list("INCLUDED_SOURCE_FILE_NAMES"), matches)
}

func under(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// valueFlags take a value, in the same word or in the next.
var valueFlags = []string{"-D", "-U", "-I", "-iquote", "-isystem", "-idirafter", "-include", "-imacros", "-x"}

// refusedFlags would change a layout or a value in a way that rtdb cannot.
var refusedFlags = []string{"-fshort-enums", "-fshort-wchar", "-fpack-struct", "-mms-bitfields", "-imacros"}

const trapWarning = "warning: rtdb ignores -ftrapv, so a signed overflow wraps around"

// applyFlags obeys those of clang's flags that change a program's meaning. Paths start from dir.
func (p *Project) applyFlags(o *preprocess.Options, flags []string, dir string) error {
	flags = unwrapped(flags)
	for i := 0; i < len(flags); i++ {
		flag, value, _ := strings.Cut(flags[i], "=")
		if n := slices.IndexFunc(valueFlags, func(f string) bool { return strings.HasPrefix(flags[i], f) }); n >= 0 {
			flag, value = valueFlags[n], strings.TrimPrefix(flags[i], valueFlags[n])
			if value == "" && i+1 < len(flags) {
				i++
				value = flags[i]
			}
		}
		if slices.Contains(refusedFlags, flag) {
			return fmt.Errorf("the flag %s is not supported by rtdb", flag)
		}
		if flag == "-ftrapv" && !slices.Contains(p.Notes, trapWarning) {
			p.Notes = append(p.Notes, trapWarning)
		}
		p.applyFlag(o, flag, value, dir)
	}
	return nil
}

// unwrapped takes out the flags that clang's driver only passes on to its later stages.
func unwrapped(flags []string) (plain []string) {
	for _, flag := range flags {
		if list, isWrapped := strings.CutPrefix(flag, "-Wp,"); isWrapped {
			plain = append(plain, strings.Split(list, ",")...)
		} else if flag != "-Xpreprocessor" && flag != "-Xclang" {
			plain = append(plain, flag)
		}
	}
	return plain
}

func (p *Project) applyFlag(o *preprocess.Options, flag, value, dir string) {
	switch flag {
	case "-fobjc-arc", "-fno-objc-arc":
		o.ARC = flag == "-fobjc-arc"
	case "-fobjc-weak", "-fno-objc-weak":
		o.Weak = flag == "-fobjc-weak"
	case "-fobjc-arc-exceptions", "-fno-objc-arc-exceptions":
		o.ARCExceptions = flag == "-fobjc-arc-exceptions"
	case "-funsigned-char", "-fsigned-char":
		o.UnsignedChar = flag == "-funsigned-char"
	case "-fno-objc-convert-messages-to-runtime-calls":
		o.PlainSends = true
	case "-ObjC", "-ObjC++":
		o.ObjC, o.CPlusPlus = true, flag == "-ObjC++"
	case "-x":
		o.ObjC, o.CPlusPlus = strings.HasPrefix(value, "objective-c"), strings.HasSuffix(value, "++")
	case "-D":
		o.Defines = append(o.Defines, value)
	case "-U":
		o.Undefines = append(o.Undefines, value)
		o.Defines = slices.DeleteFunc(o.Defines, func(define string) bool {
			return strings.HasPrefix(define+"=", value+"=")
		})
	case "-I", "-iquote", "-isystem", "-idirafter":
		o.IncludeDirs = append(o.IncludeDirs, p.searchPath(under(dir, value))...)
	case "-include":
		o.Includes = append(o.Includes, under(dir, value))
	}
}

// searchPath returns the folders that a header search path stands for. One that ends in ** has those below it too.
func (p *Project) searchPath(path string) []string {
	root := filepath.Dir(path)
	if filepath.Base(path) != "**" {
		return []string{path}
	} else if root == filepath.Dir(absolute(root)) {
		return nil // what remains of $(UNSET)/**
	}
	if p.recursive[root] == nil {
		contents, _ := list(p.config.Disk, root) // as in Xcode, a folder that is missing holds no headers
		p.recursive[root] = append([]string{root}, contents.folders...)
	}
	return p.recursive[root]
}
