package verify

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/docproof/docproof/gen/internal/engine"
)

// run is one call of Check.
type run struct {
	Options
	crds crdIndex

	mu      sync.Mutex
	engines map[string]engine.Engine
	done    int
}

func newRun(options Options) *run {
	if options.Cache == nil {
		options.Cache = &Cache{}
	}
	return &run{Options: options, engines: map[string]engine.Engine{}}
}

// Check verifies a project's files. It fails only when it cannot do its job: whatever is wrong with the
// files is in the report.
func Check(ctx context.Context, options Options) (*Report, error) {
	r := newRun(options)
	sources, err := findSources(options)
	if err != nil {
		return nil, err
	}
	if r.crds, err = r.indexCRDs(sources); err != nil {
		return nil, err
	}
	if options.Only != nil {
		sources = slices.DeleteFunc(sources, func(found source) bool { return !options.Only(found.path) })
	}

	report := &Report{Files: make([]*File, len(sources))}
	if err := r.each(ctx, len(sources), func(ctx context.Context, i int) (err error) {
		report.Files[i], err = r.checkFile(ctx, sources[i])
		r.finished(len(sources))
		return err
	}); err != nil {
		return nil, err
	}
	slices.SortFunc(report.Files, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
	report.Engines, err = r.versions()
	return report, err
}

// each shares numbered jobs among the workers. Of several failures it returns that of the first job, as one
// worker would.
func (r *run) each(ctx context.Context, jobs int, do func(context.Context, int) error) error {
	var (
		group    errgroup.Group
		failures = make([]error, jobs)
		next     int
	)
	take := func(failed bool) int {
		r.mu.Lock()
		defer r.mu.Unlock()
		if failed {
			next = jobs
		}
		next++
		return next - 1
	}
	for range min(cmp.Or(r.Workers, runtime.GOMAXPROCS(0)), jobs) {
		group.Go(func() error {
			for i := take(false); i < jobs && ctx.Err() == nil; i = take(failures[i] != nil) {
				failures[i] = do(ctx, i)
			}
			return ctx.Err()
		})
	}
	return cmp.Or(group.Wait(), cmp.Or(failures...))
}

func (r *run) finished(total int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.done++; r.Progress != nil {
		r.Progress(r.done, total)
	}
}

// engine returns the engine for a config.Scope.Live, behind the cache.
func (r *run) engine(live string) (engine.Engine, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.engines[live] == nil {
		chosen, err := r.Engine(live)
		if err != nil {
			return nil, err
		}
		r.engines[live] = cachedEngine{Engine: chosen, live: live, cache: r.Cache}
	}
	return r.engines[live], nil
}

func (r *run) versions() ([]engine.Versions, error) {
	if len(r.engines) == 0 {
		if _, err := r.engine(""); err != nil {
			return nil, err
		}
	}
	var all []engine.Versions
	for _, live := range slices.Sorted(maps.Keys(r.engines)) {
		if versions := r.engines[live].Versions(); !slices.Contains(all, versions) {
			all = append(all, versions)
		}
	}
	return all, nil
}

// guard keeps a fault of our own from printing a stack trace, and names the file that brought it about.
func guard(path string, err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%s: internal error, please report it with this file: %v", path, cause)
	}
}
