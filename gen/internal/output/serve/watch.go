package serve

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/docproof/docproof/gen/internal/output/site/folder"
)

// Sources are the absolute paths that a site is made from.
type Sources struct {
	// Folders count with all that is in them.
	Folders []string
	// Files need not exist yet.
	Files []string
}

// debounce is how long to wait for the rest of a save, which editors make in several steps.
const debounce = 30 * time.Millisecond

// watcher watches folders, never files, since many editors save by replacing the file.
type watcher struct {
	events *fsnotify.Watcher
	// whole holds the folders in which any change counts, and files the paths elsewhere that do.
	whole, files map[string]bool
	// missed is set when a file changed after a build started, and before its folder was watched.
	missed bool
}

func newWatcher() (*watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch for changes: %w", err)
	}
	return &watcher{events: events, whole: map[string]bool{}, files: map[string]bool{}}, nil
}

func (w *watcher) close() { w.events.Close() }

// follow adds to what is watched the sources of a build that started at the given time.
func (w *watcher) follow(sources Sources, started time.Time) error {
	watched := map[string]bool{}
	for _, path := range w.events.WatchList() {
		watched[path] = true
	}
	watch := func(path string) error {
		if watched[path] {
			return nil
		}
		watched[path] = true
		if err := w.events.Add(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot watch %s for changes: %w", path, err)
		}
		w.noteMissed(path, started)
		return nil
	}

	for _, file := range slices.Concat(sources.Files, sources.Folders) {
		// What is absent may first appear as one of its ancestors.
		for w.files[file] = true; !exists(filepath.Dir(file)); w.files[file] = true {
			file = filepath.Dir(file)
		}
		if err := watch(filepath.Dir(file)); err != nil {
			return err
		}
	}
	for _, root := range sources.Folders {
		err := filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			if path = filepath.Clean(path); err != nil || !entry.IsDir() {
				return nil //nolint:nilerr // the build reports what cannot be read
			}
			if path != root && ignored(path) {
				return fs.SkipDir
			}
			w.whole[path] = true
			return watch(path)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *watcher) noteMissed(path string, started time.Time) {
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.ModTime().After(started) && w.counts(filepath.Join(path, entry.Name())) {
			w.missed = true
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil || filepath.Dir(path) == path
}

// ignored picks out editors' scratch files, and folders that hold no sources.
func ignored(path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") || name == "node_modules" || folder.IsSite(path)
}

func (w *watcher) counts(path string) bool {
	return w.files[path] || w.whole[filepath.Dir(path)] && !ignored(path)
}

// wait returns true once sources have changed and the debounce has passed, and false when the context ends.
func (w *watcher) wait(ctx context.Context) bool {
	var quiet <-chan time.Time
	if w.missed {
		w.missed, quiet = false, time.After(debounce)
	}
	for {
		select {
		case event := <-w.events.Events:
			if event.Op != fsnotify.Chmod && w.counts(event.Name) {
				quiet = time.After(debounce)
			}
		case <-w.events.Errors:
			// Events were lost, so anything may have changed.
			quiet = time.After(debounce)
		case <-quiet:
			return true
		case <-ctx.Done():
			return false
		}
	}
}
