// Crawler visits up to 100 pages of one site with net/http, politely.
//
//	go run ./crawler https://example.com/
package main

import (
	"errors"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"

	"golang.org/x/net/html"

	"github.com/robots/robots/fetch"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: crawler URL")
	}
	if err := crawl(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func crawl(start string) error {
	client := &http.Client{Transport: &fetch.Gate{Agent: "AcornBot/1.0"}}
	queue, seen := []string{start}, map[string]bool{start: true}
	for i := 0; i < len(queue) && i < 100; i++ {
		resp, err := client.Get(queue[i])
		if errors.Is(err, fetch.ErrDisallowed) {
			log.Print(err)
			continue
		}
		if err != nil {
			return err // a larger crawler would come back at a *fetch.RetryError's time
		}
		log.Printf("%d %q", resp.StatusCode, queue[i])
		for _, link := range links(resp.Request.URL, io.LimitReader(resp.Body, 1<<20)) {
			if !seen[link] {
				seen[link], queue = true, append(queue, link)
			}
		}
		_ = resp.Body.Close()
	}
	return nil
}

// links returns a page's links to its own site.
func links(page *url.URL, body io.Reader) (found []string) {
	for tokens := html.NewTokenizer(body); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		for _, attr := range token.Attr {
			if token.Data != "a" || attr.Key != "href" {
				continue
			}
			if link, err := page.Parse(attr.Val); err == nil && link.Scheme == page.Scheme && link.Host == page.Host {
				link.Fragment = ""
				found = append(found, link.String())
			}
		}
	}
	return found
}
