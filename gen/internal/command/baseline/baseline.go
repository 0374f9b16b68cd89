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

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/project"
)

// Entry is a finding that a file has Count times. It has no line, so it holds wherever the text moves.
type Entry struct {
	// File is relative to the project's root, with forward slashes.
	File string `json:"file"`
	// Message is for whoever reads the baseline. It may be reworded, and the entry still holds.
	Rule        diag.Rule `json:"rule"`
	Message     string    `json:"message"`
	Fingerprint string    `json:"fingerprint"`
	Count       int       `json:"count"`
	// Version is 1 for an entry that was written in that format, and whose file has not been recorded again.
	Version int `json:"version,omitempty"`
}

// Baseline is the known findings of a project.
type Baseline []Entry

// Effect is what a baseline did to a report.
type Effect struct {
	// Known counts the findings that it took out.
	Known int `json:"known"`
	// Stale lists the entries that no longer apply, with the count that was left over.
	Stale []Entry `json:"stale"`
}

// Record returns a baseline of a report's findings. It keeps what b knows of files that the report does not speak for.
func (b Baseline) Record(project *project.Project, checked *driver.Report) Baseline {
	covered := coveredFiles(project, checked)
	entries := slices.DeleteFunc(slices.Clone(b), func(e Entry) bool { return covered[e.File] || gone(project, e.File) })
	for _, file := range checked.Files {
		for _, found := range file.Findings {
			entries = append(entries, Entry{project.Relative(file.Absolute), found.Rule, found.Message, found.Fingerprint, 1, 0})
		}
	}
	return entries.merged()
}

// Apply takes the known findings out of a report. The entries of a file that is gone may serve for any
// other, so a baseline survives a rename.
func (b Baseline) Apply(project *project.Project, checked *driver.Report) Effect {
	covered := coveredFiles(project, checked)
	left := b.merged()
	// Entries are filed by rule and by file. Those of files that are gone are under no file.
	filed := map[key][]*Entry{}
	for i, entry := range left {
		switch {
		case covered[entry.File]:
		case gone(project, entry.File):
			entry.File = ""
		default:
			left[i].Count = 0 // not checked, so not known to be stale
		}
		filed[key{entry.File, string(entry.Rule)}] = append(filed[key{entry.File, string(entry.Rule)}], &left[i])
	}

	outcome := Effect{Stale: []Entry{}}
	for _, file := range checked.Files {
		name := project.Relative(file.Absolute)
		file.Findings = slices.DeleteFunc(slices.Clone(file.Findings), func(found diag.Finding) bool {
			for _, entry := range slices.Concat(filed[key{name, string(found.Rule)}], filed[key{"", string(found.Rule)}]) {
				if entry.Count > 0 && entry.matches(found) {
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

// matches gives a finding the entry's own wording where the fingerprint has wording in it.
func (e Entry) matches(found diag.Finding) bool {
	return e.Fingerprint == found.Fingerprint || e.Version == 1 && e.Fingerprint == found.FingerprintV1(e.Message)
}

// key is a file with a fingerprint, or with a rule.
type key struct{ file, name string }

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

func coveredFiles(project *project.Project, checked *driver.Report) map[string]bool {
	covered := map[string]bool{}
	for _, file := range checked.Files {
		covered[project.Relative(file.Absolute)] = true
	}
	return covered
}

func gone(project *project.Project, file string) bool {
	_, err := os.Lstat(filepath.Join(project.Root, file))
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
