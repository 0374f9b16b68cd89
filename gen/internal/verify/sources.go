package verify

import (
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/config"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// SiteMarker is the file that marks a folder as the output of `build`.
const SiteMarker = ".docproof-site"

// MaxYAMLBytes bounds a YAML file. It is larger than a page's bound because bundles of CRDs are.
const MaxYAMLBytes = 8 << 20

// source is a file to check.
type source struct {
	path string
	// boundary is the folder, with links resolved, that nothing read for this file may leave: the project
	// root, or for a path outside the project, the folder that was named.
	boundary string
	// astray, if set, says why a link is not followed.
	astray string
}

// Sources returns the absolute paths of the files that Check finds, in order, before Options.Only is applied.
func Sources(options Options) ([]string, error) {
	sources, err := findSources(options)
	var paths []string
	for _, found := range sources {
		if found.astray == "" {
			paths = append(paths, found.path)
		}
	}
	return paths, err
}

func findSources(options Options) ([]source, error) {
	project := options.Project
	root, err := filepath.EvalSymlinks(project.Root)
	if err != nil {
		return nil, err
	}
	paths := options.Paths
	if len(paths) == 0 {
		paths = project.ContentRoots()
	}
	finder := finder{project: project, root: root, found: map[string]source{}}
	for _, path := range paths {
		if err := finder.add(project.Absolute(path)); err != nil {
			return nil, fmt.Errorf("%s: %w", project.Display(project.Absolute(path)), err)
		}
	}
	return slices.SortedFunc(maps.Values(finder.found), func(a, b source) int { return strings.Compare(a.path, b.path) }), nil
}

type finder struct {
	project *config.Project
	root    string
	found   map[string]source
	// seen counts the files under the current path, excluded ones too.
	seen int
	// linked holds the folders that were entered through a link, so that none is entered twice.
	linked map[string]bool
}

const extensions = ".md, .mdx, .yaml or .yml"

func (f *finder) add(path string) error {
	info, err := os.Stat(path)
	if pathErr, ok := err.(*fs.PathError); ok { //nolint:errorlint // os.Stat does not wrap, and the caller names the path
		return pathErr.Err
	}
	boundary := f.root
	if !within(f.project.Root, path) {
		folder := path
		if !info.IsDir() {
			folder = filepath.Dir(path)
		}
		if folder, err = filepath.EvalSymlinks(folder); err != nil {
			return err
		}
		if !within(f.root, folder) {
			boundary = folder
		}
	}
	if !info.IsDir() && (!isSource(path) || !info.Mode().IsRegular()) {
		return fmt.Errorf("not a %s file", extensions)
	}
	f.seen, f.linked = 0, map[string]bool{}
	if err := f.follow(source{path: path, boundary: boundary}); err != nil {
		return err
	}
	if f.seen == 0 {
		return fmt.Errorf("the folder holds no %s file", extensions)
	}
	return nil
}

// follow takes a path that may lead through links.
func (f *finder) follow(at source) error {
	target, err := filepath.EvalSymlinks(at.path)
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(target)
	}
	switch {
	case err != nil:
		at.astray = "a link that leads nowhere"
	case !within(at.boundary, target):
		at.astray = "a link that leads outside the project"
	case info.IsDir() && !f.linked[target]:
		f.linked[target] = true
		return f.walk(at)
	case !info.Mode().IsRegular():
		return nil
	}
	if isSource(at.path) || err == nil && info.IsDir() {
		f.take(at)
	}
	return nil
}

func (f *finder) take(file source) {
	f.seen++
	if filepath.Base(file.path) != config.FileName && !f.project.Excludes(file.path) {
		f.found[file.path] = file
	}
}

func (f *finder) walk(folder source) error {
	if f.project.Excludes(folder.path) {
		f.seen++
		return nil
	}
	entries, err := os.ReadDir(folder.path)
	if err != nil || slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == SiteMarker }) {
		return err
	}
	for _, entry := range entries {
		child := source{path: filepath.Join(folder.path, entry.Name()), boundary: folder.boundary}
		switch {
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules":
		case entry.IsDir():
			err = f.walk(child)
		case entry.Type()&fs.ModeSymlink != 0:
			err = f.follow(child)
		case entry.Type().IsRegular() && isSource(child.path):
			f.take(child)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

func isSource(path string) bool { return isYAML(path) || hasExtension(path, ".md", ".mdx") }

func isYAML(path string) bool { return hasExtension(path, ".yaml", ".yml") }

func hasExtension(path string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

// read returns a file's bytes, or enough of them to show that it is past its limit.
func (o Options) read(path string) ([]byte, error) {
	if data, ok := o.Overlay[path]; ok {
		return data, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	limit := int64(page.MaxBytes)
	if isYAML(path) {
		limit = MaxYAMLBytes
	}
	data := make([]byte, min(info.Size(), limit+1))
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return data, nil
}
