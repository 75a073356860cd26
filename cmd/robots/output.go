package main

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/robots/robots"
)

// Nothing here returns an error: stdout is a bufio.Writer, which keeps its
// first one for run to report.

type format string

const (
	textFormat format = "text"
	jsonFormat format = "json"
	csvFormat  format = "csv"
)

func (f *format) String() string { return string(*f) }

func (f *format) Set(name string) error {
	if *f = format(name); *f != textFormat && *f != jsonFormat && *f != csvFormat {
		return errors.New("want text, json or csv")
	}
	return nil
}

func (a *app) printf(format string, args ...any) { _, _ = fmt.Fprintf(a.stdout, format, args...) }

// printLine writes cells, parted by tabs, as one line of text.
func (a *app) printLine(cells ...string) {
	line := a.stdout.AvailableBuffer()
	for _, cell := range cells {
		line = append(append(line, printable(cell)...), '\t')
	}
	line[len(line)-1] = '\n'
	_, _ = a.stdout.Write(line)
}

// printCSV writes one row, in which a spreadsheet will find no formula.
func (a *app) printCSV(cells ...string) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = printable(cell)
		if text := strings.TrimLeft(row[i], " "); text != "" && strings.IndexByte("=+-@", text[0]) >= 0 {
			row[i] = "'" + row[i]
		}
	}
	_ = csv.NewWriter(a.stdout).Write(row) // it takes a.stdout as its buffer
}

// printJSON writes value, between two pieces of punctuation.
func (a *app) printJSON(before string, value any, after string) {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // of plain structs
	// JSON leaves some characters raw that a terminal would act on.
	text := escapeUnprintable(strings.TrimSuffix(b.String(), "\n"), func(char string) (escaped string) {
		for _, unit := range utf16.Encode([]rune(char)) {
			escaped += fmt.Sprintf(`\u%04x`, unit)
		}
		return escaped
	})
	_, _ = a.stdout.Write(append(append(append(a.stdout.AvailableBuffer(), before...), text...), after...))
}

// A jsonList writes an array one element at a time, so that it need not be held.
type jsonList struct{ started bool }

func (l *jsonList) add(a *app, value any) {
	before := ",\n"
	if !l.started {
		before, l.started = "[\n", true
	}
	a.printJSON(before, value, "")
}

func (l *jsonList) end(a *app) {
	if l.started {
		a.printf("\n]")
	} else {
		a.printf("[]")
	}
}

// printable returns s with escapes for what a terminal would hide or act on.
func printable(s string) string {
	return escapeUnprintable(s, func(char string) string { return strings.Trim(strconv.Quote(char), `"`) })
}

func escapeUnprintable(s string, escape func(char string) string) string {
	i := 0
	for i < len(s) && s[i]-' ' <= '~'-' ' {
		i++
	}
	if i == len(s) {
		return s
	}
	b := []byte(s[:i])
	for rest := s[i:]; rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		char := rest[:size]
		if rest = rest[size:]; !strconv.IsPrint(r) || r == utf8.RuneError && size == 1 {
			char = escape(char)
		}
		b = append(b, char...)
	}
	return string(b)
}

// A verdict is a robots.Decision as the output shows it.
type verdict struct {
	Allowed bool   `json:"allowed"`
	Reason  string `json:"reason"`
	Rule    string `json:"rule,omitempty"`
	Line    int    `json:"line,omitempty"`
}

func newVerdict(d robots.Decision) verdict {
	v := verdict{Allowed: d.Allowed, Reason: d.Reason.String(), Line: d.Line}
	switch {
	case d.Reason != robots.RuleMatched:
	case d.Allowed:
		v.Rule = "Allow: " + d.Pattern
	default:
		v.Rule = "Disallow: " + d.Pattern
	}
	return v
}

func (v verdict) word() string {
	if v.Allowed {
		return "allowed"
	}
	return "disallowed"
}

// cause returns the deciding line, or why there is none.
func (v verdict) cause() string {
	if v.Rule == "" {
		return v.Reason
	}
	return "line " + strconv.Itoa(v.Line) + ": " + v.Rule
}

func lineCell(line int) string {
	if line == 0 {
		return ""
	}
	return strconv.Itoa(line)
}

// isTerminal reports whether a standard stream is a terminal, or a device like one.
func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	if !ok {
		return false
	}
	info, err := f.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}
