package driver_test

import (
	"flag"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/driver"
)

var benchFolder = flag.String("folder", "testdata/pages", "what BenchmarkCheck checks")

// BenchmarkCheck is for profiles. With -benchtime 1x it includes what a process does only once.
func BenchmarkCheck(b *testing.B) {
	options := optionsFor(b, nil)
	folder, err := filepath.Abs(*benchFolder)
	require.NoError(b, err)
	options.Paths = []string{folder}
	options.Keep, options.Cache = driver.KeepFindings, nil
	for b.Loop() {
		run(b, options)
	}
}
