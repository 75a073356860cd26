package main

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/agents"
)

var checkCommand = command{
	name: "check", args: "SOURCE [URL...]", summary: "may a crawler fetch these URLs?",
	help: `Check prints each URL's verdict, the line that decided, and the group that applied.
URLs are absolute, or paths that start with /. With none given, they are read
from standard input, one a line.

With a site or nothing as SOURCE, each absolute URL is judged by its own site's
robots.txt, and a path by that of the first URL:

  robots check -agent GPTBot robots.txt /news/ https://example.com/shop
  robots check -agent GPTBot https://example.com/a https://example.org/b
  robots check -agent GPTBot -urls sitemap.xml robots.txt`,
	flags: func(a *app, flags *flag.FlagSet) {
		a.agentFlag(flags, "the crawler's token or User-Agent header (default *); a known `name` gets its documented fallbacks")
		a.dialectFlag(flags)
		a.urlsFlag(flags)
	},
	run: (*app).check,
}

func (a *app) check(args []string) error {
	if len(args) == 0 || isSite(args[0]) {
		return a.checkSites(args)
	}
	list := a.urls
	if list == "" && len(args) == 1 {
		list = "-"
	}
	file, err := a.load(args[0])
	if err != nil {
		return err
	}
	if list == "-" && isTerminal(a.stdin) && isTerminal(a.stderr) {
		a.warn("reading URLs from standard input, one a line")
	}
	a.stdin = flushingReader{a.stdin, a}
	j, report := a.newJudge("", file), a.newCheckReport()
	for url, err := range a.listURLs(args[1:], list) {
		report.add(j, url, err)
	}
	return report.end()
}

// A flushingReader shows the answers so far before it waits for more input.
type flushingReader struct {
	io.Reader
	app *app
}

func (r flushingReader) Read(p []byte) (int, error) {
	if err := r.app.stdout.Flush(); err != nil {
		return 0, io.EOF // run reports it
	}
	return r.Reader.Read(p)
}

// A judge holds one file's rules for the agent.
type judge struct {
	site  string        // the file's URL, if it was fetched
	group *robots.Group // nil if the site is unreachable
	name  string        // of the group
	note  string        // why that group, where it is not plain
}

func (a *app) newJudge(site string, file *robots.File) *judge {
	agent, _ := agents.Lookup(a.agent)
	j := &judge{site: site, group: agent.Group(file)}
	j.name = j.group.Agent()
	switch own := robots.Name(a.agent); {
	case j.name != own && j.name != "" && j.name != "*":
		j.note = agent.Token + "'s documented fallback"
	case j.name == "" && agent.IgnoresStar:
		j.note = agent.Token + " ignores *"
	case a.dialect == robots.Google && strings.ContainsAny(own, "0123456789"):
		j.note = fmt.Sprintf("Google cannot see the name %q in a file, as it stops reading at a digit", own)
	case agent.Control:
		j.note = agent.Token + " controls use, and fetches nothing"
	}
	return j
}

// An outcome is what the URLs that one rule decides have in common.
type outcome struct {
	verdict
	Group string `json:"group"`
	Note  string `json:"note,omitempty"`
	Site  string `json:"site,omitempty"`
}

// A tally counts the URLs with one outcome.
type tally struct {
	Count int `json:"count"`
	outcome
	text string // the end of their lines of text
}

type tallyKey struct {
	judge  *judge
	line   int
	reason robots.Reason
}

// A checkReport prints verdicts as they come, and their summary at the end.
type checkReport struct {
	*app
	tallies []*tally
	index   map[tallyKey]*tally
	results jsonList
}

func (a *app) newCheckReport() *checkReport {
	switch a.format {
	case jsonFormat:
		a.printf(`{"results": `)
	case csvFormat:
		a.printCSV("verdict", "url", "line", "rule", "reason", "group", "note", "site")
	}
	return &checkReport{app: a, index: map[tallyKey]*tally{}}
}

func (r *checkReport) add(j *judge, url string, err error) {
	if err != nil {
		r.fail(err)
		return
	}
	t := r.tally(j, url)
	if t.Count++; !t.Allowed {
		r.found()
	}
	switch r.format {
	case textFormat:
		line := append(append(r.stdout.AvailableBuffer(), t.word()...), '\t')
		_, _ = r.stdout.Write(append(append(line, printable(url)...), t.text...))
	case csvFormat:
		r.printCSV(t.word(), url, lineCell(t.Line), t.Rule, t.Reason, t.Group, t.Note, t.Site)
	case jsonFormat:
		r.results.add(r.app, struct {
			URL string `json:"url"`
			outcome
		}{url, t.outcome})
	}
}

func (r *checkReport) tally(j *judge, url string) *tally {
	var d robots.Decision
	if j.group != nil {
		d = j.group.Explain(url)
	}
	key := tallyKey{j, d.Line, d.Reason}
	if t := r.index[key]; t != nil {
		return t
	}
	t := &tally{outcome: outcome{newVerdict(d), j.name, j.note, j.site}}
	group := "no group applies"
	if j.group == nil {
		t.Reason = "robots.txt is unreachable"
	} else if j.name != "" {
		group = "group " + j.name
	}
	if j.note != "" {
		group += " (" + j.note + ")"
	}
	t.text = "\t" + printable(t.cause()) + "\t" + printable(group) + "\n"
	r.index[key], r.tallies = t, append(r.tallies, t)
	return t
}

func (r *checkReport) end() error {
	slices.SortStableFunc(r.tallies, func(a, b *tally) int { return cmp.Compare(b.Count, a.Count) })
	switch {
	case r.format == jsonFormat:
		r.results.end(r.app)
		r.printJSON(",\n\"summary\": ", append([]*tally{}, r.tallies...), "}\n")
	case r.urls != "" && len(r.tallies) > 0:
		total, disallowed := 0, 0
		var rows [][]string
		for _, t := range r.tallies {
			if total += t.Count; !t.Allowed {
				disallowed += t.Count
			}
			rows = append(rows, slices.DeleteFunc([]string{strconv.Itoa(t.Count), t.word(), t.cause(), t.Site}, func(s string) bool { return s == "" }))
		}
		r.printSummary(fmt.Sprintf("%d of %d URLs are disallowed", disallowed, total), rows)
	}
	if len(r.tallies) == 0 && r.status != statusError {
		return errNoURLs
	}
	return nil
}

// printSummary writes counts below text output, and beside CSV, which must stay one table.
func (a *app) printSummary(title string, rows [][]string) {
	if a.format == csvFormat {
		a.warn(title)
		for _, row := range rows {
			a.warn(strings.Join(row, "  "))
		}
		return
	}
	a.printf("\n%s\n", title)
	for _, row := range rows {
		a.printLine(row...)
	}
}
