package safefile

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func content(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestWriteKeepsLinkAndModeAndNeverWritesInPlace(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("page", []byte("old"), 0o750))
	require.NoError(t, os.Symlink("page", "link"))
	require.NoError(t, os.Link("page", "old inode"))

	require.NoError(t, Write("link", []byte("new")))
	assert.Equal(t, "new", content(t, "page"))
	assert.Equal(t, "old", content(t, "old inode"))
	info, err := os.Stat("page")
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o750), info.Mode())
	names, err := filepath.Glob("*")
	require.NoError(t, err)
	assert.Equal(t, []string{"link", "old inode", "page"}, names)
}

func TestWriteNamesTheFileThatItCannotWrite(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("page", []byte("old"), 0o444))
	require.EqualError(t, Write("page", []byte("new")), "cannot write page: permission denied")
	assert.Equal(t, "old", content(t, "page"))
	assert.EqualError(t, Write("no/page", nil), "cannot write no/page: no such file or directory")
}

func TestReplaceSparesASaveAndClearsOldDrafts(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("page", []byte("saved just now"), 0o600))
	require.NoError(t, os.WriteFile(draftPrefix+"1", nil, 0o600))
	require.NoError(t, os.Chtimes(draftPrefix+"1", time.Time{}, time.Now().Add(-time.Hour)))

	require.ErrorIs(t, Replace("page", []byte("old"), []byte("new")), ErrChanged)
	assert.Equal(t, "saved just now", content(t, "page"))
	require.ErrorIs(t, Replace("deleted", []byte("old"), []byte("new")), fs.ErrNotExist)
	names, err := filepath.Glob("*")
	require.NoError(t, err)
	assert.Equal(t, []string{"page"}, names)
}

func TestWriteMakesANewFileAsUsualAlsoThroughALink(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("folder", 0o700))
	require.NoError(t, os.WriteFile("usual", nil, 0o666))
	require.NoError(t, os.Symlink("../report", "folder/link"))

	require.NoError(t, Write("folder/link", []byte("new")))
	assert.Equal(t, "new", content(t, "report"))
	usual, err := os.Stat("usual")
	require.NoError(t, err)
	made, err := os.Stat("report")
	require.NoError(t, err)
	assert.Equal(t, usual.Mode(), made.Mode())
}
