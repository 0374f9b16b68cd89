package since

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/docproof/docproof/gen/internal/command/baseline"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/project"
)

func (c change) isBaseline(name string) bool {
	return c.baseline != "" && (name == c.name(c.baseline) || name == c.formerName(c.baseline))
}

// lostEntries returns a test for the files whose findings the baseline hid before the change, and may not hide now.
func (c change) lostEntries(now *project.Project, then *past) func(*driver.File) bool {
	var former string
	if c.baseline != "" {
		former = then.path(c.formerName(c.baseline))
	}
	if old := then.options.Project; old != nil && old.Config.Baseline != "" && old.Config.Baseline != now.Config.Baseline {
		former = filepath.Join(old.Root, old.Config.Baseline)
	}
	// A baseline that cannot be read hides nothing.
	before, _ := baseline.Read(former)
	after, _ := baseline.Read(c.baseline)
	lost, anywhere := map[string]bool{}, false
	for _, entry := range before {
		if !slices.ContainsFunc(after, func(kept baseline.Entry) bool {
			return kept.File == entry.File && kept.Fingerprint == entry.Fingerprint && kept.Count >= entry.Count
		}) {
			path := filepath.Join(now.Root, entry.File)
			_, err := os.Lstat(path)
			// The entry of a file that was already gone may have served for any other.
			lost[path], anywhere = true, anywhere || err != nil && !c.touches(path)
		}
	}
	return func(file *driver.File) bool { return len(file.Findings) > 0 && (anywhere || lost[file.Absolute]) }
}
