package serve

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/docproof/docproof/gen/internal/output/site/folder"
)

// Sources are the absolute paths that a site is made from. They need not exist yet.
type Sources struct {
	// Root is the project's folder. The folders between it and a source are watched too, since they may be replaced.
	Root string
	// Folders count with all that is in them.
	Folders []string
	Files   []string
}

const (
	// debounce is how long to wait for the rest of a save, which editors make in several steps.
	debounce = 20 * time.Millisecond
	// clockSlack allows for file systems whose timestamps lag the clock.
	clockSlack = 20 * time.Millisecond
	// maxLinks is how many symbolic links are followed in a row.
	maxLinks = 40
)

// watcher watches folders, never files, since many editors save by replacing the file. A watch stays with its
// folder when that is moved, so each build gets a new watcher, which starts from the paths as they are then.
type watcher struct {
	events  *fsnotify.Watcher
	started time.Time
	// The keys of these are real paths. Any change counts in a whole folder, and a change to a named path elsewhere.
	watched, whole, named map[string]bool
	// resolved maps the paths that were traced to their real ones.
	resolved map[string]string
	root     string
	// late is set once the build has begun. missed is set if what was watched only then has changed since.
	late, missed bool
	failure      error
}

// newWatcher is called before a build, with the sources of the one before.
func newWatcher(sources Sources) (*watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch for changes: %w", err)
	}
	w := &watcher{events: events, watched: map[string]bool{}, whole: map[string]bool{}, named: map[string]bool{}, resolved: map[string]string{}}
	_ = w.add(sources) // the next call returns the failure
	w.started, w.late = time.Now(), true
	return w, nil
}

func (w *watcher) close() { w.events.Close() }

// add watches more sources.
func (w *watcher) add(sources Sources) error {
	w.root = sources.Root
	for _, file := range sources.Files {
		w.trace(file, maxLinks)
	}
	for _, root := range sources.Folders {
		w.addFolder(w.trace(root, maxLinks))
	}
	return w.failure
}

// trace watches every name on the way to a path, links included, and returns the real path.
func (w *watcher) trace(path string, links int) string {
	if resolved, ok := w.resolved[path]; ok {
		return resolved
	}
	parent := filepath.Dir(path)
	if inside, err := filepath.Rel(w.root, parent); err == nil && inside != "." && filepath.IsLocal(inside) {
		parent = w.trace(parent, links)
	} else if resolved, err := filepath.EvalSymlinks(parent); err == nil {
		parent = resolved
	} else if parent != path {
		// What is absent may first appear as one of its ancestors.
		parent = w.trace(parent, links)
	}
	resolved := filepath.Join(parent, filepath.Base(path))
	w.named[resolved] = true
	if path != w.root {
		w.watch(parent)
	}
	w.noteMissed(resolved)
	if target, err := os.Readlink(resolved); err == nil && links > 0 {
		if !filepath.IsAbs(target) {
			target = filepath.Join(parent, target)
		}
		resolved = w.trace(target, links-1)
	}
	w.resolved[path] = resolved
	return resolved
}

func (w *watcher) addFolder(path string) {
	if w.whole[path] {
		return
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return
	}
	w.whole[path] = true
	w.watch(path)
	w.noteMissed(path)
	entries, _ := os.ReadDir(path) // the build reports what cannot be read
	for _, entry := range entries {
		switch name := filepath.Join(path, entry.Name()); {
		case isScratch(name):
		case entry.Type()&fs.ModeSymlink != 0:
			if target := w.trace(name, maxLinks); w.inRoot(target) {
				w.addFolder(target)
			}
		case !entry.IsDir():
			w.noteMissed(name)
		case !folder.IsSite(name):
			w.addFolder(name)
		}
	}
}

// inRoot keeps a link to a large folder elsewhere, which no build would read, from being walked.
func (w *watcher) inRoot(path string) bool {
	root, _ := filepath.EvalSymlinks(w.root)
	inside, err := filepath.Rel(root, path)
	return err == nil && filepath.IsLocal(inside)
}

func (w *watcher) watch(path string) {
	if w.watched[path] {
		return
	}
	w.watched[path] = true
	if err := w.events.Add(path); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		w.failure = fmt.Errorf("cannot watch %s for changes: %w", path, err)
	}
}

func (w *watcher) noteMissed(path string) {
	if w.late && !w.missed {
		info, err := os.Lstat(path)
		w.missed = err == nil && info.ModTime().After(w.started.Add(-clockSlack))
	}
}

// isScratch picks out editors' working files, and folders that hold no sources.
func isScratch(path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, ".") && name != ".well-known" || strings.HasSuffix(name, "~") || name == "node_modules"
}

func (w *watcher) counts(event fsnotify.Event) bool {
	return w.named[event.Name] || w.whole[filepath.Dir(event.Name)] && !isScratch(event.Name) && !folder.IsSite(event.Name)
}

// wait returns true once sources have changed and the debounce has passed, and false when the context ends.
func (w *watcher) wait(ctx context.Context) bool {
	var quiet <-chan time.Time
	if w.missed {
		quiet = time.After(debounce)
	}
	for {
		select {
		case event := <-w.events.Events:
			if event.Op != fsnotify.Chmod && w.counts(event) {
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
