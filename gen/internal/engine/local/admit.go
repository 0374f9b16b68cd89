package local

import (
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
)

// admitAll admits a request's objects, each beside those created before it. Both results are parallel to the
// request's objects. stored is unmasked, and nil if any object is rejected.
func admitAll(server *admission.Server, request engine.Request) (admissions []engine.Admission, stored []engine.Object) {
	if request.ShapeOnly {
		for _, object := range request.Objects {
			admissions = append(admissions, admission.Mask(server.Shape(object)))
		}
		return admissions, nil
	}
	admissions, stored = make([]engine.Admission, len(request.Objects)), make([]engine.Object, len(request.Objects))
	created := make([]engine.Object, 0, len(request.Objects))
	for _, i := range admission.Order(request) {
		answer := server.WithStored(created).CreateMasked(request.Objects[i])
		admissions[i] = answer.Masked
		stored[i] = answer.Stored
		if !answer.Masked.Rejected() {
			created = append(created, answer.Stored)
		}
	}
	if len(created) < len(stored) {
		return admissions, nil
	}
	return admissions, stored
}

// unsupportedAdmission names the first object whose admission supports no verdict.
func unsupportedAdmission(request engine.Request, admissions []engine.Admission) *engine.Problem {
	for i, answer := range admissions {
		if answer.Unsupported != "" {
			return &engine.Problem{Kind: engine.Unsupported, Message: answer.Unsupported, Object: &request.Objects[i].Ref}
		}
	}
	return nil
}
