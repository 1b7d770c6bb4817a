package lldb

import (
	"errors"
	"slices"
	"strings"

	"rtdb/inspect/internal/cmdline"
)

// lacking lists LLDB's commands that rtdb does not have. They still count when a prefix is resolved, so that a
// short name never means one thing here and another in LLDB.
var lacking = []struct{ group, words, instead string }{
	{"", "diagnostics gdb-remote gui kdp-remote log platform plugin statistics trace", ""},
	{"", "scripting", "It has no script interpreter; 'command source' and 'command regex' work."},
	{"breakpoint", "read write", "Keep the commands that set them in a file, and use 'command source'."},
	{"breakpoint name", "configure", ""},
	{"command", "container script", "It has no script interpreter; 'command alias' and 'command regex' work."},
	{"frame", "diagnose recognizer", ""},
	{"language", "cplusplus swift", ""},
	{"memory", "tag", ""},
	{"process", "attach connect detach", "It debugs only its own simulated process."},
	{"process", "handle load plugin save-core signal trace unload", ""},
	{"settings", "insert-after insert-before read replace write", ""},
	{"source", "cache", ""},
	{"target", "create delete select symbols", "Name the program's sources on rtdb's command line."},
	{"target", "dump show-launch-environment", ""},
	{"target modules", "add dump load search-paths show-unwind", ""},
	{"thread", "jump plan siginfo step-scripted trace", ""},
	{"type", "category filter format summary synthetic", ""},
}

func (n *node) unsupported() error {
	return failure(strings.TrimSpace("LLDB's '" + n.name + "' is not supported by rtdb. " + n.help))
}

// lackingOptions lists, by the start of a command's name, LLDB's options that rtdb does not have.
var lackingOptions = []struct{ command, options string }{
	{"breakpoint", "-D --dummy-breakpoints"},
	{"breakpoint set", "-H --hardware -L --language -P --script-class -R --address-slide -h --on-catch -w --on-throw"},
	{"breakpoint list", "-i --internal"},
	{"breakpoint command add", "-s --script-type -F --python-function -e --stop-on-error"},
	{"disassemble", "-C --context -F --flavor -A --arch -r --raw -k --kind --force"},
	{"expression",
		"-p --top-level -r --repl -g --debug -j --allow-jit -S --synthetic-type -V --validate -v " +
			"--description-verbosity"},
	{"frame variable", "-y --summary -z --summary-string -t --no-recognized-args -S --synthetic-type -V --validate"},
	{"process launch",
		"-i --stdin -o --stdout -e --stderr -w --working-dir -t --tty -n --no-stdio -c --shell -X " +
			"--shell-expand-args -A --disable-aslr"},
	{"process continue", "-b --continue-to-bkpt"},
	{"source list", "-b --show-breakpoints -s --shlib -y --joint-specifier"},
	{"target stop-hook add",
		"-n --name -f --file -l --start-line -e --end-line -c --classname -s --shlib -G --auto-continue"},
	{"target variable", "--file --shlib -y --summary -z --summary-string"},
	{"thread step",
		"-A --step-out-avoids-no-debug -e --end-linenumber -r --step-over-regexp"},
	{"thread backtrace", "-e --extended"},
}

// explainOption rewords the error for an unknown option, if it is one that LLDB has.
func (n *node) explainOption(err error) error {
	unknown, _ := errors.AsType[cmdline.UnknownOption](err)
	for _, lack := range lackingOptions {
		if strings.HasPrefix(n.name, lack.command) && slices.Contains(strings.Fields(lack.options), string(unknown)) {
			return failf("LLDB's '%s %s' is not supported by rtdb.", n.name, string(unknown))
		}
	}
	return err
}
