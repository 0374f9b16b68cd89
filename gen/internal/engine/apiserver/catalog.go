package apiserver

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/restmapper"
	"k8s.io/utils/lru"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Catalog is all that one server serves. It never changes, so servers share it.
type Catalog struct {
	Resources []*Resource
	// Groups and Lists are the documents of discovery.
	Groups []*metav1.APIGroup
	Lists  []*metav1.APIResourceList
	Mapper func() meta.RESTMapper

	name string
}

// The catalogs of servers that have no CRD of a page's.
var (
	Kubernetes = sync.OnceValue(func() *Catalog { return newCatalog("kubernetes", kubernetesResources()) })
	Karmada    = sync.OnceValue(func() *Catalog {
		return newCatalog("karmada", slices.Concat(kubernetesResources(), karmadaResources()))
	})
)

var recentCatalogs = lru.New(32)

// With returns the catalog of a server that also has some custom resources, and the CRDs in its storage.
func (c *Catalog) With(installed []*Resource, storage Storage) *Catalog {
	stored, _ := storage.List(CRDKind, "") // a storage that cannot list them cannot answer for their kinds either
	var more []*Resource
	for _, crd := range stored {
		more = append(more, DefinedBy(jsontree.Encode(crd.Object)))
	}
	all := slices.Clip(c.Resources)
	for _, r := range append(more, installed...) {
		if r != nil && !slices.ContainsFunc(all, func(known *Resource) bool { return known.GroupKind() == r.GroupKind() }) {
			all = append(all, r)
		}
	}
	if len(all) == len(c.Resources) {
		return c
	}
	name := c.name + string(jsontree.Encode(all[len(c.Resources):]))
	known, found := recentCatalogs.Get(name)
	if !found {
		known = newCatalog(name, all)
		recentCatalogs.Add(name, known)
	}
	return known.(*Catalog)
}

func newCatalog(name string, resources []*Resource) *Catalog {
	c := &Catalog{Resources: resources, name: name}
	for _, r := range resources {
		for _, version := range r.Versions {
			list := c.listFor(schema.GroupVersion{Group: r.Group, Version: version})
			list.APIResources = append(list.APIResources, r.discovered()...)
		}
	}
	c.Mapper = sync.OnceValue(func() meta.RESTMapper {
		var groups []*restmapper.APIGroupResources
		for _, group := range c.Groups {
			versioned := map[string][]metav1.APIResource{}
			for _, version := range group.Versions {
				versioned[version.Version] = c.List(version.GroupVersion).APIResources
			}
			groups = append(groups, &restmapper.APIGroupResources{Group: *group, VersionedResources: versioned})
		}
		return restmapper.NewDiscoveryRESTMapper(groups)
	})
	return c
}

// listFor adds a version to discovery, unless it is there.
func (c *Catalog) listFor(api schema.GroupVersion) *metav1.APIResourceList {
	if list := c.List(api.String()); list != nil {
		return list
	}
	version := metav1.GroupVersionForDiscovery{GroupVersion: api.String(), Version: api.Version}
	at := slices.IndexFunc(c.Groups, func(group *metav1.APIGroup) bool { return group.Name == api.Group })
	if at < 0 {
		at, c.Groups = len(c.Groups), append(c.Groups, &metav1.APIGroup{Name: api.Group, PreferredVersion: version})
	}
	c.Groups[at].Versions = append(c.Groups[at].Versions, version)
	c.Lists = append(c.Lists, &metav1.APIResourceList{GroupVersion: api.String()})
	return c.Lists[len(c.Lists)-1]
}

func (r *Resource) discovered() []metav1.APIResource {
	all := []metav1.APIResource{{
		Name: r.Plural, SingularName: cmp.Or(r.Singular, strings.ToLower(r.Kind)), Kind: r.Kind, Namespaced: r.Namespaced,
		ShortNames: r.ShortNames, Categories: r.Categories, Verbs: metav1.Verbs{"create", "delete", "get", "list", "patch", "update"},
	}}
	if r.Scalable {
		all = append(all, metav1.APIResource{Name: r.Plural + "/scale", Namespaced: r.Namespaced, Group: "autoscaling", Version: "v1", Kind: "Scale"})
	}
	if r.GroupKind() == podKind {
		all = append(all, metav1.APIResource{Name: "pods/eviction", Namespaced: true, Group: "policy", Version: "v1", Kind: "Eviction"})
	}
	return all
}

var podKind = schema.GroupKind{Kind: "Pod"}

// List returns the resources of an API version, or nil.
func (c *Catalog) List(apiVersion string) *metav1.APIResourceList {
	for _, list := range c.Lists {
		if list.GroupVersion == apiVersion {
			return list
		}
	}
	return nil
}

// Resource returns nil for one that is not served.
func (c *Catalog) Resource(name schema.GroupResource) *Resource {
	return c.find(func(r *Resource) bool { return r.GroupResource() == name })
}

// Kind returns nil for one that is not served.
func (c *Catalog) Kind(name schema.GroupKind) *Resource {
	return c.find(func(r *Resource) bool { return r.GroupKind() == name })
}

func (c *Catalog) find(matches func(*Resource) bool) *Resource {
	if at := slices.IndexFunc(c.Resources, matches); at >= 0 {
		return c.Resources[at]
	}
	return nil
}
