package inspect

import (
	"path/filepath"
	"strings"

	"rtdb/internal/compiler/source"
)

// Options are those that the debugger was opened with.
func (d *Debugger) Options() Options { return d.options }

// SourceFiles names the program's files, its own headers included.
func (d *Debugger) SourceFiles() (names []string) {
	for _, file := range d.files {
		if !strings.HasPrefix(file.Name, "<") {
			names = append(names, file.Name)
		}
	}
	return names
}

// Listings gives the text of each of the SourceFiles.
func (d *Debugger) Listings() (files []File) {
	for _, name := range d.SourceFiles() {
		files = append(files, File{name, asLines(d.sourceFile(name).Text)})
	}
	return files
}

// filesOf leaves out the built-in headers and the prompt's texts, and lists a header once.
func filesOf(set *source.Set) (files []*source.File) {
	seen := map[string]bool{}
	for _, file := range set.Files() {
		if !seen[file.Name] && (!strings.HasPrefix(file.Name, "<") || file.Name == "<main>") {
			files = append(files, file)
			seen[file.Name] = true
		}
	}
	return files
}

func (d *Debugger) sourceFile(name string) *source.File {
	var found *source.File
	for _, file := range d.files {
		if file.Name == name {
			return file
		}
		if found == nil && d.isSameFile(file.Name, name) {
			found = file
		}
	}
	return found
}

// SourceLines returns a file's full name and its lines. The name may be the end of a path, or an outline's.
// The caller must not change the lines.
func (d *Debugger) SourceLines(name string) (path string, lines []string, ok bool) {
	if fn := d.outlined(name); fn != nil {
		return name, outlineText(fn), true
	}
	if path := d.objc4File(name); path != "" {
		return path, d.splitLines(d.objc4.Files[path]), true
	}
	file := d.sourceFile(name)
	if file == nil {
		return "", nil, false
	}
	return file.Name, d.splitLines(file.Text), true
}

func (d *Debugger) splitLines(text string) []string {
	if d.lines == nil || text != d.linesOf {
		d.lines, d.linesOf = strings.Split(strings.TrimSuffix(text, "\n"), "\n"), text
	}
	return d.lines
}

// SourceLine returns one line of a file, counting from 1, or "" if there is none.
func (d *Debugger) SourceLine(name string, line int) string {
	if file := d.sourceFile(name); file != nil {
		return file.Line(line)
	}
	return ""
}

// isSameFile reports whether what was typed names a path: it is its end, or both lead to one place.
func (d *Debugger) isSameFile(path, typed string) bool {
	path, typed = filepath.Clean(path), filepath.Clean(typed)
	if path == typed || strings.HasSuffix(path, string(filepath.Separator)+typed) {
		return true
	}
	return filepath.Base(path) == filepath.Base(typed) && source.Disk{FS: d.FS()}.Same(path, typed)
}
