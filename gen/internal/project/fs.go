package project

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/utils/lru"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// ErrOutside is the error for a path that leads out of the folders which may be read.
var ErrOutside = errors.New("it is outside the project")

// MaxYAMLBytes bounds a YAML file. It is larger than a page's bound because bundles of CRDs are.
const MaxYAMLBytes = 8 << 20

// FS reads the files of a project, and nothing else. It takes absolute paths.
type FS struct {
	*Project
	// Overlay holds bytes to read in place of those on disk.
	Overlay map[string][]byte
	folders []folder
	// recent holds the roots of the last folders read. Opening each folder on every path would take a twentieth of a check.
	recent *lru.Cache
	trace  Trace
}

// folder has the name that paths use for it. The name of its root has no links.
type folder struct {
	name string
	root *os.Root
}

// Open returns the project's file system. A path from the command line that lies outside the project adds its folder.
func (p *Project) Open(paths ...string) (*FS, error) {
	files := &FS{Project: p, recent: lru.NewWithEvictionFunc(maxRecent, closeRoot)}
	if p.Root == "" {
		return files, nil
	}
	for i, path := range append([]string{p.Root}, paths...) {
		path = p.Absolute(path)
		if info, err := os.Stat(path); i > 0 && (err != nil || Within(p.Root, path)) {
			continue
		} else if err == nil && !info.IsDir() {
			path = filepath.Dir(path)
		}
		target, err := filepath.EvalSymlinks(path)
		var root *os.Root
		if err == nil {
			root, err = os.OpenRoot(target)
		}
		if err != nil {
			return nil, errors.Join(err, files.Close())
		}
		files.folders = append(files.folders, folder{path, root})
	}
	return files, nil
}

// Close releases the folders.
func (f *FS) Close() (err error) {
	f.recent.Clear()
	for _, folder := range f.folders {
		err = errors.Join(err, folder.root.Close())
	}
	return err
}

// Folders names the folders that may be read.
func (f *FS) Folders() (names []string) {
	for _, folder := range f.folders {
		names = append(names, folder.name)
	}
	return names
}

// Contains reports whether a path lies in a folder that may be read, by its name alone.
func (f *FS) Contains(path string) bool {
	return slices.ContainsFunc(f.folders, func(folder folder) bool { return Within(folder.name, path) })
}

func (f *FS) holds(target string) bool {
	return slices.ContainsFunc(f.folders, func(folder folder) bool { return Within(folder.root.Name(), target) })
}

// Resolve follows a path's links, and describes what they lead to.
func (f *FS) Resolve(path string) (target string, info fs.FileInfo, err error) {
	defer func() { f.traceLookUp(path, target, info, err) }()
	// Most names that commands give are of no file, which this one call settles.
	_, err = os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil, err
	}
	target, err = filepath.EvalSymlinks(path)
	if err != nil {
		return "", nil, err
	}
	if !f.holds(target) {
		return "", nil, ErrOutside
	}
	info, err = os.Stat(target)
	return target, info, err
}

// Open opens a file for reading. It does not wait for a pipe.
func (f *FS) Open(path string) (*os.File, error) {
	const flags = os.O_RDONLY | nonBlocking
	if root := f.rootOf(filepath.Dir(path)); root != nil {
		if file, err := root.OpenFile(filepath.Base(path), flags, 0); err == nil {
			return file, nil
		}
	}
	// A root follows no link that is absolute or leaves it, even if the target is in the project.
	target, err := filepath.EvalSymlinks(path)
	for _, folder := range f.folders {
		if name, _ := filepath.Rel(folder.root.Name(), target); err == nil && filepath.IsLocal(name) {
			return folder.root.OpenFile(name, flags, 0)
		}
	}
	return nil, cmp.Or[error](err, &fs.PathError{Op: "open", Path: path, Err: ErrOutside})
}

func (f *FS) rootOf(dir string) *os.Root {
	if root, found := f.recent.Get(dir); found {
		return root.(*os.Root)
	}
	for _, top := range f.folders {
		name, _ := filepath.Rel(top.name, dir)
		if root, err := top.root.OpenRoot(name); err == nil {
			f.recent.Add(dir, root) // of two that are opened at once, the collector closes one
			return root
		}
	}
	return nil
}

const maxRecent = 64

// closeRoot may close a root that another goroutine is about to use, which then takes the longer way.
func closeRoot(_ lru.Key, root any) { root.(*os.Root).Close() }

// ReadFile returns a file's bytes, or enough of them to show that it is past its limit.
func (f *FS) ReadFile(path string) (data []byte, err error) {
	defer func() { f.traceRead(path, data, err) }()
	if data, ok := f.Overlay[path]; ok {
		return data, nil
	}
	file, err := f.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	limit := int64(page.MaxBytes)
	if IsYAML(path) {
		limit = MaxYAMLBytes
	}
	data = make([]byte, min(info.Size(), limit+1))
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return data, nil
}

// Locate looks for a file that a page names: beside the page, and then from the project's root. Tried lists
// the paths that the answer depends on. A file that cannot be had is a *diag.InputError.
func (f *FS) Locate(from, name string) (path string, tried []string, err error) {
	outside := diag.Invalidf("%s is outside the project", name)
	if filepath.IsAbs(name) || strings.HasPrefix(name, "/") {
		return "", nil, outside.WithHelp("give a path relative to the page or to the project's root")
	}
	var failure error = outside
	for _, folder := range []string{filepath.Dir(from), f.Root} {
		if target, _ := filepath.EvalSymlinks(folder); !f.holds(filepath.Join(target, name)) {
			continue
		}
		path := filepath.Join(folder, name)
		tried = append(tried, path)
		switch target, info, err := f.Resolve(path); {
		case f.Overlay[path] != nil:
			return path, tried, nil
		case errors.Is(err, fs.ErrPermission):
			return "", tried, err
		case errors.Is(err, ErrOutside):
			return "", tried, outside
		case err == nil && info.Mode().IsRegular():
			return path, append(tried, target), nil
		}
		failure = diag.Invalidf("there is no file %s, beside the page or from the project's root", name)
	}
	return "", tried, failure
}

// Within reports whether a path is a folder or lies under it, by their names alone.
func Within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}
