package robots

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// maxLine is where Google's parser cuts a line.
const maxLine = 16663

// text returns the part of body that counts. It may share body's memory.
func (d Dialect) text(body []byte) string {
	truncated := len(body) > MaxSize
	body = body[:min(len(body), MaxSize)]
	text := view(body)
	switch {
	case d != Google && bytes.HasPrefix(body, []byte("\xFF\xFE")):
		text = decodeUTF16(body[2:], binary.LittleEndian)
	case d != Google && bytes.HasPrefix(body, []byte("\xFE\xFF")):
		text = decodeUTF16(body[2:], binary.BigEndian)
	default:
		text = text[commonPrefix(text, "\uFEFF"):] // even a part of the mark is skipped
	}
	if truncated {
		// Half an Allow would open more than was meant.
		text = text[:strings.LastIndexAny(text, "\r\n")+1]
	}
	return text
}

func decodeUTF16(b []byte, order binary.ByteOrder) string {
	units := make([]uint16, len(b)/2)
	for i := range units {
		units[i] = order.Uint16(b[2*i:])
	}
	return string(utf16.Decode(units))
}

// A scanner splits text into lines and says what each one is.
type scanner struct {
	line    Line // the line that scan read last
	dialect Dialect
	naming  bool // whether a user-agent line would join the current group
	text    string
	pos     int

	// The next place of each byte that ends a line or its content. Keeping
	// them means that a byte which the file lacks costs one vectorised search
	// per file, not one per line.
	lf, cr, hash, nul int
}

func (d Dialect) scanner(text string) scanner {
	return scanner{dialect: d, text: text, lf: -1, cr: -1, hash: -1, nul: -1}
}

// seek moves *next to the first c at or after s.pos, or to the text's end.
func (s *scanner) seek(next *int, c byte) {
	*next = len(s.text)
	if i := strings.IndexByte(s.text[s.pos:], c); i >= 0 {
		*next = s.pos + i
	}
}

// scan reads the next line into s.line and reports whether there was one.
func (s *scanner) scan() bool {
	start := s.pos
	if start >= len(s.text) {
		return false
	}
	if s.lf < start {
		s.seek(&s.lf, '\n')
	}
	if s.cr < start {
		s.seek(&s.cr, '\r')
	}
	if s.hash < start {
		s.seek(&s.hash, '#')
	}
	if s.nul < start {
		s.seek(&s.nul, 0)
	}
	end := min(s.lf, s.cr)
	s.pos = end + 1
	if s.lf == s.pos { // CRLF
		s.pos++
	}

	l := &s.line
	l.Number++
	l.Text, l.Forgiven, l.StartsGroup = s.text[start:end], 0, false
	stop := min(end, s.hash)
	if cut := min(s.nul, start+maxLine); cut < stop {
		stop, l.Forgiven = cut, CutLine
	}
	s.split(s.text[start:stop])

	switch l.Kind {
	case KindUserAgent:
		l.StartsGroup, s.naming = !s.naming, true
	case KindAllow, KindDisallow:
		s.naming = false
	case KindSitemap, KindRecord:
		s.naming = s.naming && s.dialect != Bing
	}
	return true
}

// split sets the line's kind, key and value from its content.
func (s *scanner) split(content string) {
	l := &s.line
	var key, value string
	switch {
	// Four lines in five start in one of these ways, which need no search.
	case strings.HasPrefix(content, "Disallow:"):
		l.Kind, key, value = KindDisallow, "Disallow", content[len("Disallow:"):]
	case strings.HasPrefix(content, "User-agent:"):
		l.Kind, key, value = KindUserAgent, "User-agent", content[len("User-agent:"):]
	case strings.HasPrefix(content, "Allow:"):
		l.Kind, key, value = KindAllow, "Allow", content[len("Allow:"):]
	default:
		l.Kind, key, value = s.splitAny(s.trim(content))
	}
	l.Key, l.Value = key, s.trim(value)
}

func (s *scanner) splitAny(content string) (kind Kind, key, value string) {
	if content == "" {
		return KindBlank, "", ""
	}
	key, value, ok := strings.Cut(content, ":")
	if !ok {
		if key, value, ok = twoWords(content); ok {
			s.line.Forgiven |= MissingColon
		}
	}
	if key = s.trim(key); key == "" {
		return KindSkipped, "", ""
	}
	for _, k := range keys {
		if !hasPrefixFold(key, k.start) {
			continue
		}
		if len(key) > len(k.start) && k.kind == KindAllow && s.dialect != Google {
			break // "Allowed-paths: /" must open nothing
		}
		if len(key) > len(k.start) || k.start != k.kind.String() {
			s.line.Forgiven |= MisspelledKey
		}
		return k.kind, key, value
	}
	return KindRecord, key, value
}

// keys lists how the known keys may start.
var keys = []struct {
	start string
	kind  Kind
}{
	{"sitemap", KindSitemap}, {"disallow", KindDisallow}, {"user-agent", KindUserAgent}, {"allow", KindAllow},
	{"site-map", KindSitemap}, {"useragent", KindUserAgent}, {"user agent", KindUserAgent},
	{"dissallow", KindDisallow}, {"dissalow", KindDisallow}, {"disalow", KindDisallow},
	{"diasllow", KindDisallow}, {"disallaw", KindDisallow},
}

// twoWords splits s if it is exactly two words parted by spaces or tabs.
func twoWords(s string) (first, second string, ok bool) {
	i := strings.IndexAny(s, " \t")
	if i < 0 {
		return "", "", false
	}
	first, second = s[:i], strings.TrimLeft(s[i:], " \t")
	if strings.ContainsAny(second, " \t") {
		return "", "", false
	}
	return first, second, true
}

// trim strips the dialect's white space from both ends of text.
func (s *scanner) trim(text string) string {
	text = trimASCII(text)
	if text == "" || text[0]|text[len(text)-1] < utf8.RuneSelf || s.dialect == Google {
		return text
	}
	trimmed := strings.TrimFunc(text, isPastedSpace)
	if len(trimmed) < len(text) {
		s.line.Forgiven |= UnicodeSpace
	}
	return trimmed
}

// isPastedSpace reports whether r is white space, counting the invisible
// characters that come with pasted text and joined files.
func isPastedSpace(r rune) bool {
	return unicode.IsSpace(r) || r == '\u200B' || r == '\uFEFF'
}
