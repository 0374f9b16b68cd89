// Package interrupt lets a process end promptly on a signal, though some of its work cannot be stopped.
package interrupt

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"
)

// Run returns what work does. Once the context has ended it waits only for the grace, and then returns the context's
// error and leaves the work running, so the process should be about to exit.
func Run(ctx context.Context, grace time.Duration, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(grace):
		return ctx.Err()
	}
}

// folders holds the temporary folders of the process.
var folders struct {
	sync.Mutex
	paths   []string
	removed bool
}

// MkdirTemp is os.MkdirTemp for a folder that must go even if the work that would remove it is left behind.
func MkdirTemp(parent, pattern string) (string, error) {
	folders.Lock()
	defer folders.Unlock()
	if folders.removed {
		return "", errors.New("the process is ending")
	}
	path, err := os.MkdirTemp(parent, pattern)
	if err == nil {
		folders.paths = append(folders.paths, path)
	}
	return path, err
}

// RemoveFolders removes what is left of the folders that MkdirTemp has made. Call it just before the process exits.
func RemoveFolders() {
	folders.Lock()
	defer folders.Unlock()
	folders.removed = true
	for _, path := range folders.paths {
		// Work that still runs must find its folder whole or gone, or it might publish half of it.
		aside := path + "-ended"
		if os.Rename(path, aside) == nil {
			_ = os.RemoveAll(aside) // nothing more could be done
		}
	}
}
