// Package inputs tells whether a file is one that docproof reads, so that a report never takes its place. It goes by
// paths alone: any text can be a page's.
package inputs

import (
	"bytes"
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/project/generator"

	"github.com/docproof/docproof/gen/internal/command/since"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/project"
)

// SameFile reports whether two paths lead to one file, or will once it is written.
func SameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	if errA == nil || errB == nil {
		return errA == nil && errB == nil && os.SameFile(first, second)
	}
	parentA, parentB := filepath.Dir(a), filepath.Dir(b)
	return filepath.Base(a) == filepath.Base(b) && parentA != a && SameFile(parentA, parentB)
}

// Holds reports whether the file at an absolute path is a page or an input of the project. options are those of the command.
func Holds(ctx context.Context, options driver.Options, path string) (bool, error) {
	p := options.Project
	isIt := func(other string) bool { return SameFile(p.Absolute(other), path) }
	if p.IsRecord(path) || isIt(filepath.Join(p.Root, project.FileName)) || p.BaselinePath() != "" && isIt(p.BaselinePath()) {
		return true, nil
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false, nil // there is nothing to lose
	}
	// What is excluded is left alone all the more.
	unexcluded := *p
	unexcluded.Config.Exclude = nil
	files, err := unexcluded.Open(options.Paths...)
	if err != nil {
		return false, err
	}
	defer files.Close()
	isTracked, _ := since.Tracked(ctx, p.WorkDir) // nil outside a checkout
	target, _, outside := files.Resolve(path)
	isPage := project.HasExtension(target, ".md", ".mdx")
	switch {
	case outside != nil:
	case project.IsYAML(target):
		return true, nil
	case isPage && isTracked != nil && isTracked(target):
		return true, nil
	case isPage && isTracked == nil && len(p.Config.Content) == 0:
		return true, nil // nothing says where the pages end
	}

	var sources []string
	for _, root := range rootsOf(options, isTracked != nil) {
		found, _ := files.Find([]string{root}) // the command itself says what is wrong with a folder
		for _, file := range found {
			sources = append(sources, file.Path)
		}
	}
	isSource := slices.ContainsFunc(sources, isIt)
	if isSource || outside != nil {
		return isSource, nil
	}
	read := slices.Concat(readFor(ctx, options, files, sources, path, target), siteFiles(files, path))
	return slices.ContainsFunc(read, isIt), ctx.Err()
}

// rootsOf returns the files and folders in which the project has its pages.
func rootsOf(options driver.Options, isCheckout bool) []string {
	p := options.Project
	roots := slices.Clone(options.Paths)
	for _, edition := range p.Config.Site.Editions {
		roots = append(roots, filepath.Join(p.Root, edition.Content))
	}
	switch {
	case len(p.Config.Content) > 0:
		return append(roots, p.ContentRoots()...)
	case !isCheckout && p.File == "" && len(roots) == 0:
		return nil // the working directory may be anything, such as a home folder
	case !isCheckout || len(options.Paths) == 0:
		return append(roots, p.Root)
	}
	// With no `content`, the paths show which of the top folders hold pages.
	for _, path := range options.Paths {
		top, _, _ := strings.Cut(p.Relative(p.Absolute(path)), "/")
		if top != ".." {
			roots = append(roots, filepath.Join(p.Root, top))
		}
	}
	return roots
}

// readFor checks the sources that have a file's name in them, and returns what those checks read.
func readFor(ctx context.Context, options driver.Options, files *project.FS, sources []string, names ...string) []string {
	options.Paths = slices.DeleteFunc(slices.Clone(sources), func(source string) bool {
		text, _ := files.ReadFile(source)
		return !slices.ContainsFunc(names, func(name string) bool { return bytes.Contains(text, []byte(filepath.Base(name))) })
	})
	if len(options.Paths) == 0 {
		return nil
	}
	options.LastRun, options.Progress = &driver.LastRun{}, nil
	_, _ = driver.Check(ctx, options) // the command itself says what is wrong with a page
	return slices.Collect(maps.Keys(options.LastRun.Accessed(options.Project)))
}

// siteFiles returns the files that are read though no page names them: the CRDs, layouts and static files of the
// configuration, and the site generator's own configuration near a path.
func siteFiles(files *project.FS, near string) []string {
	trace := project.Trace{}
	traced := files.Tracing(trace)
	generator.Above(traced, near)
	_, _ = traced.IndexCRDs(nil, func(string) *manifest.Block { return &manifest.Block{} })
	var paths []string
	for access := range trace {
		paths = append(paths, access.Path(files.Project))
	}
	for _, folder := range []string{files.Config.Site.Layouts, files.Config.Site.Static} {
		if folder == "" {
			continue
		}
		_ = filepath.WalkDir(filepath.Join(files.Root, folder), func(path string, _ fs.DirEntry, _ error) error {
			paths = append(paths, path)
			return nil
		})
	}
	return paths
}
