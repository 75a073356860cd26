// Package testsite serves a small site on loopback for the examples' tests.
package testsite

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// Allowed is what a crawler that obeys robots.txt requests, sorted.
var Allowed = []string{"/", "/a", "/moved", "/robots.txt"}

var pages = map[string]string{
	"/robots.txt": "User-agent: AcornBot\nCrawl-delay: 0.01\nDisallow: /private\n",
	"/":           `<html><a href="/a">a</a> <a href="/private/1">1</a> <a href="/moved">moved</a>`,
	"/a":          `<html><a href="/a">top</a> <a href="/%70rivate/2">2</a>`,
}

// Start serves the site until the test ends. It returns the site's URL, and a
// function that gives the paths requested so far, sorted.
func Start(t *testing.T) (url string, requested func() []string) {
	var mu sync.Mutex
	var paths []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if paths = append(paths, r.URL.Path); r.URL.Path == "/moved" {
			http.Redirect(w, r, "/private/3", http.StatusFound)
			return
		}
		_, _ = io.WriteString(w, pages[r.URL.Path])
	}))
	t.Cleanup(server.Close)
	return server.URL, func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Sorted(slices.Values(paths))
	}
}
