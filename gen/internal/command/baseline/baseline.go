// Package baseline records the findings that a project already has, so that only new ones fail it.
package baseline

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/docproof/docproof/gen/internal/config"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/verify"
)

// Entry is a finding that a file has Count times. It has no line, so it holds wherever the text moves.
type Entry struct {
	// File is relative to the project's root, with forward slashes.
	File string `json:"file"`
	// Rule and Message are for whoever reads the baseline. Fingerprint covers both.
	Rule        diag.Rule `json:"rule"`
	Message     string    `json:"message"`
	Fingerprint string    `json:"fingerprint"`
	Count       int       `json:"count"`
}

// Baseline is the known findings of a project.
type Baseline []Entry

// Outcome is what a baseline did to a report.
type Outcome struct {
	// Known counts the findings that it took out.
	Known int `json:"known"`
	// Stale lists the entries that no longer apply, with the count that was left over.
	Stale []Entry `json:"stale"`
}

// Record returns a baseline of a report's findings. It keeps what b knows of files that the report does not speak for.
func (b Baseline) Record(project *config.Project, checked *verify.Report) Baseline {
	covered := coveredFiles(project, checked)
	entries := slices.DeleteFunc(slices.Clone(b), func(e Entry) bool { return covered[e.File] || gone(project, e.File) })
	for _, file := range checked.Files {
		for _, found := range file.Findings {
			entries = append(entries, Entry{project.Relative(file.Absolute), found.Rule, found.Message, found.Fingerprint, 1})
		}
	}
	return entries.merged()
}

// Apply takes the known findings out of a report. The entries of a file that is gone may serve for any
// other, so a baseline survives a rename.
func (b Baseline) Apply(project *config.Project, checked *verify.Report) Outcome {
	covered := coveredFiles(project, checked)
	left := b.merged()
	own, orphaned := map[key]*Entry{}, map[string][]*Entry{}
	for i, entry := range left {
		switch {
		case covered[entry.File]:
			own[entry.key()] = &left[i]
		case gone(project, entry.File):
			orphaned[entry.Fingerprint] = append(orphaned[entry.Fingerprint], &left[i])
		default:
			left[i].Count = 0 // not checked, so not known to be stale
		}
	}

	outcome := Outcome{Stale: []Entry{}}
	for _, file := range checked.Files {
		name := project.Relative(file.Absolute)
		file.Findings = slices.DeleteFunc(slices.Clone(file.Findings), func(found diag.Finding) bool {
			for _, entry := range append([]*Entry{own[key{name, found.Fingerprint}]}, orphaned[found.Fingerprint]...) {
				if entry != nil && entry.Count > 0 {
					entry.Count--
					outcome.Known++
					return true
				}
			}
			return false
		})
	}
	for _, entry := range left {
		if entry.Count > 0 {
			outcome.Stale = append(outcome.Stale, entry)
		}
	}
	return outcome
}

type key struct{ file, fingerprint string }

func (e Entry) key() key { return key{e.File, e.Fingerprint} }

// merged adds up repeated entries, and sorts by nothing that an unrelated edit changes.
func (b Baseline) merged() Baseline {
	entries := map[key]Entry{}
	for _, entry := range b {
		entry.Count += entries[entry.key()].Count
		entries[entry.key()] = entry
	}
	return slices.SortedFunc(maps.Values(entries), func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(a.Message, b.Message), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
}

func coveredFiles(project *config.Project, checked *verify.Report) map[string]bool {
	covered := map[string]bool{}
	for _, file := range checked.Files {
		covered[project.Relative(file.Absolute)] = true
	}
	return covered
}

func gone(project *config.Project, file string) bool {
	_, err := os.Lstat(filepath.Join(project.Root, file))
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
