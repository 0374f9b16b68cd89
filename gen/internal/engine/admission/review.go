package admission

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	authorizationvalidation "k8s.io/kubernetes/pkg/apis/authorization/validation"
	corevalidation "k8s.io/kubernetes/pkg/apis/core/validation"
)

// review is a kind that the server answers and does not store, so it has no strategy.
type review struct {
	namespaced bool
	// validate is nil for a kind whose storage has no validation function to call.
	validate func(runtime.Object) field.ErrorList
}

func reviews() map[schema.GroupKind]review {
	const authentication, authorization = "authentication.k8s.io", "authorization.k8s.io"
	return map[schema.GroupKind]review{
		{Kind: "Binding"}: {namespaced: true, validate: validatorOf(corevalidation.ValidatePodBinding)},

		{Group: authentication, Kind: "SelfSubjectReview"}: {},
		{Group: authentication, Kind: "TokenReview"}:       {},

		{Group: authorization, Kind: "LocalSubjectAccessReview"}: {namespaced: true, validate: validatorOf(authorizationvalidation.ValidateLocalSubjectAccessReview)},
		{Group: authorization, Kind: "SelfSubjectAccessReview"}:  {validate: validatorOf(authorizationvalidation.ValidateSelfSubjectAccessReview)},
		{Group: authorization, Kind: "SelfSubjectRulesReview"}:   {},
		{Group: authorization, Kind: "SubjectAccessReview"}:      {validate: validatorOf(authorizationvalidation.ValidateSubjectAccessReview)},
	}
}

func validatorOf[T runtime.Object](validate func(T) field.ErrorList) func(runtime.Object) field.ErrorList {
	return func(object runtime.Object) field.ErrorList { return validate(object.(T)) }
}

func (v review) admit(r *request) {
	versioned := r.decodeStrictly(legacyscheme.Scheme)
	if r.shapeOnly {
		return
	}
	r.warnOfLifecycle(versioned)
	object := internal(legacyscheme.Scheme, versioned)
	accessor(object).SetNamespace(r.namespace())
	if v.validate != nil {
		for _, err := range v.validate(object) {
			r.reportFieldError(err.Field, err.ErrorBody())
		}
	}
	if !r.rejected() {
		r.storeTyped(legacyscheme.Scheme, object)
	}
}
