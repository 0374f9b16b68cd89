package kubectl

import (
	"cmp"
	_ "embed" // for the built-in resources
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/docproof/docproof/gen/internal/engine/admission/crds"
)

// resource is what discovery says of a kind.
type resource struct {
	Group, Version, Kind, Plural string
	Namespaced                   bool
	ShortNames, Categories       []string

	// served is set for a kind that a CRD defines.
	served *apiextensionsv1.CustomResourceDefinitionVersion
}

func (r *resource) gvk() schema.GroupVersionKind {
	return schema.GroupVersionKind{Group: r.Group, Version: r.Version, Kind: r.Kind}
}

func (r *resource) is(kind schema.GroupKind) bool { return r.gvk().GroupKind() == kind }

// qualifiedKind is like deployment.apps, and qualifiedPlural like deployments.apps.
func (r *resource) qualifiedKind() string { return strings.ToLower(r.gvk().GroupKind().String()) }

func (r *resource) qualifiedPlural() string {
	return schema.GroupResource{Group: r.Group, Resource: r.Plural}.String()
}

func (r *resource) isKarmada() bool { return strings.HasSuffix(r.Group, ".karmada.io") }

//go:embed generated/resources.json
var kubernetesResources []byte

var (
	clusterResource = &resource{Group: "cluster.karmada.io", Version: "v1alpha1", Kind: "Cluster", Plural: "clusters"}
	crdKind         = apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition")
)

// builtIn holds the kinds of Kubernetes and of Karmada's aggregated servers, in discovery's order of preference.
var builtIn = sync.OnceValue(func() (all []*resource) {
	if err := json.Unmarshal(kubernetesResources, &all); err != nil {
		panic("kubectl: the generated resources are damaged: " + err.Error())
	}
	return append(all, clusterResource, &resource{Group: "search.karmada.io", Version: "v1alpha1", Kind: "ResourceRegistry", Plural: "resourceregistries"})
})

var karmadaResources = sync.OnceValue(func() (all []*resource) {
	for _, crd := range crds.All() {
		if defined := definedBy(crd.JSON()); defined != nil && !crd.Operator {
			all = append(all, defined)
		}
	}
	return all
})

// definedBy reads a v1 CRD. It returns nil for any other, and for one that serves no version.
func definedBy(data []byte) *resource {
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
	if json.Unmarshal(data, &crd) != nil || crd.APIVersion != crdKind.GroupVersion().String() {
		return nil
	}
	names := crd.Spec.Names
	defined := &resource{
		Group: crd.Spec.Group, Kind: names.Kind, Plural: names.Plural, Namespaced: crd.Spec.Scope != apiextensionsv1.ClusterScoped,
		ShortNames: append(names.ShortNames, cmp.Or(names.Singular, names.Plural)), Categories: names.Categories,
	}
	for _, version := range crd.Spec.Versions {
		if version.Served && (defined.served == nil || version.Storage) {
			defined.Version, defined.served = version.Name, new(version.CustomResourceDefinitionVersion)
		}
	}
	if defined.served == nil {
		return nil
	}
	return defined
}

// findResource returns the first resource that matches. Karmada's CRDs and the page's are read only if need be.
func (r *run) findResource(matches func(*resource) bool) *resource {
	for _, tier := range []func() []*resource{builtIn, karmadaResources, r.customResources} {
		if i := slices.IndexFunc(tier(), matches); i >= 0 {
			return tier()[i]
		}
	}
	return nil
}

func (r *run) customResources() []*resource {
	if r.custom != nil {
		return r.custom
	}
	var definitions [][]byte
	stored, _ := r.api.List(crdKind, "") // a server that cannot list them cannot answer the command either
	for _, crd := range stored {
		definitions = append(definitions, encode(crd))
	}
	for _, crd := range r.plane.CRDs() {
		definitions = append(definitions, crd.JSON)
	}
	r.custom = []*resource{}
	for _, definition := range definitions {
		if defined := definedBy(definition); defined != nil {
			r.custom = append(r.custom, defined)
		}
	}
	return r.custom
}

// resourcesNamed resolves a type as it is typed: deploy, Deployment, deployments.apps, deployments.v1.apps, or a category.
func (r *run) resourcesNamed(typed string) ([]*resource, error) {
	name, qualifier, _ := strings.Cut(strings.ToLower(typed), ".")
	found := r.findResource(func(c *resource) bool {
		return (name == c.Plural || name == strings.ToLower(c.Kind) || slices.Contains(c.ShortNames, name)) &&
			(strings.HasPrefix(c.Group, qualifier) || qualifier == c.Version+"."+c.Group)
	})
	if found != nil {
		return []*resource{found}, nil
	}
	category := slices.DeleteFunc(slices.Concat(builtIn(), karmadaResources(), r.customResources()), func(c *resource) bool {
		return !slices.Contains(c.Categories, typed)
	})
	if len(category) == 0 {
		return nil, fmt.Errorf("no CRD that docproof knows defines the resource type %q", typed)
	}
	return category, nil
}

// resourceOf describes the kind of a manifest, in its version. A kind with no CRD is taken to be namespaced, as admission takes it.
func (r *run) resourceOf(kind schema.GroupVersionKind) *resource {
	plural, _ := meta.UnsafeGuessKindToResource(kind)
	described := resource{Group: kind.Group, Kind: kind.Kind, Plural: plural.Resource, Namespaced: true}
	if found := r.findResource(func(c *resource) bool { return c.is(kind.GroupKind()) }); found != nil {
		described = *found
	}
	described.Version = kind.Version
	return &described
}
