package robots

import "unsafe"

// The package's syntax is ASCII. These helpers stand in for those of package
// strings, whose Unicode rules would change what a file means.

func isSpace(c byte) bool  { return c == ' ' || c-'\t' <= '\r'-'\t' }
func isLetter(c byte) bool { return c|0x20-'a' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }

func trimASCII(s string) string {
	for s != "" && isSpace(s[0]) {
		s = s[1:]
	}
	for s != "" && isSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

// hasPrefixFold reports whether s starts with the lower-case prefix, in any case.
func hasPrefixFold(s, prefix string) bool {
	if len(s) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if c := s[i]; c != prefix[i] && (c-'A' >= 26 || c|0x20 != prefix[i]) {
			return false
		}
	}
	return true
}

// commonPrefix returns how many leading bytes a and b share.
func commonPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// view returns b as a string without copying it. The caller must be done with
// the string before b changes. This is the package's only use of unsafe.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
