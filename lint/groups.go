package lint

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/overlay"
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

func (c *checker) addToGroup(l robots.Line) {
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
			c.rules = append(c.rules, rule{r, robots.Standard.Normalize(l.Value)})
			g.rules = c.rules[len(c.rules)-len(g.rules)-1:]
		}
	case robots.KindSitemap, robots.KindRecord:
		if g.between.Number == 0 {
			g.between = l
		}
	}
}

// An audience is the names that have the same groups, and so the same rules.
type audience struct {
	name   name // the first of them, or "*" if that is one
	groups []*group
	rules  []rule
}

// A comparison checks rules against each other. That can take the product of
// their numbers, so it has a budget of steps in proportion to the file. No
// real file that we know of exhausts it.
type comparison struct {
	*checker
	budget   int
	reported map[int]bool // lines of rules, which several audiences may share
}

func (c *comparison) afford(steps int) bool {
	c.budget -= steps
	return c.budget >= 0
}

func (c *checker) checkGroups() {
	cmp := &comparison{checker: c, budget: 100_000 + 32*c.lastLine, reported: map[int]bool{}}
	for _, g := range c.groups {
		c.checkFusions(g)
	}
	audiences := cmp.audiences()
	for _, a := range audiences {
		cmp.checkRepeats(a)
		cmp.checkTies(a)
	}
	if i := slices.IndexFunc(audiences, func(a audience) bool { return a.name.text == "*" }); i >= 0 {
		everyone := audiences[i]
		cmp.checkEveryone(everyone, slices.Delete(audiences, i, i+1))
	}
	if cmp.budget < 0 {
		c.report(1, Note, "too-complex", "", "the groups and rules overlap in too many ways, so not all of them were compared")
	}
}

func (c *comparison) audiences() []audience {
	var names []name
	groupsOf := map[string][]int{}
	for i, g := range c.groups {
		for _, n := range g.names {
			if list := groupsOf[n.text]; list == nil {
				names, groupsOf[n.text] = append(names, n), []int{i}
			} else if list[len(list)-1] != i {
				groupsOf[n.text] = append(list, i)
			}
		}
	}
	var all []audience
	places := map[string]int{}
	for _, n := range names {
		var key []byte
		for _, i := range groupsOf[n.text] {
			key = binary.AppendUvarint(key, uint64(i))
		}
		if i, ok := places[string(key)]; ok {
			if n.text == "*" {
				all[i].name = n
			}
			continue
		}
		a := audience{name: n}
		for _, i := range groupsOf[n.text] {
			if a.groups = append(a.groups, c.groups[i]); a.rules == nil {
				a.rules = slices.Clip(c.groups[i].rules)
			} else if c.afford(len(c.groups[i].rules)) {
				a.rules = append(a.rules, c.groups[i].rules...)
			}
		}
		if c.afford(len(a.rules)) {
			places[string(key)], all = len(all), append(all, a)
		}
	}
	return all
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

// blocks reports whether r is a Disallow that has an effect in g.
func blocks(g *robots.Group, r rule) bool {
	d := g.Explain(r.example())
	return !r.Allow && !d.Allowed && d.Reason == robots.RuleMatched
}

func (c *checker) checkFusions(g *group) {
	if len(g.fusions) == 0 {
		return
	}
	m := matcher(g.rules)
	i := slices.IndexFunc(g.rules, func(r rule) bool { return blocks(m, r) })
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

// checkRepeats finds the rules that can be dropped because they stand twice.
func (c *comparison) checkRepeats(a audience) {
	if len(a.rules) < 2 {
		return
	}
	disallows, allows, rules := make(map[string]int, len(a.rules)), map[string]int{}, a.rules
	for _, g := range a.groups {
		own := rules[:min(len(g.rules), len(rules))]
		rules = rules[len(own):]
		for _, r := range own {
			lines := disallows
			if r.Allow {
				lines = allows
			}
			// A repeat of another group's rule may be there for this group's other names.
			if line, ok := lines[r.spelling]; !ok || line < own[0].Line && len(g.names) > 1 {
				lines[r.spelling] = r.Line
			} else if !c.reported[r.Line] {
				c.reported[r.Line] = true
				c.report(r.Line, Note, "duplicate-rule", "", "%s repeats line %d", quote(r.Pattern), line)
			}
		}
	}
}

// checkTies finds each Disallow that an Allow of its length wholly covers.
func (c *comparison) checkTies(a audience) {
	allows := map[int][]rule{}
	for _, r := range a.rules {
		if r.Allow {
			allows[len(r.spelling)] = append(allows[len(r.spelling)], r)
		}
	}
	if len(allows) == 0 {
		return
	}
	matchers := map[int]*robots.Group{}
	for _, r := range a.rules {
		n := len(r.spelling)
		if r.Allow || allows[n] == nil || c.reported[r.Line] || !c.afford(1+len(allows[n])/64) {
			continue
		}
		if matchers[n] == nil {
			matchers[n] = matcher(allows[n])
		}
		if d := matchers[n].Explain(r.example()); d.Line != 0 && strings.Count(d.Pattern, filler) == strings.Count(r.Pattern, filler) {
			c.reported[r.Line] = true
			c.report(r.Line, Error, "lost-tie", "", "Disallow: %s blocks nothing for %s, as Allow: %s on line %d is just as long and Allow wins a tie",
				quote(r.Pattern), quote(a.name.text), quote(d.Pattern), allows[n][d.Line-2].Line)
		}
	}
}

// blocksAll returns the rule that blocks "/", if a has no URL that is allowed.
func (a audience) blocksAll() (rule, bool) {
	i := slices.IndexFunc(a.rules, func(r rule) bool { return !r.Allow && matchesAll(r.spelling) })
	if i < 0 {
		return rule{}, false
	}
	if !slices.ContainsFunc(a.rules, func(r rule) bool { return r.Allow }) {
		return a.rules[i], true
	}
	_, someOpen, err := overlay.NewSide(robots.Standard, matcher(a.rules)).Find(true, time.Now().Add(time.Second))
	return a.rules[i], !someOpen && err == nil
}

// checkEveryone looks at the "*" group, and at what the named ones lack of it.
func (c *comparison) checkEveryone(everyone audience, named []audience) {
	named = slices.DeleteFunc(named, func(a audience) bool { _, all := a.blocksAll(); return all })
	if r, all := everyone.blocksAll(); all && len(named) == 0 {
		c.report(r.Line, Warning, "blocks-everything", "", "this blocks every URL for every crawler that obeys \"*\", search engines included")
		return
	} else if all {
		c.report(r.Line, Note, "blocks-everything", "", "this blocks every URL for every crawler without a group of its own")
		return
	}
	if len(named) == 0 {
		return
	}
	shared := sync.OnceValue(func() *robots.Group { return matcher(everyone.rules) })
	for _, a := range named {
		if strings.HasPrefix(a.name.text, "__usage_") { // a statement on use, not a crawler
			continue
		}
		own, kept := sync.OnceValue(func() *robots.Group { return matcher(a.rules) }), make(map[string]bool, len(a.rules))
		for _, r := range a.rules {
			kept[r.spelling] = true
		}
		for _, r := range everyone.rules {
			if !c.afford(1 + (len(a.rules)+len(everyone.rules))/1024) {
				return
			}
			if r.Allow || kept[r.spelling] {
				continue
			}
			// An Allow of its own that is more than "/" shows that the author meant it.
			if d := own().Explain(r.example()); d.Allowed && matchesAll(d.Pattern) && blocks(shared(), r) {
				c.report(a.name.line, Note, "not-inherited", "", "%s follows only its own group, so the \"*\" group's Disallow: %s (line %d) does not apply to it",
					quote(a.name.text), quote(r.Pattern), r.Line)
				break
			}
		}
	}
}
