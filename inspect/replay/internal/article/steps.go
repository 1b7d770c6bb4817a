package article

import (
	"strings"
	"unicode/utf8"

	"rtdb/inspect/replay/internal/pattern"
)

// Step is one command with what the article shows after it.
type Step struct {
	Line    int // in the saved file
	Command string
	// Output has no indentation and no blank lines. Where nothing marks the end of a
	// listing, it runs on into the text that follows.
	Output []string
	// AfterBreak says that a new listing, a comment or an empty prompt comes before
	// the command, where the author may have let the program move on.
	AfterBreak bool
	// MovedOn says that the words since the last command tell of letting the program run.
	MovedOn bool
}

var (
	prompt      = pattern.Lazy(`^(?:[#$*]+\s*)?\(?\s*(?:lldb|rtdb)\s*\)\s*`)
	bareCommand = pattern.Lazy(
		`^(?:(?:p|x|po|print)/\w+\s*\S|(?:p|x|po|print|expr|expression|call)\s+[^=\s]|` +
			`(?:bt|register read|memory read|frame variable)(?:\s|$))`)
	// outputStart matches the first line of a value, a memory dump, a backtrace or an error.
	outputStart = pattern.Lazy(
		`^(?:\(.+\) (?:\$\d+ =|0x[0-9a-f]+)|0x[0-9a-fA-F]+:\s|\* thread #|error: |General Purpose Registers)`)
	// note finds words in another script after a whole command, with no comment marker.
	note     = pattern.Lazy(`^(\S+\s[^"]*?[\w)\]])\s+(?:[-:=>]+\s*[^\x00-\x7f].*|\[?[^\x00-\x7f][^"()\]]*(?:\d\])?)$`)
	movingOn = pattern.Lazy(
		`(?i)过掉|跳过断点|放[开过]断点|下一?个断点|继续(?:运行|执行)|单步|往下[走执]|(?:执行|调用|运行)完|` +
			`step(?:ping|ped)? over|next breakpoint|let (?:it|the program) (?:run|continue)`)
	// runOn finds output on the command's own line.
	runOn = pattern.Lazy(`:?\s+(\([^()]+\) \$\d+ = |0x[0-9a-fA-F]+: )`)
)

// maxOutput bounds the lines kept for one step.
const maxOutput = 5000

type stepFinder struct {
	steps  []Step
	open   bool   // lines go to the last step's output
	broken bool   // since the last command
	moved  bool   // so the words since then say
	margin string // the comment marker before each line of this transcript
}

func findSteps(blocks []block) []Step {
	var f stepFinder
	for _, b := range blocks {
		for i := 0; i < len(b.lines); i++ {
			i = f.read(b, i)
		}
		if len(b.lines) > 0 {
			f.open = false
			f.broken = true
			f.margin = ""
		}
	}
	return f.steps
}

// cutMargin parts a line from the comment marker at its start.
func cutMargin(text string) (margin, rest string) {
	text = strings.TrimSpace(text)
	rest = strings.TrimLeft(text, "/")
	switch {
	case strings.HasPrefix(text, "//"):
		return "/", strings.TrimSpace(rest)
	case strings.HasPrefix(text, "/*"):
		return "", strings.TrimLeft(rest, "* \t")
	case strings.HasPrefix(text, "* ") && !strings.HasPrefix(text, "* thread"):
		return "*", strings.TrimSpace(text[1:])
	case strings.HasPrefix(text, "# "):
		return "#", strings.TrimSpace(text[1:])
	}
	return "", text
}

// read takes line i of a block, and returns the last line that it used.
func (f *stepFinder) read(b block, i int) int {
	text := strings.TrimSpace(b.lines[i].Text)
	margin, rest := cutMargin(text)
	command, isCommand := f.command(b, i, margin, rest)
	if !isCommand && !f.moved && len(f.steps) > 0 && (!b.isCode || margin != "") {
		f.moved = movingOn().MatchString(rest)
	}
	switch {
	case isCommand:
		step := Step{Line: b.lines[i].Number, AfterBreak: f.broken || f.moved, MovedOn: f.moved}
		var joined strings.Builder
		for strings.HasSuffix(command, `\`) && i+1 < len(b.lines) {
			joined.WriteString(strings.TrimSpace(strings.TrimSuffix(command, `\`)) + " ")
			i++
			_, command = cutMargin(b.lines[i].Text)
		}
		f.margin = margin
		f.add(step, joined.String()+command)
	case rest == "" || strings.HasPrefix(text, "```"):
	case text == "*/" || f.margin == "/" && margin != "/":
		f.open, f.broken = false, true
	case margin == "/" && f.margin != "/", margin == "#" && f.margin != "#":
		f.broken = true
	case f.open || i == 0 && b.isCode && f.awaits(rest):
		f.open = true
		if last := &f.steps[len(f.steps)-1]; len(last.Output) < maxOutput {
			last.Output = append(last.Output, strings.TrimSpace(strings.TrimSuffix(rest, "*/")))
		}
	}
	return i
}

// awaits reports whether a listing's first line is the output of the command that ended the listing before.
func (f *stepFinder) awaits(line string) bool {
	if len(f.steps) == 0 || f.steps[len(f.steps)-1].Output != nil {
		return false
	}
	isCode := strings.ContainsAny(line[:1], "@#-+") || strings.ContainsAny(line, ";{=")
	return outputStart().MatchString(line) || !isCode && strings.HasPrefix(f.steps[len(f.steps)-1].Command, "po ")
}

// command returns the command on a line. One with no prompt must show by its
// surroundings that it is one.
func (f *stepFinder) command(b block, i int, margin, rest string) (string, bool) {
	if at := prompt().FindStringIndex(rest); at != nil {
		command := rest[at[1]:]
		return command, command == "" || command[0] < utf8.RuneSelf // prose in another script may start so too
	}
	if f.open && strings.HasPrefix(f.steps[len(f.steps)-1].Command, "help") {
		return "", false // its text is full of examples
	}
	if !bareCommand().MatchString(rest) {
		return "", false
	}
	code := cutComment(rest)
	isProse := !b.isCode && utf8.RuneCountInString(code) < len(code)
	if strings.HasSuffix(code, ";") || isProse {
		return "", false
	}
	isPO := strings.HasPrefix(rest, "po ")
	isPlainLine, continuesComment := margin == "" && (f.open || isPO), f.open && margin == f.margin && isPO
	if b.isCode && (isPlainLine || continuesComment) {
		return rest, true
	}
	for _, next := range b.lines[i+1 : min(i+3, len(b.lines))] {
		if _, text := cutMargin(next.Text); text != "" {
			return rest, outputStart().MatchString(text) || isPO && f.open && len(strings.Fields(code)) <= 4
		}
	}
	return "", false
}

func (f *stepFinder) add(step Step, command string) {
	if at := runOn().FindStringSubmatchIndex(command); at != nil && len(cutComment(command)) > at[0] {
		command, step.Output = command[:at[0]], []string{command[at[2]:]}
	}
	step.Command = note().ReplaceAllString(cutComment(straightenQuotes(command)), "$1")
	f.open = step.Command != ""
	if f.open {
		f.steps = append(f.steps, step)
	}
	f.broken = !f.open // an empty prompt is a pause
	f.moved = f.moved && !f.open
}

func straightenQuotes(command string) string {
	if strings.Contains(command, `"`) {
		return command
	}
	return strings.NewReplacer("“", `"`, "”", `"`).Replace(command)
}

// cutComment drops the author's remark after a command.
func cutComment(command string) string {
	return pattern.CutRemark(command, `"'`, "#", "//", "/*", "（", " <-", " -->", "←")
}
