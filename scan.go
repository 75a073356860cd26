package robots

import (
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
	case text == "" || text[0] < 0xEF: // no byte order mark
	case d != Google && strings.HasPrefix(text, "\xFF\xFE"):
		text = decodeUTF16(body[2:], binary.LittleEndian)
	case d != Google && strings.HasPrefix(text, "\xFE\xFF"):
		text = decodeUTF16(body[2:], binary.BigEndian)
	default:
		for mark := "\uFEFF"; mark != "" && text != "" && text[0] == mark[0]; { // even a part of it
			text, mark = text[1:], mark[1:]
		}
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
	text    string
	dialect Dialect
	pos     int  // where the next line starts
	naming  bool // whether a user-agent line would join the current group

	// More about the line that scan read last.
	number, end int
	forgiven    Forgiven
	startsGroup bool

	// The next place of each byte that ends a line or its content, and the
	// first of the last three. Keeping them means that a byte which the file
	// lacks costs one vectorised search per file, not one per line.
	lf, cr, hash, nul, rare int
}

func (d Dialect) scanner(text string) *scanner {
	return &scanner{dialect: d, text: text, lf: -1, cr: -1, hash: -1, nul: -1, rare: -1}
}

func (s *scanner) more() bool { return s.pos < len(s.text) }

// cut ends the line at start, which may hold a rare byte or be too long, and
// returns where its content stops.
func (s *scanner) cut(start int) (stop int) {
	if s.cr < start {
		s.cr = start + indexOrEnd(s.text[start:], '\r')
	}
	if s.hash < start {
		s.hash = start + indexOrEnd(s.text[start:], '#')
	}
	if s.nul < start {
		s.nul = start + indexOrEnd(s.text[start:], 0)
	}
	s.rare = min(s.cr, s.hash, s.nul)
	s.end = min(s.lf, s.cr)
	if s.end+1 < s.lf { // a CR without LF
		s.pos = s.end + 1
	}
	stop = min(s.end, s.hash)
	if limit := min(s.nul, start+maxLine); limit < stop {
		stop, s.forgiven = limit, CutLine
	}
	return stop
}

// scan reads the next line.
func (s *scanner) scan() (kind Kind, key, value string) {
	start, stop := s.pos, s.lf
	if stop < start {
		stop = start + indexOrEnd(s.text[start:], '\n')
	}
	s.number++
	s.lf, s.end, s.pos, s.forgiven, s.startsGroup = stop, stop, stop+1, 0, false
	if s.rare < stop || stop-start > maxLine {
		stop = s.cut(start)
	}

	// Most lines start in one of these ways, which need no search.
	// Unlike strings.HasPrefix, these comparisons compile to no call.
	switch content := s.text[start:stop]; {
	case len(content) >= 9 && content[:9] == "Disallow:":
		kind, key, value = KindDisallow, "Disallow", content[9:]
	case len(content) >= 11 && content[:11] == "User-agent:":
		kind, key, value = KindUserAgent, "User-agent", content[11:]
	case len(content) >= 6 && content[:6] == "Allow:":
		kind, key, value = KindAllow, "Allow", content[6:]
	case content == "":
		return KindBlank, "", ""
	case len(content) >= 8 && content[:8] == "Sitemap:":
		kind, key, value = KindSitemap, "Sitemap", content[8:]
	default:
		kind, key, value = s.splitAny(s.trim(content))
	}
	if len(value) > 1 && value[0] == ' ' && isGraphic(value[1]) && isGraphic(value[len(value)-1]) {
		value = value[1:] // what trim would do, without the call
	} else {
		value = s.trim(value)
	}

	switch kind {
	case KindAllow, KindDisallow:
		s.naming = false
	case KindUserAgent:
		s.startsGroup, s.naming = !s.naming, true
	case KindSitemap, KindRecord:
		s.naming = s.naming && s.dialect != Bing
	}
	return kind, key, value
}

// splitAny splits any trimmed line. The value that it returns is not yet trimmed.
func (s *scanner) splitAny(content string) (kind Kind, key, value string) {
	if content == "" {
		return KindBlank, "", ""
	}
	key, value, ok := strings.Cut(content, ":")
	if !ok {
		if key, value, ok = twoWords(content); ok {
			s.forgiven |= MissingColon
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
			s.forgiven |= MisspelledKey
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
		s.forgiven |= UnicodeSpace
	}
	return trimmed
}

// isPastedSpace reports whether r is white space, counting the invisible
// characters that come with pasted text and joined files.
func isPastedSpace(r rune) bool {
	return unicode.IsSpace(r) || r == '\u200B' || r == '\uFEFF'
}
