package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/fetch"
	"github.com/robots/robots/lint"
)

// maxSource is how much of a file is read. It is more than counts, so that
// lint can say what is lost.
const maxSource = 32 * robots.MaxSize

// isSite reports whether an operand is a URL rather than a file's name.
func isSite(operand string) bool {
	scheme, _, ok := strings.Cut(operand, "://")
	return ok && len(scheme) > 1 && !strings.ContainsAny(scheme, `/\`)
}

// isBareSite reports whether a URL names a site or its file, and not a page.
func isBareSite(url string) bool {
	_, rest, _ := strings.Cut(url, "://")
	host, path, _ := strings.Cut(rest, "/")
	return !strings.Contains(host, "?") && (path == "" || path == "robots.txt")
}

// sameSite reports whether one robots.txt covers both URLs.
func sameSite(a, b string) bool {
	fileA, errA := fetch.RobotsURL(a)
	fileB, errB := fetch.RobotsURL(b)
	return errA == nil && errB == nil && fileA == fileB
}

func notCovered(url, site string) error {
	return fmt.Errorf("the robots.txt of %s does not cover %.200s", site, url)
}

func (a *app) gate() *fetch.Gate {
	own := "robots-cli/" + version()
	if a.agent == "*" {
		return &fetch.Gate{Agent: own, UserAgent: a.userAgent}
	}
	return &fetch.Gate{Agent: own, UserAgent: cmp.Or(a.userAgent, a.agent)}
}

// open opens a file, or standard input for "-".
func (a *app) open(name string) (io.ReadCloser, error) {
	if name != "-" {
		return os.Open(name)
	}
	if a.stdinUsed {
		return nil, errors.New("standard input can be read only once: give the other input as a file or as arguments")
	}
	a.stdinUsed = true
	return io.NopCloser(a.stdin), nil
}

// A source is a robots.txt that was read, and what the user should know of it.
type source struct {
	body     []byte
	warnings []string
}

// read reads a SOURCE.
func (a *app) read(name string) (source, error) {
	if isSite(name) {
		return a.readSite(name)
	}
	r, err := a.open(name)
	if errors.Is(err, fs.ErrNotExist) && !strings.HasSuffix(name, ".txt") {
		err = fmt.Errorf("%w (a site's URL starts with https://)", err)
	}
	if err != nil {
		return source{}, err
	}
	defer func() { _ = r.Close() }()
	body, err := io.ReadAll(io.LimitReader(r, maxSource))
	return source{body: body}, err
}

// readSite is download for a SOURCE, which the user may have meant as the file's own URL.
func (a *app) readSite(url string) (source, error) {
	if isBareSite(url) {
		return a.download(url)
	}
	if strings.Contains(url[strings.LastIndexByte(url, '/'):], ".txt") {
		return source{}, fmt.Errorf("crawlers read only a site's /robots.txt; to read %s, save it as a file", url)
	}
	s, err := a.download(url)
	s.warnings = append(s.warnings, "reading the site's /robots.txt, not the page "+url)
	return s, err
}

// download reads the robots.txt that covers url. It is safe for concurrent use.
func (a *app) download(url string) (source, error) {
	report, err := a.gate().Fetch(context.Background(), url)
	if err == nil && report.Status/100 == 4 {
		return source{warnings: []string{fmt.Sprintf("%s: HTTP %d, so the site has no rules", report.URL, report.Status)}}, nil
	}
	return source{body: report.Body}, err
}

// parse parses s, and adds a warning for each fault that makes the whole file
// read otherwise than it looks. A local file that is not text is an error; a
// site's is what crawlers get, so it has its verdicts.
func (s *source) parse(name string, d robots.Dialect) (*robots.File, error) {
	file := d.Parse(s.body)
	hasNoGroup := len(file.Agents()) == 0
	for _, f := range lint.Check(s.body) {
		if f.Severity != lint.Error {
			continue
		}
		message := fmt.Sprintf("%s:%d: %s", name, f.Line, f.Message)
		switch f.Code {
		case "not-text", "utf-16":
			if unreadable := f.Code == "not-text" || len(robots.Parse(s.body).Agents()) == 0; unreadable && !isSite(name) {
				return nil, errors.New(message)
			} else if unreadable || d == robots.Google {
				s.warnings = append(s.warnings, message)
			}
		case "html", "no-directives", "too-large", "garbled-mark", "not-utf-8":
			s.warnings = append(s.warnings, message)
		default:
			if hasNoGroup && len(s.warnings) == 0 {
				s.warnings = append(s.warnings, message+"; the file has no group, so it blocks nothing")
			}
		}
	}
	return file, nil
}

func (a *app) warnAll(warnings []string) {
	for _, warning := range warnings {
		a.warn(warning)
	}
}

// load reads and parses a SOURCE.
func (a *app) load(name string) (*robots.File, error) {
	s, err := a.read(name)
	if err != nil {
		return nil, err
	}
	file, err := s.parse(name, a.dialect)
	a.warnAll(s.warnings)
	return file, err
}
