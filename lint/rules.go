package lint

import (
	"strings"
	"unicode/utf8"

	"github.com/robots/robots"
)

// checkRule looks at one rule's pattern.
func (c *checker) checkRule(l robots.Line) {
	pattern := l.Value
	if pattern == "" {
		return
	}
	if len(c.groups) == 0 {
		c.report(l.Number, Error, "outside-group", "", "this rule is above every User-agent line, so it applies to no crawler")
	}
	if path, ok := pathOfURL(pattern); ok {
		c.report(l.Number, Error, "absolute-url", withValue(l, path), "a rule is a path, so the URL %s matches nothing", quote(pattern))
		return
	}
	if pattern[0] != '/' && pattern[0] != '*' {
		c.report(l.Number, Error, "no-leading-slash", slashFix(l), "%s matches nothing, as it starts with neither \"/\" nor \"*\"", quote(pattern))
		return
	}
	if strings.IndexByte(pattern, ' ') >= 0 || strings.IndexByte(pattern, '\t') >= 0 {
		c.checkSpaces(l)
	}
	if strings.IndexByte(pattern[:len(pattern)-1], '$') >= 0 {
		c.report(l.Number, Warning, "dollar-inside", "", "\"$\" ends a match only as a rule's last character; in %s it is a dollar sign, which is safer written %%24", quote(pattern))
	}
	if hasDotSegment(pattern) {
		c.report(l.Number, Warning, "dot-segment", "", "%s has a \".\" or \"..\" segment, which crawlers resolve in a URL before they match it", quote(pattern))
	}
	if utf8.RuneCountInString(pattern) < len(pattern) && utf8.ValidString(pattern) {
		encoded := robots.Google.Normalize(pattern)
		c.report(l.Number, Warning, "non-ascii-path", withValue(l, encoded), "Google encodes %s before matching, but not every crawler does; write it as %s", quote(pattern), quote(encoded))
	}
}

// pathOfURL returns the path of a pattern that is an absolute URL.
func pathOfURL(pattern string) (path string, ok bool) {
	if pattern[0] == '/' || !hasPrefixFold(pattern, "http://") && !hasPrefixFold(pattern, "https://") {
		return "", false
	}
	_, rest, _ := strings.Cut(pattern, "://")
	if i := strings.IndexAny(rest, "/?"); i >= 0 {
		return "/" + strings.TrimPrefix(rest[i:], "/"), true
	}
	return "/", true
}

// slashFix returns the line with the start that its pattern most likely lacks.
func slashFix(l robots.Line) string {
	folder, _, more := strings.Cut(l.Value, "/")
	looksLikeHost := more && strings.Index(folder, ".") > 0 || strings.HasPrefix(folder, "www.")
	switch first := l.Value[0]; {
	case strings.HasPrefix(l.Value, "./"):
		return withValue(l, l.Value[1:])
	case strings.HasPrefix(l.Value, ".."), looksLikeHost, strings.IndexByte(`:"'<\^$`, first) >= 0, first >= utf8.RuneSelf:
		return ""
	case first == '?' || first == '&' || first == '.':
		return withValue(l, "/*"+l.Value)
	}
	return withValue(l, "/"+l.Value)
}

func (c *checker) checkSpaces(l robots.Line) {
	words := strings.Fields(l.Value)
	isList := true
	for i, word := range words {
		words[i] = strings.TrimSuffix(word, ",")
		isList = isList && strings.Trim(word, "/*,") != "" && (word[0] == '/' || word[0] == '*')
	}
	if isList {
		c.report(l.Number, Error, "space-in-path", l.Key+": "+strings.Join(words, "\n"+l.Key+": "), "%s is read as one path with spaces in it; each path needs its own line", quote(l.Value))
		return
	}
	c.report(l.Number, Warning, "space-in-path", withValue(l, strings.NewReplacer(" ", "%20", "\t", "%09").Replace(l.Value)),
		"%s has a space, which a URL spells %%20; Google does not match the two", quote(l.Value))
}

func hasDotSegment(pattern string) bool {
	if strings.IndexByte(pattern, '.') < 0 && strings.IndexByte(pattern, '%') < 0 {
		return false
	}
	path, _, hasQuery := strings.Cut(robots.Standard.Normalize(pattern), "?")
	if path, anchored := strings.CutSuffix(path, "$"); (anchored || hasQuery) && (strings.HasSuffix(path, "/.") || strings.HasSuffix(path, "/..")) {
		return true // without either, "/." is the start of a name such as /.git
	}
	return strings.Contains(path, "/./") || strings.Contains(path, "/../")
}
