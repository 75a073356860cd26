// Package corpus gives tests and benchmarks the real robots.txt files in the
// folder named by ROBOTS_SHARED, which is not part of the repository. It also
// makes hostile ones.
package corpus

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A Site is one host's file and, for some hosts, real links on it. Hosts and
// links are data: never request them.
type Site struct {
	Host  string
	Body  []byte
	Links []string
}

// Available reports whether ROBOTS_SHARED is set.
func Available() bool { return os.Getenv("ROBOTS_SHARED") != "" }

// Path returns the path of name in the folder, or skips the test without one.
func Path(tb testing.TB, name string) string {
	tb.Helper()
	if !Available() {
		tb.Skip("set ROBOTS_SHARED to the folder that holds corpus.zip and cases/")
	}
	return filepath.Join(os.Getenv("ROBOTS_SHARED"), name)
}

// Open returns the files in corpus.zip.
func Open(tb testing.TB) fs.FS {
	tb.Helper()
	data, err := os.ReadFile(Path(tb, "corpus.zip"))
	if err != nil {
		tb.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		tb.Fatal(err)
	}
	return archive
}

// Sites returns every site, ordered by host.
func Sites(tb testing.TB) []Site {
	tb.Helper()
	archive := Open(tb)
	files, err := fs.ReadDir(archive, "files")
	if err != nil {
		tb.Fatal(err)
	}
	sites := make([]Site, len(files))
	for i, file := range files {
		body, err := fs.ReadFile(archive, "files/"+file.Name())
		if err != nil {
			tb.Fatal(err)
		}
		links, err := fs.ReadFile(archive, "links/"+file.Name())
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			tb.Fatal(err)
		}
		sites[i] = Site{file.Name(), body, strings.FieldsFunc(string(links), func(r rune) bool { return r == '\n' })}
	}
	return sites
}
