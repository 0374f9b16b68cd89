package interrupt

import (
	"context"
	"io"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWorkThatEndsWithinTheGraceHasItsSay(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.Equal(t, io.EOF, Run(ctx, time.Hour, func() error { return io.EOF }))
}

func TestWorkThatIsLeftBehindLosesItsFolder(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	parent := t.TempDir()
	_, err := MkdirTemp(parent, "work")
	require.NoError(t, err)
	err = Run(ctx, 0, func() error {
		cancel()
		<-t.Context().Done()
		return nil
	})
	require.ErrorIs(t, err, context.Canceled)
	RemoveFolders()
	left, err := os.ReadDir(parent)
	require.NoError(t, err)
	assert.Empty(t, left)
}
