package robots

import (
	"encoding/binary"
	"iter"
	"strings"
)

// An entry is what is kept of a line. Files and groups hold their entries
// packed end to end in a string, which costs one allocation, four bytes an
// entry, and nothing for the garbage collector to trace:
//
//	kind: 3 bits | number: 21 bits | len(text): 8 bits | text
//
// A length of longText means that the true one follows in 16 bits, which hold
// a line of maxLine bytes even when it is percent-encoded.
type entry struct {
	kind   Kind
	number int // the line's number, unless the holder says otherwise
	text   string
}

const longText = 0xFF

func (e entry) isRule() bool { return e.kind == KindAllow || e.kind == KindDisallow }

// appendTo appends e to *b. It takes a pointer so that, when *b has room, only
// its length is written, which needs no write barrier.
func (e entry) appendTo(b *[]byte) {
	n, tag := len(e.text), e.number<<3|int(e.kind)
	*b = append(*b, byte(tag), byte(tag>>8), byte(tag>>16), byte(min(n, longText)))
	if n >= longText {
		*b = append(*b, byte(n), byte(n>>8))
	}
	*b = append(*b, e.text...)
}

// textAt returns the text of the entry at packed[at].
func textAt(packed string, at int) string {
	n := int(packed[at+3])
	if n == longText {
		n, at = int(packed[at+4])|int(packed[at+5])<<8, at+2
	}
	return packed[at+4 : at+4+n]
}

// entryAt returns the entry at packed[at].
func entryAt(packed string, at int) entry {
	return entry{Kind(packed[at] & 7), int(binary.LittleEndian.Uint32([]byte(packed[at:at+4])) << 8 >> 11), textAt(packed, at)}
}

// unpack returns each entry in packed with its offset.
func unpack(packed string) iter.Seq2[int, entry] {
	return func(yield func(int, entry) bool) {
		for at := 0; at < len(packed); {
			e := entryAt(packed, at)
			if !yield(at, e) {
				return
			}
			if at += 4 + len(e.text); len(e.text) >= longText {
				at += 2
			}
		}
	}
}

// records returns the records in packed. A record's text is "key:value", which
// is unambiguous because no key has a colon.
func records(packed string) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for _, e := range unpack(packed) {
			if e.kind != KindRecord {
				continue
			}
			key, value, _ := strings.Cut(e.text, ":")
			if !yield(Record{key, value, e.number}) {
				return
			}
		}
	}
}
