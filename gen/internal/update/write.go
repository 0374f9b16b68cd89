package update

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Write replaces the file in one step, so that a failure or a kill leaves it whole. It keeps the file's mode.
func (c Change) Write() error {
	err := c.write()
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot update %s: %w", c.Path, err)
}

func (c Change) write() error {
	// Renaming over a link would replace the link.
	target, err := filepath.EvalSymlinks(c.Absolute)
	if err != nil {
		return err
	}
	present, err := os.ReadFile(target)
	switch {
	case err != nil:
		return err
	case bytes.Equal(present, c.After):
		return nil // already written under another name
	case !bytes.Equal(present, c.Before):
		return errors.New("it changed while it was being checked; run the command again")
	}
	// A rename asks only the folder for permission.
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	if info.Mode().Perm()&0o222 == 0 {
		return errors.New("it is read-only")
	}
	return atomic.WriteFile(target, bytes.NewReader(c.After))
}
