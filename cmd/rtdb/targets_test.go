package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"rtdb/arch"
)

var updateTargets = flag.Bool("update-targets", false, "rewrite the generated parts of docs/targets.md")

func TestTargetsCommand(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		args, want string
		status     int
	}{
		{"", "arm64 macos 750* 756.2* 779.1* 781* 818.2 838", 0},
		{"781 ios", "hash sel & mask (sel ^ (sel >> 7)) & mask", 0},
		{"arm64/781", "arm64/macos/781 (never shipped)", 0},
		{"x86_64/ios", "ios does not run on x86_64: choose arm64 or arm64e", 2},
	} {
		out, status := invoke("", strings.Fields("targets "+c.args)...)
		if status != c.status || !strings.Contains(strings.Join(strings.Fields(out), " "), c.want) {
			t.Errorf("targets %s: status %d, and no %q in:\n%s", c.args, status, c.want, out)
		}
	}
}

// systemsText names a set of systems by what they share, where that says exactly which they are.
func systemsText(systems []string) string {
	var all []string
	for _, t := range arch.All() {
		if t.Release == arch.Releases()[0] {
			all = append(all, t.System())
		}
	}
	var names []string
	for _, group := range [...]struct{ name, part string }{
		{"all", "-"}, {"arm64 and arm64e", "arm64"}, {"x86_64", "x86_64-"}, {"arm64", "arm64-"}, {"arm64e", "arm64e-"},
	} {
		members := slices.DeleteFunc(slices.Clone(all), func(s string) bool { return !strings.Contains(s, group.part) })
		if rest := slices.DeleteFunc(slices.Clone(systems), func(s string) bool {
			return slices.Contains(members, s)
		}); len(systems)-len(rest) == len(members) {
			names, systems = append(names, group.name), rest
		}
	}
	return strings.Join(append(names, systems...), ", ")
}

// differences has a row for each value of each fact, and each run of releases that have it on the same systems.
func differences() string {
	type run struct{ value, systems, first, last string }
	table := "| what | releases | systems | value |\n| --- | --- | --- | --- |\n"
	all, releases := arch.All(), arch.Releases()
	for i, fact := range arch.Default().Facts() {
		var runs []run
		for age, targets := range slices.Collect(slices.Chunk(all, len(all)/len(releases))) {
			var values []string
			systems := map[string][]string{}
			for _, t := range targets {
				value := t.Facts()[i].Value
				systems[value] = append(systems[value], t.System())
				if len(systems[value]) == 1 {
					values = append(values, value)
				}
			}
			for _, value := range values {
				this := run{value, systemsText(systems[value]), string(releases[age]), string(releases[age])}
				if j := slices.IndexFunc(runs, func(r run) bool {
					return age > 0 && r.value == value && r.systems == this.systems && r.last == string(releases[age-1])
				}); j >= 0 {
					runs[j].last = this.last
				} else {
					runs = append(runs, this)
				}
			}
		}
		for _, r := range runs {
			span := strings.Join(slices.Compact([]string{r.first, r.last}), " to ")
			if r.first == string(releases[0]) && r.last == string(releases[len(releases)-1]) {
				span = "all"
			}
			table += fmt.Sprintf("| %s | %s | %s | %s |\n", fact.Name, span, r.systems,
				strings.NewReplacer("*", `\*`, "_", `\_`).Replace(r.value))
			fact.Name = ""
		}
	}
	return table
}

// systemVersions is a table of the macOS and iOS that each release came with.
func systemVersions() string {
	releases := arch.Releases()
	rows := map[arch.Platform]string{}
	for _, t := range arch.All() {
		if t.Arch == arch.ARM64 {
			rows[t.Platform] += " " + t.OSVersion + " |"
		}
	}
	head := "| objc4 |"
	for _, release := range releases {
		head += " " + string(release) + " |"
	}
	return fmt.Sprintf("%s\n|%s\n| macOS |%s\n| iOS |%s\n", head, strings.Repeat(" --- |", len(releases)+1),
		rows[arch.MacOS], rows[arch.IOS])
}

func TestTargetsPageIsCurrent(t *testing.T) {
	t.Parallel()
	const path, begin, end = "../../docs/targets.md", "<!-- generated: ", "\n<!-- end -->"
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	page := strings.ReplaceAll(string(data), "\r", "")
	list, _ := invoke("", "targets")
	want := page
	for name, text := range map[string]string{"list": "```\n$ rtdb targets\n" + list + "```\n",
		"systems": systemVersions(), "differences": differences()} {
		before, rest, _ := strings.Cut(want, begin+name)
		_, after, _ := strings.Cut(rest, end)
		want = before + begin + name + "; go test ./cmd/rtdb -run TargetsPage -update-targets -->\n\n" + text + end +
			after
	}
	if *updateTargets {
		err = os.WriteFile(path, []byte(want), 0o666)
	} else if page != want {
		t.Error("docs/targets.md is stale; run: go test ./cmd/rtdb -run TargetsPage -update-targets")
	}
	if err != nil {
		t.Fatal(err)
	}
}
