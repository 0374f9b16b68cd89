package driver

import (
	"context"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver/release"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// Source is manifests that come with no page.
type Source struct {
	// Name stands for the file in findings.
	Name string
	Data []byte
}

// Run puts one or more sources to a verb as one example. The result's Evidence is nil if a finding kept the example from
// running. A step applies a source by its name, which keeps that source out of the start.
func Run(ctx context.Context, options Options, verb *check.Verb, sources []Source, given *yaml.Node) (result check.Result, findings []diag.Finding, err error) {
	defer guard(sources[0].Name, &err)
	r, err := open(options)
	if err != nil {
		return result, nil, err
	}
	defer r.files.Close()
	err = r.begin(nil)
	if err != nil {
		return result, nil, err
	}
	opened := make([]*plan.File, len(sources))
	backends := make([]*release.File, len(sources))
	for i, source := range sources {
		opened[i], backends[i] = r.openFile(r.files, source.Name, r.Project.Absolute(source.Name), source.Data)
	}
	pages := plan.Loose(opened)
	result, err = r.runLoose(ctx, pages, backends[0], verb, given)
	for _, p := range pages {
		file := &File{Path: p.Path, Source: p.Source}
		file.Add(p.Scope, r.Strict, p.Findings()...)
		findings = append(findings, file.Findings...)
	}
	return result, findings, diag.WithHelpInMessage(err)
}

func (r *run) runLoose(ctx context.Context, pages []*plan.Page, backends *release.File, verb *check.Verb, given *yaml.Node) (check.Result, error) {
	pass := r.newPass(ctx, pages[0])
	for _, p := range pages {
		err := p.ReadLoose(ctx)
		if err == nil && len(p.Blocks) > 0 {
			written := &check.BlockPass{RulePass: check.RulePass{Context: ctx, Report: p.Report, Scenario: &scenario.Scenario{}}, Sources: p.Blocks[0].Sources}
			err = written.Apply(pass.Rules)
		}
		if err != nil {
			return check.Result{}, err
		}
	}
	claim, err := plan.ClaimOver(ctx, pages, &verb.Verb, given)
	if claim == nil {
		return check.Result{}, err
	}
	err = runCase(pass, verb.Name, verb.Case(pass.Page, claim), backends)
	if err != nil {
		return check.Result{}, err
	}
	result := pass.Earlier[0]
	switch {
	case plan.HasErrors(pages):
	case result.Stopped != nil:
		err = result.Stopped
	case result.Status == check.Unchecked:
		err = diag.Unchecked(result.Reason)
	}
	return result, err
}
