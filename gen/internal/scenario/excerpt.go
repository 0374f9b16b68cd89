package scenario

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Authors often show only the fields that they are talking about, with no mark for the rest. Such an
// excerpt is checked as if it had one.

// admitAsShown judges a document as it stands, and again as an excerpt if it lacks what its kind always needs.
// Without such a gap, a field that the server defaults and then rejects remains a fault.
func (r Runner) admitAsShown(ctx context.Context, source *Source, workload *Object, shapeOnly bool) (*Object, error) {
	whole, err := r.admitCompleted(ctx, source, workload, shapeOnly, source.Elided)
	if err != nil || !source.MayBeExcerpt || source.Elided {
		return whole, err
	}
	// With `spec: {}` the author says that it is empty, and not that its fields are left out.
	spec, isMapping := source.Tree["spec"].(jsontree.Map)
	omitted := slices.DeleteFunc(slices.Clone(whole.Faults), func(fault engine.Fault) bool {
		return fault.Absence != engine.Omitted || isMapping && len(spec) == 0 && pathOf(fault).HasPrefix(jsontree.Path{"spec"})
	})
	if len(omitted) == 0 {
		return whole, nil
	}
	excerpt, err := r.admitCompleted(ctx, source, workload, shapeOnly, true)
	if err != nil {
		return nil, err
	}
	for _, fault := range omitted {
		path := pathOf(fault)
		if fault.Reason == engine.ReasonSelectorMismatch {
			path = jsontree.Path{"spec", "selector"} // upstream blames the labels that no selector matches
		}
		if !slices.ContainsFunc(excerpt.Omitted, func(known jsontree.Path) bool { return slices.Equal(known, path) }) {
			excerpt.Omitted = append(excerpt.Omitted, path)
		}
	}
	excerpt.Faults = slices.DeleteFunc(excerpt.Faults, excerpt.refersToOmitted)
	for _, fault := range whole.Faults {
		switch at := slices.IndexFunc(excerpt.Faults, func(kept engine.Fault) bool { return kept.Path == fault.Path }); {
		case at >= 0 && fault.Kind == engine.UnknownField:
			excerpt.Faults[at] = fault // its advice may be the very field that completion filled in
		case at < 0 && fault.Absence == engine.Demanded:
			excerpt.Faults = append(excerpt.Faults, fault)
			// Completion may have supplied what is demanded, but the object as written cannot be run.
			excerpt.Admission = whole.Admission
		}
	}
	return excerpt, nil
}

// refersToOmitted reports whether a value is at fault only for not agreeing with a field that is left out, as an
// APIService's name must with its group. The message then names that field.
func (o *Object) refersToOmitted(fault engine.Fault) bool {
	if fault.Kind != engine.Invalid || fault.Absence == engine.Demanded {
		return false
	}
	words := strings.FieldsFunc(strings.ReplaceAll(fault.Message, fault.Path, ""), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(o.Omitted, func(path jsontree.Path) bool {
		written, _ := jsontree.Resolve(o.Source.Tree, path)
		return !path.HasPrefix(jsontree.Path{"metadata"}) && slices.ContainsFunc(path[len(written):], func(key string) bool {
			return key != "name" && key != "spec" && slices.Contains(words, key)
		})
	})
}

// IsElided reports whether parts of a written object are left out, with a mark or without.
func (o *Object) IsElided() bool { return o.Source != nil && (o.Source.Elided || len(o.Omitted) > 0) }

// mustBeWhole returns the source for a step to apply.
func (s *Source) mustBeWhole() *Source {
	if !s.MayBeExcerpt {
		return s
	}
	whole := *s
	whole.MayBeExcerpt = false
	return &whole
}

// hidesParents reports whether a field is unknown only because an elision stands for the keys above it. Both
// it and the field that directly follows the elision must fit somewhere deeper.
func (o *Object) hidesParents(fault engine.Fault) bool {
	fitsBelow := func(fault engine.Fault) bool { return fault.FitsBelow && fault.Respelling == "" }
	if !fitsBelow(fault) {
		return false
	}
	first, found := o.Source.FirstAfterElision(pathOf(fault))
	return found && slices.ContainsFunc(o.Admission.Faults, func(other engine.Fault) bool { return fitsBelow(other) && slices.Equal(pathOf(other), first) })
}

// Lacks lists what an excerpt leaves out, but for the fields that are there with a wrong spelling or indentation.
func (o *Object) Lacks() []jsontree.Path {
	return slices.DeleteFunc(slices.Clone(o.Omitted), func(path jsontree.Path) bool {
		return slices.ContainsFunc(o.Faults, func(fault engine.Fault) bool {
			unknown := pathOf(fault)
			if fault.Kind != engine.UnknownField || len(unknown) == 0 {
				return false
			}
			meant := unknown[:len(unknown)-1].Child(fault.Respelling)
			return path.HasPrefix(meant) || unknown.HasPrefix(path) || len(path) > 0 && path[len(path)-1] == unknown[len(unknown)-1]
		})
	})
}
