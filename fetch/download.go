package fetch

import (
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots"
)

const (
	maxRedirects = 10
	maxHeader    = 8 << 10 // of a Location, a validator or an error, as the cache keeps them
	maxDrain     = 2 << 10
)

// A Report tells how one fetch of a robots.txt went.
type Report struct {
	URL         string     // the last that was asked for
	Redirects   []Redirect // that led there
	Status      int        // of the last response, or 0 if there was none
	ContentType string
	Elapsed     time.Duration
	Lifetime    time.Duration // for which a Gate would keep this outcome

	// Body is the decompressed file, if the status is 2xx. It stops one byte
	// after [robots.MaxSize], so that parsing it shows that it was cut.
	Body []byte

	header http.Header
}

// A Redirect is one hop on the way to a file.
type Redirect struct {
	Status   int
	From, To string
}

// Fetch gets the robots.txt that covers url afresh, without the cache or the
// Store. With no error the site either has a file or, by a 4xx status, no
// rules. With a [*RetryError] it is unreachable, and the Report is still set
// as far as the fetch came.
func (g *Gate) Fetch(ctx context.Context, url string) (Report, error) {
	k, err := urlKey(url)
	if err = cmp.Or(err, g.validate()); err != nil {
		return Report{}, err
	}
	r, err := g.download(ctx, k, version{})
	if err != nil && ctx.Err() != nil {
		return r, ctx.Err()
	}
	if err != nil {
		r.Lifetime = retryDelay(1, r.header)
		return r, &RetryError{k.robotsURL(), time.Now().Add(r.Lifetime), err}
	}
	r.Lifetime = lifetime(r.header, maxLifetime)
	return r, nil
}

// download fetches k's file, unless it is still the version that we have, in
// which case the status is 304. Any error wraps ErrUnreachable.
func (g *Gate) download(ctx context.Context, k key, have version) (Report, error) {
	timeout := cmp.Or(g.Timeout, defaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("timed out after %v: %w", timeout, context.DeadlineExceeded))
	defer cancel()

	start, r := time.Now(), Report{URL: k.robotsURL()}
	err := g.follow(ctx, k, have, &r)
	r.Elapsed = time.Since(start)
	if err == nil {
		return r, nil
	}
	if err = cmp.Or(context.Cause(ctx), err); len(err.Error()) > maxHeader {
		// net/http quotes a malformed response whole, and the cache keeps the error.
		return r, fmt.Errorf("%w: %.500s (shortened)", ErrUnreachable, err.Error())
	}
	return r, fmt.Errorf("%w: %w", ErrUnreachable, err)
}

// follow requests r.URL, and each URL that it redirects to, filling in r.
func (g *Gate) follow(ctx context.Context, k key, have version, r *Report) error {
	origin, hostHeader := k.split()
	for guarded := false; ; {
		req, err := http.NewRequestWithContext(ctx, http.MethodGet, r.URL, nil)
		if err != nil {
			return err
		}
		req.Header.Set("User-Agent", g.userAgent())
		req.Header.Set("Accept-Encoding", "gzip")
		if hostHeader != "" && strings.HasPrefix(r.URL, origin+"/") {
			req.Host = hostHeader
		}
		conditional := have.URL == r.URL && have.addConditions(req.Header)

		var resp *http.Response
		r.Status, r.ContentType, r.header = 0, "", nil
		if resp, guarded, err = g.send(req, guarded); err != nil {
			return err
		}
		if err := r.read(resp); err != nil {
			return err
		}
		switch status := r.Status; {
		case isGood(status), status == http.StatusNotModified && conditional:
			return nil
		case status/100 != 3 || status == http.StatusNotModified:
			return errors.New(strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, http.StatusText(status))))
		}
		if err := r.redirect(req); err != nil {
			return err
		}
	}
}

// isGood reports whether a status gives the file, or says that there is none.
// A 407 comes from a proxy, which did not ask the site.
func isGood(status int) bool {
	return status/100 == 2 || status/100 == 4 && status != http.StatusTooManyRequests && status != http.StatusProxyAuthRequired
}

// redirect moves r.URL on to the Location of the response to req.
func (r *Report) redirect(req *http.Request) error {
	location := r.header.Get("Location")
	to, err := req.URL.Parse(location)
	if err != nil || location == "" || len(location) > maxHeader {
		return fmt.Errorf("HTTP %d with the unusable Location %.200q", r.Status, location)
	}
	if _, err := originKey(to); err != nil {
		return fmt.Errorf("redirect to %.200q: %w", to.Redacted(), err)
	}
	if len(r.Redirects) == maxRedirects {
		return fmt.Errorf("more than %d redirects", maxRedirects)
	}
	to.User, to.Fragment = nil, ""
	to.RawQuery = strings.ReplaceAll(to.RawQuery, " ", "%20") // sent raw, it would earn a 400, which means no rules
	r.Redirects = append(r.Redirects, Redirect{r.Status, r.URL, to.String()})
	if slices.ContainsFunc(r.Redirects, func(hop Redirect) bool { return hop.From == to.String() }) {
		return errors.New("redirect loop")
	}
	r.URL = to.String()
	return nil
}

// read takes in resp and closes it.
func (r *Report) read(resp *http.Response) error {
	r.Status, r.ContentType, r.header = resp.StatusCode, resp.Header.Get("Content-Type"), resp.Header
	if resp.Body == nil { // as http.Client allows of a RoundTripper
		resp.Body = http.NoBody
	}
	defer func() { _ = resp.Body.Close() }()
	if r.Status/100 != 2 {
		if 0 < resp.ContentLength && resp.ContentLength <= maxDrain {
			_, _ = io.CopyN(io.Discard, resp.Body, maxDrain) // so that the connection can be reused
		}
		return nil
	}
	var body io.Reader = resp.Body
	switch encoding := strings.ToLower(strings.Join(resp.Header.Values("Content-Encoding"), ", ")); {
	case encoding == "" || encoding == "identity" || r.Status == http.StatusNoContent:
	case encoding == "gzip" || encoding == "x-gzip":
		var err error
		if body, err = gzip.NewReader(body); errors.Is(err, io.EOF) && resp.ContentLength == 0 {
			return nil // the server said that it is empty
		} else if err != nil {
			return fmt.Errorf("reading the body: %w", err)
		}
	default:
		return fmt.Errorf("cannot decode the Content-Encoding %.50q", encoding)
	}
	file, err := io.ReadAll(io.LimitReader(body, robots.MaxSize+1))
	if err != nil {
		return fmt.Errorf("reading the body: %w", err)
	}
	r.Body = file
	return nil
}
