package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/robots/robots/examples/internal/testsite"
)

func TestFetchesNoDisallowedPage(t *testing.T) {
	site, requested := testsite.Start(t)
	require.NoError(t, crawl(site+"/"))
	require.Equal(t, testsite.Allowed, requested())
}
