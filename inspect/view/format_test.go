package view_test

import (
	"bytes"
	"encoding/xml"
	"errors"
	"html"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	gfm "github.com/yuin/goldmark/v2/renderer/html"

	"rtdb/inspect/view/report"
	"rtdb/internal/expect"
)

const (
	markup  = "<b>&|*x*`y`[a](b)"
	control = "\x1b[2J\n\t\xff]]>```"
)

const oddNames = `#import <Foundation/Foundation.h>
#import <objc/runtime.h>
static void method(id self, SEL _cmd) {}
int main(void) {
    const char *markup = "` + markup + `", *control = "\x1b[2J\n\t\xff]]>` + "```" + `";
    Class base = objc_allocateClassPair([NSObject class], control, 0);
    objc_registerClassPair(base);
    Class odd = objc_allocateClassPair(base, markup, 0);
    class_addIvar(odd, markup, 4, 2, "i");
    class_addIvar(odd, control, 4, 2, "i");
    class_addMethod(odd, sel_registerName(markup), (IMP)method, "v@:");
    class_addMethod(odd, sel_registerName(control), (IMP)method, control);
    objc_registerClassPair(odd);
    id object = [odd alloc];
    [object performSelector:sel_registerName(markup)];
    class_getMethodImplementation(odd, sel_registerName(control));
    return 0; // stop here
}`

func TestNamesStayText(t *testing.T) {
	t.Parallel()
	s := start(t, "x86_64", oddNames)
	tag := regexp.MustCompile(`<(\w+)`)
	for i, command := range []string{"layout object", "objc cache odd", "objc graph object", "objc class odd",
		"objc history odd", "objc object object", "objc heap"} {
		command += " --how"
		if text := s.run(command); !strings.Contains(text, markup[:8]) || strings.ContainsAny(text, "\x1b\t") ||
			strings.Contains(text, "\xff") {
			t.Errorf("%s as text:\n%s", command, text)
		}
		var page bytes.Buffer
		markdown := []byte(s.run(command + " --format markdown"))
		tree := parser.New(parser.WithExtensions(extension.NewGFMParser())).Parse(markdown)
		renderer := gfm.New(gfm.WithExtensions(extension.NewGFMHTMLRenderer()))
		if err := renderer.Render(&page, markdown, tree); err != nil {
			t.Fatal(err)
		}
		for _, match := range tag.FindAllStringSubmatch(page.String(), -1) {
			if !slices.Contains(strings.Fields("h3 p ul li table thead tbody tr th td pre code"), match[1]) {
				t.Errorf("%s as Markdown has a <%s>:\n%s", command, match[1], &page)
			}
		}
		if !strings.Contains(html.UnescapeString(page.String()), markup) ||
			strings.Contains(page.String(), "raw HTML") {
			t.Errorf("%s as Markdown lost a name:\n%s", command, &page)
		}
		if i < 3 {
			if text := textOfSVG(t, s.run(command+" --format svg")); !strings.Contains(text, markup) {
				t.Errorf("%s as SVG lost a name: %s", command, text)
			}
		}
	}
	methods := s.view("objc class odd").rows("methods")
	expect.Equal(t, "a name in JSON", methods[0]["method"], any("-"+strings.ToValidUTF8(control, "\ufffd")))
	expect.Equal(t, "a name in JSON", methods[1]["method"], any("-"+markup))
	s.says(s.view("objc cache base --how").rows("how")[0]["command"].(string), "(Class) $0 = 0x0000")
}

func textOfSVG(t *testing.T, svg string) (text string) {
	for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return text
		} else if err != nil {
			t.Fatalf("%v in:\n%s", err, svg)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if !slices.Contains(strings.Fields("svg title style g rect text path polygon"), token.Name.Local) {
				t.Errorf("the picture has a <%s>", token.Name.Local)
			}
		case xml.CharData:
			text += string(token)
		}
	}
}

func TestTablesAlignChineseAndFitThePage(t *testing.T) {
	t.Parallel()
	table := &report.Table{Columns: []string{"name", "mark"}}
	for _, name := range []string{"wave", "挥手", strings.Repeat("很长的名字:", 30)} {
		table.Add(report.Text(name), report.Text("|"))
	}
	text, err := (&report.Report{Tables: []*report.Table{table}}).Render(report.Plain)
	if err != nil {
		t.Fatal(err)
	}
	// these characters have three bytes
	columns := func(s string) int { return len([]rune(s)) + (len(s)-len([]rune(s)))/2 }
	for line := range strings.Lines(text) {
		if before, _, ok := strings.Cut(line, "|"); columns(line) > 101 ||
			ok && columns(before) != strings.Index(text, "mark") {
			t.Errorf("out of line: %s", line)
		}
	}
	expect.Equal(t, "the characters kept", strings.Count(text, "很"), 30)
}

func TestOutputSparesSources(t *testing.T) {
	t.Parallel()
	s, folder := start(t, "arm64", swizzler), t.TempDir()
	source, picture := filepath.Join(folder, "Other.m"), filepath.Join(folder, "a cache.svg")
	if err := os.WriteFile(source, []byte("int x;"), 0o666); err != nil {
		t.Fatal(err)
	}
	s.says("objc cache Robot --output '"+source+"'", "was not overwritten")
	s.run("objc cache --output '" + picture + "' Robot")
	for path, want := range map[string]string{source: "int x;", picture: "<svg"} {
		if data, _ := os.ReadFile(path); !bytes.HasPrefix(data, []byte(want)) {
			t.Errorf("%s holds %.40q", path, data)
		}
	}
}
