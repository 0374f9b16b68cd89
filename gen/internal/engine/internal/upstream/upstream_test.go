package upstream_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine/internal/upstream"
)

type recorder struct {
	testing.TB
	failures []string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.failures = append(r.failures, fmt.Sprintf(format, args...))
}

func TestAChangedFunctionIsNamedUntilItIsAccepted(t *testing.T) {
	list := filepath.Join(t.TempDir(), "upstream.txt")
	require.NoError(t, os.WriteFile(list, []byte("# a comment\nupstream.go strings Builder.Grow 000000000000\n"), 0o644))
	failures := func(accept string) []string {
		t.Setenv("DOCPROOF_ACCEPT_UPSTREAM", accept)
		run := &recorder{TB: t}
		upstream.CheckHashes(run, list)
		return run.failures
	}
	before := failures("")
	require.Len(t, before, 1)
	assert.Contains(t, before[0], ":2: Builder.Grow in strings has changed. Compare it with upstream.go")
	assert.Empty(t, failures("1"))
	assert.Empty(t, failures(""))
}

func TestConstants(t *testing.T) {
	assert.Equal(t, "GET", upstream.Constants(t, "net/http")["MethodGet"])
}
