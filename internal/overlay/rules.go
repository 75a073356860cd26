package overlay

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/robots/robots"
)

// A rule is one way in which a group can decide a path.
type rule struct {
	spelling string // empty for "no rule matches"
	allow    bool
	line     int
	pattern  string // spelling, with '*' for an open end and no '$' for a closed one
	head     string // the start that every path which matches must have
}

func newRule(spelling string, allow bool, line int) rule {
	pattern, anchored := strings.CutSuffix(spelling, "$")
	if !anchored {
		pattern += "*"
	}
	for strings.Contains(pattern, "**") {
		pattern = strings.ReplaceAll(pattern, "**", "*")
	}
	head := pattern
	if i := strings.IndexAny(pattern, "*?"); i >= 0 { // in a query, '/' has two spellings
		head = pattern[:i]
	}
	return rule{spelling, allow, line, pattern, head}
}

// outranks reports whether r decides where both match.
func (r rule) outranks(other rule) bool {
	switch {
	case len(r.spelling) != len(other.spelling):
		return len(r.spelling) > len(other.spelling)
	case r.allow != other.allow:
		return r.allow
	}
	return r.line < other.line
}

type meaning struct {
	spelling string
	allow    bool
}

// A Side is a group, made ready to be compared.
type Side struct {
	dialect robots.Dialect
	group   *robots.Group
	rules   []rule // sorted by head, one for each meaning
	has     map[meaning]bool
	byLine  map[int]rule
}

// NewSide prepares g, which was read in dialect d.
func NewSide(d robots.Dialect, g *robots.Group) *Side {
	s := &Side{dialect: d, group: g, has: map[meaning]bool{}, byLine: map[int]rule{}}
	s.add(newRule("", true, 0))
	for r := range g.Rules() {
		spelling := d.Normalize(r.Pattern)
		s.byLine[r.Line] = newRule(spelling, r.Allow, r.Line)
		s.add(s.byLine[r.Line])
		if dir := spelling[:strings.LastIndexByte(spelling, '/')+1]; d == robots.Google && r.Allow &&
			dir != "" && strings.HasPrefix(spelling[len(dir):], "index.htm") {
			s.add(newRule(dir+"$", true, r.Line)) // Google reads an index page as its folder too
		}
	}
	slices.SortStableFunc(s.rules, func(a, b rule) int { return strings.Compare(a.head, b.head) })
	return s
}

// add keeps the first rule of each meaning, which is the one that decides.
func (s *Side) add(r rule) {
	if m := (meaning{r.spelling, r.allow}); !s.has[m] {
		s.has[m], s.rules = true, append(s.rules, r)
	}
}

// reads returns some text of a query as r sees it.
func (s *Side) reads(r rule, text string) string {
	if len(text) > 2 && s.dialect != robots.Google && strings.Contains(r.spelling, "?") {
		return strings.ReplaceAll(text, "%2F", "/")
	}
	return text
}

// progress returns how many of r's pieces are matched, at the most, by a path
// that ends in a gap.
func (s *Side) progress(r rule, path string) (pieces int) {
	if s.dialect == robots.Google {
		path = s.dialect.Normalize(path) // which may change an escape's case
	} else if start, query, ok := strings.Cut(path, "?"); ok {
		path = start + "?" + s.reads(r, query)
	}
	for piece := range strings.SplitSeq(r.pattern, "*") {
		i := strings.Index(path, piece)
		if i < 0 || i > 0 && pieces == 0 {
			break
		}
		path, pieces = path[i+len(piece):], pieces+1
	}
	return pieces
}

// split returns s's rules with the given verdict: those that other lacks, and the rest.
func (s *Side) split(allow bool, other *Side) (changed, kept []rule) {
	for _, r := range s.rules {
		switch {
		case r.allow != allow:
		case other.has[meaning{r.spelling, allow}]:
			kept = append(kept, r)
		default:
			changed = append(changed, r)
		}
	}
	return changed, kept
}

// extending returns the rules whose head starts with head. They must be sorted.
func extending(rules []rule, head string) []rule {
	start, _ := slices.BinarySearchFunc(rules, head, func(r rule, head string) int { return strings.Compare(r.head, head) })
	end := start
	for end < len(rules) && strings.HasPrefix(rules[end].head, head) {
		end++
	}
	return rules[start:end]
}

// pickFiller returns a byte that is spelled as itself and starts no escape,
// query or dot segment. Of those, it is one that the rules use least.
func pickFiller(sides ...*Side) string {
	const candidates = "xzqyjwkvghilmnoprstu_-~XZQYJWKVGHILMNOPRSTU,:@!+=&;()[]'"
	var uses [256]int
	for _, s := range sides {
		for _, r := range s.rules {
			for _, c := range []byte(r.spelling) {
				uses[c]++
			}
		}
	}
	return string(slices.MinFunc([]byte(candidates), func(a, b byte) int { return uses[a] - uses[b] }))
}

// Fingerprint identifies a group's rules and records among those of its file,
// so that crawlers which share them need be compared only once.
func Fingerprint(g *robots.Group) string {
	var lines []byte
	for rule := range g.Rules() {
		lines = binary.AppendUvarint(lines, uint64(rule.Line))
	}
	for record := range g.Records() {
		lines = binary.AppendUvarint(lines, uint64(record.Line))
	}
	return string(lines)
}
