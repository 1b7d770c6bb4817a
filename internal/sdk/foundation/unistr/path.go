package unistr

import "strings"

// PathComponents splits a path. A leading or trailing slash is a component.
func PathComponents(path string) []string {
	var parts []string
	if strings.HasPrefix(path, "/") {
		parts = append(parts, "/")
	}
	parts = append(parts, strings.FieldsFunc(path, func(r rune) bool { return r == '/' })...)
	if len(path) > 1 && strings.HasSuffix(path, "/") {
		parts = append(parts, "/")
	}
	return parts
}

// JoinPath joins components with single slashes, and drops a trailing one.
// Unlike path.Join, it leaves "." and ".." alone.
func JoinPath(parts ...string) string {
	var names []string
	root := ""
	for _, part := range parts {
		if len(names) == 0 && strings.HasPrefix(part, "/") {
			root = "/"
		}
		names = append(names, strings.FieldsFunc(part, func(r rune) bool { return r == '/' })...)
	}
	return root + strings.Join(names, "/")
}

// SplitPath cuts a path before its last component.
func SplitPath(path string) (directory, last string) {
	path = JoinPath(path)
	if path == "/" {
		return path, path
	}
	cut := strings.LastIndexByte(path, '/') + 1
	return JoinPath(path[:cut]), path[cut:]
}

// SplitExtension cuts a path at the last dot of its last component. A name that
// starts with its only dot has no extension.
func SplitExtension(path string) (rest, extension string) {
	path = JoinPath(path)
	dot := strings.LastIndexByte(path, '.')
	if dot <= strings.LastIndexByte(path, '/')+1 {
		return path, ""
	}
	return path[:dot], path[dot+1:]
}
