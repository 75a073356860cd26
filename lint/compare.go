package lint

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/overlay"
)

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
	// Most Disallows have no Allow of their length that starts as they do.
	var lengths [256]uint64
	starts := func(r rule) uint64 {
		if len(r.spelling) < 2 || r.spelling[0] == '*' || r.spelling[1] == '*' || r.spelling[1] == '$' {
			return math.MaxUint64
		}
		return 1 << (r.spelling[1] % 64)
	}
	if len(a.rules) < 2 {
		return
	}
	for _, r := range a.rules {
		if r.Allow {
			lengths[len(r.spelling)%len(lengths)] |= starts(r)
		}
	}
	mayTie := func(r rule) bool { return !r.Allow && lengths[len(r.spelling)%len(lengths)]&starts(r) != 0 }
	if !slices.ContainsFunc(a.rules, mayTie) {
		return
	}
	allows := map[int][]rule{}
	for _, r := range a.allows() {
		allows[len(r.spelling)] = append(allows[len(r.spelling)], r)
	}
	matchers := map[int]*robots.Group{}
	for _, r := range a.rules {
		n := len(r.spelling)
		if !mayTie(r) || allows[n] == nil || c.reported[r.Line] || !c.afford(1+len(allows[n])/64) {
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

// blocksAll returns a rule that matches everything, if a has no URL that is allowed.
func (a audience) blocksAll() (rule, bool) {
	i := slices.IndexFunc(a.rules, func(r rule) bool { return !r.Allow && matchesAll(r.spelling) })
	if i < 0 {
		return rule{}, false
	}
	if !slices.ContainsFunc(a.rules, func(r rule) bool { return r.Allow }) {
		return a.rules[i], true
	}
	g := matcher(a.rules)
	if slices.ContainsFunc(a.rules, func(r rule) bool { return r.Allow && prevails(g, r) }) {
		return rule{}, false // which spares most files the search
	}
	_, someOpen, err := overlay.NewSide(robots.Standard, g).Find(true, time.Now().Add(time.Second))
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
	allows := everyone.allows() // only these can keep a Disallow from blocking
	for _, a := range named {
		if strings.HasPrefix(a.name.text, "__usage_") { // a statement on use, not a crawler
			continue
		}
		i := slices.IndexFunc(everyone.rules, c.lackedBy(a, allows))
		if i >= 0 {
			c.report(a.name.line, Note, "not-inherited", "", "%s follows only its own group, so the \"*\" group's Disallow: %s (line %d) does not apply to it",
				quote(a.name.text), quote(everyone.rules[i].Pattern), everyone.rules[i].Line)
		}
		if c.budget < 0 {
			return
		}
	}
}

// lackedBy returns a test for a Disallow that blocks something, in spite of
// allows, which is open to a by default.
func (c *comparison) lackedBy(a audience, allows []rule) func(rule) bool {
	var own *robots.Group
	kept := make(map[string]bool, len(a.rules))
	for _, r := range a.rules {
		kept[r.spelling] = true
	}
	return func(r rule) bool {
		if !c.afford(1+len(a.rules)/1024) || r.Allow || kept[r.spelling] {
			return false
		}
		if own == nil {
			own = matcher(a.rules)
		}
		// An Allow of its own that is more than "/" shows that the author meant it.
		d := own.Explain(r.example())
		return d.Allowed && matchesAll(d.Pattern) && c.afford(len(allows)/8) && prevails(matcher(append(allows, r)), r)
	}
}

func (a audience) allows() (allows []rule) {
	for _, r := range a.rules {
		if r.Allow {
			allows = append(allows, r)
		}
	}
	return allows
}
