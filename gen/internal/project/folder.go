package project

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// maxListed bounds the entries of a folder that a page names.
const maxListed = 1_000

// List returns the entries of a folder, by name. It has none if the path is no folder of the project, or one with too many.
func (f *FS) List(path string) (entries []fs.DirEntry) {
	defer func() { f.traceListing(path, entries) }()
	folder, err := f.Open(path)
	if err != nil {
		return nil
	}
	defer folder.Close()
	entries, err = folder.ReadDir(maxListed + 1)
	if err != nil || len(entries) > maxListed {
		return nil
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries
}

func (f *FS) traceListing(path string, entries []fs.DirEntry) {
	if f.trace == nil {
		return
	}
	var answer []byte
	for _, entry := range entries {
		answer = fmt.Appendf(answer, "%q %v\n", entry.Name(), entry.Type())
	}
	f.trace[f.AccessOf(Listing, path)] = sha256.Sum256(answer)
}

// Above lists a file's folder and each one that holds it, up to the project's root.
func (f *FS) Above(path string) (folders []string) {
	for folder := filepath.Dir(path); Within(f.Root, folder) && folder != f.Root; folder = filepath.Dir(folder) {
		folders = append(folders, folder)
	}
	return append(folders, f.Root)
}
