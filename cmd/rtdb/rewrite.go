package main

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rtdb/inspect"
	"rtdb/internal/pick"
)

func rewriteCommand(s *streams) *cobra.Command {
	var program programFlags
	var output string
	command := &cobra.Command{
		Use:   "rewrite [flags] SOURCE|FOLDER...",
		Short: "Show Objective-C as the C that it stands for",
		Long: `Show sources as the C that they stand for, under the names that 'clang -rewrite-objc' uses, and with
the calls that ARC adds. 'rtdb -rewrite-objc SOURCE' is the same.`,
		Example: "  rtdb rewrite main.m\n  rtdb -rewrite-objc -fno-objc-arc Person.m -o Person.c",
		RunE: func(command *cobra.Command, args []string) error {
			program.takeRuntimeSwitch()
			options, err := program.parseWithSources(command, args, "to rewrite")
			if err != nil {
				return err
			}
			if slices.ContainsFunc(options.Sources, func(source string) bool { return isSameFile(source, output) }) {
				return usagef("-o %s would overwrite a source", output)
			}
			listing, warnings, err := inspect.Rewrite(options)
			if err != nil {
				return err
			}
			_, _ = io.WriteString(s.stderr, warnings)
			if output != "-" {
				return os.WriteFile(output, []byte(listing), 0o666)
			}
			_, err = io.WriteString(s.stdout, listing)
			return err
		},
	}
	program.addTo(command)
	command.Flags().StringVarP(&output, "output", "o", "-", "write the listing to `FILE`")
	return command
}

// takeRuntimeSwitch accepts the likes of -fobjc-runtime=ios-8.0.0, without which clang's rewriter refuses __weak.
// It chooses the platform; the release is still that of --objc4.
func (p *programFlags) takeRuntimeSwitch() {
	p.features = slices.DeleteFunc(p.features, func(feature string) bool {
		isIOS := strings.HasPrefix(feature, "objc-runtime=ios")
		if isIOS && p.platform == "" {
			p.platform = pick.If(p.arch == "x86_64", "ios-simulator", "ios")
		}
		return isIOS || strings.HasPrefix(feature, "objc-runtime=macosx")
	})
}

func isSameFile(a, b string) bool {
	first, _ := os.Stat(a) // a file that is not there is the same as none
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}
