package lldb

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
)

// ErrSealed is the refusal of a command that needs a file of the host, when inspect.Options.FS stands in for those.
const ErrSealed = failure("this command would use a file of the host, which is not allowed here")

// HostPath expands a leading ~ to the user's home folder, as a shell would.
func HostPath(path string) string {
	first, rest, _ := strings.Cut(filepath.ToSlash(path), "/")
	if home, err := os.UserHomeDir(); first == "~" && err == nil {
		return filepath.Join(home, rest)
	}
	return path
}

// Protect keeps the session from writing over the files of the scripts that it is given.
func (s *Session) Protect(scripts ...string) { s.scripts = append(s.scripts, scripts...) }

func (s *Session) disk() source.Disk { return source.Disk{FS: s.debugger.FS()} }

func (s *Session) readHostFile(path string) ([]byte, error) {
	text, err := s.disk().ReadFile(HostPath(path))
	if err != nil && s.debugger.FS() != nil {
		return nil, ErrSealed
	}
	return []byte(text), err
}

// writeHostFile saves a command's output, but never over one of the program's sources or the session's scripts.
func (s *Session) writeHostFile(path string, data []byte, add bool) error {
	if s.debugger.FS() != nil {
		return ErrSealed
	}
	return WriteFile(path, data, add, slices.Concat(s.debugger.SourceFiles(), s.scripts))
}

// WriteFile saves output to a file of the host, or adds to it. It refuses one of the sources, and any other file of
// code that exists.
func WriteFile(path string, data []byte, add bool, sources []string) error {
	path = HostPath(path)
	if _, err := os.Stat(path); err == nil {
		for _, name := range sources {
			if (source.Disk{}).Same(path, name) {
				return failf("'%s' is one of the program's source files or a script in use, so it was not overwritten",
					path)
			}
		}
		if slices.Contains([]string{".m", ".mm", ".c", ".cc", ".cpp", ".h", ".hpp", ".pch", ".swift", ".pbxproj"},
			strings.ToLower(filepath.Ext(path))) {
			return failf("'%s' is a source file, so it was not overwritten", path)
		}
	}
	mode := pick.If(add, os.O_APPEND, os.O_TRUNC)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return cmp.Or(err, file.Close())
}
