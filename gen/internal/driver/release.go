package driver

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver/record"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/project"
)

// judge is what checks the examples that describe one release.
type judge struct {
	release engine.Release
	// engine gives the results if runs is set. Otherwise it is of another release, and judges fields only.
	engine engine.Engine
	runs   bool
	// record, if set, gives the results in its place. If the engine runs too, the record is verified.
	record *record.File
	// keeps is set if the results go into File.Entries.
	keeps bool
}

// judgeOf returns the judge that chooseJudge has picked for some arguments.
func (c *checker) judgeOf(values args.Values) *judge {
	if chosen := c.judges[values.Release]; chosen != nil {
		return chosen
	}
	return &judge{engine: c.engine, runs: true}
}

// chooseJudge finds an engine for a release, or else its record.
func (c *checker) chooseJudge(release engine.Release) error {
	if c.judges[release] != nil || release == "" && !c.AnyRelease {
		return nil
	}
	chosen, err := c.newJudge(release)
	if err == nil {
		if c.judges == nil {
			c.judges = map[engine.Release]*judge{}
		}
		c.judges[release] = chosen
	}
	return err
}

func (c *checker) newJudge(release engine.Release) (j *judge, err error) {
	j = &judge{release: release, engine: c.engine, runs: true}
	if c.AnyRelease {
		if j.keeps = c.Recording; c.Replay != nil {
			j.release, j.record, j.runs = c.Replay.Versions().Release(), c.Replay, false
		}
		return j, nil
	}
	if release == args.ReleaseOfFolder {
		named, ok := project.ReleaseOfFolder(path.Dir(c.Project.Relative(c.file.Absolute)))
		if !ok {
			return nil, diag.Invalidf("release: no folder above %s is named for a release", c.file.Path).WithHelp("name one like version-v1.16, or give the release itself")
		}
		return c.newJudge(named)
	}
	if j.engine, err = c.engineFor(release); err != nil || release == engine.Next {
		return j, err
	}
	versions := j.engine.Versions()
	if j.runs = versions.Release() == release; j.runs && (c.Recording || !versions.Live) {
		j.keeps = c.Recording
		return j, nil
	}
	c.file.Reads = append(c.file.Reads, c.Project.RecordFile(release))
	j.record, err = c.recordOf(release)
	return j, err
}

// engineFor returns an engine of a release, or else the newest one.
func (c *checker) engineFor(release engine.Release) (engine.Engine, error) {
	own := c.engine.Versions()
	if own.Release() == release && own.Live || c.EngineOf == nil || release == engine.Next && c.scope.Live != "" {
		return c.engine, nil
	}
	other, err := c.EngineOf(release)
	if err != nil || other.Versions() == own {
		return c.engine, err
	}
	// No subfolder has a name that starts with a slash.
	return c.cached("/"+other.Versions().String(), func() (engine.Engine, error) { return other, nil })
}

// recordOf reads a release's record once in a run. It is nil if the project has none.
func (r *run) recordOf(release engine.Release) (*record.File, error) {
	read, _ := r.records.LoadOrStore(release, sync.OnceValues(func() (*record.File, error) {
		path := r.Project.RecordFile(release)
		data, err := r.files.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		if diagnostic, unreadable := project.Unreadable(data); unreadable {
			return nil, fmt.Errorf("%s: %s", r.Project.Display(path), diagnostic.Message)
		}
		file, err := record.Parse(data)
		if err == nil && file.Versions().Release() != release {
			err = fmt.Errorf("it was recorded with %s, and is named for %s", file.Karmada, release)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r.Project.Display(path), err)
		}
		return file, nil
	}))
	return read.(func() (*record.File, error))()
}

// needsKeys is unset for the usual page, which then pays nothing for records.
func (j *judge) needsKeys() bool { return j.record != nil || j.keeps }

// whyUnchecked is the reason for an example that neither the engine nor the record can answer.
func (j *judge) whyUnchecked() string {
	if j.record != nil {
		return fmt.Sprintf("it describes Karmada %s, and the record of %s does not have it as it now stands", j.release, j.record.Karmada)
	}
	return fmt.Sprintf("it describes Karmada %s, of which there is no live control plane and no record", j.release)
}

// inDoubt makes warnings of faults that another release has found, and names that release.
func (j *judge) inDoubt(faults []diag.Diagnostic) []diag.Diagnostic {
	faults = slices.Clone(faults)
	for i := 0; !j.runs && i < len(faults); i++ {
		faults[i].Uncertain = true
		faults[i].Message += fmt.Sprintf(" (judged by Karmada %s, though this describes %s)", j.engine.Versions().Karmada, j.release)
	}
	return faults
}

// asOtherRelease turns what the engine found in a block into what holds for another release. Faults of the text itself
// stay as they are, those that admission found are only warnings, and nothing counts as admitted.
func (c *checker) asOtherRelease(b *block, checked blockResult, j *judge) *blockResult {
	own := len(b.Diagnostics)
	faults := j.inDoubt(slices.DeleteFunc(slices.Clone(checked.diagnostics[own:]), func(found diag.Diagnostic) bool { return found.Rule == diag.NoEffect }))
	checked.diagnostics = slices.Concat(b.Diagnostics, faults)
	if checked.counts.Admitted+checked.counts.Partial+len(faults) > 0 {
		checked.status, checked.reason = check.Unchecked, j.whyUnchecked()
		checked.unchecked = append(slices.Clip(checked.unchecked), manifest.Fragment{Span: slices.Concat(b.Documents, b.Parts)[0].Span(), Reason: checked.reason})
	}
	checked.counts.Admitted, checked.counts.Partial = 0, 0
	c.file.Unanswered = append(c.file.Unanswered, b.inFile(diag.Span{End: len(b.text.String)}))
	return &checked
}

// doubtRelease notes defaults that could not be read. If they name a release, the page may not be the engine's to rewrite.
func (c *checker) doubtRelease(defaults string) {
	c.releaseInDoubt = c.releaseInDoubt || strings.Contains(defaults, args.Release.Name+":")
}

func (c *checker) withholdFixes() {
	for i := 0; c.releaseInDoubt && i < len(c.diagnostics); i++ {
		c.diagnostics[i].Fix = nil
	}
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
