package project

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// SiteMarker is the file that marks a folder as the output of `build`.
const SiteMarker = ".docproof-site"

// File is a page or a YAML file to check.
type File struct {
	Path string
	// Unfollowed, if set, says why the file is not read: it is a link that is not followed, or in another markup.
	Unfollowed reason.Reason
}

// Find lists the files under some paths from the command line, in order. None means the content roots.
func (f *FS) Find(paths []string) ([]File, error) {
	if len(paths) == 0 {
		paths = f.ContentRoots()
	}
	finder := finder{FS: f, found: map[string]File{}}
	for _, path := range paths {
		if err := finder.add(f.Absolute(path)); err != nil {
			return nil, fmt.Errorf("%s: %w", f.Display(f.Absolute(path)), err)
		}
	}
	return slices.SortedFunc(maps.Values(finder.found), func(a, b File) int { return strings.Compare(a.Path, b.Path) }), nil
}

type finder struct {
	*FS
	found map[string]File
	// seen counts the files under the current path, excluded ones too.
	seen int
	// linked holds the folders that were entered through a link, so that none is entered twice.
	linked map[string]bool
}

const extensions = ".md, .mdx, .yaml or .yml"

func (f *finder) add(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return errors.Unwrap(err) // the caller names the path
	}
	if !info.IsDir() && (!isSource(path) || !info.Mode().IsRegular()) {
		return fmt.Errorf("not a %s file", extensions)
	}
	f.seen, f.linked = 0, map[string]bool{}
	if err := f.follow(path); err != nil || f.seen > 0 {
		return err
	}
	return fmt.Errorf("the folder holds no %s file", extensions)
}

// follow takes a path that may lead through links.
func (f *finder) follow(path string) error {
	switch target, info, err := f.Resolve(path); {
	case errors.Is(err, ErrOutside):
		if info, err := os.Stat(path); isSource(path) || err == nil && info.IsDir() {
			f.take(File{path, reason.UnfollowedLink.With("outside the project")})
		}
	case err != nil && isSource(path):
		f.take(File{path, reason.UnfollowedLink.With("nowhere")})
	case err == nil && info.IsDir() && !f.linked[target]:
		f.linked[target] = true
		return f.walk(path)
	case err == nil && info.Mode().IsRegular() && isSource(path):
		f.take(File{Path: path})
	}
	return nil
}

func (f *finder) take(file File) {
	f.seen++
	if filepath.Base(file.Path) != FileName && !f.Excludes(file.Path) {
		f.found[file.Path] = file
	}
}

func (f *finder) walk(folder string) error {
	if f.Excludes(folder) {
		f.seen++
		return nil
	}
	entries, err := os.ReadDir(folder)
	if err != nil || slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == SiteMarker }) {
		return err
	}
	for _, entry := range entries {
		switch child := filepath.Join(folder, entry.Name()); {
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules":
		case entry.IsDir():
			err = f.walk(child)
		case entry.Type()&fs.ModeSymlink != 0:
			err = f.follow(child)
		case entry.Type().IsRegular() && isSource(child):
			f.take(File{Path: child})
		case entry.Type().IsRegular() && HasExtension(child, ".rst", ".adoc", ".asciidoc"):
			err = f.takeOtherMarkup(child)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// takeOtherMarkup has a page that docproof cannot read counted, if it shows a manifest.
func (f *finder) takeOtherMarkup(path string) error {
	if f.Excludes(path) {
		return nil
	}
	source, err := f.ReadFile(path)
	if bytes.Contains(source, []byte("apiVersion:")) {
		f.take(File{path, reason.OtherMarkup.With(filepath.Ext(path))})
	}
	return err
}

func isSource(path string) bool { return IsYAML(path) || HasExtension(path, ".md", ".mdx") }

// IsYAML reports whether a file's name says that it holds YAML.
func IsYAML(path string) bool { return HasExtension(path, ".yaml", ".yml") }

// HasExtension reports whether a name ends in one of some extensions, in any case.
func HasExtension(path string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

// Unreadable returns the finding for a YAML file that is too large, or is not UTF-8.
func Unreadable(source []byte) (diag.Diagnostic, bool) {
	if len(source) > MaxYAMLBytes {
		return diag.Newf(diag.Limit, diag.Span{}, "the file is larger than %d MB", MaxYAMLBytes>>20).
			WithHelp("split it, or list it under `exclude` in docproof.yaml"), true
	}
	return page.NotUTF8(source)
}
