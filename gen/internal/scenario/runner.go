package scenario

import (
	"context"
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Runner is what scenarios are run on.
type Runner struct {
	Engine   engine.Engine
	Settings engine.Settings
	// Next is set if the examples describe a later release than the engine's.
	Next bool
	// CRD returns the definition of an object's kind, if the project has one.
	CRD func(engine.Ref) (engine.Object, bool)
	// OtherCRDs, if set, returns the project's further definitions of that kind.
	OtherCRDs func(engine.Ref) []engine.Object
}

// run completes a request with the settings, and with the CRDs of its objects.
func (r Runner) run(ctx context.Context, request engine.Request, objects []*Object) (engine.Request, engine.Result, error) {
	request.Settings = r.Settings
	defined := map[[2]string]bool{}
	for _, object := range objects {
		kind := [2]string{object.Group(), object.Kind}
		// A stand-in cannot guess what a schema requires, so one that was refused goes without it.
		if defined[kind] || object.standsIn && !object.Admission.Unchecked.IsZero() {
			continue
		}
		defined[kind] = true
		if object.crd != nil {
			request.CRDs = append(request.CRDs, *object.crd)
		} else if crd, ok := r.CRD(object.Ref); ok {
			request.CRDs = append(request.CRDs, crd)
		}
	}
	result, err := r.Engine.Run(ctx, request)
	if err == nil && result.Problem != nil {
		err = errorOf(*result.Problem)
	}
	return request, result, err
}

// ObjectError is an input error whose cause the engine has found in a field.
type ObjectError struct {
	*diag.InputError
	Object engine.Ref
	Path   jsontree.Path
	// Subject, if set, is the one object that has no answer.
	Subject *engine.Ref
}

func (e ObjectError) Unwrap() error { return e.InputError }

// problemRules lacks the kinds of problem that only leave an example unchecked.
var problemRules = map[engine.ProblemKind]diag.Rule{
	engine.BadRequest: diag.Directive, engine.OverLimit: diag.Limit, engine.Crashed: diag.Invalid,
}

func errorOf(problem engine.Problem) error {
	err := &diag.InputError{Rule: problemRules[problem.Kind], Message: problem.Message}
	if err.Rule == "" {
		err.Code = reason.NotRunHere
	}
	if problem.Object == nil {
		return err
	}
	path, _ := jsontree.ParsePath(problem.Path)
	return ObjectError{err, *problem.Object, path, problem.Subject}
}

func (r Runner) admit(ctx context.Context, object *Object, shapeOnly bool) error {
	_, result, err := r.run(ctx, engine.Request{Objects: []engine.Object{object.Object}, ShapeOnly: shapeOnly}, []*Object{object})
	if err == nil {
		object.Admission = result.Admissions[0]
	}
	return err
}

// admitByAnyCRD lets an object pass if any of the project's definitions of its kind accepts what it shows.
func (r Runner) admitByAnyCRD(ctx context.Context, object *Object, shapeOnly bool) error {
	isAccepted := func(o *Object) bool {
		return !slices.ContainsFunc(o.Admission.Faults, func(fault engine.Fault) bool { return fault.Kind.Rejects() && fault.Absence != engine.Omitted })
	}
	if err := r.admit(ctx, object, shapeOnly); err != nil || !object.Admission.Rejected() || r.OtherCRDs == nil || object.Source.Counterexample {
		return err
	}
	for _, crd := range r.OtherCRDs(object.Ref) {
		other := *object
		other.crd = &crd
		if err := r.admit(ctx, &other, shapeOnly); err != nil {
			return err
		}
		if other.Admission.Unchecked.IsZero() && (!other.Admission.Rejected() || isAccepted(&other) && !isAccepted(object)) {
			*object = other
		}
		if !object.Admission.Rejected() {
			break
		}
	}
	return nil
}

// Admit judges a document alone. It completes what is elided and guesses at placeholders, so that
// only the faults of what is written remain.
func (r Runner) Admit(ctx context.Context, source *Source) (*Object, error) {
	return r.admitAsShown(ctx, source, nil, source.ShapeOnly())
}

// admitCompleted admits a document as whole or as elided. A policy with its selectors elided is made to select workload, if there is one.
func (r Runner) admitCompleted(ctx context.Context, source *Source, workload *Object, shapeOnly, elided bool) (*Object, error) {
	guesses := newGuesses(source)
	for {
		object := &Object{Input: Input{Object: source.Object, Origin: Written}, Tree: source.Tree, Source: source, Guessed: guesses.made()}
		if generated := jsontree.At[string](source.Tree, "metadata", "generateName"); elided || len(object.Guessed) > 0 || source.Name == "" && generated != "" {
			tree := jsontree.Clone(source.Tree)
			guesses.apply(tree)
			if generated != "" {
				jsontree.Fill(tree, jsontree.At[string](tree, "metadata", "generateName")+"xxxxx", "metadata", "name")
			}
			if elided && !shapeOnly {
				complete(tree, workload)
			}
			object = object.With(tree)
			object.Origin = Completed
		}
		if err := r.admitByAnyCRD(ctx, object, shapeOnly); err != nil {
			return nil, err
		}
		if guesses.improve(object) {
			continue
		}
		if err := r.admitEmptied(ctx, object); err != nil {
			return nil, err
		}
		object.Faults = slices.DeleteFunc(slices.Clone(object.Admission.Faults), func(fault engine.Fault) bool {
			return guesses.excuse(fault, object.Tree) || elided && (elisionExcuses(fault, source.Document) || object.hidesParents(fault))
		})
		if r.Next {
			object.newerThan = r.Engine.Versions().Karmada
		}
		return object, nil
	}
}
