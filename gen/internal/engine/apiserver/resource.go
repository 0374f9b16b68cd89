package apiserver

import (
	"cmp"
	_ "embed" // for the built-in resources
	"encoding/json"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission/crds"
)

// Resource is what discovery says of a kind.
type Resource struct {
	Group, Kind, Plural, Singular string
	// Versions has the preferred one first.
	Versions               []string
	Namespaced, Scalable   bool
	ShortNames, Categories []string

	// Custom is set for a kind that a CRD defines. It holds the versions, without their schemas.
	Custom []apiextensionsv1.CustomResourceDefinitionVersion
	// Guessed is set for a kind whose CRD is not at hand, so that only its name is known.
	Guessed bool
}

// GroupKind identifies the kind.
func (r *Resource) GroupKind() schema.GroupKind {
	return schema.GroupKind{Group: r.Group, Kind: r.Kind}
}

// GroupResource is what errors call it.
func (r *Resource) GroupResource() schema.GroupResource {
	return schema.GroupResource{Group: r.Group, Resource: r.Plural}
}

// Preferred is the kind in its preferred version.
func (r *Resource) Preferred() schema.GroupVersionKind {
	return r.GroupKind().WithVersion(r.Versions[0])
}

// IsKarmada reports whether the kind is one of Karmada's.
func (r *Resource) IsKarmada() bool { return strings.HasSuffix(r.Group, ".karmada.io") }

// customVersion is empty unless a CRD defines the kind.
func (r *Resource) customVersion(name string) apiextensionsv1.CustomResourceDefinitionVersion {
	for _, served := range r.Custom {
		if served.Name == name {
			return served
		}
	}
	return apiextensionsv1.CustomResourceDefinitionVersion{}
}

// Columns follows serveDefaultColumnsIfEmpty. It is for a kind that a CRD defines.
func (r *Resource) Columns(version string) []apiextensionsv1.CustomResourceColumnDefinition {
	if columns := r.customVersion(version).AdditionalPrinterColumns; len(columns) > 0 {
		return columns
	}
	return []apiextensionsv1.CustomResourceColumnDefinition{{Name: "Age", Type: "date", JSONPath: ".metadata.creationTimestamp"}}
}

//go:embed generated/resources.json
var kubernetesTable []byte

// kubernetesResources is in discovery's order of preference.
var kubernetesResources = sync.OnceValue(func() (all []*Resource) {
	if err := json.Unmarshal(kubernetesTable, &all); err != nil {
		panic("apiserver: the generated resources are damaged: " + err.Error())
	}
	return all
})

var karmadaResources = sync.OnceValue(func() []*Resource {
	all := []*Resource{
		{Group: "cluster.karmada.io", Versions: []string{"v1alpha1"}, Kind: "Cluster", Plural: "clusters"},
		{Group: "search.karmada.io", Versions: []string{"v1alpha1"}, Kind: "ResourceRegistry", Plural: "resourceregistries"},
	}
	for _, crd := range crds.All() {
		if !crd.Operator {
			all = append(all, DefinedBy(crd.JSON()))
		}
	}
	return all
})

// DefinedBy reads a v1 CRD. It returns nil for any other, and for one that serves no version.
func DefinedBy(data []byte) *Resource {
	var crd struct {
		APIVersion string
		Spec       struct {
			Group    string
			Scope    apiextensionsv1.ResourceScope
			Names    apiextensionsv1.CustomResourceDefinitionNames
			Versions []struct {
				apiextensionsv1.CustomResourceDefinitionVersion
				// Schema hides the embedded field, which takes long to decode.
				Schema json.RawMessage `json:"schema"`
			}
		}
	}
	if json.Unmarshal(data, &crd) != nil || crd.APIVersion != apiextensionsv1.SchemeGroupVersion.String() {
		return nil
	}
	names := crd.Spec.Names
	defined := &Resource{
		Group: crd.Spec.Group, Kind: names.Kind, Plural: names.Plural, Singular: names.Singular,
		Namespaced: crd.Spec.Scope != apiextensionsv1.ClusterScoped, ShortNames: names.ShortNames, Categories: names.Categories,
	}
	for _, served := range crd.Spec.Versions {
		if served.Served {
			defined.Versions = append(defined.Versions, served.Name)
			defined.Custom = append(defined.Custom, served.CustomResourceDefinitionVersion)
			defined.Scalable = defined.Scalable || served.Subresources != nil && served.Subresources.Scale != nil
		}
	}
	if len(defined.Versions) == 0 {
		return nil
	}
	slices.SortFunc(defined.Versions, func(a, b string) int { return version.CompareKubeAwareVersionStrings(b, a) })
	return defined
}

// Installed returns the custom resources that a request's clusters have from the start: those of its CRDs, and
// a guess at any other kind that its manifests have. It leaves out what is absent until a step defines it.
func Installed(request engine.Request) (installed []*Resource) {
	known := map[schema.GroupKind]bool{}
	manifests := slices.Clip(request.Objects)
	for _, step := range request.Steps() {
		manifests = append(manifests, step.Objects()...)
	}
	isAbsent := func(r *Resource) bool {
		return slices.ContainsFunc(request.Absent, func(absent engine.Ref) bool { return absent.IsCRD() && absent.Name == r.GroupResource().String() })
	}
	add := func(r *Resource) {
		if r != nil && !known[r.GroupKind()] && !isAbsent(r) {
			installed = append(installed, r)
		}
		if r != nil {
			known[r.GroupKind()] = true
		}
	}
	for _, crd := range slices.Concat(request.CRDs, manifests) {
		if crd.IsCRD() {
			add(DefinedBy(crd.JSON))
		}
	}
	for _, manifest := range manifests {
		kind := schema.FromAPIVersionAndKind(manifest.APIVersion, manifest.Kind)
		if kind.Kind == "" || manifest.IsKarmada() || scheme.Scheme.IsGroupRegistered(kind.Group) || manifest.IsCRD() {
			continue
		}
		// Such a kind is taken to be namespaced, as admission takes it.
		plural, _ := meta.UnsafeGuessKindToResource(kind)
		add(&Resource{Group: kind.Group, Versions: []string{cmp.Or(kind.Version, "v1")}, Kind: kind.Kind, Plural: plural.Resource, Namespaced: true, Guessed: true})
	}
	return installed
}
