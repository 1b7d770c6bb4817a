package lldb

import (
	"slices"
	"strconv"
	"strings"

	"rtdb/inspect/internal/cmdline"
	"rtdb/internal/pick"
)

// The kinds of setting, as "settings show" names them.
const (
	booleanSetting    = "boolean"
	unsignedSetting   = "unsigned"
	integerSetting    = "int"
	stringSetting     = "string"
	enumSetting       = "enum"
	argumentsSetting  = "arguments"
	dictionarySetting = "dictionary of strings"
)

// A setting's choices are those of an enumeration. A session keeps only the values that have been changed.
type setting struct{ name, kind, initial, choices, help string }

var settingRows = []setting{
	{"auto-confirm", booleanSetting, "false", "", "Answer yes to every question."},
	{"auto-one-line-summaries", booleanSetting, "true", "", "Show small structs and arrays on one line."},
	{"prompt", stringSetting, "(rtdb) ", "", "The text before each command."},
	{"stop-disassembly-count", unsignedSetting, "4", "", "How many instructions to show at a stop in machine code."},
	{"stop-disassembly-display", enumSetting, "no-debuginfo", "always, no-debuginfo, no-source, never",
		"When a stop shows instructions. With 'always', one in the program's own code shows the calls that come next."},
	{"stop-line-count-after", unsignedSetting, "3", "", "How many source lines to show after the current one."},
	{"stop-line-count-before", unsignedSetting, "3", "", "How many source lines to show before the current one."},
	{"stop-show-column", enumSetting, "ansi-or-caret", "ansi, caret, ansi-or-caret, none",
		"How to mark the current column."},
	{"use-color", booleanSetting, "false", "", "Use colours. It starts true on a terminal, unless NO_COLOR is set."},
	{"interpreter.echo-commands", booleanSetting, "true", "", "Show a script's commands as they run."},
	{"interpreter.echo-comment-commands", booleanSetting, "true", "", "Show a script's comments too."},
	{"interpreter.repeat-previous-command", booleanSetting, "true", "",
		"Let an empty line repeat a step or continue a listing."},
	{"interpreter.stop-command-source-on-error", booleanSetting, "true", "",
		"End a script at the first command that fails."},
	{"target.auto-apply-fixits", booleanSetting, "true", "",
		"Repair small mistakes in expressions, such as '.' for '->'."},
	{"target.env-vars", dictionarySetting, "", "", "The program's environment, as NAME=VALUE."},
	{"target.max-children-count", integerSetting, "256", "", "How many elements or members of one value to show."},
	{"target.max-children-depth", unsignedSetting, "256", "", "How many levels of one value to show."},
	{"target.max-memory-read-size", unsignedSetting, "1024", "", "How many bytes 'memory read' shows without --force."},
	{"target.move-to-nearest-code", booleanSetting, "true", "",
		"Move a breakpoint on a line with no code to the next that has some."},
	{"target.notify-about-fixits", booleanSetting, "true", "", "Show an expression again after repairing it."},
	{"target.prefer-dynamic-value", enumSetting, "no-run-target", "no-dynamic-values, run-target, no-run-target",
		"Whether an object is shown under its real class or its declared one."},
	{"target.process.thread.step-in-avoid-nodebug", booleanSetting, "true", "",
		"Let 'step' pass over libobjc. With false it goes in, as with an objc4 that you built yourself."},
	{"target.run-args", argumentsSetting, "", "", "The program's arguments."},
}

// lackingSettings are the better known of LLDB's settings that rtdb does not have.
const lackingSettings = "frame-format thread-format thread-stop-format disassembly-format term-width " +
	"target.language target.source-map target.skip-prologue target.x86-disassembly-flavor target.disable-aslr " +
	"target.max-string-summary-length target.input-path target.output-path target.error-path " +
	"target.process.thread.step-avoid-regexp"

var settingsCommands = []command{
	{name: "settings", help: "Commands for the debugger's settings."},
	{name: "settings set", args: "<setting> <value>", help: "Change a setting.",
		example: "settings set stop-line-count-before 1",
		input:   verbatim, run: setSetting, complete: completeSetting,
		options: optionSets{{flagOption('e', "exists", "Do nothing if there is no such setting.")}}},
	{name: "settings append", args: "<setting> <value>", help: "Add to a list or a string.", input: verbatim,
		run: appendSetting, complete: completeSetting},
	{name: "settings remove", args: "<setting> <index-or-key> ...", help: "Take entries out of a list.",
		run: removeSetting, complete: completeSetting},
	{name: "settings clear", args: "<setting>", help: "Give a setting its default value.", run: clearSetting,
		complete: completeSetting},
	{name: "settings show", args: "[<setting> ...]", help: "Show the values of settings.", run: showSettings,
		complete: completeSetting},
	{name: "settings list", args: "[<setting> ...]", help: "Explain settings.", run: listSettings,
		complete: completeSetting},
}

func findSetting(name string) (*setting, error) {
	for i := range settingRows {
		if settingRows[i].name == name {
			return &settingRows[i], nil
		}
	}
	if slices.Contains(strings.Fields(lackingSettings), name) {
		return nil, failf("LLDB's setting '%s' is not supported by rtdb.", name)
	}
	return nil, failf("invalid value path '%s'", name)
}

func (row *setting) isList() bool {
	return row.kind == argumentsSetting || row.kind == dictionarySetting
}

func (s *Session) text(name string) string {
	if value := s.settings[name]; value != nil {
		return value[0]
	}
	row, _ := findSetting(name) // the name is a constant
	return row.initial
}

func (s *Session) flag(name string) bool { return s.text(name) == "true" }

func (s *Session) number(name string) int {
	n, _ := strconv.Atoi(s.text(name)) // checked when it was set
	return n
}

// normalize checks a value for a setting that holds just one, and returns it as it is shown.
func (row *setting) normalize(text string) (string, error) {
	switch row.kind {
	case booleanSetting:
		value, ok := cmdline.ParseBool(text)
		if !ok {
			return "", failf("invalid boolean string value: '%s'", text)
		}
		return strconv.FormatBool(value), nil
	case unsignedSetting, integerSetting:
		n, err := strconv.ParseUint(text, 0, 32)
		if err != nil {
			return "", failf("invalid %s string value: '%s'",
				pick.If(row.kind == integerSetting, "int64_t", "uint64_t"), text)
		}
		return strconv.FormatUint(n, 10), nil
	case enumSetting:
		if !slices.Contains(strings.Split(row.choices, ", "), text) {
			return "", failf("invalid enumeration value '%s', valid values are: %s", text, row.choices)
		}
	}
	return text, nil
}

func setSetting(s *Session, c *call) error {
	name, value := cmdline.Cut(c.raw)
	if value == "" {
		return failure("'settings set' takes more arguments")
	}
	row, err := findSetting(name.Text)
	switch {
	case err != nil && c.Has("exists"):
		return nil
	case err != nil:
		return err
	case row.isList():
		return s.extendList(row, nil, value)
	}
	if word, rest := cmdline.Cut(value); word.Quote != 0 && rest == "" {
		value = word.Text
	}
	value, err = row.normalize(value)
	if err == nil {
		s.settings[row.name] = []string{value}
	}
	return err
}

func appendSetting(s *Session, c *call) error {
	name, value := cmdline.Cut(c.raw)
	if value == "" {
		return failure("'settings append' takes more arguments")
	}
	row, err := findSetting(name.Text)
	switch {
	case err != nil:
		return err
	case row.isList():
		return s.extendList(row, slices.Clone(s.settings[row.name]), value)
	case row.kind != stringSetting:
		return failf("%s objects do not support the 'append' operation", row.kind)
	}
	s.settings[row.name] = []string{s.text(row.name) + unquoted(value)}
	return nil
}

func (s *Session) extendList(row *setting, list []string, values string) error {
	for _, word := range cmdline.Split(values) {
		if row.kind == dictionarySetting {
			key, _, ok := strings.Cut(word.Text, "=")
			if !ok || key == "" {
				return failure("assign operation takes one or more key=value arguments")
			}
			list = slices.DeleteFunc(list, func(pair string) bool { return strings.HasPrefix(pair, key+"=") })
		}
		list = append(list, word.Text)
	}
	s.settings[row.name] = list
	return nil
}

func removeSetting(s *Session, c *call) error {
	if len(c.Args) < 2 {
		return failure("'settings remove' takes a setting's name, then indexes or keys")
	}
	row, err := findSetting(c.Args[0])
	if err != nil {
		return err
	}
	if !row.isList() {
		return failf("%s objects do not support the 'remove' operation", row.kind)
	}
	var kept []string
	for i, value := range s.settings[row.name] {
		key := strconv.Itoa(i)
		if row.kind == dictionarySetting {
			key, _, _ = strings.Cut(value, "=")
		}
		if !slices.Contains(c.Args[1:], key) {
			kept = append(kept, value)
		}
	}
	if len(kept) == len(s.settings[row.name]) {
		return failf("no value found named '%s'", c.Args[1])
	}
	s.settings[row.name] = kept
	return nil
}

func clearSetting(s *Session, c *call) error {
	if len(c.Args) != 1 {
		return failure("'settings clear' takes exactly one argument")
	}
	_, err := findSetting(c.Args[0])
	delete(s.settings, c.Args[0])
	return err
}

// settingsNamed finds settings by name, or by the group that their names start with. No names mean all.
func settingsNamed(names []string) (rows []setting, err error) {
	if len(names) == 0 {
		return settingRows, nil
	}
	for _, name := range names {
		before := len(rows)
		for _, row := range settingRows {
			if row.name == name || strings.HasPrefix(row.name, name+".") {
				rows = append(rows, row)
			}
		}
		if len(rows) == before {
			_, err = findSetting(name)
		}
	}
	return rows, err
}

func showSettings(s *Session, c *call) error {
	rows, err := settingsNamed(c.Args)
	for _, row := range rows {
		s.printf("%s (%s) =", row.name, row.kind)
		switch row.kind {
		case argumentsSetting:
			for i, value := range s.settings[row.name] {
				s.printf("\n  [%d]: %q", i, value)
			}
		case dictionarySetting:
			for _, value := range s.settings[row.name] {
				s.print("\n  " + value)
			}
		case stringSetting:
			s.printf(" %q", s.text(row.name))
		default:
			s.print(" " + s.text(row.name))
		}
		s.println("")
	}
	return err
}

func listSettings(s *Session, c *call) error {
	rows, err := settingsNamed(c.Args)
	s.printEntries(2, settingEntries(rows))
	return err
}

func settingEntries(rows []setting) (entries []entry) {
	for _, row := range rows {
		entries = append(entries, entry{row.name, row.help})
	}
	return entries
}
