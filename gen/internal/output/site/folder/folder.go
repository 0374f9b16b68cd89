// Package folder replaces docproof's files in a folder all at once or not at all, and only if docproof made the folder.
package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/util/interrupt"
)

// IsSite reports whether docproof made a folder.
func IsSite(folder string) bool {
	info, err := os.Lstat(filepath.Join(folder, project.SiteMarker))
	return err == nil && info.Mode().IsRegular()
}

// Check says why a folder may not be replaced. One that is absent or empty may be. None may that
// holds one of the paths to keep.
func Check(out string, keep ...string) error {
	entries, err := os.ReadDir(out)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("cannot write the site there: %w", err)
	case len(entries) > 0 && !IsSite(out):
		return fmt.Errorf("%s is not empty and docproof did not make it; name another folder with --out", out)
	}
	if _, err := os.Lstat(filepath.Join(out, ".git")); err == nil {
		return fmt.Errorf("%s holds a git repository, and a build swaps the whole folder; name another folder with --out", out)
	}
	for _, kept := range keep {
		if project.Within(resolved(out), resolved(kept)) {
			return fmt.Errorf("building into %s would delete %s; name another folder with --out", out, kept)
		}
	}
	return nil
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// Replace has fill write a fresh folder beside the absolute path out, and then puts that in its place. It lists the
// files of out that docproof did not write, which are kept.
func Replace(out string, fill func(fresh string) error) (kept []string, err error) {
	out = resolved(out)
	parent, prefix := filepath.Dir(out), "."+filepath.Base(out)+".docproof-"
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return nil, err
	}
	removeAbandoned(parent, prefix)
	work, err := interrupt.MkdirTemp(parent, prefix)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(work)

	fresh := filepath.Join(work, "site")
	err = errors.Join(mark(work), os.Mkdir(fresh, 0o777))
	if err == nil {
		err = fill(fresh)
	}
	if err == nil {
		err = errors.Join(mark(fresh), Check(out))
	}
	if err == nil {
		kept, err = keepOthers(out, fresh)
	}
	if err != nil {
		return nil, err
	}
	return kept, swap(fresh, out, filepath.Join(work, "previous"))
}

func swap(fresh, out, previous string) error {
	if _, err := os.Lstat(out); errors.Is(err, fs.ErrNotExist) {
		return os.Rename(fresh, out)
	}
	if exchange(fresh, out) == nil {
		return nil
	}
	return renameTwice(fresh, out, previous)
}

// renameTwice is for file systems that cannot exchange two names in one step.
func renameTwice(fresh, out, previous string) error {
	if err := os.Rename(out, previous); err != nil {
		return fmt.Errorf("cannot replace %s (if it is a mount point, build into a folder inside it): %w", out, err)
	}
	if err := os.Rename(fresh, out); err != nil {
		return errors.Join(err, os.Rename(previous, out))
	}
	return nil
}

// abandonedAfter is the age at which a work folder must be a killed build's, not a running one's.
const abandonedAfter = time.Hour

// removeAbandoned is housekeeping, so it ignores failures.
func removeAbandoned(parent, prefix string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		work := filepath.Join(parent, entry.Name())
		if !strings.HasPrefix(entry.Name(), prefix) || !IsSite(work) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.RemoveAll(work)
		}
	}
}
