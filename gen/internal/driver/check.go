package driver

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/project"
)

// run is one call of Check.
type run struct {
	Options
	files *project.FS
	crds  project.CRDIndex
	// allCRDs lists crds when the first fragment needs them all.
	allCRDs func() crdSet
	// found holds the files under the paths, whether or not Only picks them.
	found []project.File

	mu      sync.Mutex
	engines map[string]engine.Engine
	done    int
	// records holds, by release, what reads its record.
	records sync.Map
}

// open starts a run. The caller closes its files.
func open(options Options) (*run, error) {
	files, err := options.Project.Open(options.Paths...)
	if err != nil {
		return nil, err
	}
	files.Overlay, options.Cache = options.Overlay, cmp.Or(options.Cache, &Cache{})
	return &run{Options: options, files: files, engines: map[string]engine.Engine{}}, nil
}

func (r *run) indexCRDs(checked []project.File) (err error) {
	r.crds, err = r.files.IndexCRDs(checked, func(text string) *manifest.Block { return r.Cache.read(text, manifest.File, "").Block })
	r.found, r.allCRDs = slices.Clone(checked), sync.OnceValue(func() crdSet { return crdSet{}.with(r.crds.All()) })
	return err
}

// Sources returns the absolute paths of the files that Check finds, in order, before Options.Only is applied.
func Sources(options Options) (paths []string, err error) {
	r, err := open(options)
	if err != nil {
		return nil, err
	}
	defer r.files.Close()
	sources, err := r.files.Find(options.Paths)
	for _, found := range sources {
		if found.Unfollowed == "" {
			paths = append(paths, found.Path)
		}
	}
	return paths, err
}

// Check verifies a project's files. It fails only when it cannot do its job: whatever is wrong with the
// files is in the report.
func Check(ctx context.Context, options Options) (*Report, error) {
	r, err := open(options)
	if err != nil {
		return nil, err
	}
	defer r.files.Close()
	sources, err := r.files.Find(options.Paths)
	if err == nil {
		err = r.indexCRDs(sources)
	}
	if err != nil {
		return nil, err
	}
	if options.Only != nil {
		sources = slices.DeleteFunc(sources, func(found project.File) bool { return !options.Only(found.Path) })
	}

	checkFile := r.checkFile
	if options.LastRun != nil {
		checkFile = r.beginRecheck().checkFile
	}

	report := &Report{Files: make([]*File, len(sources))}
	groups := groupCopies(sources)
	if err := r.each(ctx, len(groups), func(ctx context.Context, group int) (err error) {
		for _, i := range groups[group] {
			if report.Files[i], err = checkFile(ctx, sources[i]); cmp.Or(err, ctx.Err()) != nil {
				return cmp.Or(err, ctx.Err())
			}
			r.finished(len(sources))
		}
		return nil
	}); err != nil {
		return nil, err
	}
	report.Files = r.addIncluded(report.Files)
	slices.SortFunc(report.Files, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
	report.Engines, err = r.versions()
	report.Engines = append(report.Engines, recordsUsed(report.Files)...)
	return report, err
}

// groupCopies puts together the indexes of files that may be versions or translations of one page. One worker checks
// them in a row, while the cache still has what they share.
func groupCopies(files []project.File) (groups [][]int) {
	byName := map[string][]int{}
	for i, file := range files {
		name := filepath.Base(filepath.Dir(file.Path)) + "/" + filepath.Base(file.Path)
		byName[name] = append(byName[name], i)
	}
	const largest = 32 // so that files which only share a name are still spread over the workers
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		groups = slices.AppendSeq(groups, slices.Chunk(byName[name], largest))
	}
	return groups
}

// each shares numbered jobs among the workers. Of several failures it returns that of the first job, as one
// worker would.
func (r *run) each(ctx context.Context, jobs int, do func(context.Context, int) error) error {
	var group errgroup.Group
	var next atomic.Int64
	failures := make([]error, jobs)
	for range min(cmp.Or(r.Workers, runtime.GOMAXPROCS(0)), jobs) {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < jobs && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if failures[i] = do(ctx, i); failures[i] != nil {
					next.Store(int64(jobs))
				}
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

// engine returns the engine for a project.Scope.Live, behind the cache.
func (r *run) engine(live string) (engine.Engine, error) {
	return r.cached(live, func() (engine.Engine, error) { return r.Engine(live) })
}

// cached puts the cache before an engine, which has a name of its own.
func (r *run) cached(live string, open func() (engine.Engine, error)) (engine.Engine, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.engines[live] == nil {
		chosen, err := open()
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
