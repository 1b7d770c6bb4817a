// Package arch describes what rtdb can simulate: a Target is one CPU, platform and objc4 release, as a table of
// switches. Other packages ask about a switch and never about a release number.
//
// The package also knows each CPU's registers and calling convention. Package [rtdb/arch/asm] has its instructions.
package arch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rtdb/internal/plural"
)

// Arch is an architecture, as --arch spells it.
type Arch string

// The architectures.
const (
	ARM64  Arch = "arm64"
	ARM64E Arch = "arm64e"
	X86_64 Arch = "x86_64"
)

// Platform is an operating system, as --platform spells it.
type Platform string

// The platforms.
const (
	MacOS     Platform = "macos"
	IOS       Platform = "ios"
	Simulator Platform = "ios-simulator"
)

// Release is the version of an objc4 release, as --objc4 spells it.
type Release string

const defaultRelease Release = "818.2"

type system struct {
	arch     Arch
	platform Platform
}

var systems = [...]system{
	{X86_64, MacOS}, {ARM64, MacOS}, {ARM64E, MacOS}, {ARM64, IOS}, {ARM64E, IOS}, {X86_64, Simulator},
	{ARM64, Simulator},
}

// Releases lists the objc4 releases, oldest first.
func Releases() []Release { return slices.Clone(releases[:]) }

// All lists every target, by release and then by platform.
func All() []*Target {
	all := make([]*Target, 0, len(releases)*len(systems))
	for _, release := range releases {
		for _, s := range systems {
			all = append(all, build(s.arch, s.platform, release))
		}
	}
	return all
}

// Default returns the target used when none is chosen.
func Default() *Target { return build(ARM64, MacOS, defaultRelease) }

// New returns the target that the values of --arch, --platform and --objc4 name. An empty value takes its default:
// macos, 818.2 and arm64, or x86_64 where the release never ran on arm64.
func New(arch, platform, release string) (*Target, error) {
	a := Arch(arch)
	p := cmp.Or(Platform(platform), MacOS)
	r := cmp.Or(Release(release), defaultRelease)
	switch {
	case a != "" && a != ARM64 && a != ARM64E && a != X86_64:
		return nil, fmt.Errorf("unknown architecture %q: choose arm64, arm64e or x86_64", arch)
	case p != MacOS && p != IOS && p != Simulator:
		return nil, fmt.Errorf("unknown platform %q: choose macos, ios or ios-simulator", platform)
	case !slices.Contains(releases[:], r):
		return nil, fmt.Errorf("unknown objc4 release %q: choose %s", release, plural.List(releases[:], "or"))
	}
	if a == "" {
		if t := build(ARM64, p, r); !t.NeverShipped {
			return t, nil
		}
		a = X86_64
	}
	if !slices.Contains(systems[:], system{a, p}) {
		var valid []Arch
		for _, s := range systems {
			if s.platform == p {
				valid = append(valid, s.arch)
			}
		}
		return nil, fmt.Errorf("%s does not run on %s: choose %s", p, a, plural.List(valid, "or"))
	}
	return build(a, p, r), nil
}

// Parse returns the target that "ARCH/PLATFORM/RELEASE" names. Parts may be left out or come in any order, as in
// "x86_64/781" or "ios"; New gives the defaults.
func Parse(spec string) (*Target, error) {
	var arch, platform, release string
	for part := range strings.SplitSeq(spec, "/") {
		slot := &platform
		switch {
		case part == "":
			continue
		case part[0] >= '0' && part[0] <= '9':
			slot = &release
		case strings.HasPrefix(part, "arm") || strings.HasPrefix(part, "x") || part == "i386":
			slot = &arch
		}
		if *slot != "" {
			return nil, fmt.Errorf("%q names both %s and %s: write ARCH/PLATFORM/RELEASE, such as %s", spec, *slot,
				part, Default())
		}
		*slot = part
	}
	return New(arch, platform, release)
}

// MustParse is Parse for a spec that is known to be right. It panics on an error.
func MustParse(spec string) *Target {
	t, err := Parse(spec)
	if err != nil {
		panic(err)
	}
	return t
}

// String returns the form that Parse reads, such as "arm64/macos/818.2".
func (t *Target) String() string {
	return string(t.Arch) + "/" + string(t.Platform) + "/" + string(t.Release)
}

// System returns the architecture and the platform, such as "arm64-ios-simulator".
func (t *Target) System() string { return string(t.Arch) + "-" + string(t.Platform) }

// WithRelease returns the same system with another of Releases.
func (t *Target) WithRelease(r Release) *Target { return build(t.Arch, t.Platform, r) }
