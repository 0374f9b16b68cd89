package serve

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestChangesThatAreSeen(t *testing.T) {
	write := func(name string) error {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		return os.WriteFile(name, []byte("text"), 0o666)
	}
	for name, change := range map[string]func() error{
		"a page":                            func() error { return write("docs/g/h/a.md") },
		"the target of a link":              func() error { return write("shared/linked.md") },
		"a link on the way to a target":     func() error { return os.Remove("shared/hop.md") },
		"a file in a linked folder":         func() error { return write("more/deep/b.md") },
		"the absent target of a link":       func() error { return write("later/absent.md") },
		"a named file":                      func() error { return write("images/of/a.png") },
		"a folder above a named file":       func() error { return os.Rename("images", "pictures") },
		"a file in a folder that is absent": func() error { return write("config/crds/new.yaml") },
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			t.Chdir(root)
			for _, file := range []string{"docs/g/h/a.md", "shared/linked.md", "more/deep/b.md", "images/of/a.png"} {
				require.NoError(t, write(file))
			}
			for link, target := range map[string]string{
				"docs/l.md": "../shared/hop.md", "shared/hop.md": "linked.md", "docs/m": "../more", "docs/n.md": "../later/absent.md", "docs/loop": "loop",
			} {
				require.NoError(t, os.Symlink(target, link))
			}
			w, err := newWatcher(Sources{
				Root: root, Folders: []string{filepath.Join(root, "docs"), filepath.Join(root, "config/crds")}, Files: []string{filepath.Join(root, "images/of/a.png")},
			})
			require.NoError(t, err)
			defer w.close()
			require.NoError(t, change())
			ctx, stop := context.WithTimeout(t.Context(), time.Minute)
			defer stop()
			require.True(t, w.wait(ctx))
		})
	}
}
