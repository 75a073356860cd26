package robots

import (
	"cmp"
	"slices"
	"strings"
)

// An index finds the rule that decides without trying every rule.
//
// It refers to a rule by its entry's offset in the group. A rule whose
// spelling is not what was written has a second entry in respelled, whose
// offsets count on from the end of the group's.
type index struct {
	literals  []literal // sorted by spelling, one for each
	wildcards []wildcard
	respelled string // an entry's number is the offset of the one as written
}

// A literal is a rule without '*' or a last '$', which matches the paths that
// start with it.
type literal struct {
	at     uint32
	size   uint16 // of the spelling
	parent uint16 // 1 + the place of the longest literal that this one starts with, or 0
}

// A wildcard is any other rule, with what a path must contain to match it.
type wildcard struct {
	pairs uint64
	marks uint32
	at    uint32
}

// An index costs more than a few scans, so a group builds it only after it
// has been asked about indexAfter bytes of path, each check counting for
// checkCost more. One long path is enough: scanning is slowest on those.
const (
	indexAfter = 256
	checkCost  = 32
)

// indexIfDue counts a check and returns the index if it is time to build it.
// Goroutines that race here build equal indexes, and none waits for another.
func (g *Group) indexIfDue(pathLen int) *index {
	if g.entries == "" || g.asked.Add(uint32(pathLen+checkCost)) < indexAfter {
		return nil
	}
	x := g.dialect.newIndex(g.entries)
	g.index.Store(x)
	return x
}

func (d Dialect) newIndex(entries string) *index {
	type candidate struct {
		spelling string
		rank     rank
		at       uint32
	}
	literals, wildcards := make([]candidate, 0, 128), make([]wildcard, 0, 64)
	var respelled []byte
	for written, e := range unpack(entries) {
		if e.kind == KindRecord {
			continue
		}
		for _, spelling := range d.spellings(e) {
			if spelling == "" {
				continue
			}
			at := uint32(written)
			if spelling != e.text {
				at = uint32(len(entries) + len(respelled))
				respelled = entry{e.kind, written, spelling}.appendTo(respelled)
			}
			if strings.HasSuffix(spelling, "$") || strings.Contains(spelling, "*") {
				wildcards = append(wildcards, newWildcard(spelling, at))
			} else {
				literals = append(literals, candidate{spelling, rankOf(spelling, e.kind, written), at})
			}
		}
	}
	slices.SortFunc(literals, func(a, b candidate) int {
		if c := strings.Compare(a.spelling, b.spelling); c != 0 {
			return c
		}
		return cmp.Compare(b.rank, a.rank)
	})
	literals = slices.CompactFunc(literals, func(a, b candidate) bool { return a.spelling == b.spelling })

	x := &index{make([]literal, len(literals)), append([]wildcard{}, wildcards...), string(respelled)}
	for i, l := range literals {
		// A literal takes at least 8 bytes of MaxSize, so 16 bits count them.
		x.literals[i] = literal{l.at, uint16(len(l.spelling)), uint16(x.longestPrefix(entries, i, l.spelling))}
	}
	return x
}

// best returns the rank of the best rule that matches t.
func (x *index) best(entries string, t target) (best rank) {
	// A literal without '?' cannot reach the query, so slashed suits them all.
	lo, hi := 0, len(x.literals)
	for lo < hi {
		if mid := int(uint(lo+hi) >> 1); x.spelling(entries, x.literals[mid]) <= t.slashed {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	if n := x.longestPrefix(entries, lo, t.slashed); n > 0 {
		_, best = x.rule(entries, x.literals[n-1].at)
	}
	if len(x.wildcards) == 0 {
		return best
	}

	pairs, marks := signature(t.path)
	if len(t.slashed) < len(t.path) {
		p, m := signature(t.slashed)
		pairs, marks = pairs|p, marks|m
	}
	for _, w := range x.wildcards {
		if w.pairs&^pairs|uint64(w.marks&^marks) != 0 {
			continue
		}
		if spelling, r := x.rule(entries, w.at); r > best && t.matches(spelling) {
			best = r
		}
	}
	return best
}

// longestPrefix returns 1 + the place of the longest literal that s starts
// with, or 0, given that s sorts after the first n literals. Whatever sorts
// between a prefix of s and s has that prefix too, so it is the last of those
// n or one of its parents.
func (x *index) longestPrefix(entries string, n int, s string) int {
	for n > 0 && !strings.HasPrefix(s, x.spelling(entries, x.literals[n-1])) {
		n = int(x.literals[n-1].parent)
	}
	return n
}

func (x *index) spelling(entries string, l literal) string {
	at := int(l.at)
	if at >= len(entries) {
		entries, at = x.respelled, at-len(entries)
	}
	return entries[at+entryHeader:][:l.size]
}

func (x *index) rule(entries string, at uint32) (spelling string, r rank) {
	if int(at) >= len(entries) {
		e := entryAt(x.respelled, int(at)-len(entries))
		return e.text, rankOf(e.text, e.kind, e.number)
	}
	e := entryAt(entries, int(at))
	return e.text, rankOf(e.text, e.kind, int(at))
}

func newWildcard(spelling string, at uint32) wildcard {
	w := wildcard{at: at}
	for piece := range strings.SplitSeq(strings.TrimSuffix(spelling, "$"), "*") {
		pairs, marks := signature(piece)
		w.pairs, w.marks = w.pairs|pairs, w.marks|marks
	}
	return w
}

// signature returns a bit for the hash of each pair of neighbours in s, and a
// bit for each of its digits and punctuation marks from ' ' to '?'. A string
// has all the bits of its substrings.
func signature(s string) (pairs uint64, marks uint32) {
	for i := range len(s) {
		marks |= 1 << (s[i] - ' ')
		if i > 0 {
			pairs |= 1 << ((s[i-1]*5 + s[i]) & 63)
		}
	}
	return pairs, marks
}
