package main

import (
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rtdb/arch"
	"rtdb/inspect"
)

// targetFlags are --arch, --platform and --objc4.
type targetFlags struct{ arch, platform, release string }

func (t *targetFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&t.arch, "arch", "", "the `CPU`: arm64 (default), arm64e or x86_64")
	flags.StringVar(&t.platform, "platform", "",
		"the `SYSTEM`: macos, ios or ios-simulator; by default an Xcode project's, or macos")
	flags.StringVar(&t.release, "objc4", "", "the runtime's `RELEASE`, 818.2 by default; 'rtdb targets' lists them")
}

func (t *targetFlags) target() (*arch.Target, error) {
	target, err := arch.New(t.arch, t.platform, t.release)
	if err != nil {
		return nil, usageError{err}
	}
	return target, nil
}

// parseTargets reads words of the form ARCH/PLATFORM/RELEASE.
func parseTargets(specs []string) (targets []*arch.Target, _ error) {
	for _, spec := range specs {
		target, err := arch.Parse(spec)
		if err != nil {
			return nil, usageError{err}
		}
		targets = append(targets, target)
	}
	return targets, nil
}

// buildFlags say how to compile and start a program.
type buildFlags struct {
	options   inspect.Options
	features  []string
	heapLimit uint32
}

func (b *buildFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.VarP(repeated{&b.options.IncludeDirs}, "include-dir", "I", "look for headers in `DIR`")
	flags.VarP(repeated{&b.options.Defines}, "define", "D", "define a macro, as `NAME[=VALUE]`")
	flags.Var(repeated{&b.options.Includes}, "include", "read `FILE` before each source; also spelled -include")
	flags.VarP(repeated{&b.features}, "feature", "f",
		"a compiler `SWITCH`: -fobjc-arc (default), -fno-objc-arc, -fobjc-weak,\n"+
			"-fobjc-arc-exceptions, -funsigned-char, -fsanitize=thread,\n"+
			"-fno-objc-convert-messages-to-runtime-calls")
	flags.StringVar(&b.options.ObjC4Source, "objc4-source", "", "show libobjc's lines from your copy of objc4 in `DIR`")
	flags.Var(repeated{&b.options.Env}, "env", "give the program an environment variable, as `NAME=VALUE`")
	flags.Uint64Var(&b.options.Seed, "seed", 0,
		"a `NUMBER` that chooses another, equally repeatable set of addresses\nand schedule of threads")
	flags.Uint32Var(&b.heapLimit, "heap-limit", 0, "let the program allocate this many `MIB`")
}

// optionsFor returns the options for a target and for a command's arguments: sources, then after "--" the program's
// own.
func (b *buildFlags) optionsFor(target *arch.Target, command *cobra.Command, args []string) (inspect.Options, error) {
	options := b.options
	options.Target = target
	options.Sources = args
	options.HeapLimit = uint64(b.heapLimit) << 20
	aimForHeapLimit(options.HeapLimit)
	if dash := command.ArgsLenAtDash(); dash >= 0 && dash <= len(args) {
		options.Sources, options.Args = args[:dash], args[dash:]
	}
	for _, pair := range options.Env {
		if strings.Index(pair, "=") < 1 {
			return options, usagef("--env takes NAME=VALUE, not %q", pair)
		}
	}
	for _, feature := range b.features {
		switch feature {
		case "objc-arc", "no-objc-arc":
			options.NoARC, options.ForceARC = feature == "no-objc-arc", feature == "objc-arc"
		case "objc-weak":
			options.Weak = true
		case "objc-arc-exceptions":
			options.ARCExceptions = true
		case "sanitize=thread":
			options.SanitizeThreads = true
		case "no-objc-convert-messages-to-runtime-calls":
			options.PlainSends = true
		case "unsigned-char":
			options.UnsignedChar = true
		default:
			return options, usagef("-f%s is not a switch that rtdb has", feature)
		}
	}
	return options, nil
}

// programFlags are all that a command needs to build a program for one target.
type programFlags struct {
	targetFlags
	buildFlags
}

func (p *programFlags) addTo(command *cobra.Command) {
	p.targetFlags.addTo(command)
	p.buildFlags.addTo(command)
}

func (p *programFlags) parse(command *cobra.Command, args []string) (inspect.Options, error) {
	target, err := p.target()
	if err != nil {
		return inspect.Options{}, err
	}
	if p.platform == "" {
		target = nil
		p.options.Arch, p.options.Release = arch.Arch(p.arch), arch.Release(p.release)
	}
	return p.optionsFor(target, command, args)
}

// parseWithSources is parse for a command that needs a source, for the purpose that is given.
func (p *programFlags) parseWithSources(command *cobra.Command, args []string,
	purpose string) (inspect.Options, error) {
	options, err := p.parse(command, args)
	if err == nil && len(options.Sources) == 0 {
		err = usagef("name a source file or a folder %s", purpose)
	}
	return options, err
}

// open builds a program, shows the compiler's warnings, and connects the program's output.
func (s *streams) open(options inspect.Options) (*inspect.Debugger, error) {
	options.Stdout, options.Stderr = s.output.Program()
	debugger, err := inspect.Open(options)
	if err == nil {
		_, _ = io.WriteString(s.stderr, debugger.Warnings())
	}
	return debugger, err
}

// fromClangSpelling rewrites clang's long options that have one dash, and drops -framework: all are built in.
func fromClangSpelling(args []string) []string {
	rewritten := []string{}
	for i := 0; i < len(args); i++ {
		switch args[i] {
		case "--":
			return slices.Concat(rewritten, args[i:])
		case "-include", "-arch":
			rewritten = append(rewritten, "-"+args[i])
		case "-rewrite-objc":
			rewritten = slices.Insert(rewritten, 0, "rewrite")
		case "-framework":
			i++
		default:
			rewritten = append(rewritten, args[i])
		}
	}
	return rewritten
}

// repeated is a flag that may be given many times. Every subcommand declares several at each start, and pflag's own
// kind spends a 4 KiB buffer on printing each one's empty default.
type repeated struct{ values *[]string }

func (r repeated) Set(value string) error {
	*r.values = append(*r.values, value)
	return nil
}

func (r repeated) String() string { return strings.Join(*r.values, ",") }
func (r repeated) Type() string   { return "stringArray" }
