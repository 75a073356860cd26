package lint

import (
	"slices"
	"strings"
	"unicode"

	"github.com/robots/robots"
	"github.com/robots/robots/agents"
)

func (c *checker) checkName(l robots.Line) {
	if l.Value == "*" {
		return
	}
	google := ""
	for name := range robots.Google.Names(l.Value) {
		google = name
	}
	if token := nearToken(l.Value); token != "" {
		c.report(l.Number, Error, "misspelled-name", withValue(l, token), "no known crawler answers to %s%s; did you mean %q?", quote(l.Value), googleReads(l.Value, google), token)
		return
	}
	if google != "" && len(google) == len(l.Value) {
		return
	}

	names, reads := slices.Collect(robots.Standard.Names(l.Value)), googleReads(l.Value, google)
	switch {
	case len(names) == 0:
		c.report(l.Number, Error, "invalid-name", "", "%s names no crawler%s; a name has only letters, \"-\" and \"_\", or is just \"*\"", quote(l.Value), reads)
	case len(names) > 1:
		c.report(l.Number, Warning, "invalid-name", l.Key+": "+strings.Join(names, "\n"+l.Key+": "), "%s is a list, but a line takes one name%s", quote(l.Value), reads)
	case len(names[0]) == len(l.Value): // some real tokens have digits, and then there is nothing to mend
		c.report(l.Number, Note, "invalid-name", "", "%s has a digit, which RFC 9309 does not allow in a name%s", quote(l.Value), reads)
	case hasPrefixFold(l.Value, "Mozilla/"):
		fix := ""
		if names[0] != "mozilla" {
			fix = withValue(l, names[0])
		}
		c.report(l.Number, Warning, "invalid-name", fix, "%s is a whole User-Agent header, not a name%s", quote(l.Value), reads)
	default:
		fix := ""
		if rest := strings.TrimLeft(l.Value[min(len(names[0]), len(l.Value)):], " "); hasPrefixFold(l.Value, names[0]) && strings.IndexAny(rest, "/*") == 0 {
			fix = withValue(l, l.Value[:len(names[0])])
		}
		c.report(l.Number, Warning, "invalid-name", fix, "%s is not a valid name, which has only letters, \"-\" and \"_\"%s", quote(l.Value), reads)
	}
}

func googleReads(value, google string) string {
	switch len(google) {
	case 0:
		return " (Google reads no name)"
	case len(value):
		return ""
	}
	return " (Google reads " + quote(google) + ")"
}

// tokens holds the known tokens, and their letters for comparing.
var tokens, tokenLetters = func() (tokens, letters []string) {
	for _, a := range agents.All() {
		tokens, letters = append(tokens, a.Token), append(letters, lettersOf(a.Token))
	}
	return tokens, letters
}()

// lettersOf returns a name in lower case, without what parts its words.
func lettersOf(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r == ' ' || r >= '\u2010' && r <= '\u2015' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// nearToken returns the known token that value just misses, if any.
func nearToken(value string) string {
	if len(value) > 40 {
		return ""
	}
	letters, near := lettersOf(value), ""
	for i, token := range tokenLetters {
		// Short names, and names that start otherwise, are too often other crawlers'.
		if letters == "" || letters[0] != token[0] || letters != token && (len(token) < 6 || !withinEdits(letters, token, 1)) {
			continue
		}
		if near == "" || letters == token {
			near = tokens[i]
		}
	}
	if near == "" || strings.EqualFold(near, value) || strings.EqualFold(near, robots.Name(value)) {
		return ""
	}
	return near
}
