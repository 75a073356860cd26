// Package agents knows the well-known search and AI crawlers, and answers what
// a robots.txt says to them: whether they may crawl, and whether what they
// find may be used for AI.
//
// The table repeats what operators say of their own crawlers, as of January
// 2027. It does not say what the crawlers really do.
package agents

import (
	"slices"
	"strings"

	"github.com/robots/robots"
)

// An Agent is a token that an operator documents for robots.txt.
type Agent struct {
	Token       string
	Operator    string
	Purpose     Purpose
	Fallbacks   []string // tokens whose groups apply, in order, if none names Token
	IgnoresStar bool     // whether the "*" group does not apply
	Control     bool     // whether Token fetches nothing, and only controls how other crawlers' finds are used
	Obeys       Obeys    // empty for a control token
	Page        string   // the operator's own, if there is one
	SecondHand  bool     // whether some of this was not seen on that page
}

// A Purpose is what an operator says that a token is for.
type Purpose string

// The purposes.
const (
	ForSearch      Purpose = "search"
	ForTraining    Purpose = "AI training"
	ForAnswers     Purpose = "AI answers"
	ForUserRequest Purpose = "user request"
	ForAds         Purpose = "ads"
	ForCorpus      Purpose = "open corpus"
	ForOther       Purpose = "other"
)

// Obeys is an operator's word on whether a crawler obeys robots.txt.
type Obeys string

// What operators say.
const (
	ObeysYes      Obeys = "yes"
	ObeysMayNot   Obeys = "may not"
	ObeysUnstated Obeys = "not stated"
)

// All returns the known agents, by operator.
func All() []Agent {
	all := make([]Agent, len(table))
	for i, a := range table {
		all[i] = a.clone()
	}
	return all
}

// Lookup returns the agent with the given token or User-Agent header. If it is
// not known, the result stands for a crawler with that name and no fallbacks.
func Lookup(agent string) (a Agent, known bool) {
	name := robots.Name(agent)
	for _, a := range table {
		if strings.EqualFold(a.Token, name) {
			return a.clone(), true
		}
	}
	return Agent{Token: agent, Obeys: ObeysUnstated}, false
}

func (a Agent) clone() Agent {
	a.Fallbacks = slices.Clone(a.Fallbacks)
	return a
}

// Group returns the rules that a follows in f, as its operator documents.
func (a Agent) Group(f *robots.File) *robots.Group {
	g := f.For(a.Token, a.Fallbacks...)
	if a.IgnoresStar && g.Agent() == "*" {
		return f.Dialect().Parse(nil).For(a.Token)
	}
	return g
}
