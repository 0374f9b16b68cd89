package project

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Question is something that a check can ask of a project.
type Question uint8

// The questions.
const (
	// Content is what a file holds.
	Content Question = iota
	// Target is where a path leads.
	Target
	// Settings is what the configuration says of a file.
	Settings
	// Definitions is which CRDs an API group has, or with no name the whole project.
	Definitions
	// Listing is which entries a folder has.
	Listing
)

// Access is one question that a check has asked. Neither it nor its answer says where the project is, so it can be
// put to another copy of the project.
type Access struct {
	Question Question
	// Name is a path from the project's root, or an API group.
	Name string
}

// Answer is the digest of what an access gave.
type Answer [sha256.Size]byte

// Trace holds the answer to each access.
type Trace map[Access]Answer

// Tracing returns the file system with its accesses entered in a trace. It is for one goroutine.
func (f *FS) Tracing(trace Trace) *FS {
	traced := *f
	traced.trace = trace
	return &traced
}

// Note enters an access whose answer is the same throughout a run. The owner of the trace fills that in.
func (f *FS) Note(access Access) {
	if f.trace != nil {
		f.trace[access] = Answer{}
	}
}

// AccessOf puts a question about an absolute path. Where the project is reached through a link, a path may start from
// either name of its root.
func (f *FS) AccessOf(question Question, path string) Access {
	if !Within(f.Root, path) && len(f.folders) > 0 && Within(f.folders[0].root.Name(), path) {
		return Access{question, relative(f.folders[0].root.Name(), path)}
	}
	return Access{question, f.Relative(path)}
}

// IsOfFile reports whether an access went to the file system.
func (a Access) IsOfFile() bool {
	return a.Question == Content || a.Question == Target || a.Question == Listing
}

// Path returns the absolute path that an access names in a project.
func (a Access) Path(p *Project) string {
	if filepath.IsAbs(a.Name) {
		return filepath.Clean(a.Name) // on another drive
	}
	return filepath.Join(p.Root, a.Name)
}

// Repeat makes an access again, and returns its answer now.
func (f *FS) Repeat(access Access, crds CRDIndex) Answer {
	trace := Trace{}
	switch access.Question {
	case Content:
		_, _ = f.Tracing(trace).ReadFile(access.Path(f.Project))
	case Target:
		_, _, _ = f.Tracing(trace).Resolve(access.Path(f.Project))
	case Listing:
		f.Tracing(trace).List(access.Path(f.Project))
	case Settings:
		return f.settingsOf(access.Path(f.Project))
	case Definitions:
		return f.definitionsOf(access.Name, crds)
	}
	return trace[access]
}

func (f *FS) traceRead(path string, data []byte, err error) {
	if f.trace == nil {
		return
	}
	answer := sha256.Sum256(data)
	if err != nil {
		answer = sha256.Sum256(fmt.Append(answer[:], causeOf(err)))
	}
	f.trace[f.AccessOf(Content, path)] = answer
}

func (f *FS) traceLookUp(path, target string, info fs.FileInfo, err error) {
	if f.trace == nil {
		return
	}
	answer := fmt.Append(nil, causeOf(err))
	if err == nil {
		answer = fmt.Append(nil, relative(f.folders[0].root.Name(), target), info.Mode().Type())
	}
	f.trace[f.AccessOf(Target, path)] = sha256.Sum256(answer)
}

// causeOf is an error without the path in it.
func causeOf(err error) error {
	pathErr, ok := errors.AsType[*fs.PathError](err)
	if ok {
		return pathErr.Err
	}
	return err
}

// settingsOf covers the whole configuration, but for the keys that reach a file only through its scope, its source page
// or another question. A new key therefore counts for every file.
func (p *Project) settingsOf(absolute string) Answer {
	rest := p.Config
	rest.Version, rest.Baseline, rest.Site = 0, "", Site{}
	rest.Content, rest.Exclude, rest.CRDs = nil, nil, nil
	rest.Defaults, rest.Rules, rest.Overrides = nil, nil, nil

	scope := p.Scope(absolute)
	severities := map[diag.Rule]diag.Severity{}
	for rule, usual := range p.Severities {
		if scope.Severity(rule) != usual {
			severities[rule] = scope.Severity(rule)
		}
	}
	sources := p.SourcePages(absolute)
	for i, source := range sources {
		sources[i] = p.Relative(source)
	}
	encoded, _ := json.Marshal(rest) // it was decoded from JSON
	return sha256.Sum256(fmt.Appendf(encoded, "%q %q %v %q", scope.Defaults, scope.Live, severities, sources))
}

func (p *Project) definitionsOf(group string, index CRDIndex) Answer {
	crds := index[group]
	if group == "" {
		crds = index.All()
	}
	sum := sha256.New()
	for _, crd := range crds {
		sum.Write(fmt.Appendf(nil, "%q %t", p.Relative(crd.Path), crd.configured))
		sum.Write(crd.JSON)
	}
	return Answer(sum.Sum(nil))
}
