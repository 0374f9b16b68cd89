// Package folder replaces a site's folder whole or not at all, and only if docproof made it.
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
)

const markerText = "docproof build made this folder, and will replace everything in it.\n"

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
		return fmt.Errorf("%s holds a git repository, which a build would delete; name another folder with --out", out)
	}
	for _, kept := range keep {
		if relative, err := filepath.Rel(resolved(out), resolved(kept)); err == nil && filepath.IsLocal(relative) {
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

// Replace has fill write a fresh folder beside the absolute path out, and then puts that in its place.
func Replace(out string, fill func(fresh string) error) error {
	out = resolved(out)
	parent, prefix := filepath.Dir(out), "."+filepath.Base(out)+".docproof-"
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return err
	}
	removeAbandoned(parent, prefix)
	work, err := os.MkdirTemp(parent, prefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)

	fresh := filepath.Join(work, "site")
	for _, folder := range []string{work, fresh} {
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, project.SiteMarker), []byte(markerText), 0o666); err != nil {
			return err
		}
	}
	if err := fill(fresh); err != nil {
		return err
	}
	if err := Check(out); err != nil {
		return err
	}
	if _, err := os.Lstat(out); errors.Is(err, fs.ErrNotExist) {
		return os.Rename(fresh, out)
	}
	if exchange(fresh, out) == nil {
		return nil
	}
	return renameTwice(fresh, out, filepath.Join(work, "previous"))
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
