package robots

import (
	"iter"
	"slices"
	"strings"
	"sync"
)

// A File is a parsed robots.txt. It is immutable and safe for concurrent use.
// The zero File has no rules.
type File struct {
	// sections holds the packed rules and records that stand between one run
	// of user-agent lines and the next. A group is its sections in a row, and
	// an empty string follows it. Most groups have one section; here, a and b
	// share the rule, but only a has the delay:
	//
	//	User-agent: a
	//	Crawl-delay: 5    sections[0]
	//	User-agent: b
	//	Disallow: /       sections[1]
	sections []string

	// directory holds the packed sitemaps and names. A name's number is that
	// of the first section below it.
	directory string

	dialect   Dialect
	truncated bool
}

// A Record is a line whose key is not one of RFC 9309's or Sitemap, such as
// Crawl-delay, Host or Content-Signal.
type Record struct {
	Key, Value string // as written
	Line       int
}

// Parse parses a robots.txt file. It never fails: what it cannot read, it
// skips, as crawlers do. It does not keep body.
func (d Dialect) Parse(body []byte) *File {
	p := parsers.Get().(*parser)
	defer p.release()

	inGroup := false
	for s := d.scanner(d.text(body)); s.scan(); {
		switch l := &s.line; l.Kind {
		case KindUserAgent:
			p.endSection()
			if l.StartsGroup && inGroup {
				p.sections = append(p.sections, "")
			}
			inGroup = true
			for name := range d.names(l.Value) {
				p.directory = entry{KindUserAgent, len(p.sections), name}.appendTo(p.directory)
			}
		case KindAllow, KindDisallow:
			if inGroup && l.Value != "" {
				p.section = entry{l.Kind, l.Number, l.Value}.appendTo(p.section)
			}
		case KindSitemap:
			if l.Value != "" {
				p.directory = entry{KindSitemap, l.Number, l.Value}.appendTo(p.directory)
			}
		case KindRecord:
			p.section = entry{KindRecord, l.Number, l.Key + ":" + l.Value}.appendTo(p.section)
		}
	}
	p.endSection()
	return &File{slices.Clone(p.sections), string(p.directory), d, len(body) > MaxSize}
}

// A parser is scratch space for a File's fields. Reusing it lets Parse
// allocate each of them once, at its exact size.
type parser struct {
	sections           []string
	section, directory []byte
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

func (p *parser) endSection() {
	if len(p.section) > 0 {
		p.sections = append(p.sections, string(p.section))
		p.section = p.section[:0]
	}
}

func (p *parser) release() {
	clear(p.sections)
	p.sections, p.directory = p.sections[:0], p.directory[:0]
	parsers.Put(p)
}

// For returns the rules that apply to a crawler: those of all groups with its
// name, or else with the first of its fallbacks that has a group, or else
// those of the "*" groups. The agent and the fallbacks may be tokens or whole
// User-Agent headers; see [Name].
//
// The result is never nil, and does not keep f alive.
func (f *File) For(agent string, fallbacks ...string) *Group {
	g := &Group{dialect: f.dialect}
	found := f.merge(g, agent)
	for _, fallback := range fallbacks {
		found = found || f.merge(g, fallback)
	}
	if !found {
		f.merge(g, "*")
	}
	return g
}

// merge gives g the groups that name agent, and reports whether any does.
func (f *File) merge(g *Group, agent string) bool {
	name := Standard.name(trimASCII(agent))
	sections := make([]string, 0, 8)
	next, found := 0, false
	for _, e := range unpack(f.directory) {
		if e.kind != KindUserAgent || !sameName(e.text, name) {
			continue
		}
		found = true
		// Going on from next takes a group once, however often it has the name.
		for next = max(next, e.number); next < len(f.sections) && f.sections[next] != ""; next++ {
			sections = append(sections, f.sections[next])
		}
	}
	if found {
		g.entries = strings.Join(sections, "") // a single section is shared, not copied
		g.agent = "*"
		if name != "*" {
			g.agent = strings.ToLower(name)
		}
	}
	return found
}

// Agents returns the lower-case names that have a group, "*" among them, in
// order and each once.
func (f *File) Agents() []string { return f.list(KindUserAgent, strings.ToLower) }

// Sitemaps returns the sitemap URLs as written, in order and each once.
func (f *File) Sitemaps() []string { return f.list(KindSitemap, strings.Clone) }

// list returns the distinct results of convert on the directory's entries of a kind.
func (f *File) list(kind Kind, convert func(string) string) []string {
	var list []string
	seen := map[string]bool{}
	for _, e := range unpack(f.directory) {
		if e.kind != kind {
			continue
		}
		if text := convert(e.text); !seen[text] {
			seen[text] = true
			list = append(list, text)
		}
	}
	return list
}

// Records returns every [Record] in the file, in order, in a group or not.
func (f *File) Records() iter.Seq[Record] { return records(f.sections...) }

// Truncated reports whether the file was longer than [MaxSize] and was cut.
func (f *File) Truncated() bool { return f.truncated }

// Dialect returns the dialect that the file was read in.
func (f *File) Dialect() Dialect { return f.dialect }
