package robots

import (
	"iter"
	"strings"
)

// An entry is what is kept of a line. Files and groups hold their entries
// packed end to end in a string, which costs one allocation, five bytes an
// entry, and nothing for the garbage collector to trace:
//
//	len(text): 16 bits | kind: 3 bits | number: 21 bits | text
//
// Both fields are wide enough: a line has at most 3*maxLine bytes once it is
// percent-encoded, and a file of MaxSize packs into less than 2 MiB.
type entry struct {
	kind   Kind
	number int // the line's number, unless the holder says otherwise
	text   string
}

const entryHeader = 5

func (e entry) appendTo(b []byte) []byte {
	n, tag := len(e.text), e.number<<3|int(e.kind)
	b = append(b, byte(n), byte(n>>8), byte(tag), byte(tag>>8), byte(tag>>16))
	return append(b, e.text...)
}

// entryAt returns the entry that starts at packed[at].
func entryAt(packed string, at int) entry {
	h := packed[at:][:entryHeader]
	n, tag := int(h[0])|int(h[1])<<8, int(h[2])|int(h[3])<<8|int(h[4])<<16
	return entry{Kind(tag & 7), tag >> 3, packed[at+entryHeader:][:n]}
}

// unpack returns each entry in packed with its offset.
func unpack(packed string) iter.Seq2[int, entry] {
	return func(yield func(int, entry) bool) {
		for at := 0; at < len(packed); {
			e := entryAt(packed, at)
			if !yield(at, e) {
				return
			}
			at += entryHeader + len(e.text)
		}
	}
}

// records returns the records in the packed strings. A record's text is
// "key:value", which is unambiguous because no key has a colon.
func records(packed ...string) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for _, p := range packed {
			for _, e := range unpack(p) {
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
}
