package robots

import "strings"

// The filters here let a check pass over work. They may say "maybe" wrongly,
// which costs time, but never "no".

// A startSet holds, hashed, the second and third bytes of some literal rules.
type startSet [16]uint8

func (s *startSet) add(literal string) {
	switch {
	case len(literal) < 2:
	case len(literal) == 2 || literal[1] == '?': // in a query, '/' may stand for "%2F"
		s[literal[1]%16] = 0xFF
	default:
		s[literal[1]%16] |= 1 << (literal[2] % 8)
	}
}

// lacks reports whether no literal but "/" starts a path whose one spelling has
// these bytes.
func (s *startSet) lacks(second, third byte) bool { return s[second%16]>>(third%8)&1 == 0 }

// A signature holds a bit for the hash of each pair of neighbours in a string,
// and one for each of its punctuation marks. A string has all the bits of its
// substrings, so a path that lacks one of a rule's cannot match that rule.
type signature struct {
	pairs uint64
	marks class
}

func ruleSignature(spelling string) (sig signature) {
	for piece := range strings.SplitSeq(strings.TrimSuffix(spelling, "$"), "*") {
		sig.pairs |= pairsOf(piece)
	}
	sig.marks = classOf(spelling) & marks
	return sig
}

func pairsOf(s string) (pairs uint64) {
	// hash takes up to eight pairs at once: the masks keep each sum in its byte.
	hash := func(first, second uint64) uint64 { return first&(0x1F*ones)*7 + second&(0x1F*ones) }
	if len(s) < 9 {
		for i := 1; i < len(s); i++ {
			pairs |= 1 << (hash(uint64(s[i-1]), uint64(s[i])) % 64)
		}
		return pairs
	}
	for i := 0; i < len(s)-1; i += 8 {
		at := min(i, len(s)-9)
		w := s[at : at+9]
		h := hash(word(w), word(w[1:]))
		pairs = pairs | 1<<(h%64) | 1<<(h>>8%64) | 1<<(h>>16%64) | 1<<(h>>24%64) |
			1<<(h>>32%64) | 1<<(h>>40%64) | 1<<(h>>48%64) | 1<<(h>>56%64)
	}
	return pairs
}

// A quadSet holds, hashed, each run of four bytes in a path. It is a finer
// filter than a signature, and a dearer one, for when a long path has got many
// rules past theirs.
type quadSet [1 << 10]uint64

func quadHash(quad uint32) (word, bit uint32) {
	return quad * 0x9E3779B1 >> 22, quad * 0x9E3779B1 >> 16 % 64
}

func (q *quadSet) add(path string) {
	var quad uint32
	for i := range len(path) {
		quad = quad<<8 | uint32(path[i])
		word, bit := quadHash(quad)
		q[word] |= 1 << bit
	}
}

// lacks reports whether a rule has four literal bytes in a row that the path has not.
func (q *quadSet) lacks(spelling string) bool {
	var quad uint32
	for _, c := range []byte(strings.TrimSuffix(spelling, "$")) {
		if quad = quad<<8 | uint32(c); c == '*' {
			quad = 0
		} else if word, bit := quadHash(quad); quad>>24 != 0 && q[word]>>bit&1 == 0 {
			return true
		}
	}
	return false
}

// mayHaveDotSegment reports whether s has "/." or, as in "/%2E", "/%2".
func mayHaveDotSegment(s string) bool {
	// find looks at eight pairs for a '/' before a '.' or a '%', which the mask
	// makes alike, with a few others that seldom follow '/'.
	find := func(first, second uint64) uint64 { return zeroBytes(first ^ '/'*ones | (second^'.'*ones)&(0xF4*ones)) }
	var found uint64
	if len(s) < 9 {
		w := shortWord(s)
		found = find(w, w>>8)
	} else {
		last := s[len(s)-9:]
		found = find(word(last), word(last[1:]))
	}
	for i := 0; i < len(s)-9; i += 8 {
		w := s[i : i+9]
		found |= find(word(w), word(w[1:]))
	}
	return found != 0 && (strings.Contains(s, "/%2") || strings.Contains(s, "/."))
}

// startsElsewhere reports whether a pattern, as written, parts from path
// before any byte that normalising could change. Such a rule cannot match, so
// a scan leaves most rules as they are.
func startsElsewhere(pattern, path string) bool {
	for i := 0; i < len(pattern) && i < len(path) && classes[pattern[i]]&plain != 0; i++ {
		if pattern[i] != path[i] {
			return true
		}
	}
	return false
}
