package languagetest

import (
	"bytes"
	"encoding/base64"
	"flag"
	"fmt"
	"io"
	"testing"

	"howett.net/plist"

	"rtdb/internal/expect"
	"rtdb/internal/program"
	"rtdb/machine"
)

// The cases of testdata/parsers/main.m.
const (
	dateParser uint8 = iota
	jsonParser
	predicateParser
	regexParser
	urlParser
	plistParser
	archiveParser
	decimalParser
	zoneParser
	parserCount
)

// archived is a keyed archive of an array that holds a dictionary and a date.
func archived(f *testing.F, format int) string {
	type record = map[string]any
	data, err := plist.Marshal(record{"$top": record{"root": plist.UID(1)}, "$objects": []any{
		"$null", record{"$class": plist.UID(2), "NS.objects": []plist.UID{3, 6}}, record{"$classname": "NSArray"},
		record{"$class": plist.UID(4), "NS.keys": []plist.UID{5}, "NS.objects": []plist.UID{6}},
		record{"$classname": "NSDictionary"}, "key",
		record{"$class": plist.UID(7), "NS.time": 1.5}, record{"$classname": "NSDate"},
	}}, format)
	if err != nil {
		f.Fatal(err)
	}
	return string(data)
}

// A parserServer keeps one process for many inputs, since a launch costs a hundred times what a parse does.
type parserServer struct {
	program          *program.Program
	m                *machine.Machine
	main             *machine.Task // nil if there is no process
	request, printed bytes.Buffer
}

// Read is the program's standard input. It pauses the program until there is another request.
func (s *parserServer) Read(into []byte) (int, error) {
	if s.request.Len() == 0 {
		s.m.Pause()
	}
	return s.request.Read(into)
}

// parse gives a Paused stop if all went well. It calls main again on top of the first call, as an expression would,
// so that the process outlives a refusal.
func (s *parserServer) parse(t testing.TB, parser uint8, text, other string) machine.Stop {
	s.printed.Reset()
	s.request.Reset()
	if s.main == nil {
		config := machine.Config{Stdin: s, Stdout: &s.printed, Stderr: io.Discard, HeapLimit: 64 << 20}
		process, err := s.program.Load(config, nil)
		if err != nil {
			t.Fatal(err)
		}
		s.m, s.main = process.M, process.M.Start(process.Main)
		s.main.Resume()
	}
	encode := base64.StdEncoding.EncodeToString
	fmt.Fprintf(&s.request, "%d\n%s\n%s\n", parser%parserCount, encode([]byte(text)), encode([]byte(other)))
	s.m.SetStepLimit(s.m.Steps + fuzzSteps)
	main := s.m.Top().Outer().Fn // which is waiting in scanf
	task := s.m.Start(func() { s.m.CallFunction(main) })
	stop := task.Resume()
	task.Abandon()
	if stop.Reason != machine.Paused && stop.Reason != machine.NotSimulated {
		s.close()
	}
	return stop
}

func (s *parserServer) close() {
	if s.main != nil {
		s.main.Abandon()
		s.main = nil
	}
}

// Whatever a program gives to one of Foundation's parsers, it gets an answer, an exception or a refusal.
func FuzzFoundationParsers(f *testing.F) {
	p, err := compile("arm64", "main.m", expect.File(f, "testdata/parsers/main.m"))
	if err != nil {
		f.Fatal(err)
	}
	// Go would spend up to a minute on shortening each input that reaches new code, and so try few others.
	if err := flag.Set("test.fuzzminimizetime", "50x"); err != nil {
		f.Fatal(err)
	}
	server := &parserServer{program: p}
	f.Cleanup(server.close)
	for _, seed := range []struct {
		parser      uint8
		text, other string
	}{
		{dateParser, "yyyy-MM-dd'T'HH:mm:ss.SSSZZZZZ", "2020-02-29T23:59:01.250+05:30"},
		{dateParser, "EEEE, d MMM yy h:mm a zzz", "-1e11"},
		{jsonParser, `{"a": [1, -2.5e3, null, true], "b": {"\u00e9\ud83d\ude00": ""}}`, "1234"},
		{predicateParser, `name BEGINSWITH[cd] %@ AND NOT (age > %@ OR age BETWEEN {1, 5})`, "Ada"},
		{predicateParser, `ANY all IN {1, 2} && %K LIKE 'n*?' || name MATCHES "a.+" OR all.@count == 2`, "name"},
		{regexParser, `(?i)^(\w+?)\s*(?<n>[a-z\d]{1,3}|\p{L})\b\Q.\E$`, `one é. $1\$2`},
		{urlParser, "https://me:pw@example.com:80/a%20b/../c;d?x=1&y=%E2%9C%93&z#top", ""},
		{plistParser, "/* one */\n\"a\" = \"b\\n\\U00e9\\101\"; // two\nc = (1, <0aff>, {d = e;});", ""},
		{plistParser, "\xff\xfea\x00=\x00b\x00;\x00", ""},
		{archiveParser, archived(f, plist.BinaryFormat), ""},
		{archiveParser, archived(f, plist.XMLFormat), ""},
		{decimalParser, " -12345678901234567890.125e-12", "3E+7"},
		{zoneParser, "GMT+08:00", ""},
	} {
		stop := server.parse(f, seed.parser, seed.text, seed.other)
		if stop.Reason != machine.Paused || server.printed.Len() > 0 {
			f.Errorf("%q ended with %s %s %s", seed.text, stop.Description(), stop.Note, &server.printed)
		}
		f.Add(seed.parser, seed.text, seed.other)
	}
	f.Fuzz(func(t *testing.T, parser uint8, text, other string) { server.parse(t, parser, text, other) })
}
