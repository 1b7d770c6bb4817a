package project

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rtdb/arch"
	"rtdb/internal/compiler/preprocess"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
)

// A pod is a library that a podspec describes.
type pod struct {
	*spec
	path    string // of the podspec
	dir     string
	headers *preprocess.HeaderMap
}

// podDepth is how far above a library's sources its podspec may lie.
const podDepth = 3

// findPod returns the pod in or above a folder that has some of these sources, or nil.
func (p *Project) findPod(folder string, sources []string) (*pod, error) {
	for range podDepth + 1 {
		found, err := p.podIn(folder)
		if err != nil {
			return nil, err
		}
		if found != nil && slices.ContainsFunc(sources, found.matcher(found.anySources())) {
			return found, nil
		}
		folder = filepath.Join(folder, "..")
	}
	return nil, nil
}

func (p *Project) podIn(dir string) (*pod, error) {
	if known, ok := p.pods[absolute(dir)]; ok {
		return known, nil
	}
	p.pods[absolute(dir)] = nil
	entries, _ := p.config.Disk.ReadDir(dir) // a folder that cannot be read describes nothing
	i := slices.IndexFunc(entries, func(e fs.DirEntry) bool {
		return e.Name()[0] != '.' && hasExtension(strings.TrimSuffix(e.Name(), ".json"), ".podspec")
	})
	if i < 0 {
		return nil, nil
	}
	found := &pod{path: filepath.Join(dir, entries[i].Name()), dir: dir}
	if err := found.read(p.config.Disk); err != nil {
		return nil, err
	}
	if slices.Contains(found.anySources(), notPlain) {
		p.Notes = append(p.Notes, "warning: "+found.path+" computes its source_files, so it is not used")
		return nil, nil
	}
	p.pods[absolute(dir)] = found
	return found, nil
}

func (pod *pod) read(disk source.Disk) error {
	text, err := disk.ReadText(pod.path)
	if err != nil {
		return err
	}
	if hasExtension(pod.path, ".json") {
		pod.spec = newSpec("")
		if err := json.Unmarshal([]byte(text), pod.spec); err != nil {
			return source.PathError(pod.path, err)
		}
	} else {
		pod.spec = parseRubySpec(text)
	}
	pod.name = stem(strings.TrimSuffix(pod.path, ".json"))
	return nil
}

// anySources returns the patterns of sources for every platform and subspec.
func (s *spec) anySources() []string {
	patterns := slices.Concat(s.values("source_files", "ios"), s.values("source_files", "osx"))
	for _, inner := range s.subspecs {
		patterns = append(patterns, inner.anySources()...)
	}
	return patterns
}

func (s *spec) values(key, platform string) []string {
	values := slices.Concat(s.attributes[key], s.attributes[platform+"."+key])
	if platform == "osx" {
		return append(values, s.attributes["macos."+key]...)
	}
	return values
}

// matcher returns a test of a path against CocoaPods' patterns. One that names a folder stands for the files in it.
func (pod *pod) matcher(patterns []string) func(path string) bool {
	globs := strings.NewReplacer(`\*\*/`, `(.*/)?`, `\*`, `[^/]*`, `\?`, `[^/]`, `\{`, `(`, `,`, `|`, `\}`, `)`,
		`\[`, `[`, `\]`, `]`)
	var compiled []*regexp.Regexp
	for _, pattern := range patterns {
		pattern = regexp.QuoteMeta(strings.ToLower(filepath.ToSlash(filepath.Clean(pattern))))
		// A pattern with a stray bracket matches nothing.
		if re, err := regexp.Compile("^(" + globs.Replace(pattern) + ")$"); err == nil {
			compiled = append(compiled, re)
		}
	}
	return func(path string) bool {
		file, folder := relative(pod.dir, path), relative(pod.dir, filepath.Dir(path))
		return slices.ContainsFunc(compiled, func(re *regexp.Regexp) bool {
			return re.MatchString(file) || re.MatchString(folder)
		})
	}
}

// A lineage is a spec after those that it lies in, from which it inherits.
type lineage []*spec

// values returns an attribute of the innermost spec that has it.
func (l lineage) values(key, platform string) []string {
	for _, s := range slices.Backward(l) {
		if values := s.values(key, platform); len(values) > 0 {
			return values
		}
	}
	return nil
}

// installed returns what CocoaPods installs of a pod: its default subspecs or else all, and those that they depend on.
func (pod *pod) installed(platform string) (specs []lineage) {
	seen := map[*spec]bool{}
	var visit func(l lineage, names []string)
	visit = func(l lineage, names []string) {
		s := l[len(l)-1]
		only := slices.Concat(s.attributes["platform"], s.attributes["platforms"])
		if len(l) > 1 && len(only) > 0 && !slices.Contains(only, platform) {
			return
		}
		if !seen[s] {
			seen[s] = true
			specs = append(specs, l)
			for _, dependency := range s.values("dependencies", platform) {
				if path := strings.Split(dependency, "/"); path[0] == pod.name && len(path) > 1 {
					visit(l[:1], path[1:])
				}
			}
		}
		defaults := slices.Concat(s.attributes["default_subspec"], s.attributes["default_subspecs"])
		for _, inner := range s.subspecs {
			switch {
			case len(names) > 0 && inner.name == names[0]:
				visit(append(slices.Clip(l), inner), names[1:])
			case len(names) == 0 && !seen[inner] && (len(defaults) == 0 || slices.Contains(defaults, inner.name)):
				visit(append(slices.Clip(l), inner), nil)
			}
		}
	}
	visit(lineage{pod.spec}, nil)
	return specs
}

// addPod adds those of the sources that the pod builds, with the flags that CocoaPods gives them. If it builds none by
// default, the user has named a subspec's, and all are taken.
func (p *Project) addPod(pod *pod, sources []string) error {
	platform := pick.If(p.Target.Platform == arch.MacOS, "osx", "ios")
	if pod.headers == nil {
		contents, err := list(p.config.Disk, pod.dir)
		if err != nil {
			return err
		}
		isOwn := pod.matcher(pod.anySources())
		headers := slices.DeleteFunc(contents.headers, func(path string) bool { return !isOwn(path) })
		pod.headers = p.share(cmp.Or(strings.Join(pod.attributes["module_name"], ""), pod.name), headers)
	}
	before := len(p.Units)
	for _, l := range pod.installed(platform) {
		isSource := pod.matcher(l[len(l)-1].values("source_files", platform))
		isExcluded := pod.matcher(l.values("exclude_files", platform))
		own := slices.DeleteFunc(slices.Clone(sources), func(s string) bool { return !isSource(s) || isExcluded(s) })
		if err := p.addPodSources(pod, l, platform, own); err != nil {
			return err
		}
	}
	if len(p.Units) == before {
		return p.addPodSources(pod, lineage{pod.spec}, platform, sources)
	}
	slices.SortStableFunc(p.Units[before:], func(a, b Unit) int { return cmp.Compare(a.Path, b.Path) })
	return nil
}

func (p *Project) addPodSources(pod *pod, l lineage, platform string, sources []string) error {
	for _, key := range []string{"requires_arc", "exclude_files", "compiler_flags", "prefix_header_file"} {
		if slices.Contains(l.values(key, platform), notPlain) {
			return fmt.Errorf("%s: rtdb runs no Ruby, and %s is not a plain value", pod.path, key)
		}
	}
	arc := l.values("requires_arc", platform)
	isListed := pod.matcher(arc)
	for _, path := range sources {
		o := preprocess.Options{Defines: []string{"DEBUG=1", "COCOAPODS=1"}, Headers: pod.headers}
		o.ARC = len(arc) == 0 || arc[0] == "true" || isListed(path)
		if hasExtension(path, ".m", ".mm") { // as CocoaPods' own prefix header does
			o.Includes = []string{pick.If(platform == "ios", "<UIKit/UIKit.h>", "<Foundation/Foundation.h>")}
		}
		if prefix := l.values("prefix_header_file", platform); len(prefix) > 0 && prefix[0] != "false" {
			o.Includes = append(o.Includes, under(pod.dir, prefix[0]))
		}
		flags := words(strings.Join(l.values("compiler_flags", platform), " "))
		if err := p.applyFlags(&o, flags, pod.dir); err != nil {
			return fmt.Errorf("%s: %w", pod.path, err)
		}
		p.addUnit(path, o)
	}
	return nil
}
