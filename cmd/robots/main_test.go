package main

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	shop   = "../../testdata/shop.txt"
	edited = "../../testdata/shop-edited.txt"
)

type result struct {
	status         int
	stdout, stderr string
}

func robotsWith(stdin string, args ...string) result {
	var stdout, stderr strings.Builder
	status := run(args, strings.NewReader(stdin), &stdout, &stderr)
	return result{status, stdout.String(), stderr.String()}
}

func robotsCmd(args ...string) result { return robotsWith("", args...) }

func write(t *testing.T, name, content string) string {
	t.Helper()
	name = filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(name, []byte(content), 0o600))
	return name
}

func TestHelpAndVersion(t *testing.T) {
	for want, args := range map[string][]string{
		"robots agents": {"-h"}, "-dialect": {"check", "--help"}, "usage: robots lint": {"help", "lint"}, "robots " + version(): {"-version"},
	} {
		got := robotsCmd(args...)
		assert.Equal(t, statusOK, got.status)
		assert.Contains(t, got.stdout, want)
	}
}

func TestWrongCalls(t *testing.T) {
	for cause, args := range map[string][]string{
		"no command":            {},
		"unknown command":       {"chek"},
		"not defined: -agnet":   {"check", shop, "-agnet", "a"},
		"want standard, google": {"check", "-dialect", "yahoo", shop, "/"},
		"want text, json":       {"lint", "-format", "xml", shop},
		"names no crawler":      {"check", "-agent", "🐔", shop, "/"},
		"starts with https://":  {"lint", "example.com"},
		"unsupported scheme":    {"lint", "ftp://example.com"},
		"no URLs":               {"check", shop},
		"not a list":            {"check", "-agent", "Googlebot,GPTBot", shop, "/"},
		"given only once":       {"check", shop, "-urls", "a.txt", "-urls", "b.txt"},
		"save it as a file":     {"lint", "http://127.0.0.1/robots-new.txt"},
		"read only once":        {"diff", "-", "-"},
		"usage: robots diff":    {"diff", shop},
		"needs a SOURCE":        {"check", "-urls", write(t, "u.txt", "/a")},
		"neither an absolute":   {"agents", shop, "a"},
		"without a byte order":  {"check", write(t, "r.txt", "U\x00s\x00e\x00r\x00"), "/"},
		"Rich Text":             {"agents", write(t, "r.txt", `{\rtf1`)},
	} {
		got := robotsCmd(args...)
		assert.Equal(t, statusError, got.status, cause)
		assert.Contains(t, got.stderr, cause)
		assert.Empty(t, got.stdout, cause)
	}
}

func TestCheck(t *testing.T) {
	assert.Equal(t, result{statusOK, "allowed\t/a\tno rule matched\tgroup *\n", ""}, robotsCmd("check", shop, "/a"))
	assert.Equal(t, result{statusFinding, "disallowed\t/a\tline 8: Disallow: /\tgroup gptbot\n", ""}, robotsCmd("check", shop, "/a", "-agent", "GPTBot/1.2"))

	const body = "User-agent: MJ12bot\nUser-agent: Googlebot\nDisallow: /\nUser-agent: *\nDisallow: /"
	for agent, want := range map[string]string{
		"MJ12bot": `group * (Google cannot see the name "mj12bot"`, "Applebot": "group googlebot (Applebot's documented fallback)",
		"AdsBot-Google": "no group applies (AdsBot-Google ignores *)",
	} {
		assert.Contains(t, robotsWith(body, "check", "-dialect", "google", "-agent", agent, "-", "/").stdout, want)
	}
	assert.Contains(t, robotsWith("<html>", "check", "-", "/").stderr, "HTML")
	assert.Contains(t, robotsWith("/a\n/b", "check", "-", "/").stderr, "no group, so it blocks nothing")
	assert.Contains(t, robotsCmd("check", "-agent", "GPT Bot", shop, "/").stderr, `read as "gpt"`)
}

func TestCheckAnswersEachLineAsItComes(t *testing.T) {
	stdin, typed := io.Pipe()
	shown, stdout := io.Pipe()
	status := make(chan int)
	go func() { status <- run([]string{"check", shop}, stdin, stdout, io.Discard) }()
	answers := bufio.NewReader(shown)
	for _, path := range []string{"/a", "/cart"} {
		_, err := io.WriteString(typed, path+"\n")
		require.NoError(t, err)
		answer, err := answers.ReadString('\n')
		require.NoError(t, err)
		assert.Contains(t, answer, path)
	}
	require.NoError(t, typed.Close())
	assert.Equal(t, statusFinding, <-status)
}

func TestCheckGoesOnAfterBadLines(t *testing.T) {
	long := "/" + strings.Repeat("a", 3*maxURLLine)
	for _, dialect := range []string{"standard", "google"} {
		got := robotsWith("\uFEFF/a\r\n\r\nexample.com/b\r\n"+long+"\r\n# c\r/cart", "check", "-dialect", dialect, shop)
		assert.Equal(t, statusError, got.status)
		assert.Regexp(t, "^allowed\t/a\t.*\ndisallowed\t/a+\tURL too long.*\ndisallowed\t/cart\t.*\n$", got.stdout)
		assert.Regexp(t, "^robots: standard input, line 3: .*\nrobots: standard input, line 5: .*\n$", got.stderr)
	}
}

func TestLint(t *testing.T) {
	assert.Equal(t, result{}, robotsCmd("lint", shop))
	assert.Equal(t, result{statusOK, "[]\n", ""}, robotsCmd("lint", "-format", "json", shop))
	assert.Equal(t, result{statusOK, "-:1: note: Google ignores \"Host\" lines [ignored-record]\n", ""}, robotsWith("Host: h", "lint", "-"))
	assert.Equal(t, statusFinding, robotsCmd("lint", shop, edited).status)

	got := robotsCmd("lint", "missing.txt", edited)
	assert.Equal(t, statusError, got.status)
	assert.Contains(t, got.stdout, "[fused-groups]")
}

func TestDiff(t *testing.T) {
	assert.Equal(t, result{statusOK, "no change in verdicts, sitemaps or delays\n", ""}, robotsCmd("diff", shop, shop))

	before := write(t, "before.txt", "Sitemap: /1\nUser-agent: a\nUser-agent: msnbot\nDisallow:")
	after := write(t, "after.txt", "Sitemap: /2\nUser-agent: a\nUser-agent: msnbot\nDisallow: /x\nCrawl-delay: 0.5")
	const change = "  now disallowed\t/x\tline 4: Disallow: /x\tbefore: no rule matched\n"
	const rest = "Sitemap removed: /1\nSitemap added: /2\nCrawl-delay for a, msnbot, bingbot: now 0.5 s, was none\n"
	assert.Equal(t, result{statusFinding, "For a, msnbot, bingbot:\n" + change + rest, ""}, robotsCmd("diff", before, after))
	assert.Contains(t, robotsCmd("diff", "-agent", "bingbot", before, after).stdout, "For bingbot:\n"+change)
	assert.Equal(t, "For a, msnbot, bingbot:\n"+change+rest+"\n1 of 2 URLs change verdict\n1\tnow disallowed\tline 4: Disallow: /x\tbefore: no rule matched\n",
		robotsCmd("diff", before, after, "-urls", write(t, "u.txt", "/x\n/y")).stdout)
}

func TestDiffFollowsFallbacks(t *testing.T) {
	const before = "User-agent: *\nDisallow: /\nUser-agent: Googlebot\nAllow: /\n"
	got := robotsWith(before+"User-agent: Googlebot-Image\nUser-agent: AdsBot-Google\nDisallow: /", "diff", write(t, "before.txt", before), "-")
	assert.Regexp(t, "^For googlebot-image:\n  now disallowed.*\nFor adsbot-google:\n  now disallowed.*\n$", got.stdout)
}

func TestIncompleteDiffIsAnError(t *testing.T) {
	var file strings.Builder
	for _, format := range []string{"User-agent: bot", "Disallow: /"} {
		for i := range 600 {
			file.WriteString(format + lineCell(1000+i) + "\n")
		}
	}
	got := robotsWith("", "diff", "-", write(t, "after.txt", file.String()))
	assert.Equal(t, statusError, got.status)
	assert.Contains(t, got.stderr, "incomplete")
	assert.NotContains(t, got.stdout, "no change")
}

func TestAgents(t *testing.T) {
	rows := func(args ...string) map[string]agentRow {
		var list []agentRow
		require.NoError(t, json.Unmarshal([]byte(robotsCmd(append([]string{"agents", "-format", "json", shop}, args...)...).stdout), &list))
		byToken := map[string]agentRow{}
		for _, row := range list {
			byToken[row.Token] = row
		}
		return byToken
	}
	site, path := rows(), rows("/news")
	assert.EqualValues(t, "partly blocked", site["GPTBot"].Access)
	assert.EqualValues(t, "blocked", path["GPTBot"].Access)
	assert.Equal(t, 8, path["GPTBot"].Line)
	assert.EqualValues(t, "open", path["ClaudeBot"].Access)
	assert.Equal(t, preference{"no", "Content-Signal", 3}, site["ClaudeBot"].Use["training"])

	got := robotsCmd("agents", shop)
	assert.Equal(t, statusFinding, got.status)
	assert.Regexp(t, `GPTBot .* partly blocked +by name +8: Disallow: /\n(.*\n)*Controls on use.*\n.*\nGoogle-Extended`, got.stdout)
	assert.Equal(t, statusOK, robotsCmd("agents", "-").status)
}

func TestTextFromAFileStaysText(t *testing.T) {
	const hostile = "\x1b[2J\u009b\u202e\x7f\xff"
	file := write(t, "robots.txt", "User-agent: *\nContent-Signal: "+hostile+"=no\nDisallow: /*"+hostile+"\nSitemap: =cmd"+hostile+"\n@x "+hostile+" y")
	for _, args := range [][]string{{"check", file, "/" + hostile}, {"lint", file}, {"diff", "-", file}, {"agents", file}} {
		for _, format := range []string{"text", "json", "csv"} {
			got := robotsCmd(append(args, "-format", format)...)
			require.Equal(t, statusFinding, got.status, got.stderr)
			assert.False(t, strings.ContainsAny(got.stdout+got.stderr, "\x1b\u009b\u202e\x7f"), "%q", got)
			assert.True(t, utf8.ValidString(got.stdout+got.stderr), "%q", got)
			switch format {
			case "json":
				assert.True(t, json.Valid([]byte(got.stdout)), got.stdout)
			case "csv":
				rows, err := csv.NewReader(strings.NewReader(got.stdout)).ReadAll()
				require.NoError(t, err)
				require.Greater(t, len(rows), 1)
				for _, row := range rows {
					assert.NotRegexp(t, `(^|\x00)[=+@-]`, strings.Join(row, "\x00"))
				}
			}
		}
	}
}
