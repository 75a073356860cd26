package robots

import (
	"iter"
	"strings"
)

// A rank orders the answers for a URL; the highest decides. From the top, a
// rule's rank holds its length, whether it allows, and its entry's offset,
// inverted so that the first of equal lines wins.
type rank uint64

const (
	allowBit rank = 1 << offsetBits

	// These have no length, so any rule outranks them. They hold their Reason.
	noMatch    = allowBit | rank(NoRuleMatched)
	robotsFile = allowBit | rank(RobotsFile)
	malformed  = rank(MalformedURL)
	tooLong    = rank(URLTooLong)
)

func rankOf(spelling string, kind Kind, offset int) rank {
	r := rank(len(spelling))*allowBit<<1 | rank(offsetMask-offset)
	if kind == KindAllow {
		r |= allowBit
	}
	return r
}

func (r rank) allows() bool { return r&allowBit != 0 }
func (r rank) isRule() bool { return r >= allowBit<<1 }
func (r rank) offset() int  { return int(^r & offsetMask) }

const robotsPath = "/robots.txt"

// decide returns the rank that decides url.
func (g *Group) decide(url string) rank {
	x := g.index.Load()
	rest, ok := g.dialect.cutOrigin(url)
	switch {
	case !ok:
		return malformed
	case x != nil && x.startDecides(rest) && !mayHaveDotSegment(rest):
		return rank(x.root)
	}
	c := classOfRest(rest)
	if c&(g.dialect.encoded()|percent|fragment) == 0 && isRooted(rest) && (c&dot == 0 || !mayHaveDotSegment(rest)) {
		return g.best(target{rest, rest, c}) // it is its own spelling, as nearly every real URL is
	}
	return g.spellAndDecide(rest, c)
}

// spellAndDecide is apart from decide so that only it has a large frame.
func (g *Group) spellAndDecide(rest string, c class) rank {
	if t, ok := g.dialect.spell(make([]byte, 0, 1024), rest, c); ok {
		return g.best(t)
	}
	return tooLong
}

// best returns the rank that decides t.
func (g *Group) best(t target) rank {
	if t.path == robotsPath && g.dialect != Google {
		return robotsFile
	}
	x := g.index.Load()
	if x == nil {
		if x = g.indexIfDue(len(t.path)); x == nil {
			return g.bestByScan(t)
		}
	}
	return x.best(g.entries, t)
}

// bestByScan tries each rule in turn.
func (g *Group) bestByScan(t target) rank {
	best := noMatch
	for at, e := range unpack(g.entries) {
		if !e.isRule() || startsElsewhere(e.text, t.slashed) {
			continue
		}
		for spelling := range g.dialect.spellings(e) {
			if t.matches(spelling) {
				best = max(best, rankOf(spelling, e.kind, at))
			}
		}
	}
	return best
}

// spellings returns what a rule is matched as: its one spelling and, for
// Google's "Allow: /a/index.html", also "/a/$".
func (d Dialect) spellings(rule entry) iter.Seq[string] {
	return func(yield func(string) bool) {
		s := d.Normalize(rule.text)
		if !yield(s) || d != Google || rule.kind != KindAllow {
			return
		}
		if i := strings.LastIndexByte(s, '/'); i >= 0 && strings.HasPrefix(s[i:], "/index.htm") {
			yield(s[:i+1] + "$")
		}
	}
}

// Match reports whether a rule's pattern matches url, whatever other rules
// say. No pattern matches a URL that [Group.Allowed] refuses.
func (d Dialect) Match(pattern, url string) bool {
	rest, ok := d.cutOrigin(url)
	if !ok {
		return false
	}
	t, ok := d.spell(make([]byte, 0, 256), rest, classOfRest(rest))
	return ok && pattern != "" && t.matches(d.Normalize(pattern))
}

// matches reports whether a rule's spelling, which is not empty, matches t.
//
// The literal pieces between stars are taken from left to right, each at its
// first place. That leaves the most room for the rest, so there is never a
// reason to go back, and the time is linear in the two lengths.
func (t target) matches(spelling string) bool {
	path, pattern, anchored := t.path, spelling, spelling[len(spelling)-1] == '$'
	if len(t.slashed) < len(path) && strings.Contains(spelling, "?") {
		path = t.slashed
	}
	if anchored {
		pattern = pattern[:len(pattern)-1]
	}
	for pattern != "" && pattern[0] != '*' {
		if path == "" || path[0] != pattern[0] {
			return false
		}
		pattern, path = pattern[1:], path[1:]
	}
	if anchored {
		last := strings.LastIndexByte(pattern, '*') + 1
		rest, ok := strings.CutSuffix(path, pattern[last:])
		if !ok || pattern == "" {
			return ok && path == ""
		}
		pattern, path = pattern[:last], rest
	}
	for len(pattern) > 1 { // it starts with a star
		if len(pattern) > 2 && pattern[2] == '*' && path != "" && path[0] == pattern[1] && path[0] != '*' {
			pattern, path = pattern[2:], path[1:] // spares "*a*a*a" two calls a byte
			continue
		}
		piece := pattern[1 : 1+indexOrEnd(pattern[1:], '*')]
		i := strings.Index(path, piece)
		if i < 0 {
			return false
		}
		pattern, path = pattern[1+len(piece):], path[i+len(piece):]
	}
	return true
}
