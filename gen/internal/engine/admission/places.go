package admission

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	clusterscheme "github.com/karmada-io/karmada/pkg/apis/cluster/scheme"
	searchscheme "github.com/karmada-io/karmada/pkg/apis/search/scheme"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	aggregatorscheme "k8s.io/kube-aggregator/pkg/apiserver/scheme"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"k8s.io/utils/lru"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission/crds"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// place is a mapping with fields, somewhere in a kind.
type place struct {
	engine.Ref
	path  jsontree.Path
	shape shape
	// rank is lowest for the kinds that docs show most.
	rank int
}

func (p *place) isItem() bool { return len(p.path) > 0 && p.path[len(p.path)-1] == "0" }

// isTypeOf reports whether the half of its type that an object may show is the place's.
func (p *place) isTypeOf(object jsontree.Map) bool {
	return (object["kind"] == nil || object["kind"] == p.Kind) && (object["apiVersion"] == nil || object["apiVersion"] == p.APIVersion)
}

// commonKinds are preferred, in this order, for a type that many kinds have.
var commonKinds = []string{"Pod", "Deployment", "PropagationPolicy", "OverridePolicy", "Service", "Job", "ClusterRole", "Ingress", "Node"}

func rankOf(kind string) int {
	if rank := slices.Index(commonKinds, kind); rank >= 0 {
		return rank
	}
	return len(commonKinds)
}

// placeIndex lists places by the names of their fields.
type placeIndex map[string][]*place

// add indexes a kind, the shallowest places first. Of a Go type it keeps only the first place.
func (index placeIndex) add(kind engine.Ref, root shape, seen visited) {
	for queue := []*place{{Ref: kind, shape: root, rank: rankOf(kind.Kind)}}; len(queue) > 0; queue = queue[1:] {
		here := queue[0]
		if !seen.first(here.shape, here.isItem()) {
			continue
		}
		for _, name := range here.shape.fields() {
			index[name] = append(index[name], here)
			if below, steps := elementShape(here.shape.field(name)); below != nil && len(below.fields()) > 0 {
				queue = append(queue, &place{Ref: kind, path: here.path.Child(name).Child(steps...), shape: below, rank: here.rank})
			}
		}
	}
}

// having returns the places that have a field of one of the names, or nearly so if there is only one.
func (index placeIndex) having(names []string) []*place {
	if len(names) == 1 {
		written := names[0]
		for name := range index {
			if max(len(name), len(written))-min(len(name), len(written)) <= 1 && name != written && isTypo(name, written) {
				names = append(names, name)
			}
		}
		slices.Sort(names)
	} else if len(names) > 2 {
		names = names[:2] // one of any two is no near miss
	}
	var places []*place
	for _, name := range names {
		for _, place := range index[name] {
			if !slices.Contains(places, place) {
				places = append(places, place)
			}
		}
	}
	return places
}

// placeIndexes are built when the first fragment needs them.
func (s *Server) placeIndexes() []placeIndex {
	var indexes []placeIndex
	for _, crd := range s.crds {
		key := sha256.Sum256(crd.JSON)
		index, known := crdPlaces().Get(key)
		if !known {
			index = placeIndex{}
			index.(placeIndex).addCRD(crd.JSON)
			crdPlaces().Add(key, index)
		}
		indexes = append(indexes, index.(placeIndex))
	}
	return append(indexes, linkedPlaces())
}

var crdPlaces = sync.OnceValue(func() *lru.Cache { return lru.New(maxIndexedCRDs) })

// maxIndexedCRDs is larger than a cache of admissions needs, since a fragment is compared with every CRD.
const maxIndexedCRDs = 2048

var linkedPlaces = sync.OnceValue(func() placeIndex {
	index, seen := placeIndex{}, visited{}
	schemes := []*runtime.Scheme{legacyscheme.Scheme, extensionsScheme(), aggregatorscheme.Scheme, clusterscheme.Scheme, searchscheme.Scheme}
	for _, name := range slices.SortedFunc(maps.Keys(builtIns()), func(a, b schema.GroupKind) int {
		return cmp.Or(rankOf(a.Kind)-rankOf(b.Kind), strings.Compare(a.String(), b.String()))
	}) {
		versions := builtIns()[name].versions
		for _, scheme := range schemes {
			if len(versions) > 0 && scheme.Recognizes(name.WithVersion(versions[0])) {
				gvk := name.WithVersion(versions[0])
				index.add(engine.Ref{APIVersion: gvk.GroupVersion().String(), Kind: gvk.Kind}, goShapeOf(reflect.TypeOf(must(scheme.New(gvk)))), seen)
			}
		}
	}
	for _, crd := range crds.All() {
		index.addCRD(crd.JSON())
	}
	return index
})

// addCRD indexes the served versions, the newest first. It reads the schemas as they are written, which costs
// far less than compiling them.
func (index placeIndex) addCRD(data json.RawMessage) {
	spec := jsontree.At[jsontree.Map](jsontree.DecodeMap(data), "spec")
	versions := jsontree.Maps(spec, "versions")
	slices.SortStableFunc(versions, func(a, b jsontree.Map) int {
		return newestFirst(jsontree.At[string](a, "name"), jsontree.At[string](b, "name"))
	})
	// Object metadata is indexed with the built-in kinds.
	seen := visited{{reflect.TypeFor[metav1.ObjectMeta](), false}: true}
	for _, version := range versions {
		if root := jsontree.At[jsontree.Map](version, "schema", "openAPIV3Schema"); root != nil && version["served"] == true {
			kind := engine.Ref{
				APIVersion: jsontree.At[string](spec, "group") + "/" + jsontree.At[string](version, "name"),
				Kind:       jsontree.At[string](spec, "names", "kind"),
			}
			index.add(kind, schemaShape{node: new(outline(root)), resource: true}, seen)
		}
	}
}

// outline keeps as much of a schema as a shape needs.
func outline(node jsontree.Map) structural.Structural {
	var s structural.Structural
	s.Type = jsontree.At[string](node, "type")
	s.XIntOrString, s.XPreserveUnknownFields = node["x-kubernetes-int-or-string"] == true, node["x-kubernetes-preserve-unknown-fields"] == true
	if properties := jsontree.At[jsontree.Map](node, "properties"); properties != nil {
		s.Properties = make(map[string]structural.Structural, len(properties))
		for name := range properties {
			s.Properties[name] = outline(jsontree.At[jsontree.Map](properties, name))
		}
	}
	if items := jsontree.At[jsontree.Map](node, "items"); items != nil {
		s.Items = new(outline(items))
	}
	if entries := jsontree.At[jsontree.Map](node, "additionalProperties"); entries != nil {
		s.AdditionalProperties = &structural.StructuralOrBool{Structural: new(outline(entries))}
	}
	return s
}
