package robots

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
)

// An index finds the rule that decides without trying every rule. Crawlers
// keep millions, so it is small: it refers to a rule by its entry's offset in
// the group. A rule whose spelling is not what was written has a second entry
// in respelled, and those offsets count on from the end of the group's.
type index struct {
	// table starts with the literals, the rules without '*' or a last '$',
	// sorted by spelling. Each is a word: its offset and, above that, how far
	// back its parent is, the longest other literal that it starts with.
	// Three words follow for each other rule: its offset and its signature.
	table     []uint32
	literals  int32
	root      uint32   // the rank of the rule "/", or noMatch
	starts    startSet // of the literals, and of robotsPath
	respelled string   // an entry's number is the offset of the one as written
}

const (
	// A group and its respelled rules take at most 7*MaxSize: Google's rules
	// can have two spellings, each three times as long as what was written.
	offsetBits  = 22
	offsetMask  = 1<<offsetBits - 1
	maxDistance = 1<<(32-offsetBits) - 1

	// An index costs more than a few scans, so a group builds it only after it
	// has been asked about indexAfter bytes of path, each check counting for
	// checkCost more. One long path is enough: scanning is slowest on those.
	indexAfter = 192
	checkCost  = 32

	// A check builds a quadSet once it has searched this many bytes in vain.
	quadsAfter = 32 << 10
)

// indexIfDue counts a check and returns the index if it is time to build it.
// Goroutines that race here build equal indexes, and none waits for another.
func (g *Group) indexIfDue(pathLen int) *index {
	if g.asked.Add(uint32(pathLen+checkCost)) < indexAfter {
		return nil
	}
	x := g.dialect.newIndex(g.entries)
	g.index.Store(x)
	return x
}

// A literal is one of an index's literals while it is being built.
type literal struct {
	spelling string
	at       uint32
	rank     uint32 // cut short, but whole for "/", and enough to order equal spellings
}

func (d Dialect) newIndex(entries string) *index {
	literals, wildcards := make([]literal, 0, 64), make([]uint32, 0, 3*32)
	var respelled []byte
	for written, e := range unpack(entries) {
		if !e.isRule() {
			continue
		}
		for s := range d.spellings(e) {
			at := uint32(written)
			if s != e.text {
				at = uint32(len(entries) + len(respelled))
				entry{e.kind, written, s}.appendTo(&respelled)
			}
			if s[len(s)-1] == '$' || strings.IndexByte(s, '*') >= 0 {
				sig := ruleSignature(s)
				wildcards = append(wildcards, uint32(sig.pairs), uint32(sig.pairs>>32), uint32(sig.marks)|at)
			} else {
				literals = append(literals, literal{s, at, uint32(rankOf(s, e.kind, written))})
			}
		}
	}
	if len(literals)+len(wildcards) == 0 {
		return emptyIndex
	}
	slices.SortFunc(literals, func(a, b literal) int {
		if c := strings.Compare(a.spelling, b.spelling); c != 0 {
			return c
		}
		return cmp.Compare(b.rank, a.rank)
	})
	literals = slices.CompactFunc(literals, func(a, b literal) bool { return a.spelling == b.spelling })
	return link(entries, string(respelled), literals, wildcards)
}

// emptyIndex serves the many groups that have no rules.
var emptyIndex = link("", "", nil, nil)

// link makes an index of sorted, distinct literals and packed wildcards.
func link(entries, respelled string, literals []literal, wildcards []uint32) *index {
	x := &index{
		table:     make([]uint32, len(literals)+len(wildcards)),
		literals:  int32(len(literals)),
		root:      uint32(noMatch),
		respelled: respelled,
	}
	copy(x.table[len(literals):], wildcards)
	x.starts.add(robotsPath)
	for i, l := range literals {
		// A distance that is cut short does no harm: what lies between a
		// literal and its parent descends from that parent too.
		distance := min(i-x.longestPrefix(entries, i-1, l.spelling), maxDistance)
		x.table[i] = uint32(distance)<<offsetBits | l.at
		if x.starts.add(l.spelling); l.spelling == "/" {
			x.root = l.rank
		}
	}
	return x
}

// startDecides reports whether the first three bytes of rest, from cutOrigin,
// show that no rule but "/" can match, however the others are spelled. Only a
// dot segment could change that start.
func (x *index) startDecides(rest string) bool {
	if len(x.table) > int(x.literals) || len(rest) < 3 || !isRooted(rest) {
		return false
	}
	switch second, third := rest[1], rest[2]; {
	case classes[second]&classes[third]&plain != 0, second == '%' && 'A' <= third && third <= 'F':
		return x.starts.lacks(second, third) // no dialect decodes an escape above 0x7F
	case second > 0x7F:
		return x.starts.lacks('%', byte(escapes[second]>>8))
	}
	return false
}

// best returns the rank of the best rule that matches t, or noMatch.
func (x *index) best(entries string, t target) rank {
	best := rank(x.root)
	// A literal without '?' cannot reach the query, so slashed suits them all.
	if path := t.slashed; len(path) < 3 || !x.starts.lacks(path[1], path[2]) {
		best = x.bestLiteral(entries, path)
	}
	// The marks come free with t, and often rule out every wildcard.
	wildcards, lacksMarks := x.table[x.literals:], uint32(marks&^t.class)
	for len(wildcards) >= 3 && wildcards[2]&lacksMarks != 0 {
		wildcards = wildcards[3:]
	}
	if len(wildcards) == 0 {
		return best
	}
	pairs := pairsOf(t.path)
	if len(t.slashed) < len(t.path) {
		pairs |= pairsOf(t.slashed)
	}
	lacksLow, lacksHigh := ^uint32(pairs), ^uint32(pairs>>32)
	var quads *quadSet
	for i, searched := 2, 0; i < len(wildcards); i += 3 {
		if wildcards[i-2]&lacksLow|wildcards[i-1]&lacksHigh|wildcards[i]&lacksMarks != 0 {
			continue
		}
		spelling, r := x.rule(entries, wildcards[i])
		if r < best || quads != nil && quads.lacks(spelling) {
			continue
		}
		if t.matches(spelling) {
			best = r
		} else if searched = min(searched+len(t.path), quadsAfter); searched == quadsAfter && quads == nil {
			quads = new(quadSet)
			quads.add(t.path)
			quads.add(t.slashed)
		}
	}
	return best
}

func (x *index) bestLiteral(entries, path string) rank {
	lo, hi, head := 0, int(x.literals), headOf(path)
	for lo < hi {
		mid := int(uint(lo+hi) >> 1)
		l := x.spelling(entries, mid)
		if h := headOf(l); h < head || h == head && l <= path {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	i := x.longestPrefix(entries, lo-1, path)
	if i < 0 {
		return noMatch
	}
	_, r := x.rule(entries, x.table[i])
	return r
}

// headOf returns s's first eight bytes as a number that sorts as they do,
// which settles most comparisons without a call.
func headOf(s string) uint64 {
	if len(s) < 8 {
		return bits.ReverseBytes64(shortWord(s))
	}
	return binary.BigEndian.Uint64([]byte(s[:8]))
}

// longestPrefix returns the place of the longest literal that s starts with,
// or -1, given the place i of the last literal that sorts no later than s.
// Whatever sorts between a prefix of s and s has that prefix too, so the
// answer is i or one of its ancestors.
func (x *index) longestPrefix(entries string, i int, s string) int {
	for i >= 0 && !strings.HasPrefix(s, x.spelling(entries, i)) {
		i -= int(x.table[i] >> offsetBits)
	}
	return i
}

// spelling returns the spelling of the i'th literal.
func (x *index) spelling(entries string, i int) string {
	at := int(x.table[i] & offsetMask)
	if at >= len(entries) {
		entries, at = x.respelled, at-len(entries)
	}
	return textAt(entries, at)
}

// rule returns the rule whose offset is in a word of the table.
func (x *index) rule(entries string, word uint32) (spelling string, r rank) {
	at := int(word & offsetMask)
	if at >= len(entries) {
		e := entryAt(x.respelled, at-len(entries))
		return e.text, rankOf(e.text, e.kind, e.number)
	}
	e := entryAt(entries, at)
	return e.text, rankOf(e.text, e.kind, at)
}
