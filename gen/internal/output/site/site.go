package site

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/docproof/docproof/gen/internal/output/site/folder"
)

// Site is a finished site.
type Site struct {
	// Files are keyed by their paths in the site, with forward slashes.
	Files map[string]File
	// Pages counts the pages that authors wrote.
	Pages int
}

// String says how large the site is.
func (s *Site) String() string {
	if s.Pages == 1 {
		return "1 page"
	}
	return fmt.Sprintf("%d pages", s.Pages)
}

// File is either Data, or the file at the absolute Path.
type File struct {
	Data []byte
	Path string
}

// Open reads the file's content.
func (f File) Open() (io.ReadSeekCloser, error) {
	if f.Path != "" {
		return os.Open(f.Path)
	}
	return inMemory{bytes.NewReader(f.Data)}, nil
}

type inMemory struct{ *bytes.Reader }

func (inMemory) Close() error { return nil }

// assemble confirms that Hugo dropped no page, and adds the files that it never saw.
func (d *Draft) assemble(files map[string]File) (*Site, error) {
	site := &Site{Files: files}
	for _, p := range d.tree.all() {
		if _, ok := files[p.address+"index.html"]; !ok {
			return nil, fmt.Errorf("%s did not come out at /%s; check that its layout is not empty", p.source, p.address)
		}
		if p.file != nil {
			site.Pages++
		}
		maps.Copy(files, p.files)
	}
	index, err := d.searchIndex()
	if err != nil {
		return nil, err
	}
	files[searchIndexPath] = File{Data: index}
	for name, absolute := range d.assets {
		files[name] = File{Path: absolute}
	}
	return site, nil
}

// Write puts the site in a folder, in place of the one that an earlier build left there.
func (s *Site) Write(ctx context.Context, out string) error {
	return folder.Replace(out, func(fresh string) error {
		for _, name := range slices.Sorted(maps.Keys(s.Files)) {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := s.Files[name].copyTo(filepath.Join(fresh, name)); err != nil {
				return err
			}
		}
		return nil
	})
}

func (f File) copyTo(absolute string) error {
	content, err := f.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	if err := os.MkdirAll(filepath.Dir(absolute), 0o777); err != nil {
		return err
	}
	copied, err := os.Create(absolute)
	if err != nil {
		return err
	}
	defer copied.Close()
	if _, err := io.Copy(copied, content); err != nil {
		return err
	}
	return copied.Close()
}
