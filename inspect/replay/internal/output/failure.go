package output

import (
	"rtdb/cause"
	"rtdb/inspect/replay/internal/pattern"
)

// wordings has the words by which clang and LLDB tell each cause, in any version. The first that fits counts.
var wordings = []struct {
	kind  cause.Kind
	words []string
}{
	{cause.NoMethod, []string{"unrecognized selector", "no known", "not found on object"}},
	{cause.NoName, []string{"undeclared identifier", "no variable named", "unknown type", "interface declaration for",
		"invalid use of 'this'"}},
	{cause.NoMember, []string{"no member", "does not have a member"}},
	{cause.BadArgCount, []string{"too few", "too many"}},
	{cause.BadAccess, []string{"EXC_BAD_ACCESS", "couldn't read", "memory read failed"}},
	{cause.Aborted, []string{"Execution was interrupted"}},
}

var (
	errorStart = pattern.Lazy(`^(?:error: *)*(?:<[^>]*>:\d+:\d+: )?`)
	// missingName finds the first name in quotes, but for the class that "does not have a member".
	missingName = pattern.Lazy(`^(?:.* member named |[^']*)'[-+]?([^']+)'`)
)

// parseFailure reads the lines of an error. Newer versions of LLDB give the cause only on the second.
func parseFailure(lines []string) cause.Cause {
	for _, line := range lines {
		for _, w := range wordings {
			if pattern.ContainsAny(line, w.words...) {
				return newCause(w.kind, line)
			}
		}
	}
	return newCause(cause.Other, lines[0])
}

func newCause(kind cause.Kind, line string) cause.Cause {
	c := cause.Cause{Kind: kind, Message: errorStart().ReplaceAllString(line, "")}
	if m := missingName().FindStringSubmatch(c.Message); m != nil {
		c.Name = m[1]
	}
	return c
}
