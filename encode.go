package robots

import "strings"

// A class is a set of facts about a byte that bear on how it is spelled.
type class uint8

const (
	percent  class = 1 << iota // '%', which may start an escape
	nonASCII                   // encoded in every dialect
	unsafeIn                   // encoded, but not by Google: controls, space, '$' and the like
	star                       // '*': encoded in a URL, but not by Google
	harmless                   // means what its escape means, so is decoded, but not by Google
	endsHost                   // '/', '?' and '#'
	hash                       // '#'
	dot                        // '.'
)

var classes = func() (t [256]class) {
	for i := range t {
		switch c := byte(i); {
		case c > 0x7F:
			t[c] = nonASCII
		case c <= ' ' || c == 0x7F || strings.IndexByte("\"<>\\^`{|}$", c) >= 0:
			t[c] = unsafeIn
		case isLetter(c) || isDigit(c) || strings.IndexByte("-._~:@,!'()[]", c) >= 0:
			t[c] = harmless
		}
	}
	t['%'], t['*'], t['/'], t['?'], t['#'] = percent, star, endsHost, endsHost, endsHost|hash
	t['.'] |= dot
	return t
}()

// classOf returns the union of the classes of s's bytes.
func classOf(s string) (c class) {
	for ; len(s) >= 8; s = s[8:] { // unrolled, as every URL comes through here
		c |= classes[s[0]] | classes[s[1]] | classes[s[2]] | classes[s[3]] |
			classes[s[4]] | classes[s[5]] | classes[s[6]] | classes[s[7]]
	}
	for i := range len(s) {
		c |= classes[s[i]]
	}
	return c
}

// encoded returns the classes that the dialect percent-encodes in a URL.
func (d Dialect) encoded() class {
	if d == Google {
		return nonASCII
	}
	return nonASCII | unsafeIn | star
}

// Normalize returns the one spelling of a rule's pattern. Patterns with the
// same spelling match the same URLs, and its length is the rule's precedence.
func (d Dialect) Normalize(pattern string) string {
	encode := d.encoded() &^ star
	body, anchored := strings.CutSuffix(pattern, "$")
	if classOf(body)&(encode|percent) == 0 {
		return pattern
	}
	b := d.appendSpelling(make([]byte, 0, 256), body, encode)
	if anchored {
		b = append(b, '$')
	}
	return string(d.decodeQuerySlashes(b))
}

// appendSpelling appends s to b with the bytes of the given classes encoded,
// and with each escape decoded or else in upper case.
func (d Dialect) appendSpelling(b []byte, s string, encode class) []byte {
	const digits = "0123456789ABCDEF"
	for i := 0; i < len(s); i++ {
		c := s[i]
		escape := classes[c]&encode != 0
		if c == '%' && i+2 < len(s) {
			if hi, lo := hexValues[s[i+1]], hexValues[s[i+2]]; hi|lo < 16 {
				c, i = hi<<4|lo, i+2
				escape = classes[c]&harmless == 0 || d == Google
			}
		}
		if escape {
			b = append(b, '%', digits[c>>4], digits[c&15])
		} else {
			b = append(b, c)
		}
	}
	return b
}

// hexValues holds the value of each hexadecimal digit, and 16 for other bytes.
var hexValues = func() (t [256]byte) {
	for c := range t {
		t[c] = 16
	}
	for v := range byte(16) {
		t["0123456789abcdef"[v]], t["0123456789ABCDEF"[v]] = v, v
	}
	return t
}()

// querySlash returns the offset of the first "%2F" after the first '?' in a
// spelling, or -1. Google does not read these as slashes.
func (d Dialect) querySlash(s string) int {
	if query := strings.IndexByte(s, '?'); query >= 0 && d != Google {
		if i := strings.Index(s[query:], "%2F"); i >= 0 {
			return query + i
		}
	}
	return -1
}

// decodeQuerySlashes rewrites b in place with "/" for "%2F" in its query.
func (d Dialect) decodeQuerySlashes(b []byte) []byte {
	n := d.querySlash(view(b))
	if n < 0 {
		return b
	}
	for i := n; i < len(b); i, n = i+1, n+1 {
		if strings.HasPrefix(view(b[i:]), "%2F") {
			b[n], i = '/', i+2
		} else {
			b[n] = b[i]
		}
	}
	return b[:n]
}
