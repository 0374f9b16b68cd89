package since

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/docproof/docproof/gen/internal/command/baseline"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
)

// exposed returns the absolute paths of the files, among some whose findings are as they were, with a finding that the
// baseline hid before the change and does not hide now. inUse is the baseline's absolute path, or empty.
func (p *past) exposed(ctx context.Context, files []*driver.File, inUse string) (map[string]bool, error) {
	before, err := p.readBaseline(ctx, inUse)
	if err != nil {
		return nil, err
	}
	after, _ := baseline.Read(inUse) // one that cannot be read hides nothing
	var formers []*driver.File
	for _, file := range files {
		formers = append(formers, &driver.File{Absolute: p.mirror(file.Absolute), Findings: file.Findings})
	}
	shownBefore := before.Unhidden(p.options.Project, formers)
	exposed := map[string]bool{}
	for i, shown := range after.Unhidden(p.now, files) {
		exposed[files[i].Absolute] = slices.ContainsFunc(shown, func(found diag.Finding) bool {
			return !slices.ContainsFunc(shownBefore[i], func(old diag.Finding) bool { return old.Line == found.Line && old.Fingerprint == found.Fingerprint })
		})
	}
	return exposed, nil
}

// readBaseline reads the baseline that the same command would have used before the change.
func (p *past) readBaseline(ctx context.Context, inUse string) (baseline.Baseline, error) {
	var path string
	switch {
	case inUse == p.now.BaselinePath():
		path = p.options.Project.BaselinePath()
	case inUse != "":
		path = p.former(inUse)
	}
	name := p.name(resolve(path))
	if path == "" || !filepath.IsLocal(name) {
		return nil, nil
	}
	if !isSource(name) {
		err := p.checkout.Export(ctx, p.base, p.root, func(other string) bool { return other == name })
		if err != nil {
			return nil, err
		}
	}
	known, _ := baseline.Read(path) // one that cannot be read hides nothing
	return known, nil
}
