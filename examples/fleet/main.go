// Fleet is one worker of many that share robots.txt files through Redis. Run
// it twice: the second run asks the site for nothing.
//
//	go run ./fleet redis://127.0.0.1:6379 https://example.com/page
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/robots/robots/fetch"
)

// A redisStore is a fetch.Store.
type redisStore struct{ client *redis.Client }

func (s redisStore) Load(ctx context.Context, key string) ([]byte, error) {
	record, err := s.client.Get(ctx, "robots:"+key).Bytes()
	if errors.Is(err, redis.Nil) {
		return nil, nil
	}
	return record, err
}

func (s redisStore) Save(ctx context.Context, key string, record []byte, ttl time.Duration) error {
	return s.client.Set(ctx, "robots:"+key, record, ttl).Err()
}

// work is a worker's whole life: it starts with nothing but Redis.
func work(ctx context.Context, redisURL, page string) (allowed bool, err error) {
	options, err := redis.ParseURL(redisURL)
	if err != nil {
		return false, err
	}
	options.ContextTimeoutEnabled = true // or go-redis ignores the Gate's deadline
	client := redis.NewClient(options)
	defer func() { _ = client.Close() }()

	gate := &fetch.Gate{Agent: "AcornBot/1.0", Store: redisStore{client}}
	return gate.Allowed(ctx, page)
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: fleet REDIS-URL PAGE-URL")
	}
	allowed, err := work(context.Background(), os.Args[1], os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("allowed:", allowed)
}
