// Package robots tells a crawler whether a robots.txt file lets it fetch a
// URL, and tells an SEO why.
//
// [Parse] a file, pick a crawler's rules with [File.For], then ask
// [Group.Allowed] or [Group.Explain] about as many URLs as you like:
//
//	group := robots.Parse(body).For("AcornBot")
//	if group.Allowed("https://example.com/münchen/") { ... }
//
// The longest matching rule decides and Allow wins a tie, as in RFC 9309.
// Raw and percent-encoded spellings of a rule or a URL give one answer.
// Where crawlers read a file differently, a [Dialect] picks the reading.
//
// This package does no I/O of its own. Package
// [github.com/robots/robots/fetch] gets, caches and enforces the file
// over HTTP.
package robots

import (
	"fmt"
	"io"
	"strings"
)

// MaxSize is how many bytes of a file count. A longer file is cut after the
// last whole line within them, and [File.Truncated] reports it.
const MaxSize = 500 << 10

// A Dialect is one way to read a file. The zero value is [Standard].
type Dialect uint8

const (
	// Standard follows RFC 9309 and forgives how people really write the
	// file. It is the dialect for crawlers.
	Standard Dialect = iota

	// Google gives the verdicts of Google's open-source parser.
	Google

	// Bing is Standard, except that a sitemap or other record between two
	// user-agent lines parts their groups. Bing publishes no parser, so this
	// is an inference from a public report.
	Bing
)

var dialectNames = [...]string{Standard: "standard", Google: "google", Bing: "bing"}

// String returns "standard", "google" or "bing".
func (d Dialect) String() string {
	if int(d) >= len(dialectNames) {
		return fmt.Sprintf("Dialect(%d)", uint8(d))
	}
	return dialectNames[d]
}

// MarshalText returns the dialect's name.
func (d Dialect) MarshalText() ([]byte, error) {
	if int(d) >= len(dialectNames) {
		return nil, fmt.Errorf("unknown dialect %d", uint8(d))
	}
	return []byte(d.String()), nil
}

// UnmarshalText sets d from a dialect's name, in any letter case.
func (d *Dialect) UnmarshalText(text []byte) error {
	for i, name := range dialectNames {
		if strings.EqualFold(name, string(text)) {
			*d = Dialect(i)
			return nil
		}
	}
	return fmt.Errorf("unknown dialect %q: want standard, google or bing", text)
}

// Parse is [Dialect.Parse] in the [Standard] dialect.
func Parse(body []byte) *File { return Standard.Parse(body) }

// Read is [Dialect.Read] in the [Standard] dialect.
func Read(r io.Reader) (*File, error) { return Standard.Read(r) }

// Read parses the file in r. It reads at most one byte more than [MaxSize].
// If reading fails there is no File, since half of one could allow what the
// whole forbids.
func (d Dialect) Read(r io.Reader) (*File, error) {
	body, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if err != nil {
		return nil, fmt.Errorf("reading robots.txt: %w", err)
	}
	return d.Parse(body), nil
}
