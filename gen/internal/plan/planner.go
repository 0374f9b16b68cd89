// Package plan works out what a page holds before anything is checked: its blocks, includes and fragments, its
// defaults, and which blocks feed which claim. It runs no example.
//
// A [Planner] serves a whole run. It opens a [File], whose Plan method gives the [Page] that checks work on.
package plan

import (
	"slices"
	"sync"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/util/memo"
)

// Planner holds what the pages of a run share. It is safe for concurrent use.
type Planner struct {
	Project *project.Project
	// Memo carries work from a page to its copies, and from one run to the next.
	Memo *memo.Cache
	// ForSite asks for what only a site shows.
	ForSite bool
	// ForResults is set if the run wants every result, and not only the findings of the rules that are on.
	ForResults bool
	// Found holds the files under the run's paths, in order, and CRDs the definitions that they and the project have.
	Found []project.File
	CRDs  project.CRDIndex

	verbs   []*Verb
	grammar page.Verbs
	// allCRDs lists CRDs when the first fragment needs them all.
	allCRDs func() crdSet
}

// NewPlanner finds the CRDs of a run's files.
func NewPlanner(files *project.FS, found []project.File, verbs []*Verb, cache *memo.Cache) (*Planner, error) {
	p := &Planner{Project: files.Project, Memo: cache, Found: slices.Clone(found), verbs: verbs, grammar: Grammar(verbs)}
	p.allCRDs = sync.OnceValue(func() crdSet { return crdSet{}.with(p.CRDs.All()) })
	var err error
	p.CRDs, err = files.IndexCRDs(found, func(text string) *manifest.Block { return p.Read(text, manifest.File, "").Block })
	return p, err
}

// IsError reports whether a finding is an error by default, whatever the configuration makes of it.
func (p *Planner) IsError(found diag.Diagnostic) bool {
	return p.Project.Severities[found.Rule] == diag.Error && !found.Uncertain
}

func (p *Planner) verbOf(directive *page.Directive) *Verb {
	return p.verbs[slices.IndexFunc(p.verbs, func(verb *Verb) bool { return verb.Name == directive.Verb })]
}

// File is a page or a YAML file that has been read, and not yet parsed.
type File struct {
	*Planner
	// Files reads the project, and notes what the file's results then depend on.
	Files *project.FS
	// Path is as in findings, and Absolute is the path to open.
	Path, Absolute string
	Source         []byte
	Scope          project.Scope
	// Choose finds what answers for a release. The empty release is that of the file's own engine.
	Choose func(engine.Release) (Backend, error)
}
