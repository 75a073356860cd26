package lint

import (
	"slices"
	"strings"

	"github.com/robots/robots"
)

// A group is a run of user-agent lines and the rules after it.
type group struct {
	names   []name
	rules   []rule
	fusions []fusion
	between robots.Line // the first record since the last name, if any
}

type name struct {
	text string
	line int
}

type rule struct {
	robots.Rule
	spelling string
}

// A fusion is a user-agent line that only records part from the names above it.
type fusion struct {
	line, between robots.Line
	namesAbove    int
}

func (c *checker) addToGroup(l robots.Line, spelling string) {
	if l.StartsGroup {
		c.groups = append(c.groups, new(group))
	}
	if len(c.groups) == 0 {
		return
	}
	switch g := c.groups[len(c.groups)-1]; l.Kind {
	case robots.KindUserAgent:
		if g.between.Number != 0 {
			g.fusions, g.between = append(g.fusions, fusion{l, g.between, len(g.names)}), robots.Line{}
		}
		for text := range robots.Standard.Names(l.Value) {
			g.names = append(g.names, name{text, l.Number})
		}
	case robots.KindAllow, robots.KindDisallow:
		if l.Value != "" {
			r := robots.Rule{Allow: l.Kind == robots.KindAllow, Pattern: l.Value, Line: l.Number}
			c.rules = append(c.rules, rule{r, spelling})
			g.rules = c.rules[len(c.rules)-len(g.rules)-1:]
		}
	case robots.KindSitemap, robots.KindRecord:
		if g.between.Number == 0 {
			g.between = l
		}
	}
}

// matcher returns a Group of the given rules, on their own lines counted from 2.
func matcher(rules []rule) *robots.Group {
	body := append(make([]byte, 0, 32*len(rules)+32), "User-agent: *\n"...)
	for _, r := range rules {
		key := "disalow:" // the shortest spelling, so that no line is cut
		if r.Allow {
			key = "allow:"
		}
		body = append(append(append(body, key...), r.Pattern...), '\n')
	}
	return robots.Parse(body).For("*")
}

// filler stands for whatever a star matches. Rules seldom have it.
const filler = "'"

// example returns a path that r matches and that as few other rules do as can be.
func (r rule) example() string {
	path, anchored := strings.CutSuffix(r.spelling, "$")
	if path = strings.ReplaceAll(path, "*", filler); !anchored {
		path += filler
	}
	if r.spelling[0] == '*' {
		return "/" + path
	}
	return path
}

// prevails reports whether g gives r's example the verdict that r asks for.
func prevails(g *robots.Group, r rule) bool {
	d := g.Explain(r.example())
	return d.Allowed == r.Allow && d.Reason == robots.RuleMatched
}

func (c *checker) checkFusions(g *group) {
	if len(g.fusions) == 0 {
		return
	}
	m := matcher(g.rules)
	i := slices.IndexFunc(g.rules, func(r rule) bool { return !r.Allow && prevails(m, r) })
	if i < 0 {
		return
	}
	intended := map[string]bool{} // the names that the rules stand right below
	for _, n := range g.names[g.fusions[len(g.fusions)-1].namesAbove:] {
		intended[n.text] = true
	}
	start := 0
	for _, f := range g.fusions {
		var names []string
		for _, n := range g.names[start:f.namesAbove] {
			if !intended[n.text] && len(names) < 5 {
				names = append(names, quote(n.text))
			}
		}
		if start = f.namesAbove; len(names) > 0 {
			c.report(f.line.Number, Error, "fused-groups", "Disallow:\n\n"+f.line.Text,
				"only %s (line %d) parts this line from the User-agent above, so they are one group: under Google and RFC 9309, but not Bing, line %d (Disallow: %s) also blocks %s",
				quote(f.between.Key), f.between.Number, g.rules[i].Line, quote(g.rules[i].Pattern), strings.Join(names, ", "))
		}
	}
}
