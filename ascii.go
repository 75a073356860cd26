package robots

import (
	"strings"
	"unsafe"
)

// A file's syntax is ASCII. These helpers stand in for those of package
// strings where its Unicode rules would change what a file means, or where a
// call would cost as much as the work.

func isSpace(c byte) bool   { return c == ' ' || c-'\t' <= '\r'-'\t' }
func isLetter(c byte) bool  { return c|0x20-'a' < 26 }
func isDigit(c byte) bool   { return c-'0' < 10 }
func isGraphic(c byte) bool { return c-'!' <= '~'-'!' }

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

// indexOrEnd returns the place of the first c in s, or len(s).
func indexOrEnd(s string, c byte) int { return int(min(uint(strings.IndexByte(s, c)), uint(len(s)))) }

// view returns b as a string without copying it. The caller must be done with
// the string before b changes. This is the package's only use of unsafe.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// ones times a byte is a word with that byte in all eight places.
const ones uint64 = 0x0101010101010101

// word returns s[:8] as a little-endian number. It compiles to one load.
func word(s string) uint64 {
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// shortWord is word for up to eight bytes, padded with zeros.
func shortWord(s string) (w uint64) {
	for i := range len(s) {
		w |= uint64(s[i]) << (8 * i % 64)
	}
	return w
}

// zeroBytes is 0 if no byte of w is. Else its lowest bit is in the first that is.
func zeroBytes(w uint64) uint64 { return (w - ones) &^ w & (0x80 * ones) }
