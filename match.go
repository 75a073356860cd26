package robots

import "strings"

// A rank orders matching rules; the highest decides. From the top, its bits
// hold the rule's length, whether it allows, and its entry's offset, inverted
// so that the first of equal lines wins.
type rank uint64

const (
	noMatch  rank = 0
	allowBit rank = 1 << 32
)

func rankOf(spelling string, kind Kind, offset int) rank {
	r := rank(len(spelling))<<33 | rank(^uint32(offset))
	if kind == KindAllow {
		r |= allowBit
	}
	return r
}

func (r rank) disallows() bool { return r != noMatch && r&allowBit == 0 }
func (r rank) offset() int     { return int(^uint32(r)) }

// decide returns the rank of the rule that decides url or, with noMatch, the
// reason that none does.
func (g *Group) decide(url string) (rank, Reason) {
	rest, ok := g.dialect.cutOrigin(url)
	if !ok {
		return noMatch, MalformedURL
	}
	t := target{rest, rest}
	if !g.dialect.isSpelled(rest) {
		if t, ok = g.dialect.target(make([]byte, 0, 1024), rest); !ok {
			return noMatch, URLTooLong
		}
	}
	if t.path == "/robots.txt" && g.dialect != Google {
		return noMatch, RobotsFile
	}
	x := g.index.Load()
	if x == nil {
		if x = g.indexIfDue(len(t.path)); x == nil {
			return g.bestByScan(t), NoRuleMatched
		}
	}
	return x.best(g.entries, t), NoRuleMatched
}

// bestByScan tries each rule in turn.
func (g *Group) bestByScan(t target) (best rank) {
	for at, e := range unpack(g.entries) {
		if e.kind == KindRecord || startsElsewhere(e.text, t.slashed) {
			continue
		}
		for _, spelling := range g.dialect.spellings(e) {
			if t.matches(spelling) {
				best = max(best, rankOf(spelling, e.kind, at))
			}
		}
	}
	return best
}

// startsElsewhere reports whether a pattern, as written, parts from path
// before any byte that normalising could change. Such a rule cannot match, so
// most rules are never normalised.
func startsElsewhere(pattern, path string) bool {
	for i := 0; i < len(pattern) && i < len(path) && classes[pattern[i]]&(harmless|endsHost) != 0; i++ {
		if pattern[i] != path[i] {
			return true
		}
	}
	return false
}

// spellings returns what a rule is matched as: its one spelling and, for
// Google's "Allow: /a/index.html", also "/a/$". An unused one is empty.
func (d Dialect) spellings(rule entry) (s [2]string) {
	s[0] = d.Normalize(rule.text)
	if d == Google && rule.kind == KindAllow {
		if i := strings.LastIndexByte(s[0], '/'); i >= 0 && strings.HasPrefix(s[0][i:], "/index.htm") {
			s[1] = s[0][:i+1] + "$"
		}
	}
	return s
}

// Match reports whether a rule's pattern matches url, whatever other rules
// say. No pattern matches a URL that [Group.Allowed] refuses.
func (d Dialect) Match(pattern, url string) bool {
	rest, ok := d.cutOrigin(url)
	if !ok {
		return false
	}
	t, ok := d.target(make([]byte, 0, 256), rest)
	return ok && t.matches(d.Normalize(pattern))
}

// matches reports whether a rule's spelling matches t.
//
// The literal pieces between stars are taken from left to right, each at its
// first place. That leaves the most room for the rest, so there is never a
// reason to go back, and the time is linear in the two lengths.
func (t target) matches(spelling string) bool {
	if spelling == "" {
		return false
	}
	path := t.path
	if len(t.slashed) < len(path) && strings.Contains(spelling, "?") {
		path = t.slashed
	}
	pattern, anchored := strings.CutSuffix(spelling, "$")
	piece, pattern, starred := cutStar(pattern)
	path, ok := strings.CutPrefix(path, piece)
	if !ok || !starred {
		return ok && (!anchored || path == "")
	}
	if anchored {
		last := strings.LastIndexByte(pattern, '*') + 1
		if path, ok = strings.CutSuffix(path, pattern[last:]); !ok {
			return false
		}
		pattern = pattern[:last]
	}
	for pattern != "" {
		if path != "" && pattern[0] == path[0] && len(pattern) > 1 && pattern[1] == '*' {
			pattern, path = pattern[2:], path[1:] // spares a run of "*a*a*a" two calls a byte
			continue
		}
		piece, pattern, _ = cutStar(pattern)
		i := strings.Index(path, piece)
		if i < 0 {
			return false
		}
		path = path[i+len(piece):]
	}
	return true
}

func cutStar(s string) (before, after string, found bool) {
	if i := strings.IndexByte(s, '*'); i >= 0 {
		return s[:i], s[i+1:], true
	}
	return s, "", false
}
