package live

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/docproof/docproof/gen/internal/engine"
)

// Releases are the control planes in a folder and its subfolders.
type Releases struct {
	dir    string
	linked engine.Engine
	// open ends with Close, which then need not wait for a program that is being asked its version.
	open    context.Context
	closing context.CancelFunc

	mu     sync.Mutex
	opened map[string]*probed
}

// NewReleases looks no further than that the folder exists. The linked engine applies
// docproof's limits, and explains what no API shows.
func NewReleases(dir string, linked engine.Engine) (*Releases, error) {
	if info, err := os.Stat(dir); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s is a file, and a control plane is a folder of programs", dir)
	}
	open, closing := context.WithCancel(context.Background())
	return &Releases{dir: dir, linked: linked, open: open, closing: closing, opened: map[string]*probed{}}, nil
}

// Engine returns the engine for a subfolder, or for the folder itself if that is empty. The name may
// come from a pull request, so it cannot lead out of the folder, not even through a link.
func (r *Releases) Engine(subfolder string) (engine.Engine, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	subfolder = filepath.Clean(subfolder)
	if opened, ok := r.opened[subfolder]; ok {
		return assisted{opened, r.linked}, nil
	}
	root, err := os.OpenRoot(r.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if _, err := root.Stat(subfolder); err != nil {
		return nil, fmt.Errorf("%s has no control plane named %q: %w", r.dir, subfolder, errors.Unwrap(err))
	}
	opened, err := Open(r.open, filepath.Join(r.dir, subfolder))
	if err != nil {
		return nil, err
	}
	r.opened[subfolder] = &probed{Engine: opened, dir: filepath.Join(r.dir, subfolder), linked: r.linked.Versions().Release()}
	return assisted{r.opened[subfolder], r.linked}, nil
}

// Close stops every control plane that was started.
func (r *Releases) Close() error {
	r.closing()
	r.mu.Lock()
	defer r.mu.Unlock()
	var problems []error
	for _, opened := range r.opened {
		problems = append(problems, opened.Close())
	}
	return errors.Join(problems...)
}
