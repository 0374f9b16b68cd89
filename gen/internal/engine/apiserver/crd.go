package apiserver

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// CRDKind is the kind that adds to a catalog.
var CRDKind = apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition")

// KindDefinedBy returns the kind of a CRD's objects.
func KindDefinedBy(crd *unstructured.Unstructured) schema.GroupKind {
	return schema.GroupKind{Group: jsontree.At[string](crd.Object, "spec", "group"), Kind: jsontree.At[string](crd.Object, "spec", "names", "kind")}
}

// Establish gives a CRD the status that says that its kind is served.
func Establish(crd *unstructured.Unstructured) {
	conditions := jsontree.List{
		jsontree.Map{"type": string(apiextensionsv1.NamesAccepted), "status": "True"},
		jsontree.Map{"type": string(apiextensionsv1.Established), "status": "True"},
	}
	jsontree.Set(crd.Object, conditions, "status", "conditions")
}
