package scenario

import (
	"context"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
)

// AdmitTogether admits objects again beside each other, if one of them can change or reject another, as a
// LimitRange does. What that brings against an object with assumed parts is no fault of the author's.
func (r Runner) AdmitTogether(ctx context.Context, objects []*Object) ([]*Object, error) {
	if len(objects) < 2 || !slices.ContainsFunc(objects, func(o *Object) bool { return o.AffectsAdmission() }) {
		return objects, nil
	}
	var request engine.Request
	for _, o := range objects {
		request.Objects = append(request.Objects, o.Object)
	}
	_, result, err := r.run(ctx, request, objects)
	if err != nil {
		return nil, err
	}
	together := make([]*Object, len(objects))
	for i, alone := range objects {
		o := *alone
		o.Admission = result.Admissions[i]
		o.Faults = slices.DeleteFunc(slices.Clone(o.Admission.Faults), func(fault engine.Fault) bool {
			same := func(other engine.Fault) bool { return other.Message == fault.Message }
			return !slices.ContainsFunc(alone.Faults, same) && (o.Origin != Written || slices.ContainsFunc(alone.Admission.Faults, same))
		})
		together[i] = &o
	}
	return together, nil
}
