// Package driver takes a project's files to scenarios, to checks and to a report. It knows no verb or rule by name.
package driver

import (
	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/project"
)

// Report is the outcome of a run. It is the same for any number of workers.
type Report struct {
	// Engines lists the releases that ran, and then the records that answered, without repeats. It is never empty.
	Engines []engine.Versions
	// Files has every file that was checked, sorted by Path.
	Files []*File
}

// File is the outcome for one page or YAML file.
type File struct {
	// Path is relative to the working directory, with forward slashes, as in findings.
	Path string
	// Absolute is the path to open.
	Absolute string
	// Reads lists the other files that the outcome depends on, as absolute paths: `use` files and included ones, also
	// where they were looked for in vain, and the files of the CRDs that its objects needed.
	Reads  []string
	Counts Counts
	// Findings are sorted and have their configured severities.
	Findings  []diag.Finding
	Unchecked []Unchecked

	// Source is the bytes that were checked. It is kept if a finding has a fix, and from KeepResults on.
	Source []byte
	// Results, Blocks and Directives are kept from KeepResults on, in page order.
	Results []check.Result
	Blocks  []Block
	// Directives are the spans of all directive comments.
	Directives []diag.Span
	// Includes are the files that a page shows, in page order.
	Includes []Included
	// Public are the files that `use` names and that hold no more than a card's download would, as absolute paths.
	Public []string
	// Entries are what a record would hold of the file, and Unanswered the examples that no engine or record is of the release for.
	Entries    []Entry
	Unanswered []diag.Span
	// Records lists those that have answered for the file.
	Records []engine.Versions

	included []*includedFile
}

// Counts says how much of a file or a run was verified.
type Counts struct {
	// Objects counts the manifests, and the fragments that were taken for a part of one. Admitted counts those that were accepted
	// as written, and Partial those accepted as far as elisions, placeholders or being output allow.
	Objects  int `json:"objects"`
	Admitted int `json:"admitted"`
	Partial  int `json:"partial"`
	// WithoutCRD counts those that are unchecked because the project has no CRD of their kind.
	WithoutCRD int `json:"withoutCRD,omitempty"`
	// Policies counts propagation policies, and PoliciesRun those that reached the scheduler.
	Policies    int `json:"policies"`
	PoliciesRun int `json:"policiesRun"`
	// Claims counts the directives that held.
	Claims int `json:"claims"`
	// Outputs counts the pasted outputs, and Sentences those that pair a cluster with a count.
	Outputs   Tally `json:"outputs,omitzero"`
	Sentences Tally `json:"sentences,omitzero"`
}

func (c *Counts) add(more Counts) {
	c.Objects += more.Objects
	c.Admitted += more.Admitted
	c.Partial += more.Partial
	c.WithoutCRD += more.WithoutCRD
	c.Policies += more.Policies
	c.PoliciesRun += more.PoliciesRun
	c.Claims += more.Claims
	c.Outputs.add(more.Outputs)
	c.Sentences.add(more.Sentences)
}

// Unchecked is something that docproof saw and did not judge.
type Unchecked struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Reason string `json:"reason"`
	// Skipped is set when the author asked for it.
	Skipped bool `json:"skipped,omitempty"`
}

// Block is the outcome for one fenced block that holds YAML.
type Block struct {
	// Span runs from the opening fence's first character to the end of the closing fence.
	Span diag.Span
	// Status is Verified only for the block of a `rejected` or `manifest` directive that held.
	Status check.Status
	// Reason says why it is Partial, Failed, Skipped or Unchecked.
	Reason   string
	Versions engine.Versions
}

// Summary totals a report.
type Summary struct {
	Files int `json:"files"`
	Counts
	Unchecked int `json:"unchecked"`
	Errors    int `json:"errors"`
	Warnings  int `json:"warnings"`
}

// Findings returns the findings of all files, in order.
func (r *Report) Findings() []diag.Finding {
	findings := []diag.Finding{}
	for _, file := range r.Files {
		findings = append(findings, file.Findings...)
	}
	return findings
}

// Summary totals the report as it stands, so it follows any change to a file's findings.
func (r *Report) Summary() Summary {
	summary := Summary{Files: len(r.Files)}
	for _, file := range r.Files {
		summary.add(file.Counts)
		summary.Unchecked += len(file.Unchecked)
		for _, found := range file.Findings {
			if found.Severity == diag.Error {
				summary.Errors++
			} else {
				summary.Warnings++
			}
		}
	}
	return summary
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
		} else if diagnostic.Uncertain {
			severity = diag.Warning
		}
		f.Findings = append(f.Findings, lines.Place(f.Path, severity, diagnostic))
	}
	diag.Sort(f.Findings)
}
