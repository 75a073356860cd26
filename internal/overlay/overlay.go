// Package overlay finds the paths on which two groups give different verdicts.
//
// Suppose that rule a decides a path in one group and rule b in the other.
// Keep only the bytes of the path that the literal pieces of a and b cover,
// and fill each gap with a byte that no rule uses. The result still matches a
// and b, and any rule that matches it matched the path too, so a and b still
// decide. It is therefore enough to try each way of laying the two patterns
// over one another.
//
// Two things in a gap can matter all the same, so the search tries them as
// well: the '?' that starts the query, after which dot segments stay; and the
// rest of a "%2F" in the query, which some rules read as '/' and others do not.
package overlay

import (
	"errors"
	"hash/maphash"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots"
)

// ErrIncomplete says that a search may have missed some flips.
var ErrIncomplete = errors.New("incomplete")

// MaxTime is how long a comparison may take before it is called incomplete.
const MaxTime = 5 * time.Second

// robotsPath is always allowed, but not by Google.
const robotsPath = "/robots.txt"

// A Flip is a path whose verdict differs, as the real matcher confirmed.
type Flip struct {
	Example       string
	Before, After robots.Decision
}

// Flips calls yield, until it returns false, with one Flip for each pair of
// deciding rules. If the deadline passes, it returns ErrIncomplete.
func Flips(before, after *Side, deadline time.Time, yield func(Flip) bool) error {
	s := &search{before: before, after: after, deadline: deadline, yield: yield, found: map[[2]int]bool{}, seed: maphash.MakeSeed()}
	s.filler = pickFiller(before, after)
	if (before.dialect == robots.Google) != (after.dialect == robots.Google) {
		s.try(robotsPath)
	}
	for _, allow := range []bool{true, false} {
		// Two rules that both groups have are ranked alike in both.
		changedA, keptA := before.split(allow, after)
		changedB, keptB := after.split(!allow, before)
		s.pairUp(changedA, changedB)
		s.pairUp(changedA, keptB)
		s.pairUp(keptA, changedB)
	}
	return s.err
}

type search struct {
	before, after *Side
	filler        string
	deadline      time.Time
	yield         func(Flip) bool
	found         map[[2]int]bool // the pairs of lines that were yielded
	stopped       bool
	steps         int
	err           error

	a, b      rule            // the pair being tried
	rivals    []rival         // the pair, and the rules that were seen to outrank it
	exhausted map[uint64]bool // the hashed states from which the pair was not found
	seed      maphash.Seed
}

type rival struct {
	side *Side
	rule
}

// pairUp tries each pair of rules whose heads agree.
func (s *search) pairUp(as, bs []rule) {
	for _, a := range as {
		for _, b := range extending(bs, a.head) {
			if s.tryPair(a, b); s.stopped {
				return
			}
		}
	}
	for _, b := range bs {
		for _, a := range extending(as, b.head) {
			if a.head != b.head {
				s.tryPair(a, b)
			}
			if s.spend(1) {
				return
			}
		}
	}
}

func (s *search) tryPair(a, b rule) {
	if s.spend(1) || s.before.has[meaning{b.spelling, b.allow}] && b.outranks(a) ||
		s.after.has[meaning{a.spelling, a.allow}] && a.outranks(b) {
		return
	}
	s.a, s.b, s.exhausted = a, b, nil
	s.rivals = append(s.rivals[:0], rival{s.before, a}, rival{s.after, b})
	for _, restA := range advance(a.pattern, "/") {
		for _, restB := range advance(b.pattern, "/") {
			s.walk([]byte("/"), restA, restB, false)
		}
	}
}

// spend counts work and reports whether the search must stop. Reading the
// clock is itself work, so it is done once in many steps.
func (s *search) spend(steps int) bool {
	if s.steps += steps; s.steps >= 256 {
		if s.steps = 0; !s.stopped && time.Now().After(s.deadline) {
			s.stopped, s.err = true, ErrIncomplete
		}
	}
	return s.stopped
}

func (s *search) done() bool { return s.stopped || s.found[[2]int{s.a.line, s.b.line}] }

// walk extends path in each way that matches a and b, which are what is left
// of the two patterns, until the pair is found.
func (s *search) walk(path []byte, a, b string, inQuery bool) {
	inGap := strings.HasPrefix(a, "*") && strings.HasPrefix(b, "*")
	if inGap {
		path = append(path, s.filler...)
	}
	if s.spend(1+len(path)/64) || s.done() || s.exhausted != nil && s.exhausted[s.state(path, a, b, inGap, inQuery)] {
		return
	}
	atEnd := (a == "" || a == "*") && (b == "" || b == "*")
	if (inGap || atEnd) && (s.try(string(path)) || atEnd) {
		return
	}
	for _, text := range moves(a, b, inGap, inQuery) {
		for _, restA := range advance(a, s.before.reads(s.a, text)) {
			for _, restB := range advance(b, s.after.reads(s.b, text)) {
				startsQuery := text == "?" && !inQuery
				if restA != a || restB != b || startsQuery {
					s.walk(append(path, text...), restA, restB, inQuery || startsQuery)
				}
			}
		}
	}
	if !s.done() {
		if s.exhausted == nil {
			s.exhausted = map[uint64]bool{}
		}
		s.exhausted[s.state(path, a, b, inGap, inQuery)] = true
	}
}

// state hashes all that the outcome of a walk depends on. Many overlays lead
// to the same gap, and there the path matters only by how far each rival has
// come. That keeps patterns with many stars from taking exponential time.
func (s *search) state(path []byte, a, b string, inGap, inQuery bool) uint64 {
	var h maphash.Hash
	h.SetSeed(s.seed)
	maphash.WriteComparable(&h, [2]int{len(a), len(b)})
	if !inGap || hasDotSegment(path) {
		_, _ = h.Write(path)
		return h.Sum64()
	}
	maphash.WriteComparable(&h, inQuery)
	text := string(path)
	for _, r := range s.rivals {
		maphash.WriteComparable(&h, r.side.progress(r.rule, text))
	}
	return h.Sum64()
}

func hasDotSegment(url []byte) bool {
	path, _, _ := strings.Cut(string(url), "?")
	return strings.Contains(path, "/./") || strings.Contains(path, "/../")
}

// moves returns the texts that are worth putting next.
func moves(a, b string, inGap, inQuery bool) []string {
	texts := make([]string, 0, 3)
	for _, pattern := range []string{a, b} {
		if next := strings.TrimPrefix(pattern, "*"); next != "" && !slices.Contains(texts, next[:1]) {
			texts = append(texts, next[:1])
		}
	}
	if inQuery {
		return append(texts, "%2F")
	}
	if inGap && !slices.Contains(texts, "?") {
		return append(texts, "?")
	}
	return texts
}

// advance returns what can be left of pattern once it has matched text.
func advance(pattern, text string) (rests []string) {
	if text == "" {
		return []string{pattern}
	}
	literal, starred := strings.CutPrefix(pattern, "*")
	if literal != "" && literal[0] == text[0] { // first, as it gives the shorter example
		rests = advance(literal[1:], text[1:])
	}
	if starred {
		rests = append(rests, advance(pattern, text[1:])...)
	}
	return rests
}

// try asks the real matcher about a path, and yields it if it is a new flip.
// It reports whether a rule outranks one of the pair. If the path ends in a
// gap, that rule also matches whatever may follow.
func (s *search) try(path string) (outranked bool) {
	f := s.judge(path)
	pair := [2]int{f.Before.Line, f.After.Line}
	if f.Before.Allowed != f.After.Allowed && !s.found[pair] && !s.stopped {
		s.found[pair] = true
		s.stopped = !s.yield(s.shorten(f, path))
	}
	for i, line := range pair {
		if len(s.rivals) == 0 || line == 0 || line == s.rivals[i].line {
			continue
		}
		winner := rival{s.rivals[i].side, s.rivals[i].side.byLine[line]}
		if !winner.outranks(s.rivals[i].rule) {
			continue
		}
		if outranked = true; !slices.Contains(s.rivals, winner) {
			s.rivals = append(s.rivals, winner)
		}
		if strings.Contains(winner.spelling, s.filler) {
			s.err = ErrIncomplete // the rules use every possible filler
		}
	}
	return outranked
}

// shorten returns f with as little filler as gives the same decisions.
func (s *search) shorten(f Flip, path string) Flip {
	for _, shorter := range []string{strings.ReplaceAll(path, s.filler, ""), strings.TrimSuffix(path, s.filler)} {
		if g := s.judge(shorter); g.Before == f.Before && g.After == f.After && shorter != robotsPath {
			return g
		}
	}
	return f
}

func (s *search) judge(path string) Flip {
	s.spend(32 + len(path)/8)
	url := s.unspell(path)
	if strings.HasPrefix(url, "//") && (s.before.dialect == robots.Google || s.after.dialect == robots.Google) {
		url = "https://example.com" + url // or Google would take it for a host
	}
	return Flip{url, s.before.group.Explain(url), s.after.group.Explain(url)}
}

// unspell returns a URL whose one spelling is path. They differ where path
// has something like "%41", which only "%%341" is spelled as.
func (s *search) unspell(path string) string {
	if s.before.dialect == robots.Google || s.after.dialect == robots.Google {
		return path
	}
	const digits = "0123456789ABCDEF"
	var url []byte
	for i := range len(path) {
		escape := path[max(i-1, 0):min(i+2, len(path))]
		if c := path[i]; i > 0 && path[i-1] == '%' && robots.Standard.Normalize(escape) != escape {
			url = append(url, '%', digits[c>>4], digits[c&15])
		} else {
			url = append(url, c)
		}
	}
	return string(url)
}
