package main

import (
	"net"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/robots/robots/examples/internal/testsite"
)

func startRedis(t *testing.T) (url string, stop func()) {
	program, err := exec.LookPath("redis-server")
	if err != nil {
		t.Skip("needs redis-server on PATH")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	address := free.Addr().String()
	require.NoError(t, free.Close())
	host, port, err := net.SplitHostPort(address)
	require.NoError(t, err)

	server := exec.Command(program, "--bind", host, "--port", port, "--save", "", "--dir", t.TempDir())
	require.NoError(t, server.Start())
	stop = func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	}
	t.Cleanup(stop)
	require.Eventually(t, func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	}, 30*time.Second, 10*time.Millisecond)
	return "redis://" + address, stop
}

func TestWorkersShareAFetch(t *testing.T) {
	redisURL, stopRedis := startRedis(t)
	site, requested := testsite.Start(t)
	worker := func(path string, want bool, fetches int) {
		t.Helper()
		allowed, err := work(t.Context(), redisURL, site+path)
		require.NoError(t, err)
		require.Equal(t, want, allowed)
		require.Len(t, requested(), fetches)
	}
	worker("/a", true, 1)
	worker("/private", false, 1)
	stopRedis()
	worker("/private", false, 2)
}
