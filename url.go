package robots

import (
	"bytes"
	"math/bits"
	"strings"
)

// maxURL is the most bytes of path and query that are judged.
const maxURL = 65536

// A target is a URL's path and query in their one spelling.
type target struct {
	path    string
	slashed string // path with "/" for "%2F" in the query, for rules that have a '?'
	class   class  // has at least the marks that are in path
}

// cutOrigin returns what follows url's scheme and authority. It reports false
// if url is neither absolute nor a path.
func (d Dialect) cutOrigin(url string) (rest string, ok bool) {
	i := 0
	switch {
	case d == Google:
		return cutOriginAsGoogle(url), true
	case len(url) >= 8 && url[:8] == "https://":
		i = 8
	case url == "" || url[0] == '/' || url[0] == '#':
		return url, true
	default:
		for i < len(url) && isSchemeByte(url[i]) {
			i++
		}
		if !isLetter(url[0]) || !strings.HasPrefix(url[i:], "://") {
			return "", false
		}
		i += len("://")
	}
	// Skip most of the host a word at a time. The mask makes '/', '?' and '#'
	// alike, with a few others that are rare in hosts.
	for ; i+8 <= len(url); i += 8 {
		if found := zeroBytes(word(url[i:i+8])&(0xE3*ones) ^ '#'*ones); found != 0 {
			i += bits.TrailingZeros64(found) / 8
			break
		}
	}
	for i < len(url) && classes[url[i]]&endsHost == 0 {
		i++
	}
	return url[i:], true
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

// isRooted reports whether rest, from cutOrigin, has its '/' and is short enough.
func isRooted(rest string) bool { return rest != "" && rest[0] == '/' && len(rest) <= maxURL }

// respelledMarks are the marks that encoding or decoding can bring.
var respelledMarks = classOf("%"+harmlessPunctuation) & marks

// spell returns the target for rest, whose class is c, built in buf as far as
// it fits. It reports false if rest is too long.
func (d Dialect) spell(buf []byte, rest string, c class) (t target, ok bool) {
	if c&fragment != 0 {
		rest = rest[:indexOrEnd(rest, '#')]
	}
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
	t = target{view(buf), view(buf), c | respelledMarks}
	if d.querySlash(t.path) >= 0 {
		t.slashed = view(d.decodeQuerySlashes(append(buf[len(buf):], buf...)))
	}
	return t, true
}

// classOfRest returns the class of as much of rest as can matter.
func classOfRest(rest string) class { return classOf(rest[:min(len(rest), maxURL+1)]) }

// removeDotSegments applies RFC 3986, section 5.2.4, in place to the path in
// b, which starts with '/'. The query stays.
func removeDotSegments(b []byte) []byte {
	if dot := bytes.IndexByte(b, '.'); dot < 0 || !bytes.Contains(b[dot-1:], []byte("/.")) {
		return b
	}
	path, _, _ := bytes.Cut(b, []byte("?"))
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
