package admission

import (
	"encoding/json"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Verdict is what a running API server, of any release, said of an object.
type Verdict struct {
	// Unknown holds the paths of the fields that strict decoding rejected.
	Unknown []string
	// Undecodable is the decoder's error, which names one wrong type and no list indices.
	Undecodable string
	// Causes are the errors of validation.
	Causes []metav1.StatusCause
	// Denial is a webhook's message, or any other rejection that is only text.
	Denial   string
	Warnings []string
}

// Locate turns a verdict into faults at the manifest's own fields. It adds no fault of its own:
// the linked types serve only to find the fields and to suggest.
func (s *Server) Locate(object engine.Object, verdict Verdict) []engine.Fault {
	r := &request{object: object, shapeOnly: true}
	s.admit(r)
	r.rawFaults = slices.DeleteFunc(r.rawFaults, func(o rawFault) bool { return verdict.Undecodable == "" || o.kind != engine.WrongType })
	if verdict.Undecodable != "" && len(r.rawFaults) == 0 {
		r.report(engine.WrongType, nil, verdict.Undecodable)
	}
	r.discarded = nil
	for _, path := range verdict.Unknown {
		r.reportUnknownField(path)
	}
	for _, cause := range verdict.Causes {
		// A mutating webhook writes null for a required field that is absent, and the schema then blames its type.
		if _, written := jsontree.Resolve(r.written, r.pathAsWritten(cause.Field)); !written && strings.HasSuffix(cause.Message, `: "null"`) {
			cause.Message = "Required value"
		}
		r.reportFieldError(cause.Field, cause.Message)
	}
	if verdict.Denial != "" {
		r.reportDenial(verdict.Denial)
	}
	for _, warning := range verdict.Warnings {
		r.AddWarning("", warning)
	}
	return r.faults()
}

// ModernCRD returns a CRD of any version in the one version that servers still take.
func ModernCRD(crd engine.Object) (jsontree.Map, error) {
	internal, err := parseCRD(crd.APIVersion, crd.JSON)
	if err != nil {
		return nil, err
	}
	// In v1 a schema is required, and it is the schema that keeps unknown fields.
	if keeps := internal.Spec.PreserveUnknownFields; keeps != nil && *keeps {
		internal.Spec.PreserveUnknownFields = nil
		if internal.Spec.Validation == nil && len(internal.Spec.Versions) > 0 && internal.Spec.Versions[0].Schema == nil {
			internal.Spec.Validation = &apiextensions.CustomResourceValidation{
				OpenAPIV3Schema: &apiextensions.JSONSchemaProps{Type: "object", XPreserveUnknownFields: keeps},
			}
		}
	}
	var modern apiextensionsv1.CustomResourceDefinition
	if err := extensionsScheme().Convert(internal, &modern, nil); err != nil {
		return nil, err
	}
	data, err := json.Marshal(modern)
	return jsontree.DecodeMap(data), err
}
