package lint

import (
	"strings"
	"unicode/utf8"

	"github.com/robots/robots"
)

// checkRule looks at one rule's pattern.
func (c *checker) checkRule(l robots.Line, spelling string) {
	pattern := l.Value
	if pattern == "" {
		return
	}
	if len(c.groups) == 0 {
		c.report(l.Number, Error, "outside-group", "", "this rule is above every User-agent line, so it applies to no crawler")
	}
	if path, ok := pathOfURL(pattern); ok {
		fix := ""
		if !matchesAll(path) { // which is more likely meant for another host than for this one
			fix = withValue(l, path)
		}
		c.report(l.Number, Error, "absolute-url", fix, "a rule is a path on this host, so the URL %s matches nothing; another host needs its own robots.txt", quote(pattern))
		return
	}
	if pattern[0] != '/' && pattern[0] != '*' {
		c.report(l.Number, Error, "no-leading-slash", slashFix(l), "%s matches nothing, as it starts with neither \"/\" nor \"*\"", quote(pattern))
		return
	}
	c.checkHash(l)
	if hasDotSegment(spelling) {
		c.report(l.Number, Warning, "dot-segment", "", "%s has a \".\" or \"..\" segment, which crawlers resolve in a URL before they match it", quote(pattern))
	}
	if spelling == pattern { // the rest are about bytes that would have been encoded
		return
	}
	if strings.IndexByte(pattern, ' ') >= 0 || strings.IndexByte(pattern, '\t') >= 0 {
		c.checkSpaces(l)
	}
	if strings.IndexByte(pattern[:len(pattern)-1], '$') >= 0 {
		c.report(l.Number, Warning, "dollar-inside", "", "\"$\" ends a match only as a rule's last character; in %s it is a dollar sign, which is safer written %%24", quote(pattern))
	}
	if utf8.RuneCountInString(pattern) < len(pattern) && utf8.ValidString(pattern) {
		encoded := robots.Google.Normalize(pattern)
		c.report(l.Number, Warning, "non-ascii-path", withValue(l, encoded), "Google encodes %s before matching, but not every crawler does; write it as %s", quote(pattern), quote(encoded))
	}
}

// matchesAll reports whether a pattern is like "/" or "/*".
func matchesAll(pattern string) bool {
	return strings.Trim(strings.TrimPrefix(pattern, "/"), "*") == ""
}

// checkHash finds a '#' that looks like a part of the path, but starts a comment.
func (c *checker) checkHash(l robots.Line) {
	content, comment, ok := strings.Cut(l.Text, "#")
	if !ok || !strings.HasSuffix(content, l.Value) || comment != "" && isBlank(comment[0]) {
		return
	}
	severity := Warning
	if matchesAll(l.Value) {
		severity = Error
	}
	c.report(l.Number, severity, "hash-in-path", "", "\"#\" starts a comment, so this rule is just %s; crawlers never see a URL's fragment", quote(l.Value))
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
	fix := withValue(l, strings.NewReplacer(" ", "%20", "\t", "%09").Replace(l.Value))
	if strings.Contains(l.Value, "/ ") || strings.Contains(l.Value, "* ") || strings.Contains(l.Value, " *") {
		fix = "" // more likely a slip than a part of a name
	}
	c.report(l.Number, Warning, "space-in-path", fix,
		"%s has a space, which a URL spells %%20; Google does not match the two", quote(l.Value))
}

func hasDotSegment(spelling string) bool {
	if strings.IndexByte(spelling, '.') < 0 {
		return false
	}
	path, _, hasQuery := strings.Cut(spelling, "?")
	if path, anchored := strings.CutSuffix(path, "$"); (anchored || hasQuery) && (strings.HasSuffix(path, "/.") || strings.HasSuffix(path, "/..")) {
		return true // without either, "/." is the start of a name such as /.git
	}
	return strings.Contains(path, "/./") || strings.Contains(path, "/../")
}
