package verify

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/page"
)

// Check verifies a project's files. It fails only when it cannot do its job: whatever is wrong with the
// files is in the report.
func Check(ctx context.Context, options Options) (*Report, error) {
	sources, err := findSources(options)
	if err != nil {
		return nil, err
	}
	if options.Only != nil {
		sources = slices.DeleteFunc(sources, func(found source) bool { return !options.Only(found.path) })
	}
	var (
		report   = &Report{Files: make([]*File, len(sources))}
		progress sync.Mutex
		done     int
	)
	group, groupCtx := errgroup.WithContext(ctx)
	if group.SetLimit(options.Workers); options.Workers == 0 {
		group.SetLimit(runtime.GOMAXPROCS(0))
	}
	for i, found := range sources {
		group.Go(func() error {
			if err := groupCtx.Err(); err != nil {
				return err
			}
			data, err := options.read(found.path)
			if err != nil {
				return err
			}
			file := &File{Path: options.Project.Display(found.path), Absolute: found.path, Source: data}
			for _, note := range page.Parse(data).Notes {
				file.Add(options.Project, options.Strict, note.Rule, note.Span, note.Message)
			}
			report.Files[i] = file
			progress.Lock()
			defer progress.Unlock()
			if done++; options.Progress != nil {
				options.Progress(done, len(sources))
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	slices.SortFunc(report.Files, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
	used, err := options.Engine("")
	if err != nil {
		return nil, err
	}
	report.Engines = []engine.Versions{used.Versions()}
	return report, nil
}
