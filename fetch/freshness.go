package fetch

import (
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	minLifetime = time.Minute
	maxLifetime = 24 * time.Hour      // RFC 9309, 2.4
	maxStale    = 30 * 24 * time.Hour // RFC 9309, 2.3.1.4

	minBackoff = 10 * time.Second
	maxBackoff = time.Hour
)

// A version identifies a good outcome and says how fresh it is.
type version struct {
	URL          string    `json:"url"` // after redirects
	Status       int       `json:"status"`
	Fetched      time.Time `json:"fetched"` // or last confirmed
	Expires      time.Time `json:"expires"`
	ETag         string    `json:"etag,omitempty"`
	LastModified string    `json:"last_modified,omitempty"`
}

// next returns the version after a good fetch that was conditional on v.
func (v version) next(r Report) version {
	now, fallback := time.Now(), v.Expires.Sub(v.Fetched)
	if r.Status != http.StatusNotModified { // which keeps whatever it does not restate
		v, fallback = version{URL: r.URL, Status: r.Status}, maxLifetime
	}
	v.Fetched, v.Expires = now, now.Add(lifetime(r.header, fallback))
	for name, field := range map[string]*string{"ETag": &v.ETag, "Last-Modified": &v.LastModified} {
		if value := r.header.Get(name); value != "" && len(value) <= maxHeader && v.Status/100 == 2 {
			*field = strings.Clone(value)
		}
	}
	return v
}

// addConditions asks for the file only if it is not v, and reports whether it could.
func (v version) addConditions(h http.Header) bool {
	if v.ETag != "" {
		h.Set("If-None-Match", v.ETag)
	}
	if v.LastModified != "" {
		h.Set("If-Modified-Since", v.LastModified)
	}
	return v.ETag != "" || v.LastModified != ""
}

// lifetime returns how long a response stays fresh: what its Cache-Control
// says, within bounds, or else fallback.
func lifetime(h http.Header, fallback time.Duration) time.Duration {
	if h.Get("Cache-Control") == "" {
		return fallback
	}
	shortest := maxLifetime
	age, _ := parseSeconds(h.Get("Age"))
	for directive := range strings.SplitSeq(strings.ToLower(strings.Join(h.Values("Cache-Control"), ",")), ",") {
		switch name, value, _ := strings.Cut(strings.TrimSpace(directive), "="); {
		case name == "max-age":
			maxAge, _ := parseSeconds(strings.Trim(value, `"`)) // an invalid one means stale: RFC 9111, 4.2.1
			shortest = min(shortest, maxAge-age)
		case name == "no-store", name == "no-cache" && value == "":
			shortest = 0
		}
	}
	return max(shortest, minLifetime)
}

// retryDelay returns how long to leave a site alone after some failures in a
// row, the last of which had the header h, if any.
func retryDelay(failures int, h http.Header) time.Duration {
	backoff := min(minBackoff<<min(failures-1, 16), maxBackoff)
	asked, ok := parseSeconds(h.Get("Retry-After"))
	if date, err := http.ParseTime(h.Get("Retry-After")); !ok && err == nil {
		asked = time.Until(date)
	}
	return max(backoff, min(asked, maxLifetime))
}

// parseSeconds reads HTTP's delta-seconds, which saturate.
func parseSeconds(s string) (time.Duration, bool) {
	n, err := strconv.ParseUint(s, 10, 31)
	return time.Duration(n) * time.Second, err == nil || errors.Is(err, strconv.ErrRange)
}
