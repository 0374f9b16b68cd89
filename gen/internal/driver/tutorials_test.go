package driver_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"
)

// A page is one history, so each case is a page of an archive. The other files are their project's.
func TestTutorialsGetExactlyTheirMarkedFindings(t *testing.T) {
	paths, err := filepath.Glob("testdata/tutorials/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		require.NoError(t, err)
		for _, saving := range []string{"clean", "BOM and CRLF"} {
			files, wanted := map[string]string{}, map[string][]remark{}
			for _, file := range archive.Files {
				text, marks := readMarks(string(file.Data))
				files[file.Name], wanted[file.Name] = savings[saving](text), marks
			}
			for _, file := range run(t, optionsFor(t, files)).Files {
				if strings.HasSuffix(file.Path, ".md") {
					t.Run(filepath.Base(path)+"/"+file.Path+"/"+saving, func(t *testing.T) { assertRemarks(t, file.Path, wanted[file.Path], remarksOf(file)) })
				}
			}
		}
	}
}
