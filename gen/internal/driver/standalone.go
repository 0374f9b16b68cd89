package driver

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// standalone is all that the check of a block by itself depends on. It is encoded whole to make the cache's key.
type standalone struct {
	Block *content
	// MayBeExcerpt is parallel to the block's documents.
	MayBeExcerpt []bool
	Args         args.Values
	// Fleet holds the clusters that `use` names.
	Fleet                []*manifest.Document
	Beside, Interpreters []*content
	Covered              coverage
	Keep                 Keep
	Live                 string
	Engine               engine.Versions
	// FieldsOnly is set if the engine is of another release than the block, and Next if the block is of the next.
	FieldsOnly, Next bool
}

// blockResult has its spans in the block's own text, so that it holds for every copy of the block.
type blockResult struct {
	diagnostics []diag.Diagnostic
	unchecked   []manifest.Fragment
	counts      Counts
	// results say where the workloads go. Each has a policy as its target.
	results []check.Result
	status  check.Status
	reason  string
	// hasExcerpt is set if an object with no mark was taken for an excerpt.
	hasExcerpt bool
}

// blockRun is a standalone check under way.
type blockRun struct {
	standalone
	blockResult
	pass    check.Pass
	sources []*scenario.Source
	// whole has all of the block's objects that can be run.
	whole *scenario.Scenario
	// waiting holds the policies that have yet to reach the scheduler.
	waiting []*scenario.Object
	// ran holds those that have reached it.
	ran []policyRun
}

// check admits a block's objects, and runs the policies that no table has run.
func (s standalone) check(ctx context.Context, runner scenario.Runner) (*blockResult, error) {
	a := &blockRun{standalone: s, sources: sourcesOf(slices.Concat(s.Block.Documents, s.Block.Parts), 0)}
	for i, mayBe := range s.MayBeExcerpt {
		a.sources[i].MayBeExcerpt = mayBe
	}
	a.pass = check.Pass{Context: ctx, Args: s.Args, Runner: runner, Report: func(found diag.Diagnostic) { a.diagnostics = append(a.diagnostics, found) }}
	a.pass.Beside, a.pass.Interpreters, a.pass.Stated = documentsOf(s.Beside), documentsOf(s.Interpreters), s.Covered.ByTable
	a.diagnostics = slices.Clone(s.Block.Diagnostics)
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
	return new(a.blockResult), err
}

func documentsOf(blocks []*content) (documents []*manifest.Document) {
	for _, block := range blocks {
		documents = append(documents, block.Documents...)
	}
	return documents
}

// admit judges one object alone. It returns nil if the object could not be judged.
func (a *blockRun) admit(source *scenario.Source) (*scenario.Object, error) {
	if a.counts.Objects++; source.IsPropagationPolicy() && !source.Output && !source.Shared {
		a.counts.Policies++
	}
	object, err := a.pass.Runner.Admit(a.pass.Context, source)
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
	together, err := a.pass.Runner.AdmitTogether(a.pass.Context, applied)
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
	embedded, err := a.pass.Runner.AdmitEmbedded(a.pass.Context, object)
	if err != nil {
		return a.stoppedBy(err, source, a.leaveUnchecked)
	}
	for _, judged := range append(embedded, object) {
		a.diagnostics = append(a.diagnostics, judged.Diagnostics()...)
		for _, path := range judged.Orphaned() {
			a.unchecked = append(a.unchecked, manifest.Orphaned(judged.Source.Locate(path)))
		}
		if judged != object && judged.Admission.Unchecked != "" {
			a.leaveUnchecked(judged.Source.Span(), judged.Admission.Unchecked)
		}
	}
	if a.hasExcerpt = a.hasExcerpt || len(object.Omitted) > 0; object.Admission.LacksCRD() {
		a.counts.WithoutCRD++
	}
	switch {
	case object.AtFault() && source.TakenFor != "":
		a.mergeStatus(check.Unchecked, "a fragment that was taken for "+source.TakenFor+", and has faults as that")
	case object.HasOnlyNewFields():
		a.leaveUnchecked(source.Span(), "it has a field that Karmada "+a.Engine.Karmada+" does not")
	case object.AtFault():
	case object.Admission.Unchecked != "":
		a.leaveUnchecked(source.Span(), object.Admission.Unchecked)
	case partialReason(object) != "":
		a.counts.Partial++
		a.mergeStatus(check.Partial, partialReason(object))
	default:
		a.counts.Admitted++
		a.mergeStatus(check.Admitted, "")
	}
	return nil
}

func partialReason(object *scenario.Object) string {
	switch source := object.Source; {
	case source.TakenFor != "":
		return "a fragment that was taken for " + source.TakenFor
	case source.Output:
		return "command output: only its fields and their types are checked"
	case source.Templated:
		return "a template: only its fields and their types are checked"
	case len(object.Omitted) > 0:
		return "an excerpt: the parts that it leaves out were assumed"
	case source.Elided:
		return "parts are left out, and were assumed"
	case len(object.Guessed) > 0 || object.Admission.Rejected():
		return "placeholders were given assumed values"
	}
	return ""
}

// mergeStatus adds one part's status to the block's. A block whose parts differ is partly checked.
func (a *blockRun) mergeStatus(status check.Status, reason string) {
	if a.status != "" && a.status != status {
		status = check.Partial
	}
	a.status, a.reason = status, cmp.Or(a.reason, reason)
}

func (a *blockRun) leaveUnchecked(at diag.Span, reason string) {
	a.unchecked = append(a.unchecked, manifest.Fragment{Span: at, Reason: reason})
	a.mergeStatus(check.Unchecked, reason)
}

// stoppedBy deals with an error in something that no directive asked for.
func (a *blockRun) stoppedBy(err error, source *scenario.Source, leave func(diag.Span, string)) error {
	at := source.Span()
	if cause, ok := errors.AsType[scenario.ObjectError](err); ok {
		if i := slices.IndexFunc(a.sources, func(s *scenario.Source) bool { return s.Same(cause.Object) }); i >= 0 {
			at = a.sources[i].Locate(cause.Path)
		}
	}
	unchecked, err := classify(err, false, at, func(found diag.Diagnostic) {
		found.About = source.String()
		a.pass.Report(found)
	})
	if unchecked != nil {
		leave(at, unchecked.Message)
	}
	return err
}
