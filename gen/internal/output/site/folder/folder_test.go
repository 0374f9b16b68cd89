package folder

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func writing(name string) func(string) error {
	return func(fresh string) error { return os.WriteFile(filepath.Join(fresh, name), nil, 0o666) }
}

func replace(out string, fill func(string) error) error {
	_, err := Replace(out, fill)
	return err
}

func names(t *testing.T, folder string) (found []string) {
	entries, err := os.ReadDir(folder)
	require.NoError(t, err)
	for _, entry := range entries {
		found = append(found, entry.Name())
	}
	return found
}

func TestReplaceIsWholeOrNothing(t *testing.T) {
	parent := t.TempDir()
	out := filepath.Join(parent, "public")
	require.NoError(t, replace(out, writing("first")))

	full := errors.New("no space left")
	require.ErrorIs(t, replace(out, func(fresh string) error {
		require.NoError(t, writing("half")(fresh))
		assert.Equal(t, []string{".docproof-site", "first"}, names(t, out), "what a kill at this moment would leave")
		return full
	}), full)
	assert.Equal(t, []string{".docproof-site", "first"}, names(t, out))

	require.NoError(t, replace(out, writing("second")))
	assert.Equal(t, []string{".docproof-site", "second"}, names(t, out))
	assert.Equal(t, []string{"public"}, names(t, parent))
}

func TestOnlyOurFolderIsReplaced(t *testing.T) {
	out := t.TempDir()
	require.NoError(t, Check(out), "an empty folder holds nothing to lose")
	require.NoError(t, writing("thesis")(out))
	require.ErrorContains(t, replace(out, writing("page")), "docproof did not make it")
	assert.Equal(t, []string{"thesis"}, names(t, out))
	require.ErrorContains(t, Check(filepath.Join(out, "thesis")), "cannot write the site there")

	require.NoError(t, writing(".docproof-site")(out))
	require.NoError(t, Check(out))
	require.ErrorContains(t, Check(out, filepath.Join(out, "thesis")), "would delete")
	require.NoError(t, writing(".git")(out))
	require.ErrorContains(t, Check(out), "git repository")
}

func TestOthersFilesAreKeptAsTheyAre(t *testing.T) {
	out := t.TempDir()
	require.NoError(t, replace(out, writing("first")))
	require.NoError(t, os.MkdirAll(filepath.Join(out, "mine", "empty"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(out, "mine", "key"), []byte("text"), 0o600))
	require.NoError(t, os.Symlink("nowhere", filepath.Join(out, "link")))
	marker := filepath.Join(out, ".docproof-site")
	text, err := os.ReadFile(marker)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(marker, bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")), 0o666))

	for range 2 {
		kept, err := Replace(out, writing("second"))
		require.NoError(t, err)
		assert.Equal(t, []string{"link", "mine/empty", "mine/key"}, kept)
		assert.Equal(t, []string{".docproof-site", "link", "mine", "second"}, names(t, out))
	}
	for name, mode := range map[string]os.FileMode{"mine": os.ModeDir | 0o700, "mine/key": 0o600} {
		info, err := os.Lstat(filepath.Join(out, name))
		require.NoError(t, err)
		assert.Equal(t, mode, info.Mode())
	}
}

func TestFoldersFromBeforeTheList(t *testing.T) {
	for made, want := range map[string][]string{"index.html": nil, "index.json": {"other"}} {
		out := t.TempDir()
		for _, name := range []string{".docproof-site", made, "other"} {
			require.NoError(t, writing(name)(out))
		}
		kept, err := Replace(out, writing("page"))
		require.NoError(t, err)
		assert.Equal(t, want, kept, made)
	}
}

func TestLinkToTheFolderIsKept(t *testing.T) {
	target, link := t.TempDir(), filepath.Join(t.TempDir(), "public")
	require.NoError(t, os.Symlink(target, link))
	require.NoError(t, replace(link, writing("page")))
	assert.FileExists(t, filepath.Join(target, "page"))
}

func TestRenameTwicePutsThePreviousSiteBack(t *testing.T) {
	out, work := t.TempDir(), t.TempDir()
	require.NoError(t, writing("page")(out))
	require.Error(t, renameTwice(filepath.Join(work, "absent"), out, filepath.Join(work, "previous")))
	assert.Equal(t, []string{"page"}, names(t, out))
}

func TestKilledBuildsAreClearedAway(t *testing.T) {
	parent := t.TempDir()
	for name, file := range map[string]string{"killed": ".docproof-site", "running": ".docproof-site", "theirs": "notes"} {
		work := filepath.Join(parent, ".public.docproof-"+name)
		require.NoError(t, os.Mkdir(work, 0o777))
		require.NoError(t, writing(file)(work))
		if name != "running" {
			require.NoError(t, os.Chtimes(work, time.Time{}, time.Now().Add(-2*abandonedAfter)))
		}
	}
	require.NoError(t, replace(filepath.Join(parent, "public"), writing("page")))
	assert.Equal(t, []string{".public.docproof-running", ".public.docproof-theirs", "public"}, names(t, parent))
}
