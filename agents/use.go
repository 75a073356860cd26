package agents

import (
	"strings"

	"github.com/robots/robots"
)

// A Use is something that may be done with a page once it is fetched. A key
// that this package does not know is its own Use, in lower case.
type Use string

// The uses that the drafts share, under their several keys.
const (
	Training Use = "training" // ai-train, train-ai, __usage_ai-training
	Input    Use = "input"    // ai-input, ai-use: feeding a page to a model for an answer
	Search   Use = "search"
)

var uses = map[string]Use{"ai-train": Training, "train-ai": Training, "ai-input": Input, "ai-use": Input}

// An Answer is what a file says about a [Use].
type Answer uint8

// The answers. Where statements disagree, the later of these wins.
const (
	NotStated Answer = iota
	Yes
	No
)

var answers = map[string]Answer{"yes": Yes, "y": Yes, "no": No, "n": No}

// String returns "yes", "no" or "not stated".
func (a Answer) String() string {
	switch a {
	case Yes:
		return "yes"
	case No:
		return "no"
	}
	return "not stated"
}

// A Preference is an [Answer] and where it stands. The zero value is "not stated".
type Preference struct {
	Answer Answer
	Source string // "Content-Signal", "Content-Usage" or "__usage_ai-training"
	Line   int    // 0 if the answer is that no rule of __usage_ai-training matches
}

const (
	contentSignal = "Content-Signal"
	contentUsage  = "Content-Usage"
	trainingGroup = "__usage_ai-training"
)

// Preferences returns what f says to a about the use of url. A Use that is not
// in the map is not stated. None of this changes whether url may be fetched,
// and none of it is a finished standard.
//
// Content-Signal and Content-Usage count in a's group only. Among the lines of
// one kind the longest matching path wins, and then "no". Among kinds, "no" wins.
func (a Agent) Preferences(f *robots.File, url string) map[Use]Preference {
	g := a.Group(f)
	all := preferences{}
	all.merge(stated(f.Dialect(), g, contentSignal, url))
	if g.Allowed(url) { // the draft gives a disallowed URL no preference
		all.merge(stated(f.Dialect(), g, contentUsage, url))
	}
	if training := f.For(trainingGroup); training.Agent() == trainingGroup {
		d := training.Explain(url)
		all.add(Training, Preference{map[bool]Answer{true: Yes, false: No}[d.Allowed], trainingGroup, d.Line})
	}
	return all
}

type preferences map[Use]Preference

func (all preferences) add(use Use, p Preference) {
	if p.Answer > all[use].Answer {
		all[use] = p
	}
}

func (all preferences) merge(more preferences) {
	for use, p := range more {
		all.add(use, p)
	}
}

// stated returns what g's records with the given key say about url.
func stated(d robots.Dialect, g *robots.Group, key, url string) preferences {
	all, lengths, longest := preferences{}, map[Use]int{}, 0
	for record := range g.Records() {
		if !strings.EqualFold(record.Key, key) {
			continue
		}
		path, list := cutPath(record.Value)
		if path != "" && !d.Match(path, url) {
			continue
		}
		length := len(d.Normalize(path))
		longest = max(longest, length)
		for item := range strings.SplitSeq(strings.ToLower(list), ",") {
			item, _, _ = strings.Cut(item, ";") // parameters
			name, value, _ := strings.Cut(item, "=")
			name, answer := strings.TrimSpace(name), answers[strings.TrimSpace(value)]
			use, known := uses[name]
			if !known {
				use = Use(name)
			}
			if answer == NotStated || length < lengths[use] {
				continue
			}
			if length > lengths[use] {
				delete(all, use)
			}
			lengths[use] = length
			all.add(use, Preference{answer, key, record.Line})
		}
	}
	// A Content-Usage line with a longer path replaces the others whole, while
	// a key that a Content-Signal line leaves out says nothing.
	for use := range all {
		if key == contentUsage && lengths[use] < longest {
			delete(all, use)
		}
	}
	return all
}

// cutPath splits a value such as "/blog/ train-ai=n". The path is optional.
func cutPath(value string) (path, list string) {
	if !strings.HasPrefix(value, "/") && !strings.HasPrefix(value, "*") {
		return "", value
	}
	if i := strings.IndexAny(value, " \t"); i >= 0 {
		return value[:i], value[i:]
	}
	return value, ""
}
