package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rtdb/inspect/demo"
)

// invoke runs rtdb with its two streams joined.
func invoke(stdin string, args ...string) (output string, status int) {
	var screen strings.Builder
	status = run(args, strings.NewReader(stdin), &screen, &screen)
	return screen.String(), status
}

func TestCommandLine(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	for name, text := range map[string]string{
		"main.c": "#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char **argv) {\n" +
			" printf(\"%s %s\", argv[argc - 1], getenv(\"WHO\"));\n return STATUS;\n}\n",
		"status.h": "#define STATUS 7\n",
		"saved":    "\ufeff(lldb) p\u00a02\r\n\r\n# why\r\np 3\r\n",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		args, stdin, want string
		status            int
	}{
		{"run|-include|@/status.h|--env|WHO=me|@/main.c|--|-x", "", "-x me", 7},
		{"run|-DSTATUS=300|-framework|Foundation|@/main.c", "", "{{*}} (null)", 44},
		{"run|@/main.c", "", "{{*}}main.c:5:9: error: use of undeclared identifier 'STATUS'\n...", 1},
		{"-arch|arm64|-rewrite-objc|-fobjc-runtime=ios-8.0.0|-DSTATUS=1|@/main.c", "", "{{*}}arm64/ios/{{*}}\n...", 0},
		{"rewrite|-DSTATUS=1|@/main.c|-o|@/main.c", "", "rtdb: -o {{*}} would overwrite a source\n...", 2},
		{"run|@/absent.m", "", "{{*}}absent.m{{*}}", 1},
		{"run", "", "rtdb: name a source file or a folder to run\nRun 'rtdb run --help' for usage.", 2},
		{"hash", "", "rtdb: name some selectors{{*}}\n...", 2},
		{"replay", "", "rtdb: name an article{{*}}\n...", 2},
		{"--arch|z80", "", "rtdb: {{*}}z80{{*}}\n...", 2},
		{"--frobnicate", "", "rtdb: unknown flag: --frobnicate\n...", 2},
		{"-fno-such", "", "rtdb: -fno-such is not a switch that rtdb has\n...", 2},
		{"demo|nothing", "", "rtdb: there is no lesson {{*}}\n...", 2},
		{"version", "", "rtdb version {{*}}", 0},
		{"-b|-o|p 1|-s|@/saved|-o|p 4", "p 5",
			"(rtdb) p 1\n...\n(rtdb) p 2\n(int) $1 = 2\n(rtdb) # why\n...\n(int) $3 = 4", 0},
		{"-b|-o|nope|-o|p 1", "", "(rtdb) nope\nerror: 'nope' is not a valid command.", 1},
		{"-b|-s|@/absent", "", "{{*}}absent{{*}}", 1},
		{"-o|p 1", "nope\nexpression\n1 +\n2\n\nquit 9\np 0",
			"...\nerror: {{*}}\n(rtdb) expression\n(int) $1 = 3\n(rtdb) quit 9", 9},
		{"-DSTATUS=0|@/main.c|--|first", "b 5\nbr com add\np argc\nDONE\nrun",
			"...\nfirst (null)\n(rtdb) p argc\n(int) $0 = 2\n...", 0},
	} {
		output, status := invoke(c.stdin, strings.Split(strings.ReplaceAll(c.args, "@", folder), "|")...)
		if _, ok := numbers(nil).match(t, foldLines(c.want), foldLines(output)); !ok || status != c.status {
			t.Errorf("rtdb %s: status %d, want %d\n%s\nwant:\n%s", c.args, status, c.status, output, c.want)
		}
	}
}

func TestEverySubcommandHasAnExample(t *testing.T) {
	t.Parallel()
	names, _ := invoke("", "__complete", "")
	for line := range strings.Lines("\tthe root\n" + names) {
		if name, _, ok := strings.Cut(line, "\t"); ok && name != "help" && name != "completion" {
			if help, status := invoke("", strings.Fields(name+" --help")...); status != 0 ||
				!strings.Contains(help, "Examples:\n  rtdb "+name) {
				t.Errorf("rtdb %s --help:\n%s", name, help)
			}
		}
	}
}

// What the lessons must show is in testdata/lessons. This holds that none fails on another CPU.
func TestLessonsPlayOnEachCPU(t *testing.T) {
	t.Parallel()
	for _, name := range demo.Names() {
		for _, cpu := range []string{"arm64", "arm64e", "x86_64"} {
			first, status := invoke("", "demo", name, "--arch", cpu)
			if again, _ := invoke("", "demo", name, "--arch", cpu); status != 0 || again != first {
				t.Errorf("demo %s on %s: status %d, repeats %v\n%s", name, cpu, status, again == first, first)
			}
		}
	}
}
