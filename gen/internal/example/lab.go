package example

import (
	"context"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Lab is what examples are run on.
type Lab struct {
	Engine   engine.Engine
	Settings engine.Settings
	// CRD returns the definition of an object's kind, if the project has one.
	CRD func(engine.Ref) (engine.Object, bool)
}

// run completes a request with the settings, and with the CRDs of its members.
func (l Lab) run(ctx context.Context, request engine.Request, members []*Member) (engine.Request, engine.Result, error) {
	request.Settings = l.Settings
	defined := map[[2]string]bool{}
	for _, member := range members {
		kind := [2]string{member.Group(), member.Kind}
		// A stand-in cannot guess what a schema requires, so one that was refused goes without it.
		if defined[kind] || member.standsIn && member.Admission.Unchecked != "" {
			continue
		}
		defined[kind] = true
		if crd, ok := l.CRD(member.Ref); ok {
			request.CRDs = append(request.CRDs, crd)
		}
	}
	result, err := l.Engine.Run(ctx, request)
	if err == nil && result.Problem != nil {
		err = &Obstacle{Problem: *result.Problem}
	}
	return request, result, err
}

// CheckSettings makes sure that the engine knows the gates and flags.
func (l Lab) CheckSettings(ctx context.Context) error {
	if len(l.Settings.Gates)+len(l.Settings.Flags) == 0 {
		return nil
	}
	_, _, err := l.run(ctx, engine.Request{}, nil)
	return err
}

func (l Lab) admit(ctx context.Context, member *Member, shapeOnly bool) error {
	_, result, err := l.run(ctx, engine.Request{Objects: []engine.Object{member.Object}, ShapeOnly: shapeOnly}, []*Member{member})
	if err == nil {
		member.Admission = result.Admissions[0]
	}
	return err
}

// Admit judges a document alone. It completes what is elided and guesses at placeholders, so that
// only the faults of what is written remain.
func (l Lab) Admit(ctx context.Context, source *Source) (*Member, error) {
	return l.settle(ctx, source, nil, source.ShapeOnly())
}

// settle is Admit. A policy with its selectors elided is made to select workload, if there is one.
func (l Lab) settle(ctx context.Context, source *Source, workload *Member, shapeOnly bool) (*Member, error) {
	guesses := newGuesses(source.Document)
	for {
		member := &Member{Input: Input{Object: source.Object, Origin: Written}, Tree: source.Tree, Source: source, Guessed: guesses.made()}
		if generated := jsontree.At[string](source.Tree, "metadata", "generateName"); source.Elided || len(member.Guessed) > 0 || source.Name == "" && generated != "" {
			tree := jsontree.Clone(source.Tree)
			guesses.apply(tree)
			if generated != "" {
				jsontree.Fill(tree, jsontree.At[string](tree, "metadata", "generateName")+"xxxxx", "metadata", "name")
			}
			if source.Elided && !shapeOnly {
				complete(tree, workload)
			}
			member = member.With(tree)
			member.Origin = Completed
		}
		if err := l.admit(ctx, member, shapeOnly); err != nil {
			return nil, err
		}
		if guesses.improve(member) {
			continue
		}
		if err := l.admitEmptied(ctx, member); err != nil {
			return nil, err
		}
		member.Faults = slices.DeleteFunc(slices.Clone(member.Admission.Faults), func(fault engine.Fault) bool {
			return guesses.excuse(fault, member.Tree) || source.Elided && elisionExcuses(fault, source.Document)
		})
		return member, nil
	}
}
