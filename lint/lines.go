package lint

import (
	"net/url"
	"slices"
	"strings"

	"github.com/robots/robots"
)

var (
	properKeys = [robots.KindRecord + 1]string{
		robots.KindUserAgent: "User-agent", robots.KindAllow: "Allow", robots.KindDisallow: "Disallow", robots.KindSitemap: "Sitemap",
	}

	// ignoredKeys are used by some crawlers, but not by Google.
	ignoredKeys = strings.Fields("crawl-delay noindex nofollow noarchive host request-rate visit-time clean-param")

	// usageKeys state preferences or terms, and are not meant to affect crawling.
	usageKeys = strings.Fields("content-signal content-usage license")

	// likelyKeys are those that a mistyped key may have meant.
	likelyKeys = strings.Fields("Disallow Allow User-agent Sitemap Crawl-delay Content-Signal Content-Usage")
)

// garbledMark is a UTF-8 byte order mark, read as Latin-1 and saved as UTF-8.
const garbledMark = "ï»¿"

func isRule(l robots.Line) bool { return l.Kind == robots.KindAllow || l.Kind == robots.KindDisallow }

func (c *checker) checkLine(l robots.Line) {
	c.lastLine = l.Number
	spelling := ""
	if isRule(l) {
		spelling = robots.Standard.Normalize(l.Value)
	}
	c.addToGroup(l, spelling)
	if l.Kind == robots.KindSkipped || l.Kind == robots.KindRecord && !isIgnored(l.Key) && !isUsage(l.Key) {
		if !c.inHTML && isMarkup(l.Text) {
			c.inHTML = true
			c.report(l.Number, Error, "html", "", "HTML starts here, and crawlers skip it; from here on only the directives were checked")
		}
		if c.inHTML {
			return
		}
	} else if l.Kind != robots.KindBlank {
		c.directives++
	}
	c.checkEncoding(l)
	if l.Forgiven&robots.CutLine != 0 {
		c.report(l.Number, Error, "cut-line", "", "crawlers ignore the rest of this line, after a NUL byte or its first 16,663 bytes")
	}
	if rest, ok := strings.CutPrefix(l.Text, garbledMark); ok {
		if rest = strings.TrimSpace(rest); rest != "" && rest[0] != '#' { // else nothing is lost
			c.report(l.Number, Error, "garbled-mark", rest, "the line starts with %q, a byte order mark that was converted twice, so crawlers skip it", garbledMark)
		}
		return
	}
	if l.Kind == robots.KindBlank || c.checkSyntax(l) {
		return
	}
	switch l.Kind {
	case robots.KindUserAgent:
		c.checkName(l)
	case robots.KindAllow, robots.KindDisallow:
		c.checkRule(l, spelling)
	case robots.KindSitemap:
		c.checkSitemap(l)
	case robots.KindRecord:
		c.checkRecord(l)
	}
}

// checkSyntax looks at how a line is put together, and reports whether it is
// too broken for its value to be worth a look.
func (c *checker) checkSyntax(l robots.Line) (broken bool) {
	proper := properKeys[l.Kind]
	if (proper == "" || l.Forgiven != 0) && c.checkColon(l) {
		return true
	}
	if l.Kind == robots.KindSkipped {
		c.reportProse(l)
		return true
	}
	if i := secondKey(l.Value); i >= 0 && (proper != "" || isIgnored(l.Key)) {
		fix := strings.TrimLeft(l.Text[strings.Index(l.Text, l.Key)+len(l.Key):], ": \t")
		if i > 0 {
			fix = splitDirectives(l.Key, l.Value)
		}
		c.report(l.Number, Error, "two-directives", fix, "%s is read as part of the %s value; each directive needs its own line", quote(l.Value[i:]), quote(l.Key))
		return true
	}
	if proper == "" {
		return false
	}
	if l.Forgiven&robots.MisspelledKey != 0 {
		c.report(l.Number, Warning, "misspelled-key", rewritten(l, proper), "Google reads %s as %q, but strict parsers skip the line", quote(l.Key), proper)
	}
	c.checkForgiven(l, proper)
	return false
}

func (c *checker) checkForgiven(l robots.Line, key string) {
	if l.Forgiven&robots.MissingColon != 0 {
		c.report(l.Number, Warning, "missing-colon", rewritten(l, key), "there is no colon after %s, so strict parsers skip the line", quote(l.Key))
	}
	if l.Forgiven&robots.UnicodeSpace != 0 {
		c.report(l.Number, Warning, "unicode-space", rewritten(l, key), "%s has an invisible or non-ASCII space, which Google takes as part of the key or value", quote(l.Text))
	}
}

// checkColon reports a known key that something other than a colon follows.
func (c *checker) checkColon(l robots.Line) (reported bool) {
	text := strings.TrimSpace(l.Text)
	for _, key := range likelyKeys {
		if !hasPrefixFold(text, key) {
			continue
		}
		rest := strings.TrimLeft(text[len(key):], " \t")
		if value, ok := strings.CutPrefix(rest, "："); ok {
			c.report(l.Number, Error, "full-width-colon", key+": "+strings.TrimSpace(value), "the colon after %q is the full-width \"：\", which crawlers do not take for one", key)
			return true
		}
		value := strings.TrimLeft(rest, ";= \t")
		misread := l.Kind == robots.KindSkipped || len(l.Key) > len(key)
		if misread && (strings.HasPrefix(value, "/") || strings.HasPrefix(value, "*") || hasPrefixFold(value, "http")) {
			c.report(l.Number, Error, "missing-colon", key+": "+value, "there is no colon after %q, so crawlers skip or misread the line", key)
			return true
		}
	}
	return false
}

func (c *checker) reportProse(l robots.Line) {
	text, fix := strings.TrimSpace(l.Text), "# "+l.Text
	switch {
	case hasPrefixFold(text, "http") && strings.Contains(strings.ToLower(text), "sitemap"):
		fix = "Sitemap: " + text
	case strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "//"):
		fix = "" // a path, but to allow or to disallow?
	}
	c.report(l.Number, Error, "not-a-directive", fix, "%s is neither a directive nor a comment, so crawlers skip it", quote(text))
}

// secondKey returns where a known key and its colon start inside a value, or -1.
func secondKey(value string) int {
	for end := 0; ; end++ {
		colon := strings.IndexByte(value[end:], ':')
		if colon < 0 {
			return -1
		}
		end += colon
		for _, key := range likelyKeys {
			start := end - len(key)
			if start < 0 || !hasPrefixFold(value[start:], key) {
				continue
			}
			// A path such as /wiki/Sitemap:Help may have one by chance.
			if start == 0 || isBlank(value[start-1]) || end+1 < len(value) && (isBlank(value[end+1]) || value[end+1] == '/') ||
				end+1 == len(value) && !strings.HasPrefix(value, "/") {
				return start
			}
		}
	}
}

// splitDirectives gives each directive in a value its own line.
func splitDirectives(key, value string) string {
	lines := []string{key + ":"}
	for i := secondKey(value); i >= 0; i = secondKey(value) {
		lines[len(lines)-1] += strings.TrimRight(" "+strings.TrimSpace(value[:i]), " ")
		key, value, _ = strings.Cut(value[i:], ":")
		lines = append(lines, key+":")
	}
	return strings.Join(lines, "\n") + strings.TrimRight(" "+strings.TrimSpace(value), " ")
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

func isUsage(key string) bool { return slices.Contains(usageKeys, strings.ToLower(key)) }

func isIgnored(key string) bool {
	key = strings.ToLower(key)
	return slices.Contains(ignoredKeys, key) || strings.HasPrefix(key, "acap-")
}

func (c *checker) checkSitemap(l robots.Line) {
	origin := l.Value
	if scheme, rest, ok := strings.Cut(l.Value, "://"); ok {
		host, _, _ := strings.Cut(rest, "/") // net/url rejects paths that servers accept
		origin = scheme + "://" + host
	}
	if u, err := url.Parse(origin); l.Value != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
		c.report(l.Number, Error, "relative-sitemap", "", "a sitemap needs a full URL, with https:// and the host, not %s", quote(l.Value))
	}
}

func (c *checker) checkRecord(l robots.Line) {
	key := strings.ToLower(l.Key)
	switch {
	case isUsage(key):
		c.checkForgiven(l, l.Key)
		if key != "license" {
			c.checkUsage(l)
		}
	case isIgnored(key):
		c.checkForgiven(l, l.Key)
		if key == "crawl-delay" {
			c.checkDelay(l)
		}
		if c.first("ignored " + key) {
			c.report(l.Number, Note, "ignored-record", "", "Google ignores %s lines", quote(l.Key))
		}
	default:
		c.checkUnknownKey(l, key)
	}
}

// checkUsage finds a statement on use that would be lost.
func (c *checker) checkUsage(l robots.Line) {
	for item := range strings.SplitSeq(l.Value, ",") {
		item, _, _ = strings.Cut(item, ";") // parameters
		if words := strings.Fields(item); len(words) > 0 && strings.IndexAny(words[0], "/*") == 0 {
			item = strings.Join(words[1:], " ") // after the path
		}
		if _, value, _ := strings.Cut(strings.ToLower(item), "="); strings.Contains(value, "=") || slices.Contains([]string{"true", "false", "0", "1"}, strings.TrimSpace(value)) {
			c.report(l.Number, Error, "bad-usage", "", "%s states nothing; part the keys with commas, and answer each with yes or no (y or n in Content-Usage)", quote(strings.TrimSpace(item)))
			return
		}
	}
	if len(c.groups) == 0 {
		c.report(l.Number, Note, "outside-group", "", "this %s is above every User-agent line, so it is in no crawler's group", quote(l.Key))
	}
}

func (c *checker) checkDelay(l robots.Line) {
	if _, ok := robots.Parse([]byte("User-agent: *\nCrawl-delay:" + l.Value)).For("*").CrawlDelay(); !ok {
		c.report(l.Number, Error, "bad-delay", "", "a Crawl-delay is a number of seconds, such as 5 or 0.5, not %s", quote(l.Value))
	} else if len(c.groups) == 0 {
		c.report(l.Number, Error, "outside-group", "", "this Crawl-delay is above every User-agent line, so it applies to no crawler")
	}
}

func (c *checker) checkUnknownKey(l robots.Line, key string) {
	if strings.HasPrefix(key, "allow") && l.Forgiven&robots.MissingColon == 0 {
		c.report(l.Number, Warning, "misspelled-key", rewritten(l, "Allow"), "Google reads %s as \"Allow\", but other parsers skip the line", quote(l.Key))
		return
	}
	ascii := strings.TrimFunc(key, func(r rune) bool { return r < 'a' || r > 'z' })
	for _, likely := range likelyKeys {
		if withinEdits(ascii, strings.ToLower(likely), min(2, len(likely)/4)) {
			c.report(l.Number, Error, "unknown-key", rewritten(l, likely), "crawlers skip the unknown key %s; did you mean %q?", quote(l.Key), likely)
			return
		}
	}
	if l.Forgiven&robots.MissingColon != 0 || strings.Trim(key, "abcdefghijklmnopqrstuvwxyz0123456789_-") != "" || strings.HasPrefix(l.Value, "//") {
		c.reportProse(l)
		return
	}
	c.report(l.Number, Warning, "unknown-key", "", "%s is not a known key, so most crawlers skip the line", quote(l.Key))
}
