package main

import (
	"os"
	"regexp"
	"testing"
)

// TestDebuggingPage plays each example on the page as a transcript.
func TestDebuggingPage(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/debugging.md")
	examples := regexp.MustCompile("(?s)```console\r?\n\\$ rtdb(.*?)```").FindAllSubmatch(page, -1)
	if err != nil || examples == nil {
		t.Fatal("the page has no example:", err)
	}
	for _, example := range examples {
		parseTranscript(t, t.TempDir(), "# args:"+string(example[1])).play(t)
	}
}
