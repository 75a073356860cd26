// Colly crawls one site with github.com/gocolly/colly, through a fetch.Gate.
//
//	go run ./colly https://example.com/
package main

import (
	"log"
	"net/url"
	"os"

	"github.com/gocolly/colly/v2"

	"github.com/robots/robots/fetch"
)

const agent = "AcornBot/1.0"

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: colly URL")
	}
	if err := crawl(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func crawl(start string) error {
	site, err := url.Parse(start)
	if err != nil {
		return err
	}
	// Colly's own check of robots.txt stays off, as it is by default.
	c := colly.NewCollector(colly.UserAgent(agent), colly.AllowedDomains(site.Hostname()), colly.MaxDepth(3))
	c.WithTransport(&fetch.Gate{Agent: agent})

	c.OnHTML("a[href]", func(e *colly.HTMLElement) {
		_ = e.Request.Visit(e.Attr("href")) // OnError has the failures; the rest are repeats and other sites
	})
	c.OnResponse(func(r *colly.Response) { log.Printf("%d %q", r.StatusCode, r.Request.URL) })
	c.OnError(func(_ *colly.Response, err error) { log.Print(err) })
	return c.Visit(start)
}
