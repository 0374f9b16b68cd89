package site

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/docproof/docproof/gen/internal/output/site/folder"
)

// Site is a finished site.
type Site struct {
	// Files are keyed by their paths in the site, with forward slashes.
	Files map[string]File
	// Pages counts the pages that authors wrote.
	Pages int
	// Unpublished lists the errors that no page shows.
	Unpublished []string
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

// add takes what Hugo made of an edition, and the files that Hugo never saw.
func (s *Site) add(e *edition, laidOut map[string]File) {
	for name, file := range laidOut {
		s.Files[e.Prefix+name] = file
	}
	for _, p := range e.written {
		if !p.untranslated {
			s.Pages++
		}
		maps.Copy(s.Files, p.files)
	}
}

// Write puts the site in a folder, in place of the one that an earlier build left there. It lists the other
// files of that folder, which are kept.
func (s *Site) Write(ctx context.Context, out string) (kept []string, err error) {
	return folder.Replace(out, func(fresh string) error {
		group, ctx := errgroup.WithContext(ctx)
		names := slices.Sorted(maps.Keys(s.Files))
		for part := range slices.Chunk(names, len(names)/runtime.GOMAXPROCS(0)+1) {
			group.Go(func() (err error) {
				for i := 0; i < len(part) && err == nil; i++ {
					if err = ctx.Err(); err == nil {
						err = s.Files[part[i]].copyTo(filepath.Join(fresh, part[i]))
					}
				}
				return err
			})
		}
		return group.Wait()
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
