package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestWrongGuideFailsTheBuild falsifies a copy of the real guide page, as a careless edit would.
func TestWrongGuideFailsTheBuild(t *testing.T) {
	const repository, page = "../../..", "content/guide/weights.md"
	original, err := os.ReadFile(filepath.Join(repository, page))
	require.NoError(t, err)

	for name, edit := range map[string]struct{ from, to, firstWrongRow string }{
		"a digit of the table": {"| 3 | 2 | 1 |", "| 3 | 2 | 7 |", "| 3 | 2 | 1 |"},
		"a weight in the YAML": {"weight: 2}", "weight: 9}", "| 2 | 1 | 1 |"},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			require.NoError(t, os.CopyFS(filepath.Join(root, "examples"), os.DirFS(filepath.Join(repository, "examples"))))
			require.NoError(t, os.MkdirAll(filepath.Join(root, filepath.Dir(page)), 0o777))
			save := func(text []byte) { require.NoError(t, os.WriteFile(filepath.Join(root, page), text, 0o666)) }
			docproof := func(status int, args ...string) string {
				command := exec.CommandContext(t.Context(), "docproof", args...) // TestMain puts it on PATH
				command.Dir = root
				output, _ := command.CombinedOutput()
				require.Equal(t, status, command.ProcessState.ExitCode(), "%s", output)
				return string(output)
			}
			public := filepath.Join(root, "site", "public")

			save(original)
			docproof(exitOK, "build")
			published := filesOf(t, public)
			docproof(exitOK, "build", "--workers", "1")
			assert.Equal(t, published, filesOf(t, public), "two builds are the same")

			require.Contains(t, string(original), edit.from)
			save(bytes.Replace(original, []byte(edit.from), []byte(edit.to), 1))
			above, _, _ := strings.Cut(string(original), edit.firstWrongRow)
			assert.Regexp(t, fmt.Sprintf(`%s:%d:\d+: error\[diverged\]`, page, strings.Count(above, "\n")+1), docproof(exitFindings, "build"))
			assert.Equal(t, published, filesOf(t, public), "the previous site is untouched")

			docproof(exitOK, "update", "content")
			docproof(exitOK, "build")
			assert.Equal(t, edit.from == edit.firstWrongRow, assert.ObjectsAreEqual(published, filesOf(t, public)),
				"a mended digit gives the first site back, and a new weight gives another")
		})
	}
}

func filesOf(t *testing.T, folder string) map[string]string {
	files := map[string]string{}
	require.NoError(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		files[path] = string(data)
		return err
	}))
	return files
}
