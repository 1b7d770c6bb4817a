package lldb

import (
	"path/filepath"
	"slices"
	"strings"

	"rtdb/inspect"
	"rtdb/inspect/internal/cmdline"
	"rtdb/inspect/value"
	"rtdb/internal/pick"
)

// A completer returns candidates for the end of a command's argument, and where in it the part that they replace
// starts. They need not all match.
type completer func(s *Session, text string) (start int, candidates []string)

// Complete returns the words that could end an unfinished line, sorted, and the byte offset of the part they replace.
func (s *Session) Complete(line string) (start int, words []string) {
	start, words = s.candidates(line)
	return start, cmdline.Starting(words, line[start:])
}

func (s *Session) candidates(line string) (int, []string) {
	start := strings.LastIndexAny(line, " \t") + 1
	before := strings.TrimSpace(line[:start])
	if before == "" {
		return start, s.firstWords()
	}
	r, err := s.resolve(before)
	if err != nil {
		return start, nil
	}
	if len(r.children) > 0 {
		return start, wordsOf(r.listed())
	}
	complete := r.complete
	_, free := cmdline.SplitRaw(r.rest + " " + line[start:])
	inFreeText := r.input != words && (r.options == nil || !strings.HasPrefix(free, "-"))
	option := cmdline.Find(r.options, r.rest[strings.LastIndexAny(r.rest, " \t")+1:])
	switch wanted := option != nil && option.TakesWord(); {
	case r.input == loose && wanted:
		complete = optionCompleter(option)
	case r.input == loose && strings.HasPrefix(line[start:], "--"):
		return start, r.longOptions()
	case inFreeText || r.rest == "--":
		if strings.HasSuffix(line, free) && !strings.HasPrefix(r.name, "settings") {
			start = len(line) - len(free)
		}
	case wanted:
		complete = optionCompleter(option)
	case strings.HasPrefix(line[start:], "-"):
		return start, r.longOptions()
	}
	if complete == nil {
		return start, nil
	}
	offset, candidates := complete(s, line[start:])
	return start + offset, candidates
}

func (c *command) longOptions() (names []string) {
	for _, o := range slices.Concat(c.options...) {
		names = append(names, "--"+o.Long)
	}
	return names
}

// optionCompleter chooses by what help calls the option's argument.
func optionCompleter(o *cmdline.Option) completer {
	switch o.Value {
	case "boolean":
		return choices("true", "false")
	case "format":
		return completeFormat
	case "source-file":
		return completeSourceFile
	case "file":
		return completeHostFile
	case "function":
		return completeFunction
	case "selector":
		return completeSelector
	case "expression", "address", "type":
		return completeExpression
	}
	if strings.Contains(o.Value, "|") {
		return choices(strings.Split(o.Value, "|")...)
	}
	return nil
}

func choices(all ...string) completer {
	return func(*Session, string) (int, []string) { return 0, slices.Clone(all) }
}

func (s *Session) firstWords() []string {
	names := wordsOf(s.root.listed())
	for _, e := range s.aliasSummaries() {
		names = append(names, e.name)
	}
	return names
}

func completeCommand(s *Session, _ string) (int, []string) { return 0, s.firstWords() }

func completeExpression(s *Session, text string) (int, []string) { return s.debugger.Complete(text) }

func completeSetting(*Session, string) (_ int, names []string) {
	for _, row := range settingRows {
		names = append(names, row.name)
	}
	return 0, names
}

func completeFormat(*Session, string) (_ int, names []string) {
	for f := inspect.FormatDefault; f <= value.FormatVoid; f++ {
		names = append(names, strings.Fields(f.String())[0])
	}
	return 0, names
}

func completeSourceFile(s *Session, _ string) (_ int, names []string) {
	for _, path := range s.debugger.SourceFiles() {
		names = append(names, filepath.Base(path))
	}
	return 0, names
}

func completeFunction(s *Session, text string) (_ int, names []string) {
	for _, p := range s.debugger.Symbols(func(name string) bool { return strings.HasPrefix(name, text) }) {
		if p.IsFunction {
			names = append(names, p.Symbol)
		}
	}
	return 0, names
}

func completeSelector(s *Session, text string) (_ int, names []string) {
	for _, p := range s.debugger.Symbols(func(name string) bool { return strings.Contains(name, " "+text) }) {
		if selector, ok := inspect.SelectorOf(p.Symbol); ok {
			names = append(names, selector)
		}
	}
	return 0, names
}

// completePlace offers what "b" and "list" take.
func completePlace(s *Session, text string) (int, []string) {
	_, files := completeSourceFile(s, text)
	_, functions := completeFunction(s, text)
	_, selectors := completeSelector(s, text)
	return 0, slices.Concat(files, functions, selectors)
}

func completeHostFile(s *Session, text string) (start int, names []string) {
	folder, _ := filepath.Split(text)
	entries, _ := s.disk().ReadDir(filepath.Clean(folder)) // a folder that cannot be read offers nothing
	for _, e := range entries {
		names = append(names, e.Name()+pick.If(e.IsDir(), "/", ""))
	}
	return len(folder), names
}

// IsCommandName reports whether text is the name of a command or alias, or a unique start of one, with no arguments.
func (s *Session) IsCommandName(text string) bool {
	text = strings.TrimSpace(text)
	r, err := s.resolve(text)
	return err == nil && (r.rest == "" || !strings.Contains(text, " "))
}
