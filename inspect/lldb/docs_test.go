package lldb

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/commands.md")

const manualHead = `# Commands

<!-- Made from the command table by: go test ./inspect/lldb -run Manual -update -->

The commands are LLDB's, and ` + "`help COMMAND`" +
	` prints the same text at the prompt. Any word of a command, and any long option, may be
cut short while it stays unique: ` + "`br s -n main`" +
	`. An expression in backticks stands for its value. A command that ends in an
expression takes options only before ` + "`--`" + `. [Debugging](debugging.md) covers the prompt and scripts.
`

// code and prose make text safe for Markdown, inside a table too.
func code(text string) string {
	text = strings.ReplaceAll(text, "|", `\|`)
	if strings.Contains(text, "`") {
		return "`` " + text + " ``"
	}
	return "`" + text + "`"
}

func prose(text string) string {
	return strings.NewReplacer("|", `\|`, "*", `\*`, "<", "&lt;", "$", `\$`, "_", `\_`).Replace(text)
}

func manual() string {
	s := New(nil, nil, Options{})
	var page strings.Builder
	page.WriteString(manualHead + "\n## Short forms\n\n| name | stands for | does |\n| --- | --- | --- |\n")
	for _, e := range s.aliasSummaries() {
		name, expansion := e.name, code(s.aliases.expansions[e.name])
		if target, _ := s.resolve(s.aliases.expansions[e.name]); target.hidden() {
			name = target.syntax(name)
			expansion = ""
			e.help = target.help
		}
		fmt.Fprintf(&page, "| %s | %s | %s |\n", code(name), expansion, prose(e.help))
	}
	firstUse := map[string]string{} // a set of options that several commands share is listed once
	implemented := map[string]bool{}
	s.root.walk(func(n *node) {
		implemented[n.name] = true
		fmt.Fprintf(&page, "\n%s %s\n\n%s\n", strings.Repeat("#", min(3, 2+strings.Count(n.name, " "))), n.name,
			prose(n.help))
		if n.run != nil && (n.args != "" || n.options != nil) {
			fmt.Fprintf(&page, "\n    %s\n", n.syntax(n.name))
		}
		if n.example != "" {
			fmt.Fprintf(&page, "\nExample: %s\n", code(n.example))
		}
		writeOptions(&page, n, firstUse)
	})
	page.WriteString("\n## Settings\n\n| name | default | meaning |\n| --- | --- | --- |\n")
	for _, row := range settingRows {
		fmt.Fprintf(&page, "| %s | %s | %s |\n", code(row.name), row.initial, prose(row.help))
	}
	page.WriteString("\n## LLDB commands that rtdb lacks\n\nEach of these says that it is not supported.\n\n")
	for _, lack := range lacking {
		words := slices.DeleteFunc(strings.Fields(lack.words), func(word string) bool {
			return implemented[strings.TrimSpace(lack.group+" "+word)]
		})
		if len(words) > 0 {
			names := strings.TrimSpace(lack.group + " " + strings.Join(words, ", "))
			fmt.Fprintln(&page, strings.TrimSpace("- "+code(names)+" "+prose(lack.instead)))
		}
	}
	return page.String()
}

func writeOptions(page *strings.Builder, n *node, firstUse map[string]string) {
	var rows, shared []string
	for _, set := range n.options {
		key := fmt.Sprint(set)
		if other, ok := firstUse[key]; ok && len(set) > 2 {
			var names []string
			for _, o := range set {
				names = append(names, code("--"+o.Long))
			}
			shared = append(shared, fmt.Sprintf("As for %s: %s.", code(other), strings.Join(names, ", ")))
			continue
		}
		firstUse[key] = n.name
		for _, o := range set {
			short, long := optionUsage(o)
			rows = append(rows, fmt.Sprintf("| %s | %s |\n",
				code(strings.TrimSpace(short[:min(2, len(short))]+" "+long)), prose(o.Help)))
		}
	}
	if rows != nil {
		page.WriteString("\n| option | meaning |\n| --- | --- |\n" + strings.Join(rows, ""))
	}
	if shared != nil {
		page.WriteString("\n" + strings.Join(shared, "\n") + "\n")
	}
}

func TestManualIsCurrent(t *testing.T) {
	const path = "../../docs/commands.md"
	if *update {
		if err := os.WriteFile(path, []byte(manual()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if text, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(text), "\r", "") != manual() {
		t.Errorf("docs/commands.md is stale; run: go test ./inspect/lldb -run Manual -update (%v)", err)
	}
}

func TestTableIsWellFormed(t *testing.T) {
	commandTree().walk(func(n *node) {
		if !strings.HasSuffix(n.help, ".") || (n.run == nil) == (len(n.children) == 0) {
			t.Errorf("%s needs a sentence of help, and either a function or subcommands", n.name)
		}
		seen := map[string]bool{}
		for _, o := range slices.Concat(n.options...) {
			if seen[o.Long] || o.Short != 0 && seen[string(o.Short)] || o.Help == "" {
				t.Errorf("%s: --%s repeats a name or has no help", n.name, o.Long)
			}
			seen[o.Long], seen[string(o.Short)] = true, true
		}
	})
}
