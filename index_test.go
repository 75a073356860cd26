package robots

import (
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots/internal/corpus"
)

// TestEveryShortRuleAndPath leaves the index's filters nowhere to hide a wrong "no".
func TestEveryShortRuleAndPath(t *testing.T) {
	words := func(depth int, parts ...string) []string {
		all := []string{"/"}
		for i := 0; depth > 0; depth-- {
			for end := len(all); i < end; i++ {
				for _, part := range parts {
					all = append(all, all[i]+part)
				}
			}
		}
		return all
	}
	paths := words(3, "a", "/", "?", "%2F", "%61", "..", "#", "é", "%C3")
	for _, pattern := range words(2, "a", "/", "?", "%2F", "%", "*", "$", "é") {
		for _, d := range []Dialect{Standard, Google} {
			requireTwinAgrees(t, d.Parse([]byte("User-agent: *\nAllow: /\nDisallow: "+pattern)).For("a"), paths...)
		}
	}
}

func TestIndexLimits(t *testing.T) {
	farParent := "User-agent: *\nDisallow: /p\n" + numbered(3*maxDistance, "Allow: /p/%d/\n")
	requireTwinAgrees(t, parse(farParent).For("a"), "/p/z", "/p/999/", "/p/999", "/q")

	for n := longText - 3; n < longText+3; n++ {
		path := "/" + strings.Repeat("a", n)
		requireTwinAgrees(t, parse("User-agent: *\nDisallow: "+path+"\nAllow: "+path+"é\nDisallow: /b").For("a"), path, path+"é", "/b")
	}

	// The largest offsets: each rule has two spellings, three times its size.
	dir := "/" + strings.Repeat("\xFF", maxLine-30)
	body := "User-agent: *\nDisallow: /\n" + numbered(30, "Allow: "+dir+"%d/index.htm\n")
	assert.Equal(t, 32, indexed(Google.Parse([]byte(body)).For("a")).Explain(dir+"29/").Line)
}

// TestLongPaths fills the signature, so that the finer filter comes into play.
func TestLongPaths(t *testing.T) {
	for seed := range uint64(40) {
		g := newGenerator(seed)
		body := "User-agent: *\n" + numbered(quadsAfter/800, "Disallow: /*aa%d**********************\n")
		for range 60 {
			body += g.pick("Allow: /*", "Disallow: /*") + g.path(9, "*") + g.pick("\n", "$\n")
		}
		for _, d := range []Dialect{Standard, Google} {
			requireTwinAgrees(t, d.Parse([]byte(body)).For("a"), "/aa/"+numbered(300, "ba%d")+strings.ReplaceAll(g.path(300), "#", ""))
		}
	}
}

func TestIndexIsBuiltOnlyWhenItPays(t *testing.T) {
	g := parse("User-agent: *\nDisallow: /a").For("a")
	g.Allowed("/products/item-42?ref=home")
	assert.Nil(t, g.index.Load())
	g.Allowed(strings.Repeat("/a", indexAfter))
	assert.NotNil(t, g.index.Load())
}

func TestAllowedDoesNotAllocate(t *testing.T) {
	for _, d := range dialects {
		for _, rules := range []string{"", "Disallow: /a\nAllow: /é", "Disallow: /*?b=/\nAllow: /a/index.html"} {
			g := indexed(d.Parse([]byte("User-agent: *\n" + rules)).For("a"))
			for _, url := range []string{"https://example.com/a/b", "https://example.com", "/x/../münchen/%c3%a9?b=%2F#c", "a"} {
				assert.Zero(t, testing.AllocsPerRun(10, func() { g.Allowed(url); g.Explain(url) }), "%v, %q, %q", d, rules, url)
			}
		}
	}
}

func TestParseAllocatesLittle(t *testing.T) {
	body := []byte("User-agent: *\n" + numbered(100, "Disallow: /%d/*a\nUser-agent: b%[1]d\nSitemap: /%[1]d\n"))
	// The File's two strings, the File and the Group. The least of many runs
	// leaves out those in which sync.Pool, as it may, lost the scratch space.
	least := 100.0
	for range 20 {
		least = min(least, testing.AllocsPerRun(1, func() { Parse(body).For("a").Allowed("/a") }))
	}
	assert.LessOrEqual(t, least, 4.0)

	for _, h := range corpus.HostileFiles(MaxSize, 2000) {
		var before, after runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties the pool, so the scratch space counts
		runtime.ReadMemStats(&before)
		Parse(h.Body).For("bot-000001")
		runtime.ReadMemStats(&after)
		require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(16*len(h.Body)), h.Name)
		t.Logf("%s: %.1f times the file", h.Name, float64(after.TotalAlloc-before.TotalAlloc)/float64(len(h.Body)))
	}
}
