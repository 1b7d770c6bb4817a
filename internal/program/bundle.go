package program

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"rtdb/internal/compiler/source"
)

// mostResources bounds the listing of a folder that is far more than a program.
const mostResources = 100_000

// A bundle is the files of the folders that the user named. It implements foundation.Resources.
// It remembers what it has read, so that every run of the program sees the same bytes.
type bundle struct {
	disk    source.Disk
	folders []string

	names    []string
	folderOf map[string]string // by name; nil until the folders are listed
	contents map[string]string
}

// within gives use a folder as a file system that no link leads out of. A folder that cannot be opened is left out.
func (b *bundle) within(folder string, use func(fs.FS)) {
	if b.disk.FS != nil {
		if files, err := fs.Sub(b.disk.FS, path.Clean("."+path.Clean("/"+folder))); err == nil {
			use(files)
		}
	} else if root, err := os.OpenRoot(folder); err == nil {
		defer root.Close()
		use(root.FS())
	}
}

// Names leaves out hidden files, and whatever is not an ordinary file inside its folder.
func (b *bundle) Names() []string {
	if b.folderOf == nil {
		b.folderOf, b.contents = map[string]string{}, map[string]string{}
		for _, folder := range b.folders {
			b.within(folder, func(files fs.FS) { b.list(folder, files) })
		}
		slices.SortStableFunc(b.names, func(x, y string) int { return strings.Count(x, "/") - strings.Count(y, "/") })
	}
	return b.names
}

func (b *bundle) list(folder string, files fs.FS) {
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error { // it returns no error
		isHidden := name != "." && strings.HasPrefix(path.Base(name), ".")
		switch {
		case len(b.names) == mostResources:
			return fs.SkipAll
		case err != nil || isHidden && entry.IsDir():
			return fs.SkipDir
		}
		info, err := fs.Stat(files, name)
		if err == nil && info.Mode().IsRegular() && !isHidden && b.folderOf[name] == "" {
			b.names = append(b.names, name)
			b.folderOf[name] = folder
		}
		return nil
	})
}

// Read takes one of Names.
func (b *bundle) Read(name string) (contents string, err error) {
	contents, known := b.contents[name]
	if known {
		return contents, nil
	}
	err = source.PathError(name, fs.ErrNotExist)
	b.within(b.folderOf[name], func(files fs.FS) { contents, err = source.Disk{FS: files}.ReadFile(name) })
	if err == nil {
		b.contents[name] = contents
	}
	return contents, err
}
