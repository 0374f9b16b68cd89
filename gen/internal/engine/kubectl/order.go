package kubectl

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// This file says where order has no meaning. A server keeps the order of every other list.

var (
	// setsByName are lists that controllers build in any order, or that are sets though no schema says so.
	setsByName = strings.Fields(`clusters requiredBy gracefulEvictionTasks finalizers taints tolerations clusterTolerations clusterNames exclude
		resourceSelectors staticWeightList workloads matchExpressions values accessModes apiGroups resources verbs subjects`)
	// Patches merge these by name, and yet an item may use or wait for those before it.
	sequencesByName = []string{"env", "initContainers"}
)

// unorderedLists returns the lists in an object, or in a List of them, whose items may change places.
func unorderedLists(content jsontree.Map) (paths []jsontree.Path) {
	var visit func(jsontree.Path, jsontree.Map, strategicpatch.LookupPatchMeta)
	visit = func(at jsontree.Path, fields jsontree.Map, meta strategicpatch.LookupPatchMeta) {
		if meta == nil {
			meta = patchMetaOf(fields)
		}
		for _, key := range jsontree.Keys(fields) {
			below, isMerged := lookUp(meta, key, fields[key])
			switch value := fields[key].(type) {
			case jsontree.Map:
				visit(at.Child(key), value, below)
			case jsontree.List:
				isSet := isMerged && !slices.Contains(sequencesByName, key) || slices.Contains(setsByName, key) ||
					slices.Contains(at, "status") || len(at) == 0 && key == "items"
				if isSet && len(value) > 1 {
					paths = append(paths, at.Child(key))
				}
				for i := range value {
					item, _ := value[i].(jsontree.Map)
					visit(at.Child(key).Index(i), item, below)
				}
			}
		}
	}
	visit(nil, content, nil)
	return paths
}

// patchMetaOf returns nil for anything but an object of a built-in kind.
func patchMetaOf(object jsontree.Map) strategicpatch.LookupPatchMeta {
	kind := schema.FromAPIVersionAndKind(jsontree.At[string](object, "apiVersion"), jsontree.At[string](object, "kind"))
	if !scheme.Scheme.Recognizes(kind) || kind.Kind == "List" {
		return nil
	}
	typed, _ := scheme.Scheme.New(kind)                     // it knows the kind
	meta, _ := strategicpatch.NewPatchMetaFromStruct(typed) // that is a struct
	return meta
}

// lookUp returns the schema below a field, or nil, and whether the field is a list that patches merge.
func lookUp(meta strategicpatch.LookupPatchMeta, key string, value jsontree.Value) (below strategicpatch.LookupPatchMeta, isMerged bool) {
	if meta == nil || jsontree.IsLeaf(value) {
		return nil, false
	}
	find := meta.LookupPatchMetadataForStruct
	_, isList := value.(jsontree.List)
	if isList {
		find = meta.LookupPatchMetadataForSlice
	}
	below, field, err := find(key)
	if err != nil {
		return nil, false
	}
	return below, slices.Contains(field.GetPatchStrategies(), "merge")
}

// readsInAnyOrder matches a template that goes through a map, or through a list that controllers build.
var readsInAnyOrder = regexp.MustCompile(`\.\*|\.\.|(?:conditions|requiredBy|gracefulEvictionTasks|finalizers|taints|labels|annotations|data)\[[*:]`)

// sortsByKnownField reports whether --sort-by puts the objects in an order that is the same in every run.
func (r *run) sortsByKnownField() bool {
	field := r.Flag("sort-by")
	return field != "" && !readsUnknown("{"+strings.Trim(field, "{}")+"}", freeToSort)
}

// freeToSort are the fields that are masked or may be unknown, and that people sort by.
var freeToSort = []jsontree.Path{{"metadata", "creationTimestamp"}, {"metadata", "uid"}, {"metadata", "resourceVersion"}, {"status"}, {"spec", "nodeName"}}
