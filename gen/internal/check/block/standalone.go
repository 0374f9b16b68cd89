package block

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// checked has its spans in the block's own text, so that it holds for every copy of the block. It lacks the faults of
// the text itself.
type checked struct {
	check.Result
	// computed say where the workloads go. Each has a policy as its span.
	computed []check.Result
	// hasExcerpt is set if an object with no mark was taken for an excerpt.
	hasExcerpt bool
}

// blockRun is a standalone check under way.
type blockRun struct {
	standalone
	checked
	ctx     context.Context
	runner  scenario.Runner
	isError func(diag.Diagnostic) bool
	sources []*scenario.Source
	// beside holds the objects of the section's other blocks.
	beside []*manifest.Document
	// whole has all of the block's objects that can be run.
	whole *scenario.Scenario
	// waiting holds the policies that have yet to reach the scheduler.
	waiting []*scenario.Object
	// ran holds those that have reached it.
	ran []policyRun
}

// check admits a block's objects, and runs the policies that no table has run.
func (s standalone) check(pass *check.Pass, runner scenario.Runner) (*checked, error) {
	a := &blockRun{
		standalone: s, ctx: pass.Context, runner: runner, isError: pass.Page.IsError,
		sources: plan.SourcesOf(slices.Concat(s.Block.Documents, s.Block.Parts), 0), beside: documentsOf(s.Beside),
	}
	for i, mayBe := range s.MayBeExcerpt {
		a.sources[i].MayBeExcerpt = mayBe
	}
	for _, fragment := range s.Block.Fragments {
		a.leaveUnchecked(fragment.Span, fragment.Reason)
	}
	var objects []*scenario.Object
	for _, source := range a.sources {
		object, err := a.admit(source)
		if err != nil {
			return nil, err
		}
		if object != nil {
			objects = append(objects, object)
		}
	}
	err := a.admitTogether(objects)
	for _, object := range objects {
		err = cmp.Or(err, a.count(object))
	}
	if err == nil && !s.FieldsOnly {
		err = a.runPolicies(objects)
	}
	if err == nil {
		err = a.computeResults()
	}
	return new(a.checked), err
}

func (a *blockRun) report(found diag.Diagnostic) { a.Diagnostics = append(a.Diagnostics, found) }

func documentsOf(blocks []*plan.Content) (documents []*manifest.Document) {
	for _, block := range blocks {
		documents = append(documents, block.Documents...)
	}
	return documents
}

// admit judges one object alone. It returns nil if the object could not be judged.
func (a *blockRun) admit(source *scenario.Source) (*scenario.Object, error) {
	if a.Counts.Objects++; source.IsPropagationPolicy() && !source.Output && !source.Shared {
		a.Counts.Policies++
	}
	object, err := a.runner.Admit(a.ctx, source)
	if err != nil {
		return nil, a.stoppedBy(err, source, a.leaveUnchecked)
	}
	return object, nil
}

// admitTogether replaces the objects that are applied to one place by what admission makes of them beside each other.
func (a *blockRun) admitTogether(objects []*scenario.Object) error {
	if !slices.ContainsFunc(objects, func(o *scenario.Object) bool { return o.AffectsAdmission() }) {
		return nil
	}
	var applied []*scenario.Object
	for _, o := range slices.Backward(objects) {
		isLast := !slices.ContainsFunc(applied, func(later *scenario.Object) bool { return later.Same(o.Ref) })
		if isLast && !o.Admission.Rejected() && !o.Source.ShapeOnly() && o.Source.Destination == objects[0].Source.Destination {
			applied = slices.Insert(applied, 0, o)
		}
	}
	together, err := a.runner.AdmitTogether(a.ctx, applied)
	if err != nil {
		return a.stoppedBy(err, applied[0].Source, a.leaveUnchecked)
	}
	for i, o := range together {
		objects[slices.Index(objects, applied[i])] = o
	}
	return nil
}

// count reports the faults of an object and of those inside it, and says how far it was checked.
func (a *blockRun) count(object *scenario.Object) error {
	source := object.Source
	embedded, err := a.runner.AdmitEmbedded(a.ctx, object)
	if err != nil {
		return a.stoppedBy(err, source, a.leaveUnchecked)
	}
	for _, judged := range append(embedded, object) {
		a.Diagnostics = append(a.Diagnostics, judged.Diagnostics()...)
		for _, path := range judged.Orphaned() {
			orphaned := manifest.Orphaned(judged.Source.Locate(path))
			a.Gaps = append(a.Gaps, plan.Gap{Span: orphaned.Span, Reason: orphaned.Reason})
		}
		if judged != object && !judged.Admission.Unchecked.IsZero() {
			a.leaveUnchecked(judged.Source.Span(), judged.Admission.Unchecked)
		}
	}
	if a.hasExcerpt = a.hasExcerpt || len(object.Omitted) > 0; object.Admission.LacksCRD() {
		a.Counts.WithoutCRD++
	}
	switch {
	case object.AtFault() && source.TakenFor != "":
		a.mergeStatus(check.Unchecked, reason.Fragment.With("a fragment that was taken for "+source.TakenFor+", and has faults as that"))
	case object.HasOnlyNewFields():
		a.leaveUnchecked(source.Span(), reason.NewerField.With(a.Engine.Karmada))
	case object.AtFault():
	case !object.Admission.Unchecked.IsZero():
		a.leaveUnchecked(source.Span(), object.Admission.Unchecked)
	case !partialReason(object).IsZero():
		a.Counts.Partial++
		a.mergeStatus(check.Partial, partialReason(object))
	default:
		a.Counts.Admitted++
		a.mergeStatus(check.Admitted, reason.Reason{})
	}
	return nil
}

func partialReason(object *scenario.Object) reason.Reason {
	switch source := object.Source; {
	case source.TakenFor != "":
		return reason.Fragment.With("a fragment that was taken for " + source.TakenFor)
	case source.Output:
		return reason.PrintedObject.With()
	case source.Templated:
		return reason.Template.With(": only its fields and their types are checked")
	case len(object.Omitted) > 0:
		return reason.Excerpt.With("an excerpt: the parts that it leaves out were assumed")
	case source.Elided:
		return reason.Excerpt.With("parts are left out, and were assumed")
	case len(object.Guessed) > 0 || object.Admission.Rejected():
		return reason.PlaceholderValue.With("placeholders were given assumed values")
	}
	return reason.Reason{}
}

// mergeStatus adds one part's status to the block's. A block whose parts differ is partly checked.
func (a *blockRun) mergeStatus(status check.Status, why reason.Reason) {
	if a.Status != "" && a.Status != status {
		status = check.Partial
	}
	a.Status = status
	a.Reason = cmp.Or(a.Reason, why)
}

func (a *blockRun) leaveUnchecked(at diag.Span, why reason.Reason) {
	a.Gaps = append(a.Gaps, plan.Gap{Span: at, Reason: why})
	a.mergeStatus(check.Unchecked, why)
}

// stoppedBy deals with an error in something that no directive asked for.
func (a *blockRun) stoppedBy(err error, source *scenario.Source, leave func(diag.Span, reason.Reason)) error {
	at := source.Span()
	if cause, ok := errors.AsType[scenario.ObjectError](err); ok {
		if i := slices.IndexFunc(a.sources, func(s *scenario.Source) bool { return s.Same(cause.Object) }); i >= 0 {
			at = a.sources[i].Locate(cause.Path)
		}
	}
	unchecked, err := diag.Classify(err, false, at, func(found diag.Diagnostic) {
		found.About = source.String()
		a.report(found)
	})
	if unchecked != nil {
		leave(at, unchecked.Reason())
	}
	return err
}
