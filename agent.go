package robots

import (
	"iter"
	"slices"
	"strings"
)

// Name returns the lower-case name by which files address a crawler, given
// its token or its whole User-Agent header: "acornbot" for "AcornBot/1.2" and
// for "Mozilla/5.0 (compatible; AcornBot/1.2)". It returns "mozilla" for the
// header of a common browser, and "" if agent starts with no name.
func Name(agent string) string { return strings.ToLower(Standard.name(trimASCII(agent))) }

// Names returns the lower-case names that a user-agent line with the given
// value addresses. "*" stands for every crawler.
func (d Dialect) Names(value string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range d.names(value) {
			if !yield(strings.ToLower(name)) {
				return
			}
		}
	}
}

// names is Names, with the names as they are written.
func (d Dialect) names(value string) iter.Seq[string] {
	return func(yield func(string) bool) {
		name := d.name(value)
		if len(name) == len(value) || d == Google || isHeader(value) { // not a list
			_ = name != "" && yield(name)
			return
		}
		for part := range strings.SplitSeq(value, ",") {
			if name := d.name(strings.TrimFunc(part, isPastedSpace)); name != "" && !yield(name) {
				return
			}
		}
	}
}

// name returns the one name in a trimmed value, as it is written.
func (d Dialect) name(value string) string {
	switch {
	case value != "" && value[0] == '*' && (len(value) == 1 || isSpace(value[1])):
		return "*"
	case d != Google && isHeader(value):
		return headerName(value)
	}
	return d.token(value)
}

// token returns the leading run of s that can be part of a name.
func (d Dialect) token(s string) string {
	allowed := inToken
	if d != Google {
		allowed |= digit
	}
	for i := range len(s) {
		if classes[s[i]]&allowed == 0 {
			return s[:i]
		}
	}
	return s
}

func isHeader(value string) bool { return hasPrefixFold(value, "mozilla/") }

// headerName finds the crawler in a browser-style User-Agent header.
func headerName(header string) string {
	const marker = "compatible;"
	for i := range len(header) {
		if hasPrefixFold(header[i:], marker) {
			if name := Standard.token(strings.TrimLeft(header[i+len(marker):], " ")); isCrawler(name) {
				return name
			}
		}
	}
	for i := range len(header) {
		if c := header[i]; c == ' ' || c == '(' || c == ';' {
			name := Standard.token(header[i+1:])
			version, ok := strings.CutPrefix(header[i+1+len(name):], "/")
			if ok && version != "" && isDigit(version[0]) && isCrawler(name) {
				return name
			}
		}
	}
	return "mozilla"
}

// browserNames are the products that browsers list in their headers.
var browserNames = strings.Fields("applewebkit chrome edg firefox gecko mobile msie safari trident version")

func isCrawler(name string) bool {
	return name != "" && !slices.ContainsFunc(browserNames, func(b string) bool { return sameName(b, name) })
}

// sameName reports whether two names are equal but for case. Names are ASCII,
// so their lengths settle most comparisons.
func sameName(a, b string) bool { return len(a) == len(b) && strings.EqualFold(a, b) }
