package console

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"unicode"

	"github.com/go-delve/liner"

	"rtdb/inspect/lldb"
)

// A terminal edits lines. Its history is a convenience, so a file that cannot be read or written is passed over.
type terminal struct {
	*liner.State
	signals     chan os.Signal
	historyPath string
}

func openTerminal(session *lldb.Session) *terminal {
	t := &terminal{State: liner.NewLiner(), signals: make(chan os.Signal, 1)}
	t.SetMultiLineMode(true)
	t.SetCtrlCAborts(true)
	t.SetCtrlZStop(true)
	t.SetTabCompletionStyle(liner.TabPrints)
	t.SetWordCompleter(func(line string, cursor int) (head string, words []string, tail string) {
		runes := []rune(line)
		head, tail = string(runes[:cursor]), string(runes[cursor:])
		start, words := session.Complete(head)
		if len(words) == 1 && tail == "" && isCommandWord(session, head[:start]+words[0]) {
			words[0] += " "
		}
		return head[:start], words, tail
	})
	if folder, err := os.UserConfigDir(); err == nil {
		t.historyPath = filepath.Join(folder, "rtdb", "history")
		t.loadHistory()
	}
	// While a command runs, Ctrl-C is a real signal. Dying of one would leave the shell without echo.
	signal.Notify(t.signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		for received := range t.signals {
			if received != os.Interrupt {
				_ = t.Close()
				os.Exit(128 + int(received.(syscall.Signal)))
			}
			session.Interrupt()
		}
	}()
	return t
}

// isCommandWord reports whether a completed line ends in a command's or an option's name, after which a space helps.
func isCommandWord(session *lldb.Session, line string) bool {
	return strings.HasPrefix(line[strings.LastIndexByte(line, ' ')+1:], "--") || session.IsCommandName(line)
}

func (t *terminal) loadHistory() {
	text, _ := os.ReadFile(t.historyPath)
	lines := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	if len(lines) > 2*liner.HistoryLimit {
		lines = lines[len(lines)-liner.HistoryLimit:]
		_ = os.WriteFile(t.historyPath, []byte(strings.Join(lines, "\n")+"\n"), 0o600)
	}
	for _, line := range lines {
		t.AppendHistory(line)
	}
}

// remember adds a line to the file at once, so that sessions side by side keep each other's commands.
func (t *terminal) remember(line string) {
	t.AppendHistory(line)
	if t.historyPath == "" || os.MkdirAll(filepath.Dir(t.historyPath), 0o700) != nil {
		return
	}
	if file, err := os.OpenFile(t.historyPath, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = file.WriteString(line + "\n")
		_ = file.Close()
	}
}

func (t *terminal) readCommand(prompt, suggestion string) (string, bool) {
	prompt = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.C, r) {
			return -1 // liner refuses such a prompt
		}
		return r
	}, prompt)
	for {
		line, err := t.PromptWithSuggestion(prompt, suggestion, -1)
		switch {
		case errors.Is(err, liner.ErrPromptAborted):
			suggestion = ""
			continue
		case err != nil:
			fmt.Println()
		case strings.TrimSpace(line) != "":
			t.remember(line)
		}
		return line, err == nil
	}
}

func (t *terminal) close() {
	signal.Stop(t.signals)
	close(t.signals)
	_ = t.Close() // it only restores the terminal's mode
}
