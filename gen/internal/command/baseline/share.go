package baseline

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/project"
)

// Unhidden returns, for each of some files, the findings that Apply would leave. It changes no file.
func (b Baseline) Unhidden(project *project.Project, files []*driver.File) (findings [][]diag.Finding) {
	copied := copyOf(files)
	b.Apply(project, copied)
	for _, file := range copied.Files {
		findings = append(findings, file.Findings)
	}
	return findings
}

// After returns what is left of a baseline for a report that leaves some files out. The entries of files that are gone
// go to those first, so that no entry hides two findings.
func (b Baseline) After(project *project.Project, others []*driver.File) Baseline {
	unused := b.Apply(project, copyOf(others)).Stale
	unused = slices.DeleteFunc(unused, func(e Entry) bool { return !gone(project, e.File) })
	own := slices.DeleteFunc(slices.Clone(b), func(e Entry) bool { return gone(project, e.File) })
	return append(own, unused...)
}

func copyOf(files []*driver.File) *driver.Report {
	copied := &driver.Report{}
	for _, file := range files {
		copied.Files = append(copied.Files, new(*file))
	}
	return copied
}
