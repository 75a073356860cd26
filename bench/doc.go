// Package bench times this library beside github.com/temoto/robotstxt.
// It has only benchmarks; docs/performance.md gives the method and results.
package bench
