package driver

import (
	"github.com/docproof/docproof/gen/internal/driver/record"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/util/memo"
)

// Options say what to check and how.
type Options struct {
	Project *project.Project
	// Paths are files and folders, absolute or relative to Project.WorkDir. None means the project's content roots.
	Paths []string
	// Only, if set, picks which of the files found are checked. The others still supply CRDs.
	Only func(absolute string) bool
	// Overlay holds bytes to check in place of those on disk, by a file's absolute path.
	Overlay map[string][]byte
	// Engine returns the engine for a file, given its project.Scope.Live. It is called from many goroutines.
	Engine func(live string) (engine.Engine, error)
	// EngineOf, if set, returns the engine for examples about another release than that of Engine: one of that
	// release, or else the newest.
	EngineOf func(engine.Release) (engine.Engine, error)
	// AnyRelease puts every example to Engine, whichever release it describes, or to Replay if that is set.
	AnyRelease bool
	Replay     *record.File
	// Recording asks for File.Entries.
	Recording bool
	// Cache, if set, carries engine results from one run to the next.
	Cache *Cache
	// LastRun, if set, spares the files that have not changed since the run before.
	LastRun *LastRun
	Keep    Keep
	// Captions makes a finding of a table that has no caption, so that its fix writes one.
	Captions bool
	// Fill asks for File.Blanks.
	Fill bool
	// Strict makes warnings errors.
	Strict bool
	// Workers is how many files are checked at once. Zero means one a core.
	Workers int
	// Progress, if set, is told of each finished file, one call at a time.
	Progress func(done, total int)
}

// Cache remembers recent work, so that a block copied across versions and translations is checked once. The zero
// value is ready to use.
type Cache = memo.Cache

// Keep says how much a report holds beyond findings and counts.
type Keep int

// The levels of detail. Each includes those before it.
const (
	KeepFindings Keep = iota
	// KeepResults adds each file's source and results.
	KeepResults
	// KeepEvidence adds what a site shows: sweeps and explained evidence.
	KeepEvidence
)
