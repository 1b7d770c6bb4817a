package preprocess

import (
	"cmp"
	"strconv"
	"strings"

	"rtdb/arch"
)

// The macros that name a system's version. Apple's headers have hundreds, and each one's value follows from its name,
// so they are worked out on demand. Those of later systems than the target's exist too: left undefined they would
// count as 0 in an #if, and every comparison with one would hold.

// versionMacro returns the body of a version macro of clang or of <Availability.h>, or "".
func (pp *Preprocessor) versionMacro(name string) string {
	if !strings.Contains(name, "VERSION") && !strings.ContainsAny(name, "0123456789") {
		return ""
	}
	target := pp.Env.Target
	mac := target.Platform == arch.MacOS
	deployed := versionNumber(cmp.Or(pp.Options.DeploymentTarget, target.OSVersion), mac)
	oldest, newest := strconv.Itoa(deployed), strconv.Itoa(max(deployed, versionNumber(target.OSVersion, mac)))
	switch name {
	case "__ENVIRONMENT_OS_VERSION_MIN_REQUIRED__":
		return oldest
	case "__ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__":
		return when(mac, oldest)
	case "__ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__":
		return when(!mac, oldest)
	}
	if !pp.Visible.Has(pp.Env.Headers.Header("Availability.h")) {
		return ""
	}
	switch name {
	case "__MAC_OS_X_VERSION_MIN_REQUIRED":
		return when(mac, oldest)
	case "__MAC_OS_X_VERSION_MAX_ALLOWED":
		return when(mac, newest)
	case "__IPHONE_OS_VERSION_MIN_REQUIRED":
		return when(!mac, oldest)
	case "__IPHONE_OS_VERSION_MAX_ALLOWED":
		return when(!mac, newest)
	// The last two are defined on iOS as well, as those of an old Mac and of the newest.
	case "MAC_OS_X_VERSION_MIN_REQUIRED":
		return cmp.Or(when(mac, oldest), when(target.CPU.ARM, "1050"), "1040")
	case "MAC_OS_X_VERSION_MAX_ALLOWED":
		desktop, _ := arch.New("", string(arch.MacOS), string(target.Release)) // every release ran on macOS
		return cmp.Or(when(mac, newest), strconv.Itoa(versionNumber(desktop.OSVersion, true)))
	}
	return namedVersion(name)
}

// namedVersion returns the value of a name such as __MAC_10_15 or __IPHONE_8_0, or "".
func namedVersion(name string) string {
	split := strings.IndexAny(name, "0123456789")
	if split < 0 {
		return ""
	}
	system, version := name[:split], name[split:]
	mac := listed("__MAC_ MAC_OS_X_VERSION_ MAC_OS_VERSION_", system)
	known := mac || listed("__IPHONE_ __TVOS_ __WATCHOS_ __VISIONOS_", system)
	if !known || !strings.Contains(version, "_") || strings.Trim(version, "0123456789_") != "" {
		return ""
	}
	return strconv.Itoa(versionNumber(version, mac))
}

// VersionParts gives the three numbers of a version such as "10.15" or "10_15".
func VersionParts(version string) []int {
	parts := make([]int, 3)
	for i, part := range strings.SplitN(strings.ReplaceAll(version, "_", "."), ".", len(parts)) {
		parts[i], _ = strconv.Atoi(part)
	}
	return parts
}

// versionNumber turns "10.15" into 101500. Up to 10.9, a Mac's has one digit for each of the lesser parts.
func versionNumber(version string, mac bool) int {
	parts := VersionParts(version)
	if mac && parts[0] == 10 && parts[1] < 10 {
		return 100*parts[0] + 10*parts[1] + min(parts[2], 9)
	}
	return 10000*parts[0] + 100*parts[1] + parts[2]
}
