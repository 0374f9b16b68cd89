package driver_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/driver"
)

// FuzzPage checks that no page stops a run, and that fixing one comes to an end.
func FuzzPage(f *testing.F) {
	paths, _ := filepath.Glob("testdata/pages/*.md*")
	for _, path := range paths {
		marked, err := os.ReadFile(path)
		require.NoError(f, err)
		page, _ := readMarks(string(marked))
		for section := range strings.SplitSeq(page, "\n## ") {
			f.Add(section)
		}
	}
	options := optionsFor(f, map[string]string{"page.md": ""})
	options.Keep = driver.KeepResults
	path := filepath.Join(options.Project.Root, "page.md")
	f.Fuzz(func(t *testing.T, page string) {
		const enough = 5
		for range enough {
			options.Overlay = map[string][]byte{path: []byte(page)}
			fixed := applyFixes(run(t, options).Files[0])
			if fixed == page {
				return
			}
			page = fixed
		}
		t.Fatalf("the page still changes after %d updates:\n%s", enough, page)
	})
}
