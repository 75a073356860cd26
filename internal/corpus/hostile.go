package corpus

import (
	"fmt"
	"strings"
)

// A Hostile is a file and a URL made to be as slow together as they can be.
type Hostile struct {
	Name string
	Body []byte
	URL  string
}

// HostileFiles returns files of up to size bytes, each with a URL whose path
// has about pathLen bytes. A "pairs" URL has every pair of bytes that its rules
// have. The "worst" one has every run of four, so that no filter helps.
func HostileFiles(size, pathLen int) []Hostile {
	// fill adds the lines for 0, 1, 2, ... to body, up to limit bytes.
	fill := func(body []byte, limit int, format string) []byte {
		for i := 0; ; i++ {
			longer := fmt.Appendf(body, format, i)
			if len(longer) > limit {
				return body
			}
			body = longer
		}
	}
	rules := func(format string) []byte { return fill([]byte("User-agent: *\n"), size, format) }
	url := func(head, unit string) string {
		return "https://example.com/" + head + strings.Repeat(unit, (pathLen-len(head))/len(unit))
	}
	names := append(fill(nil, size*9/20, "User-agent: bot-%06d\n"), "User-agent: *\n"...)
	return []Hostile{
		{"literals", rules("Disallow: /a/a/%d\n"), url("", "a/")},
		{"wildcards", rules("Disallow: /*a%[1]d*b%[1]d*c%[1]d$\n"), url("", "a1b2c3")},
		{"stars", rules("Disallow: /" + strings.Repeat("*a", 2000) + "b%d\n"), url("", "a")},
		{"stars-pairs", rules("Disallow: /" + strings.Repeat("*a", 2000) + "b%d\n"), url("ab0b1b2b3b4b5b6b7b8b9"+digitPairs(), "a")},
		{"names", fill(names, size*9/10, "Disallow: /page/%06d\n"), url("", "a")},
		{"near-misses", rules("Disallow: /*aaaaaaaa%d\n"), url("", "a")},
		{"near-misses-pairs", rules("Disallow: /*aaaaaaaa%d\n"), url(digitPairs(), "a")},
		{"worst", rules("Disallow: /*%016b00000000000000001\n"), url("", binaryNumbers())},
	}
}

func digitPairs() (s string) {
	for i := range 100 {
		s += fmt.Sprintf("a%02d", i)
	}
	return s
}

func binaryNumbers() (s string) {
	for i := 1; i < 200; i++ {
		s += fmt.Sprintf("%08b", i)
	}
	return s
}
