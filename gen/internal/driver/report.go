// Package driver plans a project's files, runs the checks on a pool of workers, and returns a report. It knows no
// check, verb or rule by name.
package driver

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/driver/release"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/project"
)

// Report is what a run has found. It is the same for any number of workers.
type Report struct {
	// Engines lists the releases that ran, and then the records that answered, without repeats. It is never empty.
	Engines []engine.Versions
	// Files has every file that was checked, sorted by Path.
	Files []*File
}

// File is the report on one page or YAML file.
type File struct {
	// Path is relative to the working directory, with forward slashes, as in findings.
	Path string
	// Absolute is the path to open.
	Absolute string
	// Reads lists the other files that the outcome depends on, as absolute paths: `use` files and included ones, also
	// where they were looked for in vain, and the files of the CRDs that its objects needed.
	Reads   []string
	Counts  check.Counts
	Tallies Tallies
	// Findings are sorted and have their configured severities.
	Findings  []diag.Finding
	Unchecked []Unchecked
	// Blanks are the prompted commands that have no output, if Options.Fill asks for them.
	Blanks []check.Blank

	// Source is the bytes that were checked. It is kept if there is a blank or a finding with a fix, and from KeepResults on.
	Source []byte
	// Results are those of all checks. They and Directives are kept from KeepResults on, in page order.
	Results []check.Result
	// Directives are the spans of all directive comments.
	Directives []diag.Span
	// Includes are the files that a page shows, in page order.
	Includes []plan.Included
	// Public are the files that `use` names and that hold no more than a card's download would, as absolute paths.
	Public []string
	release.Log

	included []*plan.IncludedFile
}

// Marked returns the results that have one kind of mark.
func (f *File) Marked(mark check.Mark) (marked []check.Result) {
	for _, result := range f.Results {
		if result.Mark == mark {
			marked = append(marked, result)
		}
	}
	return marked
}

// Unchecked is something that docproof saw and did not judge.
type Unchecked struct {
	File   string      `json:"file"`
	Line   int         `json:"line"`
	Reason string      `json:"reason"`
	Code   reason.Code `json:"code"`
	// Skipped is set when the author asked for it.
	Skipped bool `json:"skipped,omitempty"`
}

// UncheckedAt places a reason in a file.
func UncheckedAt(file string, line int, why reason.Reason) Unchecked {
	return Unchecked{File: file, Line: line, Reason: why.Text, Code: why.Code, Skipped: why.IsChosen()}
}

// Findings returns the findings of all files, in order.
func (r *Report) Findings() []diag.Finding {
	findings := []diag.Finding{}
	for _, file := range r.Files {
		findings = append(findings, file.Findings...)
	}
	return findings
}

// Add gives a checked file more findings, with the severities that the project sets. A finding that was made twice
// counts once. The file must have its Source.
func (f *File) Add(scope project.Scope, strict bool, diagnostics ...diag.Diagnostic) {
	type identity struct {
		rule    diag.Rule
		start   int
		message string
	}
	lines, seen := diag.NewLines(f.Source), map[identity]bool{}
	for _, diagnostic := range diagnostics {
		severity, key := scope.Severity(diagnostic.Rule), identity{diagnostic.Rule, diagnostic.Span.Start, diagnostic.Message}
		if severity == diag.Off || seen[key] {
			continue
		}
		if seen[key] = true; strict {
			severity = diag.Error
		} else if diagnostic.Uncertain && (!diagnostic.MayBeNewer || !scope.Names(diagnostic.Rule)) {
			severity = diag.Warning
		}
		f.Findings = append(f.Findings, lines.Place(f.Path, severity, diagnostic))
	}
	diag.Sort(f.Findings)
}

// recordsUsed lists the records that have answered for some files, the newest first.
func recordsUsed(files []*File) (used []engine.Versions) {
	for _, file := range files {
		for _, versions := range file.Records {
			if !slices.Contains(used, versions) {
				used = append(used, versions)
			}
		}
	}
	slices.SortFunc(used, func(a, b engine.Versions) int {
		if a.Release().Before(b.Release()) {
			return 1
		}
		return -1
	})
	return used
}
