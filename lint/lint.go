// Package lint finds what is wrong or surprising in a robots.txt file.
//
// It reads the file with the parser's own scanner and matcher, so it cannot
// disagree with them. docs/lint-codes.md lists what it finds.
package lint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/robots/robots"
)

// A Finding is one fault or surprise.
type Finding struct {
	Line     int    // counts from 1; a finding on the whole file is on line 1
	Code     string // stable, such as "fused-groups"
	Severity Severity
	Message  string // text from the file is quoted, so it is safe to print
	Fix      string // the line or lines to write instead, if that is clear; not quoted
}

// A Severity says how much a [Finding] matters.
type Severity string

// The severities.
const (
	Error   Severity = "error"   // the file does not do what its author meant
	Warning Severity = "warning" // crawlers disagree
	Note    Severity = "note"    // worth knowing
)

// Check returns the findings in body, ordered by line. A clean file has none.
// Body may be longer than [robots.MaxSize], to learn which rules are lost.
func Check(body []byte) []Finding {
	c := &checker{seen: map[string]bool{}}
	if !c.checkFormat(body) {
		return c.findings
	}
	spare := rulePool.Get().(*[]rule)
	c.rules = *spare
	defer func() {
		clear(c.rules)
		*spare = c.rules[:0]
		rulePool.Put(spare)
	}()
	for l := range robots.Standard.Lines(body) {
		c.checkLine(l)
	}
	if c.directives == 0 && len(c.findings) > 10 {
		return []Finding{{1, "no-directives", Error, "this is not a robots.txt: no line in it is a directive, so it blocks nothing", ""}}
	}
	c.checkSize(body)
	c.checkGroups()
	slices.SortStableFunc(c.findings, func(a, b Finding) int { return a.Line - b.Line })
	return c.findings
}

// rulePool spares each check its largest allocation.
var rulePool = sync.Pool{New: func() any { return new([]rule) }}

type checker struct {
	findings   []Finding
	lastLine   int
	groups     []*group
	rules      []rule          // of all the groups, which each have a part
	inHTML     bool            // whether markup has begun
	directives int             // how many lines have a key that crawlers know
	seen       map[string]bool // what is reported once per file
}

func (c *checker) report(line int, severity Severity, code, fix, format string, args ...any) {
	c.findings = append(c.findings, Finding{line, code, severity, fmt.Sprintf(format, args...), fix})
}

// first reports whether this is the first time that it is asked about topic.
func (c *checker) first(topic string) bool {
	seen := c.seen[topic]
	c.seen[topic] = true
	return !seen
}

// quote makes text from the file short and safe for a message.
func quote(s string) string {
	const most = 80
	if len(s) > most {
		return strconv.Quote(strings.ToValidUTF8(s[:most], "")) + "..."
	}
	return strconv.Quote(s)
}

// withValue returns l's text with another value, keeping its comment.
func withValue(l robots.Line, value string) string {
	keyEnd := strings.Index(l.Text, l.Key) + len(l.Key)
	return l.Text[:keyEnd] + strings.Replace(l.Text[keyEnd:], l.Value, value, 1)
}

// rewritten returns l as a tidy line with the given key, keeping its comment.
func rewritten(l robots.Line, key string) string {
	line := strings.TrimSpace(key + ": " + l.Value)
	if _, comment, ok := strings.Cut(l.Text, "#"); ok {
		line += " #" + comment
	}
	return line
}

// withinEdits reports whether at most n bytes must be added, dropped, changed
// or swapped with their neighbour to turn a into b.
func withinEdits(a, b string, n int) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	switch {
	case a == "" || b == "":
		return len(a)+len(b) <= n
	case n == 0 || max(len(a)-len(b), len(b)-len(a)) > n:
		return false
	}
	return withinEdits(a[1:], b[1:], n-1) || withinEdits(a[1:], b, n-1) || withinEdits(a, b[1:], n-1) ||
		len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] && withinEdits(a[2:], b[2:], n-1)
}
