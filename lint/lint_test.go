package lint

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/corpus"
)

const star = "User-agent: *\n"

// Each case has exactly one finding: "LINE severity code", with the given fix
// and with says in its message.
var cases = []struct{ body, want, fix, says string }{
	{star + "please keep out", "2 error not-a-directive", "# please keep out", ""},
	{star + "keep out", "2 error not-a-directive", "# keep out", ""},
	{star + "https://example.com/sitemap.xml", "2 error not-a-directive", "Sitemap: https://example.com/sitemap.xml", ""},
	{star + "Disallow：/a", "2 error full-width-colon", "Disallow: /a", ""},
	{star + "Disallow： /a", "2 error full-width-colon", "Disallow: /a", ""},
	{star + "Dsiallow: /a # b", "2 error unknown-key", "Disallow: /a # b", `did you mean "Disallow"`},
	{star + "Robot-version: 2", "2 warning unknown-key", "", ""},
	{"ï»¿User-agent: *", "1 error garbled-mark", "User-agent: *", ""},
	{"Disallow: /a\n" + star, "1 error outside-group", "", ""},
	{"User-agent: * Disallow: /a Allow:", "1 error two-directives", "User-agent: *\nDisallow: /a\nAllow:", ""},
	{star + "Disallow: Disallow: /a", "2 error two-directives", "Disallow: /a", ""},
	{star + "Disalow: /a", "2 warning misspelled-key", "Disallow: /a", ""},
	{star + "Allowed: /a", "2 warning misspelled-key", "Allow: /a", ""},
	{star + "Disallow /a", "2 warning missing-colon", "Disallow: /a", ""},
	{star + "Disallow/a", "2 error missing-colon", "Disallow: /a", ""},
	{"Sitemap https://example.com/s", "1 error missing-colon", "Sitemap: https://example.com/s", ""},
	{star + "Disallow:\u00A0/a", "2 warning unicode-space", "Disallow: /a", `\u00a0`},
	{star + "Disallow: /" + strings.Repeat("a", 17000), "2 error cut-line", "", ""},
	{"User-agent: a\nSitemap: https://example.com/s\n\nUser-agent: b\nDisallow: /", "4 error fused-groups", "Disallow:\n\nUser-agent: b", `line 5 (Disallow: "/") also blocks "a"`},
	{star + "Disallow: https://example.com/a?b", "2 error absolute-url", "Disallow: /a?b", ""},
	{star + "Disallow: Disallow # b", "2 error no-leading-slash", "Disallow: /Disallow # b", ""},
	{star + "Disallow: ?a=", "2 error no-leading-slash", "Disallow: /*?a=", ""},
	{star + "Disallow: /a b", "2 warning space-in-path", "Disallow: /a%20b", ""},
	{star + "Disallow: /a, /b", "2 error space-in-path", "Disallow: /a\nDisallow: /b", ""},
	{star + "Disallow: https://staging.example.com/", "2 error absolute-url", "", "another host"},
	{star + "Disallow: / admin", "2 warning space-in-path", "", ""},
	{star + "Disallow: /*#*\nAllow: /a", "2 error hash-in-path", "", `just "/*"`},
	{star + "Disallow: /a#top", "2 warning hash-in-path", "", ""},
	{star + "Content-Signal: search=yes ai-train=no", "2 error bad-usage", "", ""},
	{star + "Content-Usage: /?a=b train-ai=false", "2 error bad-usage", "", ""},
	{"Content-Signal: ai-train=no", "1 note outside-group", "", ""},
	{star + "Disallow: /a$b", "2 warning dollar-inside", "", ""},
	{star + "Disallow: /a/%2e./b", "2 warning dot-segment", "", ""},
	{star + "Disallow: /münchen", "2 warning non-ascii-path", "Disallow: /m%C3%BCnchen", ""},
	{star + "Allow: /\n\n" + star + "Disallow: /", "5 error lost-tie", "", "line 2"},
	{star + "Disallow: /ab\nAllow: /a*", "2 error lost-tie", "", "line 3"},
	{star + "Disallow: /~a\nDisallow: /%7Ea", "3 note duplicate-rule", "", "line 2"},
	{star + "Disallow: /a\nUser-agent: b\nAllow: /", "3 note not-inherited", "", "line 2"},
	{"User-agent: 🐔", "1 error invalid-name", "", "Google reads no name"},
	{"User-agent: MJ12bot", "1 note invalid-name", "", `Google reads "mj"`},
	{"User-agent: Kangaroo Bot", "1 warning invalid-name", "", `Google reads "kangaroo"`},
	{"User-agent: GPTBot/1.2", "1 warning invalid-name", "User-agent: GPTBot", `Google reads "gptbot"`},
	{"User-agent: a, b", "1 warning invalid-name", "User-agent: a\nUser-agent: b", `Google reads "a"`},
	{"User-agent: Mozilla/5.0 (compatible; ABot/1)", "1 warning invalid-name", "User-agent: abot", `Google reads "mozilla"`},
	{"User-agent: GTPBot", "1 error misspelled-name", "User-agent: GPTBot", ""},
	{"User-agent: Google Extended", "1 error misspelled-name", "User-agent: Google-Extended", `Google reads "google"`},
	{star + "Noindex: /a\nNoindex: /b", "2 note ignored-record", "", ""},
	{"Sitemap: /sitemap.xml", "1 error relative-sitemap", "", ""},
	{star + "Disallow: /", "2 warning blocks-everything", "", ""},
	{star + "Disallow: /*\nAllow: /\nUser-agent: a\nDisallow:", "2 note blocks-everything", "", ""},
	{star + strings.Repeat("#234567\n", robots.MaxSize/8) + "Allow: /a\nAllow: /b", "64000 error too-large", "", `2, starting with "Allow: /a" on line 64002`},
	{"\n<!DOCTYPE html>\n<html>\nallow: true\nuserAgent: x\nsome text", "1 error html", "", ""},
	{star + "Disallow: /a\n<html>\n<p>\nmargin: 0", "3 error html", "", ""},
	{"\xFF\xFE#\x00", "1 error utf-16", "", ""},
	{"U\x00s\x00e\x00r\x00", "1 error utf-16", "", "without a byte order mark"},
	{"\xFF\xFE\x00\x00#\x00\x00\x00", "1 error not-text", "", "UTF-32"},
	{"{\n\"status\": 404\n}", "1 error no-directives", "", "JSON"},
	{strings.Repeat("margin: 0;\n", 20), "1 error no-directives", "", "no line in it is a directive"},
	{"<br />\n<b>Warning</b>: oops\n" + star + "Disallow: /a", "1 error html", "", ""},
	{"# caf\xE9\n# caf\xE9", "1 warning not-utf-8", "", ""},
	{star + "Disallow: /caf\xE9", "2 error not-utf-8", "", ""},
}

func brief(findings []Finding) (lines []string) {
	for _, f := range findings {
		lines = append(lines, fmt.Sprint(f.Line, " ", f.Severity, " ", f.Code))
	}
	return lines
}

func TestFindings(t *testing.T) {
	for _, c := range cases {
		findings := Check([]byte(c.body))
		if assert.Equal(t, []string{c.want}, brief(findings), "%.80q", c.body) {
			assert.Equal(t, c.fix, findings[0].Fix, "%.80q", c.body)
			assert.Contains(t, findings[0].Message, c.says)
		}
	}
	assert.Equal(t, []string{"2 error bad-delay", "2 note ignored-record"}, brief(Check([]byte(star+"Crawl-delay: 5s"))))
}

func TestFixesMendTheirFinding(t *testing.T) {
	for _, c := range cases {
		if c.fix != "" {
			lines := strings.Split(c.body, "\n")
			found := Check([]byte(c.body))[0]
			lines[found.Line-1] = found.Fix
			assert.Empty(t, Check([]byte(strings.Join(lines, "\n"))), "%q", c.body)
		}
	}
}

func TestCleanFiles(t *testing.T) {
	for _, body := range []string{
		"", "# Nothing: here\n",
		"\uFEFFuser-agent : *\r\nDISALLOW:/a/ # b\r\nAllow: /a/*.css$\r\nDisallow: /.\r\nDisallow: /*?u=http://a/../\r\nSitemap: HTTPS://example.com/100%\r\n",
		star + "Content-Signal: ai-train=no\nContent-Usage: /a train-ai=n\nLicense: https://example.com/l\nDisallow: /wiki/Sitemap:Help\nDisallow: /wiki/User-agent:\nDisallow: /a# why",
		star + "Disallow: /\nAllow: /$",
		star + "Disallow: /cgi/\nAllow: /*.js\nUser-agent: GPTBot\nUser-agent: dingbot\nDisallow: /\nUser-agent: a\nAllow: /cgi/\nUser-agent: __usage_ai-training\nAllow: /",
		"User-agent: a\nSitemap: https://example.com/s\nUser-agent: b\nDisallow:",
		"User-agent: a\nDisallow: /a\nUser-agent: a\nUser-agent: b\nDisallow: /a",
	} {
		assert.Empty(t, Check([]byte(body)), "%q", body)
	}
}

// tangled returns a file in which each name has its own set of groups, one of them large.
func tangled(n int) []byte {
	var names, rules, own strings.Builder
	for i := range n {
		name := "User-agent: " + strings.Map(func(r rune) rune { return r - '0' + 'q' }, fmt.Sprint(i)) + "\n"
		names.WriteString(name)
		fmt.Fprintf(&rules, "Disallow: /%d\n", i)
		own.WriteString(name + "Allow: /\n")
	}
	return []byte(names.String() + rules.String() + own.String())
}

func TestComparisonIsBoundedAndSaysSo(t *testing.T) {
	assert.Equal(t, []string{"1 note too-complex"}, brief(Check(tangled(2000))))
}

func TestEveryCodeIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../docs/lint-codes.md")
	require.NoError(t, err)
	var documented []string
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z0-9-]+)`").FindAllStringSubmatch(string(page), -1) {
		documented = append(documented, row[1])
	}
	tested := []string{"bad-delay", "too-complex"}
	for _, c := range cases {
		tested = append(tested, strings.Fields(c.want)[2])
	}
	slices.Sort(tested)
	assert.ElementsMatch(t, slices.Compact(tested), documented)
}

func FuzzCheck(f *testing.F) {
	for _, c := range cases {
		f.Add(c.body[:min(len(c.body), 200)])
	}
	f.Fuzz(func(t *testing.T, body string) {
		for _, found := range Check([]byte(body)) {
			require.Positive(t, found.Line)
			require.False(t, strings.ContainsFunc(found.Message, unicode.IsControl), found.Message)
		}
	})
}

func TestCorpus(t *testing.T) {
	for _, site := range corpus.Sites(t) {
		findings := Check(site.Body)
		for _, f := range findings {
			assert.NotEqual(t, "too-complex", f.Code, site.Host)
		}
		if isPage(string(site.Body)) {
			assert.Len(t, findings, 1, site.Host)
		}
	}
}

func BenchmarkCorpus(b *testing.B) {
	sites := corpus.Sites(b)
	for name, run := range map[string]func([]byte){"parse": func(body []byte) { robots.Parse(body) }, "lint": func(body []byte) { Check(body) }} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for _, site := range sites {
					run(site.Body)
				}
			}
		})
	}
}

// BenchmarkGrowth lints hostile files of a tenth of the limit, and of all of it.
func BenchmarkGrowth(b *testing.B) {
	for _, size := range []int{robots.MaxSize / 10, robots.MaxSize} {
		for _, h := range append(corpus.HostileFiles(size, 2000), corpus.Hostile{Name: "tangled", Body: tangled(size / 64)}) {
			b.Run(fmt.Sprint(h.Name, "/", size), func(b *testing.B) {
				for b.Loop() {
					Check(h.Body)
				}
			})
		}
	}
}
