// Package safefile writes a user's file so that a failure or a kill leaves it whole.
package safefile

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/natefinch/atomic"
)

// ErrChanged is the error for a file that someone else has changed.
var ErrChanged = errors.New("it changed while it was being checked, and is left alone; run the command again")

// Write is os.WriteFile in one step: it follows links, keeps the file's mode, and fails on a read-only file.
func Write(path string, data []byte) error { return Replace(path, nil, data) }

// Replace is Write for a file that must still hold before, unless that is nil. It compares at the last moment.
func Replace(path string, before, data []byte) error {
	err := write(path, before, data)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func write(path string, before, data []byte) error {
	// A rename checks only the permissions of the folder. Opening checks those of the file.
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if before == nil && errors.Is(err, fs.ErrNotExist) {
		return create(path, data)
	}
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
	draft, err := writeDraft(target, data, info)
	defer os.Remove(draft)
	if err != nil {
		return err
	}
	switch present, err := os.ReadFile(target); {
	case err != nil:
		return err
	case before != nil && !bytes.Equal(present, before) && !bytes.Equal(present, data): // a link may have had it written already
		return ErrChanged
	}
	return atomic.ReplaceFile(draft, target)
}

// create makes a file that is whole from the moment that it is there, also at the end of a link that leads nowhere yet.
func create(path string, data []byte) error {
	folder, name := filepath.Split(path)
	folder, err := filepath.EvalSymlinks(cmp.Or(folder, "."))
	if err != nil {
		return err
	}
	path = filepath.Join(folder, name)
	target, notLink := os.Readlink(path)
	switch {
	case notLink == nil && filepath.IsAbs(target):
		return create(target, data)
	case notLink == nil:
		return create(folder+string(filepath.Separator)+target, data)
	}
	draft, err := writeDraft(path, data, nil)
	defer os.Remove(draft)
	if err != nil {
		return err
	}
	return atomic.ReplaceFile(draft, path)
}

// A draft's name is hidden, so that one which a kill leaves behind is neither checked nor published.
const draftPrefix = ".docproof-draft-"

// writeDraft writes a file beside target that can take its place, and removes the drafts that earlier runs left there.
// It has the owner and the mode of like, or with none those of a new file.
func writeDraft(target string, data []byte, like fs.FileInfo) (string, error) {
	folder := filepath.Dir(target)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), draftPrefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Minute {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
	mode := fs.FileMode(0o666)
	if like != nil {
		mode = 0o600
	}
	file, err := os.OpenFile(filepath.Join(folder, draftPrefix+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	if like != nil {
		keepOwner(file.Name(), like)
		err = errors.Join(err, file.Chmod(like.Mode()))
	}
	return file.Name(), errors.Join(err, file.Sync(), file.Close())
}
