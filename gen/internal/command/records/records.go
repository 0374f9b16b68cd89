// Package records runs the examples of each release that there is an engine of, and writes what it answered.
package records

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/driver/record"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/util/safefile"
)

// Change is the new content of one record.
type Change struct {
	*record.File
	// Absolute is the path to write.
	Absolute string
	// Dropped counts the entries that no page has any more.
	Dropped int
	before  []byte
}

// Plan checks the pages and works out the records, sorted by path. It writes nothing. With snapshot, an absolute
// path, every example is put to the one engine and goes into that file, whichever release it describes.
func Plan(ctx context.Context, options driver.Options, snapshot string) (*driver.Report, []Change, error) {
	options.Recording, options.AnyRelease, options.Keep = true, snapshot != "", max(options.Keep, driver.KeepResults)
	if snapshot != "" {
		pick := options.Engine
		options.Engine = func(string) (engine.Engine, error) { return pick("") }
		// Minutes of work should not end in a file that may not be replaced.
		if _, _, err := read(snapshot); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", options.Project.Display(snapshot), err)
		}
	}
	checked, err := driver.Check(ctx, options)
	if err != nil {
		return nil, nil, err
	}
	files := map[string]*record.File{}
	for _, file := range checked.Files {
		for _, entry := range file.Entries {
			path := cmp.Or(snapshot, options.Project.RecordFile(entry.Versions.Release()))
			if files[path] == nil {
				files[path] = record.New(entry.Versions)
			}
			if made := files[path]; made.Karmada != entry.Versions.Karmada {
				return nil, nil, fmt.Errorf("the pages of one release ran on both %s and %s, and a record is of one version", made.Karmada, entry.Versions.Karmada)
			}
			entry.Files = files[path].Examples[entry.Key].Files
			if !inContent(options.Project, file.Absolute) {
				entry.Files = union(entry.Files, []string{options.Project.Relative(file.Absolute)})
			}
			files[path].Examples[entry.Key] = entry.Entry
		}
	}
	// With no content folders, a run with no path checks the working directory.
	partial := len(options.Paths) > 0 || len(options.Project.Config.Content) == 0 && options.Project.WorkDir != options.Project.Root
	var changes []Change
	for _, path := range slices.Sorted(maps.Keys(files)) {
		change := Change{File: files[path], Absolute: path}
		if err := change.merge(options.Project, partial); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", options.Project.Display(path), err)
		}
		changes = append(changes, change)
	}
	return checked, changes, nil
}

// read returns an empty record for a file that does not exist.
func read(path string) (*record.File, []byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &record.File{}, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	file, err := record.Parse(data)
	if err != nil {
		return nil, nil, fmt.Errorf("%w\nIt is left as it is. Delete it to record afresh", err)
	}
	return file, data, nil
}

// inContent reports whether a run with no path, in the project's root, comes to a file.
func inContent(p *project.Project, absolute string) bool {
	roots := []string{p.Root}
	if len(p.Config.Content) > 0 {
		roots = p.ContentRoots()
	}
	return slices.ContainsFunc(roots, func(root string) bool { return project.Within(root, absolute) })
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// merge keeps the entries of the files that were not checked. After a run on some of the pages, that may be any entry.
func (c *Change) merge(p *project.Project, partial bool) error {
	old, data, err := read(c.Absolute)
	if c.before = data; err != nil {
		return err
	}
	sameVersions := old.Versions() == c.Versions()
	if partial && len(old.Examples) > 0 && !sameVersions {
		return fmt.Errorf("it was %s, so examples that were %s cannot join it; record with no path in the project's root, to replace it whole", old.Versions(), c.Versions())
	}
	for key, entry := range old.Examples {
		entry.Files = slices.DeleteFunc(entry.Files, func(name string) bool {
			absolute := filepath.Join(p.Root, name)
			_, err := os.Stat(absolute)
			return errors.Is(err, fs.ErrNotExist) || inContent(p, absolute)
		})
		fresh, current := c.Examples[key]
		switch {
		case current:
			fresh.Files = union(fresh.Files, entry.Files)
			c.Examples[key] = fresh
		case partial || sameVersions && len(entry.Files) > 0:
			c.Examples[key] = entry
		default:
			c.Dropped++
		}
	}
	return nil
}

// Write saves the record, and reports whether that changed the file.
func (c Change) Write() (changed bool, err error) {
	data, err := c.Encode()
	if err != nil || bytes.Equal(data, c.before) {
		return false, err
	}
	if err := os.MkdirAll(filepath.Dir(c.Absolute), 0o777); err != nil {
		return false, err
	}
	return true, safefile.Write(c.Absolute, data)
}
