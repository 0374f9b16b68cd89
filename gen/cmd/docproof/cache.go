package main

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/util/safefile"
)

// useCache gives the options what an earlier check left in a folder, and returns the function that saves this one.
func useCache(dir string, options *driver.Options) (save func() error, err error) {
	build, err := buildID()
	if err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return nil, fmt.Errorf("--cache: %w", err)
	}
	path := filepath.Join(dir, fmt.Sprintf("check-%.8x", sha256.Sum256(fmt.Append(nil, options.Project.WorkDir, options.Strict))))
	data, _ := os.ReadFile(path) // a cache that cannot be read is an empty one
	last := driver.LoadLastRun(data, build)
	options.LastRun = last
	return func() error {
		data, err := last.Save(build)
		if err != nil || data == nil {
			return err
		}
		return safefile.Write(path, data)
	}, nil
}

// buildID stands for this very program. The linker puts a hash of all its inputs near the start of the file.
func buildID() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer program.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, io.LimitReader(program, 64<<10))
	return hex.EncodeToString(sum.Sum(nil)), err
}
