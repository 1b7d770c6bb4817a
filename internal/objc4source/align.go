package objc4source

import (
	"slices"
	"strings"

	"rtdb/machine"
)

// align gives each sentence its line, or 0, and counts those that it found. A sentence may fit several lines, and one
// that the copy lacks may fit a later statement's. So it takes the longest common subsequence of the two, and the
// earliest lines that reach it. Sentences that follow each other may share a line, but only if that finds more.
func (f *function) align(outline []machine.Sentence) (lines []int, found int) {
	const ownLine, sharedLine = 3, 2
	body := withoutAdditions(f.body)
	choices := make([][][]string, len(outline))
	for i, sentence := range outline {
		for choice := range strings.SplitSeq(sentence.Identifiers, " or ") {
			choices[i] = append(choices[i], wordsOf(choice))
		}
	}
	fits := func(i, j int) bool { return slices.ContainsFunc(choices[i], body[j].hasAll) }
	// best[i][j] is the highest score for the sentences from i on, in the lines from j on.
	best := make([][]int, len(outline)+1)
	for i := range best {
		best[i] = make([]int, len(body)+1)
	}
	// take gives the best score with sentence i on line j, and how many sentences then share that line.
	take := func(i, j int) (score, run int) {
		for k := i; k < len(outline) && fits(k, j); k++ {
			if total := ownLine + sharedLine*(k-i) + best[k+1][j+1]; total > score {
				score, run = total, k-i+1
			}
		}
		return score, run
	}
	for i := len(outline) - 1; i >= 0; i-- {
		for j := len(body) - 1; j >= 0; j-- {
			score, _ := take(i, j)
			best[i][j] = max(score, best[i][j+1], best[i+1][j])
		}
	}
	lines = make([]int, len(outline))
	for i, j := 0, 0; i < len(outline) && j < len(body); {
		switch score, run := take(i, j); {
		case run > 0 && score == best[i][j]:
			for range run {
				lines[i] = body[j].number
				i++
			}
			found += run
			j++
		case best[i][j+1] == best[i][j]:
			j++
		default:
			i++
		}
	}
	return lines, found
}

// withoutAdditions drops the lines that only look like a statement: assertions, and what a course has put in to print
// or to break on one class, which is a printf or a block under a test by strcmp.
func withoutAdditions(body []line) (kept []line) {
	for i := 0; i < len(body); i++ {
		switch l := body[i]; {
		case l.has("if") && l.has("strcmp"):
			end := i + 1
			for end < len(body) && (body[end].depth > l.depth || body[end].words[0] == "{") {
				end++
			}
			if slices.ContainsFunc(body[i:end], line.prints) {
				i = end - 1
			} else {
				kept = append(kept, l)
			}
		case !l.prints() && !l.has("ASSERT") && !l.has("assert"):
			kept = append(kept, l)
		}
	}
	return kept
}

func (l line) prints() bool { return l.has("printf") || l.has("NSLog") }

func (l line) has(word string) bool { return slices.Contains(l.words, word) }

// hasAll reports whether there are words, and the line has each as often as they do.
func (l line) hasAll(words []string) bool {
	left := slices.Clone(l.words)
	for _, word := range words {
		at := slices.Index(left, word)
		if at < 0 {
			return false
		}
		left = slices.Delete(left, at, at+1)
	}
	return len(words) > 0
}
