package fetch

import (
	"context"
	"sync"
	"time"
)

// A pacer spaces the requests to one site. Waiters form a queue, and each
// counts its delay from when the one before it really went, so one that gives
// up leaves no gap and a late timer causes no burst.
type pacer struct {
	mu      sync.Mutex
	last    time.Time     // when the latest turn was taken
	waiting int           // how many are in the queue
	head    chan struct{} // held by the first of them
}

// maxDelay keeps sums of delays from overflowing.
const maxDelay = 365 * 24 * time.Hour

// wait takes the next turn at k's site, unless it is beyond limit or ctx's deadline.
func (p *pacer) wait(ctx context.Context, k key, delay, limit time.Duration) error {
	if delay = min(delay, maxDelay); delay == 0 {
		return nil
	}
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline))
	}
	if turn, ok := p.join(delay, limit); !ok {
		return &RetryError{k.robotsURL(), turn, ErrCrawlDelay}
	}
	select {
	case p.head <- struct{}{}:
		defer func() { <-p.head }()
	case <-ctx.Done():
		return p.leave(ctx.Err())
	}
	select {
	case <-time.After(time.Until(p.last.Add(delay))): // only the head writes last
		return p.leave(nil)
	case <-ctx.Done():
		return p.leave(ctx.Err())
	}
}

// join enters the queue, unless the turn that it would get is beyond limit.
func (p *pacer) join(delay, limit time.Duration) (turn time.Time, ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	wait := max(0, time.Until(p.last.Add(delay))) + time.Duration(p.waiting)*delay
	if wait > max(0, limit) {
		return time.Now().Add(wait), false
	}
	if p.waiting++; p.head == nil {
		p.head = make(chan struct{}, 1)
	}
	return time.Time{}, true
}

// leave quits the queue, having taken the turn unless there is an error.
func (p *pacer) leave(err error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.waiting--; err == nil {
		p.last = time.Now()
	}
	return err
}

// busy reports whether the next request would have to wait.
func (p *pacer) busy(delay time.Duration) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.waiting > 0 || delay > 0 && time.Since(p.last) < delay
}
