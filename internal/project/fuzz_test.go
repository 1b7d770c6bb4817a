package project

import (
	"flag"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"rtdb/arch"
	"rtdb/internal/compiler/preprocess"
	"rtdb/internal/compiler/source"
)

// Whatever a file that describes a project holds, it is read or refused: nothing panics or hangs.
func FuzzLoad(f *testing.F) {
	// Left to itself, Go spends a minute on shortening each input that reaches new code, and tries no other meanwhile.
	_ = flag.Set("test.fuzzminimizetime", "20x")
	extensions := []string{".pbxproj", ".xcconfig", ".podspec", ".json", ".storyboard"}
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			if kind := slices.Index(extensions, filepath.Ext(file.Name)); kind >= 0 {
				f.Add(uint8(kind), string(file.Data))
			}
		}
	}
	target := arch.Default()
	f.Fuzz(func(_ *testing.T, kind uint8, text string) {
		loadBeside := func(name string, config Config) {
			config.Disk = source.InMemory(map[string]string{"main.m": "", "Lib/Lib.m": "", "Lib/Lib.h": "", name: text})
			_, _ = Load(config)
		}
		switch extensions[int(kind)%len(extensions)] {
		case ".pbxproj":
			loadBeside("App.xcodeproj/project.pbxproj", Config{Paths: []string{"App.xcodeproj"}, Tests: kind >= 128})
		case ".podspec":
			loadBeside("Lib/Lib.podspec", Config{Paths: []string{"main.m", "Lib"}, Target: target})
		case ".json":
			loadBeside("Lib/Lib.podspec.json", Config{Paths: []string{"main.m", "Lib"}, Target: target})
		case ".storyboard":
			loadBeside("Lib/Main.storyboard", Config{Paths: []string{"Lib"}, Target: target})
		default:
			useConfiguration(text, target)
		}
	})
}

// useConfiguration reads an .xcconfig, and turns its settings into a unit's flags.
func useConfiguration(text string, target *arch.Target) {
	disk := source.InMemory(map[string]string{"App.xcconfig": text})
	c := configuration{disk: disk}
	if c.readFile("App.xcconfig", false, nil) != nil {
		return
	}
	_, _ = c.bind(nil).platform()
	settings := c.bind(target)
	settings.excludes("main.m")
	p := Project{config: Config{Disk: disk}, recursive: map[string][]string{}}
	_ = p.applyFlags(&preprocess.Options{}, settings.flagsFor(false), ".")
}
