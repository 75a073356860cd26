package robots

import (
	"bytes"
	"strings"
)

// maxURL is the most bytes of path and query that are judged.
const maxURL = 65536

// A target is a URL's path and query in their one spelling.
type target struct {
	path    string
	slashed string // path with "/" for "%2F" in the query, for rules that have a '?'
}

// cutOrigin returns what follows url's scheme and authority. It reports false
// if url is neither absolute nor a path.
func (d Dialect) cutOrigin(url string) (rest string, ok bool) {
	host := 0
	switch {
	case d == Google:
		return cutOriginAsGoogle(url), true
	case strings.HasPrefix(url, "https://"):
		host = len("https://")
	case url == "" || url[0] == '/' || url[0] == '#':
		return url, true
	default:
		for host < len(url) && isSchemeByte(url[host]) {
			host++
		}
		if !isLetter(url[0]) || !strings.HasPrefix(url[host:], "://") {
			return "", false
		}
		host += len("://")
	}
	for i := host; i < len(url); i++ {
		if classes[url[i]]&endsHost != 0 {
			return url[i:], true
		}
	}
	return "", true
}

func isSchemeByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '+' || c == '-' || c == '.' }

// cutOriginAsGoogle refuses nothing: whatever comes first is taken for a host.
func cutOriginAsGoogle(url string) string {
	cutHost := func(s string) (host, rest string) {
		i := 0
		for i < len(s) && classes[s[i]]&endsHost == 0 && s[i] != ';' {
			i++
		}
		return s[:i], s[i:]
	}
	first, rest := cutHost(strings.TrimPrefix(url, "//"))
	if strings.HasSuffix(first, ":") && strings.HasPrefix(rest, "//") {
		_, rest = cutHost(rest[2:])
	}
	return rest
}

// isSpelled reports whether rest, from cutOrigin, is its own target, as
// nearly every real URL is.
func (d Dialect) isSpelled(rest string) bool {
	if rest == "" || rest[0] != '/' || len(rest) > maxURL {
		return false
	}
	c := classOf(rest)
	return c&(d.encoded()|percent|hash) == 0 && (c&dot == 0 || !strings.Contains(rest, "/."))
}

// target returns the target for rest, from cutOrigin, built in buf as far as
// it fits. It reports false if rest is too long.
func (d Dialect) target(buf []byte, rest string) (t target, ok bool) {
	rest, _, _ = strings.Cut(rest[:min(len(rest), maxURL+1)], "#")
	if !strings.HasPrefix(rest, "/") {
		buf = append(buf, '/')
	}
	if len(buf)+len(rest) > maxURL {
		return target{}, false
	}
	buf = d.appendSpelling(buf, rest, d.encoded())
	if d != Google {
		buf = removeDotSegments(buf)
	}
	t.path, t.slashed = view(buf), view(buf)
	if d.querySlash(t.path) >= 0 {
		t.slashed = view(d.decodeQuerySlashes(append(buf[len(buf):], buf...)))
	}
	return t, true
}

// removeDotSegments applies RFC 3986, section 5.2.4, in place to the path in
// b, which starts with '/'. The query stays.
func removeDotSegments(b []byte) []byte {
	path, _, _ := bytes.Cut(b, []byte("?"))
	if bytes.IndexByte(path, '.') < 0 || !bytes.Contains(path, []byte("/.")) {
		return b
	}
	out, query := b[:0], b[len(path):]
	for more := true; more; {
		var segment []byte
		segment, _, more = bytes.Cut(path[1:], []byte("/"))
		path = path[1+len(segment):]
		switch string(segment) {
		case "..":
			out = out[:max(0, bytes.LastIndexByte(out, '/'))]
			fallthrough
		case ".":
			if more {
				continue
			}
			segment = nil // the path now ends in a slash
		}
		out = append(append(out, '/'), segment...)
	}
	return append(out, query...)
}
