package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing/fstest"
)

// A Disk is where files are read from. Paths are as the user wrote them, so they may be absolute or hold "..".
type Disk struct {
	// FS holds all the files, and its root is also the working folder. If it is nil, they are the host's.
	FS fs.FS
}

// InMemory returns a disk that holds just these texts, by path.
func InMemory(texts map[string]string) Disk {
	files := fstest.MapFS{}
	for name, text := range texts {
		files[inside(name)] = &fstest.MapFile{Data: []byte(text)}
	}
	return Disk{files}
}

// inside turns a path into the form that an fs.FS takes.
func inside(name string) string { return path.Clean("." + path.Clean("/"+filepath.ToSlash(name))) }

// Stat is os.Stat on the disk.
func (d Disk) Stat(path string) (fs.FileInfo, error) {
	if d.FS == nil {
		return os.Stat(path)
	}
	return fs.Stat(d.FS, inside(path))
}

// ReadDir is os.ReadDir on the disk.
func (d Disk) ReadDir(path string) ([]fs.DirEntry, error) {
	if d.FS == nil {
		return os.ReadDir(path)
	}
	return fs.ReadDir(d.FS, inside(path))
}

// ReadFile reads a regular file of at most MaxFileSize bytes. It does not open anything else, since a pipe or a device
// may never end.
func (d Disk) ReadFile(path string) (string, error) {
	info, err := d.Stat(path)
	var data []byte
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New("not a regular file")
	case info.Size() > MaxFileSize:
		return "", tooLarge(path)
	case info.Size() == 0: // as the kernel's endless files claim to be
	case d.FS == nil:
		data, err = os.ReadFile(path)
	default:
		data, err = fs.ReadFile(d.FS, inside(path))
	}
	if err != nil {
		return "", PathError(path, err)
	}
	return string(data), nil
}

// ReadText is ReadFile for a text as people save it; see Normalize.
func (d Disk) ReadText(path string) (string, error) {
	text, err := d.ReadFile(path)
	if err != nil {
		return "", err
	}
	text, err = Normalize(text)
	if err != nil {
		return "", PathError(path, err)
	}
	return text, nil
}

// Same reports whether two paths lead to one file.
func (d Disk) Same(a, b string) bool {
	if d.FS != nil {
		return inside(a) == inside(b)
	}
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// Find returns the file that path names when letter case is ignored, as it is on a Mac. An exact match wins. If there
// is none, it returns path and nil.
func (d Disk) Find(path string) (string, fs.FileInfo) {
	if info, err := d.Stat(path); err == nil || filepath.Dir(path) == path {
		return path, info
	}
	parent, info := d.Find(filepath.Dir(path))
	if info == nil || !info.IsDir() {
		return path, nil
	}
	entries, _ := d.ReadDir(parent) // an unreadable folder holds nothing for us
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), filepath.Base(path)) {
			path = filepath.Join(parent, entry.Name())
			info, _ := d.Stat(path)
			return path, info
		}
	}
	return path, nil
}

// PathError words a failure as "path: cause", without the system call's name.
func PathError(path string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
