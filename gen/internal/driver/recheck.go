package driver

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"sync"

	"github.com/docproof/docproof/gen/internal/project"
)

// LastRun lets a run take over the outcome of each file that has not changed since the run before, nor has anything
// that it read. It compares contents, never times. Its zero value is ready, and it serves one run at a time.
type LastRun struct {
	// shared stands for all that every file depends on: the configuration, the list of files and the project's CRDs.
	shared digest
	files  map[string]*File
	// contents holds the digests of files, as they were before the run that made files.
	contents map[string]digest
}

// recheck is one run's use of the last one.
type recheck struct {
	*run
	before, after LastRun
	adding        sync.Mutex
}

// beginRecheck reads what the earlier outcomes depend on. A change after that is seen by the next run.
func (r *run) beginRecheck(sources []project.File) (*recheck, error) {
	shared, err := json.Marshal([]any{r.Project, sources, r.crds, r.Keep, r.Strict})
	if err != nil {
		return nil, err
	}
	c := &recheck{run: r, after: LastRun{shared: sha256.Sum256(shared), files: map[string]*File{}, contents: map[string]digest{}}}
	if r.LastRun.shared == c.after.shared {
		c.before = *r.LastRun
	}
	for _, file := range r.LastRun.files {
		for _, path := range file.Reads {
			if _, known := c.after.contents[path]; !known {
				data, err := r.files.ReadFile(path)
				if c.after.contents[path] = (digest{}); err == nil {
					c.after.contents[path] = sha256.Sum256(data)
				}
			}
		}
	}
	return c, nil
}

func (c *recheck) checkFile(ctx context.Context, found project.File) (file *File, err error) {
	if file = c.before.files[found.Path]; !c.stillHolds(file, found) {
		if file, err = c.run.checkFile(ctx, found); err != nil {
			return nil, err
		}
	}
	c.adding.Lock()
	defer c.adding.Unlock()
	c.after.files[found.Path] = file
	return file, nil
}

func (c *recheck) stillHolds(file *File, found project.File) bool {
	// A YAML file also depends on the kustomizations that are not there.
	if file == nil || file.Source == nil || project.IsYAML(found.Path) {
		return false
	}
	for _, path := range file.Reads {
		if was, known := c.before.contents[path]; !known || was != c.after.contents[path] {
			return false
		}
	}
	source, err := c.files.ReadFile(found.Path)
	return err == nil && string(source) == string(file.Source)
}

func (c *recheck) end() { *c.LastRun = c.after }
