package driver

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/registry"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver/release"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/project"
)

func (r *run) checkFile(ctx context.Context, found project.File) (*File, error) {
	return r.checkFileIn(ctx, r.files, found)
}

// checkFileIn takes the run's files, or what traces them.
func (r *run) checkFileIn(ctx context.Context, files *project.FS, found project.File) (_ *File, err error) {
	path := r.Project.Display(found.Path)
	defer guard(path, &err)
	if !found.Unfollowed.IsZero() {
		return &File{Path: path, Absolute: found.Path, Unchecked: []Unchecked{UncheckedAt(path, 1, found.Unfollowed)}}, nil
	}
	source, err := files.ReadFile(found.Path)
	if err != nil {
		return nil, err
	}
	opened, backends := r.openFile(files, path, found.Path, source)
	planned, err := opened.Plan(ctx)
	if err != nil {
		return nil, err
	}
	pass := r.newPass(ctx, planned)
	if !planned.Refused {
		err = runChecks(pass, registry.Checks, backends)
	}
	return r.fileOf(pass, backends), err
}

// guard keeps a fault of our own from printing a stack trace, and names the file that brought it about.
func guard(path string, err *error) {
	cause := recover()
	if cause != nil {
		*err = fmt.Errorf("%s: internal error, please report it with this file: %v", path, cause)
	}
}

func (r *run) openFile(files *project.FS, path, absolute string, source []byte) (*plan.File, *release.File) {
	opened := &plan.File{Planner: r.planner, Files: files, Path: path, Absolute: absolute, Source: source, Scope: r.Project.Scope(absolute)}
	backends := r.backends.For(opened)
	opened.Choose = backends.Choose
	return opened, backends
}

func (r *run) newPass(ctx context.Context, planned *plan.Page) *check.Pass {
	options := check.Options{KeepResults: r.Keep >= KeepResults, Captions: r.Captions, Fill: r.Fill, AnyRelease: r.AnyRelease}
	return &check.Pass{Context: ctx, Page: planned, Options: options, Rules: registry.Rules}
}

func runChecks(pass *check.Pass, checks []*check.Check, backends *release.File) error {
	cases := make([][]check.Case, len(checks))
	total := 0
	for i, c := range checks {
		cases[i] = c.Cases(pass.Page)
		total += len(cases[i])
	}
	pass.Earlier = make([]check.Result, 0, total)
	for i, c := range checks {
		for _, one := range cases[i] {
			err := runCase(pass, c.Name, one, backends)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// runCase adds a case's results to the pass, and their diagnostics to its page.
func runCase(pass *check.Pass, name string, c check.Case, backends *release.File) error {
	results, err := backends.Run(pass, c)
	err = cmp.Or(err, pass.Context.Err())
	if err != nil {
		return err
	}
	for i := range results {
		if pass.KeepResults && results[i].Line == 0 {
			results[i].Line = pass.Page.Lines().Number(c.Span.Start)
		}
	}
	for result := range check.All(results) {
		result.Check = name
		pass.Page.Withdraw(result.Expected)
		pass.Page.ReportIn(0, result.Diagnostics...)
	}
	pass.Earlier = append(pass.Earlier, results...)
	return nil
}

// fileOf makes the report on a page of its results.
func (r *run) fileOf(pass *check.Pass, backends *release.File) *File {
	p := pass.Page
	if r.LastRun != nil {
		p.NoteNamedGroups()
	}
	file := &File{
		Path: p.Path, Absolute: p.Absolute, Source: p.Source, Includes: p.Includes, Public: p.Public, Log: backends.Log, included: p.Included,
		Reads: slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.Reads, backends.Reads)))),
	}
	file.Add(p.Scope, r.Strict, p.Findings()...)
	gaps := p.Gaps
	for result := range check.All(pass.Earlier) {
		file.count(result)
		gaps = append(gaps, result.Gaps...)
		if result.Blank != nil {
			file.Blanks = append(file.Blanks, *result.Blank)
		}
	}
	for _, gap := range gaps {
		file.Unchecked = append(file.Unchecked, UncheckedAt(p.Path, p.Lines().Number(gap.Span.Start), gap.Reason))
	}
	slices.SortStableFunc(file.Unchecked, func(a, b Unchecked) int { return cmp.Compare(a.Line, b.Line) })
	file.Unchecked = slices.Compact(file.Unchecked)
	switch {
	case pass.KeepResults:
		file.keep(pass)
	case len(file.Blanks) == 0 && !slices.ContainsFunc(file.Findings, func(found diag.Finding) bool { return found.Fix != nil }):
		file.Source = nil
	}
	return file
}

func (f *File) count(result *check.Result) {
	f.Counts.Add(result.Counts)
	if result.Tally != "" {
		f.Tallies.add(result.Tally, check.TallyOf(result.Status))
	}
}

func (f *File) keep(pass *check.Pass) {
	f.Results = pass.Earlier
	for result := range check.All(f.Results) {
		result.Forget()
	}
	slices.SortStableFunc(f.Results, func(a, b check.Result) int { return cmp.Compare(a.Line, b.Line) })
	for _, directive := range pass.Page.Parsed.Directives {
		f.Directives = append(f.Directives, directive.Span)
	}
}
