package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/robots/robots/fetch"
)

const (
	maxFetches = 8       // at a time
	lookAhead  = 1 << 14 // URLs, to find the next sites while one is fetched
)

// A site is one origin's robots.txt, being fetched.
type site struct {
	done     chan struct{}
	judge    *judge
	warnings []string
	err      error
	awaited  bool
}

// A job is a URL that waits for its site, or an error in its place.
type job struct {
	url  string
	site *site
	err  error
}

// checkSites is check when each URL is judged by its own site's file.
func (a *app) checkSites(args []string) error {
	var home string // the file for paths
	if len(args) > 0 {
		var err error
		if home, err = fetch.RobotsURL(args[0]); err != nil {
			return err
		}
	} else if a.urls == "" && isTerminal(a.stdin) {
		return errOperands
	}

	f := &fetcher{app: a, sites: map[string]*site{}, slots: make(chan struct{}, maxFetches)}
	jobs := make(chan job, lookAhead)
	go func() {
		defer close(jobs)
		for url, err := range a.siteURLs(args) {
			jobs <- f.start(url, home, err)
		}
	}()
	report := a.newCheckReport()
	for j := range jobs {
		if j.err != nil {
			a.fail(j.err)
			continue
		}
		f.await(j.site)
		if report.add(j.site.judge, j.url, nil); len(jobs) == 0 {
			_ = a.stdout.Flush() // run reports a failure
		}
	}
	return report.end()
}

// siteURLs returns the URLs to check. The first argument is left out if it
// only names the site that the others are on.
func (a *app) siteURLs(args []string) urlList {
	onHome := func(url string) bool { return strings.HasPrefix(url, "/") || sameSite(url, args[0]) }
	switch {
	case len(args) == 0 && a.urls == "":
		return a.listURLs(nil, "-")
	case len(args) == 0 || !isBareSite(args[0]):
	case a.urls != "" || slices.ContainsFunc(args[1:], onHome):
		args = args[1:]
	case len(args) == 1 && !isTerminal(a.stdin):
		return orElse(a.listURLs(nil, "-"), args[0])
	}
	return a.listURLs(args, a.urls)
}

// orElse returns list, or just url if list is empty.
func orElse(list urlList, url string) urlList {
	return func(yield func(string, error) bool) {
		empty := true
		for listed, err := range list {
			if empty = false; !yield(listed, err) {
				return
			}
		}
		if empty {
			yield(url, nil)
		}
	}
}

// A fetcher gets each site's file once, several at a time.
type fetcher struct {
	*app
	sites             map[string]*site
	slots             chan struct{}
	started, finished atomic.Int64
}

// start returns the job for a URL, whose site it begins to fetch if it is new.
func (f *fetcher) start(url, home string, err error) job {
	file := home
	switch {
	case err != nil:
	case !strings.HasPrefix(url, "/"):
		if file, err = fetch.RobotsURL(url); err != nil {
			err = fmt.Errorf("%.200q: %w", url, err)
		}
	case home == "":
		err = fmt.Errorf("%.200q is a path, so it needs a SOURCE", url)
	}
	if err != nil {
		return job{err: err}
	}
	s := f.sites[file]
	if s == nil {
		s = &site{done: make(chan struct{}), judge: &judge{site: file}}
		f.sites[file] = s
		f.started.Add(1)
		go f.fetch(s, file)
	}
	return job{url: url, site: s}
}

func (f *fetcher) fetch(s *site, url string) {
	f.slots <- struct{}{}
	defer func() {
		<-f.slots
		f.finished.Add(1)
		close(s.done)
	}()
	source, err := f.download(url)
	file, parseErr := source.parse(url, f.dialect)
	if s.err, s.warnings = errors.Join(err, parseErr), source.warnings; s.err == nil {
		s.judge = f.newJudge(url, file)
	}
}

// await waits for s, and reports its faults the first time.
func (f *fetcher) await(s *site) {
	if s.awaited {
		return
	}
	f.showProgressUntil(s.done)
	s.awaited = true
	if f.warnAll(s.warnings); s.err != nil {
		f.fail(s.err)
	}
}

func (f *fetcher) showProgressUntil(done <-chan struct{}) {
	for shown := ""; ; {
		select {
		case <-done:
			if shown != "" {
				_, _ = fmt.Fprintf(f.stderr, "\r%*s\r", len(shown), "")
			}
			return
		case <-time.After(100 * time.Millisecond):
			if _ = f.stdout.Flush(); isTerminal(f.stderr) {
				shown = fmt.Sprintf("fetched robots.txt from %d of %d sites", f.finished.Load(), f.started.Load())
				_, _ = fmt.Fprint(f.stderr, "\r", shown)
			}
		}
	}
}
