package live

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/live/plane"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// catalog is what a plane serves. A page's CRD stays installed until another takes its place, since
// installing one restarts Karmada's controllers, but an example sees only the CRDs that it brings.
type catalog struct {
	plane *plane.Plane
	own   plane.Kinds
	// installed holds the pages' CRDs by kind.
	installed map[schema.GroupKind]jsontree.Map
}

func newCatalog(p *plane.Plane) (*catalog, error) {
	own, err := p.Kinds()
	return &catalog{plane: p, own: own, installed: map[schema.GroupKind]jsontree.Map{}}, err
}

func typeOf(object engine.Ref) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(object.APIVersion, object.Kind)
}

func definedBy(crd jsontree.Map) schema.GroupKind {
	return schema.GroupKind{Group: jsontree.At[string](crd, "spec", "group"), Kind: jsontree.At[string](crd, "spec", "names", "kind")}
}

// ownsGroup reports whether a group is the plane's. A page does not get to add to those.
func (c *catalog) ownsGroup(group string) bool {
	for kind := range c.own {
		if kind.Group == group {
			return true
		}
	}
	return false
}

// install returns a *plane.CRDError if the server will not serve the CRD.
func (c *catalog) install(ctx context.Context, crd jsontree.Map) error {
	name := definedBy(crd)
	if jsontree.Equal(c.installed[name], crd) {
		return nil
	}
	// The controller manager looks for new kinds when it starts, and then only twice a minute.
	if err := c.plane.StopControllers(ctx, plane.Karmada); err != nil {
		return err
	}
	// Within a group, names of any sort may clash.
	for other, old := range c.installed {
		if other.Group == name.Group && sharesName(old, crd) {
			delete(c.installed, other)
			if err := c.plane.RemoveCRD(ctx, old); err != nil {
				return err
			}
		}
	}
	err := c.plane.InstallCRDs(ctx, []jsontree.Map{crd})
	if err == nil {
		c.installed[name] = crd
	}
	return err
}

func sharesName(a, b jsontree.Map) bool {
	names := func(crd jsontree.Map) (all []string) {
		jsontree.Walk(jsontree.At[jsontree.Map](crd, "spec", "names"), func(path jsontree.Path, value jsontree.Value) {
			if name, ok := value.(string); ok && path[0] != "categories" {
				all = append(all, strings.ToLower(name))
			}
		})
		return all
	}
	return slices.ContainsFunc(names(a), func(name string) bool { return slices.Contains(names(b), name) })
}

// provideCRDs installs the CRDs of the example's objects, and those that are objects to propagate.
func (x *example) provideCRDs(ctx context.Context) error {
	x.kinds, x.unusable = maps.Clone(x.catalog.own), map[string]string{}
	used := map[schema.GroupKind]bool{}
	sources := slices.Clone(x.request.CRDs)
	for _, object := range x.everyObject() {
		used[typeOf(object.Ref).GroupKind()] = true
		if object.IsCRD() && x.request.Propagate != nil {
			used[definedBy(jsontree.DecodeMap(object.JSON))] = true
			sources = append(sources, object)
		}
	}
	for _, source := range slices.Backward(sources) {
		name := definedBy(jsontree.DecodeMap(source.JSON))
		if !used[name] || x.catalog.ownsGroup(name.Group) {
			continue
		}
		used[name] = false
		crd, err := admission.ModernCRD(source)
		if err != nil {
			x.unusable[name.Kind] = err.Error()
		} else if err := x.provide(ctx, crd); err != nil {
			return err
		}
	}
	return nil
}

func (x *example) provide(ctx context.Context, crd jsontree.Map) error {
	name := definedBy(crd)
	if strings.HasSuffix("."+name.Group, ".k8s.io") || strings.HasSuffix("."+name.Group, ".kubernetes.io") {
		jsontree.Fill(crd, "unapproved", "metadata", "annotations", "api-approved.kubernetes.io")
	}
	jsontree.Set(crd, jsontree.At[string](crd, "spec", "names", "plural")+"."+name.Group, "metadata", "name")
	err := x.catalog.install(ctx, crd)
	if refusal, ok := errors.AsType[*plane.CRDError](err); ok {
		x.unusable[name.Kind] = refusal.Reason
		return nil
	}
	maps.Copy(x.kinds, plane.KindsOf(crd))
	return err
}

// providePlaceholderCRDs gives each kind that has no CRD one that takes anything, so that its objects can be propagated.
func (x *example) providePlaceholderCRDs(ctx context.Context) error {
	for _, object := range x.everyObject() {
		kind := typeOf(object.Ref)
		if _, served := x.kinds[kind]; served || x.catalog.ownsGroup(kind.Group) || object.IsKarmada() {
			continue
		}
		plural, _ := meta.UnsafeGuessKindToResource(kind)
		if err := x.provide(ctx, jsontree.Map{"spec": jsontree.Map{
			"group": kind.Group, "scope": "Namespaced", "names": jsontree.Map{"kind": kind.Kind, "plural": plural.Resource},
			"versions": jsontree.List{jsontree.Map{
				"name": kind.Version, "served": true, "storage": true,
				"schema": jsontree.Map{"openAPIV3Schema": jsontree.Map{"type": "object", "x-kubernetes-preserve-unknown-fields": true}},
			}},
		}}); err != nil {
			return err
		}
	}
	return nil
}
