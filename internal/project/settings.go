package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"rtdb/arch"
	"rtdb/internal/compiler/source"
)

// Xcode's build settings come in four levels: the project's .xcconfig, the project, the target's .xcconfig and the
// target. An assignment replaces what earlier ones gave, unless it names $(inherited). A key may carry conditions, as
// in NAME[sdk=iphone*], but the SDK is itself a setting. So the assignments are read once, and then bound twice:
// to find the SDK, and to build for it.

type assignment struct{ key, value string }

// Limits on what settings that refer to each other, or files that include each other, can grow to.
const (
	maxSettingSize = 1 << 20
	maxReferences  = 1000
	maxConfigFiles = 1000
)

// A configuration is every assignment of a target's Debug build, the weakest first.
type configuration struct {
	disk        source.Disk
	name        string
	assignments []assignment
	warnings    []string
	files       int
}

func (t *xcodeTarget) configuration() (*configuration, error) {
	x := t.project
	c := &configuration{disk: x.disk, assignments: []assignment{
		{"SRCROOT", "."}, {"SOURCE_ROOT", "."}, {"PROJECT_DIR", "."}, {"PROJECT_NAME", x.name}, {"TARGET_NAME", t.name},
	}}
	for _, owner := range []string{x.Root, t.id} {
		ids := x.Objects[x.Objects[owner].ConfigurationList].Configurations
		if len(ids) == 0 {
			continue
		}
		debug := slices.IndexFunc(ids, func(id string) bool { return x.Objects[id].Name == "Debug" })
		level := x.Objects[ids[max(debug, 0)]]
		c.name = level.Name
		if base := cmp.Or(level.BaseConfiguration, level.BaseFolder); base != "" {
			x.place(base, x.dir)
			if err := c.readFile(filepath.Join(x.paths[base], level.BasePath), false, nil); err != nil {
				return nil, err
			}
		}
		// Sorting puts a key with conditions after the plain one, which it overrides.
		for _, key := range slices.Sorted(maps.Keys(level.BuildSettings)) {
			c.assignments = append(c.assignments, assignment{key, settingText(level.BuildSettings[key])})
		}
	}
	return c, nil
}

func settingText(value any) string {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	var texts []string
	for _, item := range items {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, " ")
}

// readFile reads an .xcconfig, and those that it includes. CocoaPods' is often missing, so that is only a warning.
func (c *configuration) readFile(path string, optional bool, includers []string) error {
	c.files++
	if slices.Contains(includers, path) {
		return fmt.Errorf("%s includes itself", path)
	} else if c.files > maxConfigFiles {
		return fmt.Errorf("%s: the .xcconfig includes exceed the limit of %d", path, maxConfigFiles)
	}
	path, _ = c.disk.Find(path)
	text, err := c.disk.ReadText(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && optional:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		c.warnings = append(c.warnings, "warning: "+path+" is missing, so the build lacks its settings")
		return nil
	case err != nil:
		return err
	}
	return c.readLines(path, text, append(includers, path))
}

func (c *configuration) readLines(path, text string, includers []string) error {
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		line, _, _ = strings.Cut(line, "//")
		line = strings.Trim(line, " \t\n;")
		keyword, quoted, _ := strings.Cut(line, `"`)
		keyword = strings.Join(strings.Fields(keyword), "")
		if keyword == "#include" || keyword == "#include?" {
			included := under(filepath.Dir(path), strings.TrimSuffix(quoted, `"`))
			if err := c.readFile(included, keyword == "#include?", includers); err != nil {
				return err
			}
		} else if a, ok := parseAssignment(line); ok {
			c.assignments = append(c.assignments, a)
		} else if line != "" {
			return fmt.Errorf("%s: expected NAME = VALUE or #include \"FILE\", not %.80q", path, line)
		}
	}
	return nil
}

// parseAssignment splits a line at the first = that is outside the key's conditions.
func parseAssignment(line string) (_ assignment, ok bool) {
	inCondition := false
	for i, r := range line {
		switch {
		case r == '[' || r == ']':
			inCondition = r == '['
		case r == '=' && !inCondition:
			name, _, _ := strings.Cut(line[:i], "[")
			return assignment{line[:i], strings.TrimSpace(line[i+1:])}, len(strings.Fields(name)) == 1
		}
	}
	return assignment{}, false
}

// settings are a configuration's values for one SDK and CPU. A list is one string, as Xcode has it.
type settings struct {
	values map[string]string
	err    error // the first failure of get
}

// bind applies the assignments whose conditions hold for a target. With a nil target, none on the SDK or CPU does.
func (c *configuration) bind(target *arch.Target) *settings {
	s := &settings{values: map[string]string{"CONFIGURATION": c.name}}
	facts := map[string]string{"config": c.name, "variant": "normal"}
	if target != nil {
		sdk := map[arch.Platform]string{arch.MacOS: "macosx", arch.IOS: "iphoneos", arch.Simulator: "iphonesimulator"}
		s.values["PLATFORM_NAME"], s.values["CURRENT_ARCH"] = sdk[target.Platform], string(target.Arch)
		facts["sdk"], facts["arch"] = sdk[target.Platform]+target.OSVersion, string(target.Arch)
	}
	for _, a := range c.assignments {
		name, conditions, _ := strings.Cut(a.key, "[")
		if holds(conditions, facts) {
			s.set(strings.TrimSpace(name), a.value)
		}
	}
	return s
}

// holds tests conditions such as "sdk=iphone*][arch=arm64]".
func holds(conditions string, facts map[string]string) bool {
	for condition := range strings.FieldsFuncSeq(conditions, func(r rune) bool {
		return strings.ContainsRune("[], \t", r)
	}) {
		subject, pattern, _ := strings.Cut(condition, "=")
		if matches, _ := path.Match(pattern, facts[subject]); !matches {
			return false
		}
	}
	return true
}

func (s *settings) set(name, value string) {
	for _, inherited := range []string{
		"$(inherited)", "${inherited}", "$inherited", "$(" + name + ")", "${" + name + "}",
	} {
		if strings.Count(value, inherited)*len(s.values[name]) > maxSettingSize {
			s.fail("the setting %s exceeds the limit of %d bytes", name, maxSettingSize)
			return
		}
		value = strings.ReplaceAll(value, inherited, s.values[name])
	}
	s.values[name] = value
}

func (s *settings) fail(format string, args ...any) {
	s.err = cmp.Or(s.err, fmt.Errorf(format, args...))
}

func (s *settings) isOn(name string) bool { return s.get(name) == "YES" }

func (s *settings) list(names ...string) (items []string) {
	for _, name := range names {
		items = append(items, words(s.get(name))...)
	}
	return items
}

// get returns a setting with its references replaced.
func (s *settings) get(name string) string { return s.resolve(s.values[name]) }

func (s *settings) resolve(text string) string { return s.expand(text, new(maxReferences)) }

// expand replaces each $(NAME) and ${NAME}, the innermost first, since a name may be built from others.
func (s *settings) expand(text string, budget *int) string {
	for {
		start := max(strings.LastIndex(text, "$("), strings.LastIndex(text, "${"))
		length := strings.IndexAny(text[start+1:], ")}")
		if start < 0 || length < 0 {
			// $SRCROOT needs no brackets.
			return os.Expand(text, func(bare string) string { return cmp.Or(s.values[bare], "$"+bare) })
		}
		parts := strings.Split(text[start+2:start+1+length], ":")
		*budget--
		if *budget < 0 || len(text) > maxSettingSize {
			s.fail("the setting %s refers to itself, or exceeds the limit of %d references", parts[0], maxReferences)
			return ""
		}
		value := s.expand(s.values[parts[0]], budget)
		for _, operator := range parts[1:] {
			value = s.apply(operator, value)
		}
		text = text[:start] + value + text[start+2+length:]
	}
}

// apply obeys what follows a colon in a reference, as in $(PRODUCT_NAME:lower).
func (s *settings) apply(operator, value string) string {
	if fallback, ok := strings.CutPrefix(operator, "default="); ok {
		return cmp.Or(value, fallback)
	}
	switch operator {
	case "lower":
		return strings.ToLower(value)
	case "upper":
		return strings.ToUpper(value)
	case "identifier", "c99extidentifier":
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return r
			}
			return '_'
		}, value)
	case "quote":
		return strings.NewReplacer(`\`, `\\`, `"`, `\"`, `'`, `\'`, ` `, `\ `).Replace(value)
	}
	s.fail("the operator ':%s' in a build setting is not supported by rtdb", operator)
	return value
}

// platform returns the system that the SDK is for, or "" if any will do.
func (s *settings) platform() (arch.Platform, error) {
	sdk := strings.ToLower(path.Base(s.get("SDKROOT")))
	if sdk == "auto" && !slices.Contains(s.list("SUPPORTED_PLATFORMS"), "macosx") {
		sdk = strings.ToLower(s.get("SUPPORTED_PLATFORMS"))
	}
	switch {
	case sdk == "." || sdk == "" || sdk == "auto" || strings.HasPrefix(sdk, "macosx"):
		return "", nil
	case strings.Contains(sdk, "iphoneos"):
		return arch.IOS, nil
	case strings.Contains(sdk, "iphonesimulator"):
		return arch.Simulator, nil
	}
	return "", fmt.Errorf("its SDK is %s, which rtdb does not simulate; choose another with --platform", sdk)
}

// words splits a list of settings as Xcode does: at spaces, with a shell's quotes and backslashes.
func words(list string) []string {
	var all []string
	var word strings.Builder
	var quote rune
	escaped := false
	for _, r := range list + " " {
		switch {
		case escaped:
			word.WriteRune(r)
			escaped = false
		case r == '\\' && quote != '\'':
			escaped = true
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote != 0 || !unicode.IsSpace(r):
			word.WriteRune(r)
		case word.Len() > 0:
			all = append(all, word.String())
			word.Reset()
		}
	}
	return all
}
