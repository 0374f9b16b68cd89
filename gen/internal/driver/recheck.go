package driver

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/util/memo"
)

// LastRun lets a run take over the outcome of each file for which nothing has changed since an earlier run: not the
// file, and nothing that its check read or looked for. It compares contents, never times. Its zero value is ready,
// and it serves one run at a time. It shares its files with the reports, so save it before you change one.
type LastRun struct {
	// shared stands for what every file depends on and no trace holds: the options, and where the project is.
	shared memo.Key
	files  map[string]remembered
	// changed is set once there is something new to save.
	changed bool
}

// remembered is a file's outcome with all that it depends on.
type remembered struct {
	File  *File
	Trace project.Trace
	// Included is File.included, which only a saved run has here.
	Included []*plan.IncludedFile
}

// Accessed returns the absolute paths that the checks of a project's files have read or looked for.
func (l *LastRun) Accessed(in *project.Project) map[string]bool {
	paths := map[string]bool{}
	for _, last := range l.files {
		for access := range last.Trace {
			if access.IsOfFile() {
				paths[access.Path(in)] = true
			}
		}
	}
	return paths
}

// SameIn returns the absolute paths of the files that have the same outcome in another copy of the project, such as
// an earlier commit. They are those that a run on that copy could take over. Nothing is checked.
func (l *LastRun) SameIn(other Options) (map[string]bool, error) {
	r, err := open(other)
	if err != nil {
		return nil, err
	}
	defer r.files.Close()
	sources, err := r.files.Find(other.Paths)
	if err == nil {
		err = r.begin(sources)
	}
	if err != nil {
		return nil, err
	}
	there := r.newRecheck()
	same := map[string]bool{}
	for path, last := range l.files {
		same[path] = there.stillHolds(last.Trace)
	}
	return same, nil
}

// recheck is one run's use of the last one.
type recheck struct {
	*run
	// listed holds the files under the run's paths.
	listed map[string]project.File
	// now holds what each access that has been repeated gave.
	now sync.Map
}

func (r *run) newRecheck() *recheck {
	c := &recheck{run: r, listed: map[string]project.File{}}
	for _, found := range r.planner.Found {
		c.listed[found.Path] = found
	}
	return c
}

func (r *run) beginRecheck() *recheck {
	shared := sha256.Sum256(fmt.Appendf(nil, "%q %q %d %t %t", r.Project.WorkDir, r.files.Folders(), r.Keep, r.Strict, r.Captions))
	if r.LastRun.shared != shared {
		*r.LastRun = LastRun{shared: shared, files: map[string]remembered{}}
	}
	return r.newRecheck()
}

func (c *recheck) checkFile(ctx context.Context, found project.File) (*File, error) {
	c.mu.Lock()
	last, known := c.LastRun.files[found.Path]
	c.mu.Unlock()
	if known && c.stillHolds(last.Trace) {
		return last.File, nil
	}
	trace := project.Trace{}
	file, err := c.checkFileIn(ctx, c.files.Tracing(trace), found)
	if err != nil {
		return file, err
	}
	c.complete(trace, found, file)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.LastRun.files[found.Path], c.LastRun.changed = remembered{File: file, Trace: trace}, true
	return file, nil
}

// complete adds to a file's trace what its check has had from the run, and not from the file system.
func (c *recheck) complete(trace project.Trace, found project.File, file *File) {
	for access, answer := range trace {
		if access.IsOfFile() {
			trace[access] = c.withStanding(access, answer)
		} else {
			trace[access] = c.repeat(access)
		}
	}
	add := func(question project.Question, path string) {
		access := c.files.AccessOf(question, path)
		if trace[access] == (project.Answer{}) {
			trace[access] = c.repeat(access)
		}
	}
	if !found.Unfollowed.IsZero() {
		add(project.Target, found.Path)
		return
	}
	add(project.Settings, found.Path)
	// Where the folder really is decides which names lead out of the project.
	add(project.Target, filepath.Dir(found.Path))
	// The run reads some files once for all pages.
	for _, path := range file.Reads {
		add(project.Content, path)
	}
}

// withStanding adds to the answer about a path whether the run leaves that path out, checks it or only counts it.
func (c *recheck) withStanding(access project.Access, answer project.Answer) project.Answer {
	path := access.Path(c.Project)
	found, isListed := c.listed[path]
	return sha256.Sum256(fmt.Append(answer[:], c.Project.Excludes(path), isListed, found.Unfollowed))
}

func (c *recheck) stillHolds(trace project.Trace) bool {
	for access, answer := range trace {
		if c.repeat(access) != answer {
			return false
		}
	}
	return true
}

func (c *recheck) repeat(access project.Access) project.Answer {
	known, ok := c.now.Load(access)
	if ok {
		return known.(project.Answer)
	}
	answer := c.files.Repeat(access, c.planner.CRDs)
	if access.IsOfFile() {
		answer = c.withStanding(access, answer)
	}
	c.now.Store(access, answer)
	return answer
}
