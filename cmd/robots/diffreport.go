package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A diffReport prints changes as they come, and the rest at the end.
type diffReport struct {
	*app
	changes         jsonList
	heading         string // the agents that the text last named
	listed, flipped int    // URLs from a list
	tallies         []*diffTally
	index           map[[2]verdict]*diffTally
}

// A diffTally counts the listed URLs that one pair of rules decides.
type diffTally struct {
	Count  int     `json:"count"`
	Before verdict `json:"before"`
	After  verdict `json:"after"`
}

func (a *app) newDiffReport() *diffReport {
	switch a.format {
	case jsonFormat:
		a.printf(`{"changes": `)
	case csvFormat:
		a.printCSV("kind", "agents", "url", "before", "before_line", "before_rule", "after", "after_line", "after_rule")
	}
	return &diffReport{app: a, tallies: []*diffTally{}, index: map[[2]verdict]*diffTally{}}
}

func (r *diffReport) add(changes []change) {
	for _, c := range changes {
		r.found()
		switch agents := strings.Join(c.Agents, ", "); r.format {
		case textFormat:
			if agents != r.heading {
				r.heading = agents
				r.printLine("For " + agents + ":")
			}
			r.printLine("  now "+c.After.word(), c.URL, c.After.cause(), "before: "+c.Before.cause())
		case csvFormat:
			r.printCSV("url", agents, c.URL, c.Before.word(), lineCell(c.Before.Line), c.Before.Rule, c.After.word(), lineCell(c.After.Line), c.After.Rule)
		case jsonFormat:
			r.changes.add(r.app, c)
		}
	}
}

// addListed takes the changes, if any, of one URL from a list.
func (r *diffReport) addListed(changes []change) {
	r.add(changes)
	r.listed++
	r.flipped += min(len(changes), 1)
	for _, c := range changes {
		key := [2]verdict{c.Before, c.After}
		if r.index[key] == nil {
			r.index[key] = &diffTally{0, c.Before, c.After}
			r.tallies = append(r.tallies, r.index[key])
		}
		r.index[key].Count++
	}
}

func (r *diffReport) end(sitemaps sitemapChange, delays []delayChange, complete bool) {
	if len(sitemaps.Added)+len(sitemaps.Removed)+len(delays) > 0 {
		r.found()
	}
	slices.SortStableFunc(r.tallies, func(a, b *diffTally) int { return b.Count - a.Count })
	if r.format == jsonFormat {
		r.changes.end(r.app)
		r.printJSON(",\n\"sitemaps\": ", sitemaps, "")
		r.printJSON(",\n\"delays\": ", delays, "")
		if r.listed > 0 {
			r.printJSON(",\n\"summary\": ", r.tallies, "")
		}
		r.printJSON(",\n\"complete\": ", complete, "}\n")
		return
	}
	other := func(text, kind, agents, url, before, after string) {
		if r.format == csvFormat {
			r.printCSV(kind, agents, url, before, "", "", after, "", "")
		} else {
			r.printLine(text)
		}
	}
	for _, url := range sitemaps.Removed {
		other("Sitemap removed: "+url, "sitemap", "", url, "listed", "none")
	}
	for _, url := range sitemaps.Added {
		other("Sitemap added: "+url, "sitemap", "", url, "none", "listed")
	}
	for _, d := range delays {
		agents, before, after := strings.Join(d.Agents, ", "), delayText(d.Before), delayText(d.After)
		other(fmt.Sprintf("Crawl-delay for %s: now %s, was %s", agents, after, before), "delay", agents, "", before, after)
	}
	if r.listed > 0 {
		var rows [][]string
		for _, t := range r.tallies {
			rows = append(rows, []string{strconv.Itoa(t.Count), "now " + t.After.word(), t.After.cause(), "before: " + t.Before.cause()})
		}
		r.printSummary(fmt.Sprintf("%d of %d URLs change verdict", r.flipped, r.listed), rows)
	} else if complete && r.status == statusOK && r.format == textFormat {
		r.printLine("no change in verdicts, sitemaps or delays")
	}
}
