// Package release picks what answers for the release that an example describes: an engine, or a record. It is the
// one wrapper through which every case is run, recorded, replayed and compared with its record.
package release

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/driver/record"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/util/memo"
)

// Backends holds the engines and the records of a run. It is safe for concurrent use.
type Backends struct {
	Files *project.FS
	Memo  *memo.Cache
	// These are as in driver.Options.
	Engine     func(live string) (engine.Engine, error)
	EngineOf   func(engine.Release) (engine.Engine, error)
	AnyRelease bool
	Replay     *record.File
	Recording  bool

	mu      sync.Mutex
	engines map[string]engine.Engine
	// records holds, by release, what reads its record.
	records sync.Map
}

// engine returns the engine for a project.Scope.Live, behind the memo.
func (b *Backends) engine(live string) (engine.Engine, error) {
	return b.cached(live, func() (engine.Engine, error) { return b.Engine(live) })
}

// cached puts the memo before an engine, which has a name of its own.
func (b *Backends) cached(name string, open func() (engine.Engine, error)) (engine.Engine, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.engines[name] == nil {
		chosen, err := open()
		if err != nil {
			return nil, err
		}
		if b.engines == nil {
			b.engines = map[string]engine.Engine{}
		}
		b.engines[name] = cachedEngine{Engine: chosen, name: name, memo: b.Memo}
	}
	return b.engines[name], nil
}

// Versions lists the releases that have run, without repeats. It is never empty. Call it once all files are checked.
func (b *Backends) Versions() (all []engine.Versions, err error) {
	if len(b.engines) == 0 {
		_, err = b.engine("")
	}
	for _, name := range slices.Sorted(maps.Keys(b.engines)) {
		versions := b.engines[name].Versions()
		if !slices.Contains(all, versions) {
			all = append(all, versions)
		}
	}
	return all, err
}

// recordOf reads a release's record once in a run. It is nil if the project has none.
func (b *Backends) recordOf(release engine.Release) (*record.File, error) {
	read, _ := b.records.LoadOrStore(release, sync.OnceValues(func() (*record.File, error) { return b.readRecord(release) }))
	return read.(func() (*record.File, error))()
}

func (b *Backends) readRecord(release engine.Release) (*record.File, error) {
	name := b.Files.RecordFile(release)
	data, err := b.Files.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	diagnostic, unreadable := project.Unreadable(data)
	if unreadable {
		return nil, fmt.Errorf("%s: %s", b.Files.Display(name), diagnostic.Message)
	}
	file, err := record.Parse(data)
	if err == nil && file.Versions().Release() != release {
		err = fmt.Errorf("it was recorded with %s, and is named for %s", file.Karmada, release)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", b.Files.Display(name), err)
	}
	return file, nil
}

// backend is a plan.Backend with its record.
type backend struct {
	plan.Backend
	// record, if set, gives the results in the engine's place. If the engine runs too, the record is verified.
	record *record.File
	// keeps is set if the results go into Log.Entries.
	keeps bool
}

// File holds the backends of one file.
type File struct {
	Log
	// Reads lists the records that were looked for, as absolute paths.
	Reads []string

	run    *Backends
	file   *plan.File
	chosen map[engine.Release]*backend
}

// For returns the backends of a file.
func (b *Backends) For(file *plan.File) *File {
	return &File{run: b, file: file, chosen: map[engine.Release]*backend{}}
}

// Choose finds an engine for a release, or else its record.
func (f *File) Choose(release engine.Release) (plan.Backend, error) {
	chosen, err := f.newBackend(release)
	if err != nil {
		return plan.Backend{}, err
	}
	switch {
	case chosen.Runs:
	case chosen.record != nil:
		chosen.Unanswered = reason.NotInRecord.With(chosen.Release, chosen.record.Karmada)
	default:
		chosen.Unanswered = reason.NoRecord.With(chosen.Release)
	}
	f.chosen[release] = chosen
	return chosen.Backend, nil
}

func (f *File) newBackend(release engine.Release) (*backend, error) {
	own, err := f.run.engine(f.file.Scope.Live)
	if err != nil {
		return nil, err
	}
	b := &backend{Backend: plan.Backend{Release: release, Engine: own, Runs: true}}
	switch {
	case f.run.AnyRelease:
		b.keeps = f.run.Recording
		if f.run.Replay != nil {
			b.record = f.run.Replay
			b.Release = b.record.Versions().Release()
			b.Runs = false
		}
		return b, nil
	case release == "":
		return b, nil
	case release == args.ReleaseOfFolder:
		named, ok := project.ReleaseOfFolder(path.Dir(f.file.Project.Relative(f.file.Absolute)))
		if !ok {
			return nil, diag.Invalidf("release: no folder above %s is named for a release", f.file.Path).WithHelp("name one like version-v1.16, or give the release itself")
		}
		return f.newBackend(named)
	}
	b.Engine, err = f.engineFor(release, own)
	if err != nil || release == engine.Next {
		return b, err
	}
	versions := b.Engine.Versions()
	b.Runs = versions.Release() == release
	if b.Runs && (f.run.Recording || !versions.Live) {
		b.keeps = f.run.Recording
		return b, nil
	}
	f.Reads = append(f.Reads, f.file.Project.RecordFile(release))
	b.record, err = f.run.recordOf(release)
	b.VerifiesRecord = b.Runs && b.record != nil
	return b, err
}

// engineFor returns an engine of a release, or else the newest one.
func (f *File) engineFor(release engine.Release, own engine.Engine) (engine.Engine, error) {
	versions := own.Versions()
	if versions.Release() == release && versions.Live || f.run.EngineOf == nil || release == engine.Next && f.file.Scope.Live != "" {
		return own, nil
	}
	other, err := f.run.EngineOf(release)
	if err != nil || other.Versions() == versions {
		return own, err
	}
	// No subfolder has a name that starts with a slash.
	return f.run.cached("/"+other.Versions().String(), func() (engine.Engine, error) { return other, nil })
}
