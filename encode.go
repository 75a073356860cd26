package robots

import "strings"

// A class is a set of facts about a byte, or about any byte of a string.
type class uint32

const (
	percent  class = 1 << iota // '%', which may start an escape
	nonASCII                   // encoded in every dialect
	reserved                   // encoded, but not by Google: controls, space, '$' and the like
	star                       // '*': encoded in a URL, but not by Google
	plain                      // none of those, so always spelled as itself
	harmless                   // means what its escape means, so is decoded, but not by Google
	endsHost                   // '/', '?' and '#'
	fragment                   // '#'
	dot                        // '.'
	inToken                    // may be in a crawler's name: a letter, '_' or '-'
	digit                      // which may be in a name too, but not for Google

	// marks has a bit for each punctuation mark in a signature. They lie above
	// an offset, so that an index can keep both in one word.
	marks class = 1<<32 - 1<<offsetBits
)

const harmlessPunctuation = "-._~:@,!'()[]"

var classes = func() (t [256]class) {
	set := func(c class, bytes string) {
		for i := range len(bytes) {
			t[bytes[i]] |= c
		}
	}
	set(percent, "%")
	set(reserved, "\"<>\\^`{|}$")
	set(star, "*")
	for i := range t {
		switch c := byte(i); {
		case c > 0x7F:
			t[c] = nonASCII
		case !isGraphic(c):
			t[c] = reserved
		case isLetter(c):
			t[c] = plain | harmless | inToken
		case isDigit(c):
			t[c] = plain | harmless | digit
		case t[c] == 0:
			t[c] = plain
		}
	}
	set(harmless, harmlessPunctuation)
	set(endsHost, "/?#")
	set(fragment, "#")
	set(dot, ".")
	set(inToken, "_-")
	for i, mark := range strings.Fields("? = & . _ % - , ;+ ~:") {
		set(1<<(offsetBits+i), mark)
	}
	return t
}()

// classOf returns the union of the classes of s's bytes.
func classOf(s string) (c class) {
	if len(s) < 8 {
		for i := range len(s) {
			c |= classes[s[i]]
		}
		return c
	}
	// Eight at a time, as every URL comes through here. The last eight may
	// overlap the others, which spares a second loop and its misprediction.
	for i := 0; i < len(s); i += 8 {
		at := min(i, len(s)-8)
		w := s[at : at+8]
		c |= classes[w[0]] | classes[w[1]] | classes[w[2]] | classes[w[3]] |
			classes[w[4]] | classes[w[5]] | classes[w[6]] | classes[w[7]]
	}
	return c
}

// encoded returns the classes that the dialect percent-encodes in a URL.
func (d Dialect) encoded() class {
	if d == Google {
		return nonASCII
	}
	return nonASCII | reserved | star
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
	for i := 0; i < len(s); i++ {
		c := s[i]
		escape := classes[c] & encode
		if c == '%' && i+2 < len(s) {
			if hi, lo := hexValues[s[i+1]], hexValues[s[i+2]]; hi|lo < 16 {
				c, i = hi<<4|lo, i+2
				if escape = ^classes[c] & harmless; d == Google {
					escape = harmless
				}
			}
		}
		// Writing three bytes and keeping one or all avoids a branch that
		// mixed text would mispredict.
		spelled, n := uint32(c), len(b)+1
		if e := escapes[c]; escape != 0 {
			spelled, n = e, n+2
		}
		b = append(b, byte(spelled), byte(spelled>>8), byte(spelled>>16), 0)[:n]
	}
	return b
}

// escapes holds each byte's escape, first byte lowest. hexValues holds the
// value of each hexadecimal digit, and 16 for other bytes.
var escapes, hexValues = func() (escapes [256]uint32, values [256]byte) {
	const upper, lower = "0123456789ABCDEF", "0123456789abcdef"
	for c := range 256 {
		escapes[c], values[c] = '%'|uint32(upper[c/16])<<8|uint32(upper[c%16])<<16, 16
	}
	for v := range byte(16) {
		values[upper[v]], values[lower[v]] = v, v
	}
	return escapes, values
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
