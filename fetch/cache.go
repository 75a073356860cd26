package fetch

import (
	"cmp"
	"container/list"
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// A cache holds an entry for each site in use. Reading takes no lock and
// writes nothing shared, so checks scale over cores.
type cache struct {
	entries sync.Map // of key to *entry

	mu    sync.Mutex
	queue list.List // of *entry, in the order in which they come up for eviction
	bytes int
}

// An entry is one site's place in the cache.
type entry struct {
	key   key
	state atomic.Pointer[state] // nil until the first fetch ends
	used  atomic.Bool           // since eviction last passed it
	pacer pacer

	// Guarded by cache.mu.
	refreshing chan struct{} // closed when the refresh under way ends
	bytes      int           // 0 until it is queued
	evicted    bool
}

// entryBytes covers an entry, its state, its Group, and its place in the map
// and the queue.
const entryBytes = 900

// fresh returns e's state, or nil if it has run out.
func (e *entry) fresh() *state {
	s := e.state.Load()
	if s == nil || time.Until(s.until) <= 0 {
		return nil
	}
	if !e.used.Load() {
		e.used.Store(true)
	}
	return s
}

// lookUpURL is lookUp for the site of a URL.
func (g *Gate) lookUpURL(ctx context.Context, url string) (*entry, *state, error) {
	// Most URLs start with their key, and one that does needs no parsing.
	prefix, _ := key(url).split()
	if found, ok := g.cache.entries.Load(key(prefix)); ok && ctx.Err() == nil {
		e := found.(*entry)
		if s := e.fresh(); s != nil && s.site.Group != nil {
			return e, s, nil
		}
	}
	k, err := urlKey(url)
	if err != nil {
		return nil, nil, err
	}
	return g.lookUp(ctx, k)
}

// lookUp returns a site's entry and a state that has a Group.
func (g *Gate) lookUp(ctx context.Context, k key) (*entry, *state, error) {
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	found, ok := g.cache.entries.Load(k)
	if !ok {
		if err := g.validate(); err != nil {
			return nil, nil, err
		}
		found, _ = g.cache.entries.LoadOrStore(k, &entry{key: k})
	}
	e := found.(*entry)
	s := e.fresh()
	if s == nil {
		select {
		case <-g.startRefresh(e):
			s = e.state.Load()
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		}
	}
	if s.site.Group == nil {
		return nil, nil, s.site.Stale
	}
	return e, s, nil
}

// startRefresh makes sure that e is fresh or being refreshed, and returns a
// channel that is closed when it is done.
func (g *Gate) startRefresh(e *entry) <-chan struct{} {
	c := &g.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	if e.refreshing != nil {
		return e.refreshing
	}
	done := make(chan struct{})
	if e.fresh() != nil { // a refresh ended since the caller looked
		close(done)
		return done
	}
	e.refreshing = done
	go func() {
		defer close(done)
		s := g.refresh(e.key, *cmp.Or(e.state.Load(), new(state)))
		c.put(e, &s, entryBytes+2*len(e.key)+s.size(), cmp.Or(g.CacheBytes, defaultCacheBytes))
	}()
	return done
}

// put ends e's refresh with a state that takes bytes, and keeps to the budget.
func (c *cache) put(e *entry, s *state, bytes, budget int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e.state.Store(s)
	e.refreshing = nil
	if e.evicted {
		return
	}
	if e.bytes == 0 {
		c.queue.PushBack(e)
	}
	c.bytes, e.bytes = c.bytes+bytes-e.bytes, bytes

	// An entry in use gets a second chance. One whose Crawl-delay is running
	// would lose its pace, so it goes only when many such stand in a row.
	const maxBusy = 64
	for chances, busy := c.queue.Len(), 0; c.bytes > budget && c.queue.Len() > 1; {
		front := c.queue.Front()
		old := front.Value.(*entry)
		switch {
		case old == e:
		case busy < maxBusy && (old.refreshing != nil || old.pacer.busy(old.state.Load().delay)):
			busy++
		case chances > 0 && old.used.Swap(false):
			chances, busy = chances-1, 0
		default:
			c.evict(front)
			busy = 0
			continue
		}
		c.queue.MoveToBack(front)
	}
}

func (c *cache) evict(place *list.Element) {
	e := c.queue.Remove(place).(*entry)
	c.entries.Delete(e.key)
	c.bytes, e.evicted = c.bytes-e.bytes, true
}
