package driver

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"sync"

	"github.com/docproof/docproof/gen/internal/project"
)

// LastRun lets a run take over the outcome of each file for which nothing has changed since an earlier run: not the
// file, and nothing that its check read or looked for. It compares contents, never times. Its zero value is ready,
// and it serves one run at a time. It shares its files with the reports, so save it before you change one.
type LastRun struct {
	// shared stands for all that every file depends on: the options, the configuration and the project's CRDs.
	shared digest
	files  map[string]remembered
	// changed is set once there is something new to save.
	changed bool
}

// remembered is a file's outcome with all that it depends on.
type remembered struct {
	File  *File
	Trace project.Trace
	// listing stands for the files of the run, if the page includes any: those are checked with it or by themselves.
	listing digest
}

// recheck is one run's use of the last one.
type recheck struct {
	*run
	listing digest
	// now holds what each access that has been repeated gave.
	now sync.Map
}

func (r *run) beginRecheck() (*recheck, error) {
	shared, err := json.Marshal(struct {
		Project  *project.Project
		Paths    []string
		CRDs     project.CRDIndex
		Keep     Keep
		Strict   bool
		Captions bool
	}{r.Project, r.files.Folders(), r.crds, r.Keep, r.Strict, r.Captions})
	if sum := sha256.Sum256(shared); r.LastRun.shared != sum {
		*r.LastRun = LastRun{shared: sum, files: map[string]remembered{}}
	}
	return &recheck{run: r, listing: sha256.Sum256(fmt.Append(nil, r.found))}, err
}

func (c *recheck) checkFile(ctx context.Context, found project.File) (*File, error) {
	c.mu.Lock()
	last, known := c.LastRun.files[found.Path]
	c.mu.Unlock()
	if known && found.Unfollowed == "" && c.stillHolds(last) {
		return last.File, nil
	}
	trace := project.Trace{}
	file, err := c.checkFileIn(ctx, c.files.Tracing(trace), found)
	if err != nil || found.Unfollowed != "" {
		return file, err
	}
	for _, path := range file.Reads {
		// The run reads some files once for all pages.
		if access := (project.Access{Path: path, Read: true}); trace[access] == (digest{}) {
			trace[access] = c.repeat(access)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.LastRun.files[found.Path], c.LastRun.changed = remembered{file, trace, c.listing}, true
	return file, nil
}

func (c *recheck) stillHolds(last remembered) bool {
	for access, answer := range last.Trace {
		if c.repeat(access) != answer {
			return false
		}
	}
	return len(last.File.Includes) == 0 || last.listing == c.listing
}

func (c *recheck) repeat(access project.Access) digest {
	answer, known := c.now.Load(access)
	if !known {
		answer, _ = c.now.LoadOrStore(access, digest(c.files.Repeat(access)))
	}
	return answer.(digest)
}

// savedRun is a LastRun on disk. Only the build that wrote it reads it, so its format needs no version.
type savedRun struct {
	Build  string
	Shared digest
	Files  map[string]remembered
}

// LoadLastRun reads what Save wrote. Anything else, such as what another build wrote, counts as no run.
func LoadLastRun(data []byte, build string) *LastRun {
	var saved savedRun
	body := data[min(len(data), sha256.Size):]
	if sum := sha256.Sum256(body); !bytes.HasPrefix(data, sum[:]) || gob.NewDecoder(bytes.NewReader(body)).Decode(&saved) != nil ||
		saved.Build != build || saved.Files == nil {
		return &LastRun{}
	}
	return &LastRun{shared: saved.Shared, files: saved.Files}
}

// Save encodes the outcomes of runs with KeepFindings. It returns nil if there is nothing new.
func (l *LastRun) Save(build string) ([]byte, error) {
	if !l.changed {
		return nil, nil
	}
	saved := savedRun{build, l.shared, maps.Clone(l.files)}
	maps.DeleteFunc(saved.Files, func(path string, last remembered) bool {
		_, err := os.Lstat(path)
		return err != nil || len(last.File.Includes) > 0
	})
	var body bytes.Buffer
	err := gob.NewEncoder(&body).Encode(saved)
	sum := sha256.Sum256(body.Bytes())
	return append(sum[:], body.Bytes()...), err
}
