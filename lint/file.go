package lint

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/robots/robots"
)

// checkFormat looks at what sort of file body is, and reports whether its
// lines are worth checking one by one.
func (c *checker) checkFormat(body []byte) bool {
	trimmed := bytes.TrimLeft(body, " \t\r\n")
	start := string(trimmed[:min(len(trimmed), 256)])
	switch {
	case strings.HasPrefix(start, "\x1F\x8B"):
		c.report(1, Error, "not-text", "", "the file is compressed with gzip, so crawlers find no rules in it")
	case strings.HasPrefix(start, `{\rtf`):
		c.report(1, Error, "not-text", "", "the file is in Rich Text Format; save it as plain UTF-8 text")
	case strings.Contains(start, "\x00\x00\x00") && !hasGroup(body):
		c.report(1, Error, "not-text", "", "the file is binary or UTF-32, so crawlers find no rules in it; save it as plain UTF-8 text")
	case strings.HasPrefix(start, "{") && json.Valid(body):
		c.report(1, Error, "no-directives", "", "this is JSON, not a robots.txt; it blocks nothing")
	case bytes.HasPrefix(body, []byte("\xFF\xFE")), bytes.HasPrefix(body, []byte("\xFE\xFF")):
		c.report(1, Error, "utf-16", "", "the file is UTF-16, so Google finds no rules in it; save it as UTF-8")
		return true
	case strings.Count(start, "\x00") > len(start)/4 && !hasGroup(body):
		c.report(1, Error, "utf-16", "", "the file looks like UTF-16 without a byte order mark, so crawlers find no rules in it; save it as UTF-8")
	case isPage(start) || isMarkup(start) && (!hasGroup(body) || bytes.Contains(body, []byte("</html>"))):
		effect := "it blocks nothing"
		if hasGroup(body) {
			effect = "crawlers obey only the lines in it that look like rules"
		}
		c.report(1, Error, "html", "", "this is an HTML or XML page, not a robots.txt; %s", effect)
	default:
		return true
	}
	return false
}

func hasGroup(body []byte) bool { return len(robots.Parse(body).Agents()) > 0 }

// isMarkup reports whether text starts with a tag, and not with a drawing.
func isMarkup(text string) bool {
	tag, ok := strings.CutPrefix(strings.TrimLeft(text, "\uFEFF \t\r\n"), "<")
	return ok && tag != "" && ('a' <= tag[0]|0x20 && tag[0]|0x20 <= 'z' || strings.IndexByte("!?/", tag[0]) >= 0)
}

// isPage reports whether text starts with markup that has a page's own tags.
func isPage(text string) bool {
	if !isMarkup(text) {
		return false
	}
	text = strings.ToLower(text[:min(len(text), 256)])
	return strings.Contains(text, "<!doctype") || strings.Contains(text, "<html") || strings.Contains(text, "<head") || strings.Contains(text, "<body")
}

// checkEncoding reports the first rule, and the first other line, that is not UTF-8.
func (c *checker) checkEncoding(l robots.Line) {
	switch {
	case utf8.ValidString(l.Text):
	case isRule(l) && !utf8.ValidString(l.Value):
		if c.first("not-utf-8 rule") {
			c.report(l.Number, Error, "not-utf-8", "", "the rule %s is not UTF-8, so it misses URLs that are; save the file as UTF-8", quote(l.Value))
		}
	case c.first("not-utf-8"):
		c.report(l.Number, Warning, "not-utf-8", "", "the line is not UTF-8, which makes some parsers reject the whole file; save it as UTF-8")
	}
}

// checkSize says which rules lie beyond the limit.
func (c *checker) checkSize(body []byte) {
	if len(body) <= robots.MaxSize {
		return
	}
	lost, number := 0, c.lastLine
	var first robots.Line
	for rest := afterLimit(body); len(rest) > 0; rest = afterLimit(rest) {
		offset := number
		for l := range robots.Standard.Lines(rest) {
			if number = offset + l.Number; isRule(l) && l.Value != "" {
				if lost++; lost == 1 {
					first, first.Number = l, number
				}
			}
		}
	}
	const message = "the file is over 500 KiB, so crawlers ignore this line and all that follow"
	if lost == 0 || len(body) == robots.MaxSize+1 { // where reading stops, so the rest is unknown
		c.report(c.lastLine+1, Error, "too-large", "", message)
		return
	}
	c.report(c.lastLine+1, Error, "too-large", "", message+"; rules lost: %d, starting with %s on line %d", lost, quote(first.Text), first.Number)
}

// afterLimit returns what the parser drops of body.
func afterLimit(body []byte) []byte {
	if len(body) <= robots.MaxSize {
		return nil
	}
	end := bytes.LastIndexAny(body[:robots.MaxSize], "\r\n")
	if end < 0 {
		return body[robots.MaxSize:]
	}
	if bytes.HasPrefix(body[end:], []byte("\r\n")) {
		end++
	}
	return body[end+1:]
}
