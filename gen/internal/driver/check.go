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

	"github.com/docproof/docproof/gen/internal/check/registry"
	"github.com/docproof/docproof/gen/internal/driver/release"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/project"
)

// Severities holds the default severity of every rule.
var Severities = registry.Severities()

// run is one call of Check.
type run struct {
	Options
	files    *project.FS
	backends *release.Backends
	planner  *plan.Planner

	mu   sync.Mutex
	done int
}

// open starts a run. The caller closes its files.
func open(options Options) (*run, error) {
	files, err := options.Project.Open(options.Paths...)
	if err != nil {
		return nil, err
	}
	files.Overlay = options.Overlay
	options.Cache = cmp.Or(options.Cache, &Cache{})
	backends := &release.Backends{
		Files: files, Memo: options.Cache, Engine: options.Engine, EngineOf: options.EngineOf,
		AnyRelease: options.AnyRelease, Replay: options.Replay, Recording: options.Recording,
	}
	return &run{Options: options, files: files, backends: backends}, nil
}

// begin takes the files under the paths, whether or not Only picks them.
func (r *run) begin(found []project.File) (err error) {
	r.planner, err = plan.NewPlanner(r.files, found, registry.PlanVerbs(), r.Cache)
	r.planner.ForSite = r.Keep >= KeepEvidence
	r.planner.ForResults = r.Keep >= KeepResults || r.Fill || r.Recording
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
		if found.Unfollowed.IsZero() {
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
		err = r.begin(sources)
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
	report.Engines, err = r.backends.Versions()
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
