package machine

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Each wait can say which thread holds the thing that it is for. When no thread can run and no timer is set, or when
// those holders form a cycle, the program would hang for ever. It stops instead, with a line for each thread that
// waits.

// reportDeadlock chooses the task that stops when none can go on: an expression, or else the oldest that is not idle.
func (m *Machine) reportDeadlock() {
	m.schedule.running = m.innermost
	if m.innermost.isExpression() {
		return
	}
	if stuck := m.stuckThreads(); len(stuck) > 0 {
		m.schedule.running = stuck[0].task()
	}
}

// isStuck reports whether the thread waits, with no time limit, for something that another has to do.
func (t *Thread) isStuck() bool {
	w, blocked := t.Waiting()
	return blocked && !w.Idle && t.task().timeout.position == 0
}

func (m *Machine) stuckThreads() []*Thread {
	return slices.DeleteFunc(slices.Clone(m.Threads()), func(t *Thread) bool { return !t.isStuck() })
}

// CheckDeadlock stops the program if some threads wait for each other, although others could go on.
func (m *Machine) CheckDeadlock() {
	if m.hasCycle() {
		m.failDeadlock()
	}
}

func (m *Machine) hasCycle() bool {
	return slices.ContainsFunc(m.stuckThreads(), func(t *Thread) bool {
		for range m.Threads() { // a chain that is longer than this goes round
			if t == nil || !t.isStuck() {
				return false
			}
			t = t.blocker()
		}
		return t != nil && t.isStuck()
	})
}

// isDeadlocked reports whether the process should stop, rather than wait until next. Repeating timers could
// hide a deadlock for ever, so while the main thread is stuck it looks for one each minute.
func (m *Machine) isDeadlocked(next time.Duration) bool {
	return next == Forever || next/time.Minute > m.Uptime()/time.Minute && m.MainThread().isStuck() && m.hasCycle()
}

func (m *Machine) failDeadlock() {
	const mostLines = 12
	stuck := m.stuckThreads()
	if len(stuck) == 0 {
		stuck = []*Thread{m.Thread()}
	}
	var lines []string
	for _, t := range stuck[:min(len(stuck), mostLines)] {
		lines = append(lines, t.String()+" "+t.DescribeWait())
	}
	switch {
	case len(stuck) > mostLines:
		lines = append(lines, fmt.Sprintf("%d more threads wait too", len(stuck)-mostLines))
	case m.innermost.isExpression():
		lines = append(lines, "the thread that stopped does not run during an expression")
	case len(stuck) == 1 && stuck[0].blocker() == nil:
		lines[0] += ", and nothing that could end the wait is left to run"
	}
	m.Fail(Stop{Reason: Deadlocked, Note: "deadlock: " + strings.Join(lines, ";\n  ")})
}
