// Package safefile writes a user's file so that a failure or a kill leaves it whole.
package safefile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Write is os.WriteFile in one step: it follows links, keeps the file's mode, and fails on a read-only file.
func Write(path string, data []byte) error {
	err := write(path, data)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func write(path string, data []byte) error {
	// A rename checks only the permissions of the folder. Opening checks those of the file, and gives a new one the usual mode.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	switch err := errors.Join(err, file.Close()); {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	case info.Mode().Perm()&0o222 == 0:
		return fs.ErrPermission
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	defer keepOwner(target, info)
	return atomic.WriteFile(target, bytes.NewReader(data))
}
