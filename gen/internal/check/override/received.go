package override

import (
	"bytes"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/catalog"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// received is a manifest as one cluster gets it, with what tells which of its values the page settles.
type received struct {
	object        *scenario.Object
	before, after jsontree.Map
	// cluster is empty if the page does not name it.
	cluster string
	// isPlaced is set if a propagation policy on the page may give the cluster a share of the replicas.
	isPlaced bool
	// isReformatted is set if a fieldOverrider writes anew the YAML or JSON in a string.
	isReformatted bool
}

func (r *run) received(delivery engine.Delivery, e *example) received {
	got := received{object: r.object, before: jsontree.DecodeMap(r.before(delivery)), after: jsontree.DecodeMap(delivery.JSON)}
	if slices.Contains(r.knownNames(), delivery.Cluster) {
		got.cluster = delivery.Cluster
	}
	got.isPlaced = slices.ContainsFunc(e.page.Blocks, func(b *plan.Block) bool {
		return slices.ContainsFunc(slices.Concat(b.Documents, b.Parts), (*manifest.Document).IsPropagationPolicy)
	})
	got.isReformatted = slices.ContainsFunc(r.policies, func(policy *scenario.Object) bool { return bytes.Contains(policy.JSON, []byte(`"fieldOverrider"`)) })
	return got
}

func (r received) changes(path jsontree.Path) bool {
	return !jsontree.Equal(jsontree.LookUp(r.before, path), jsontree.LookUp(r.after, path))
}

func (r received) isShown(path jsontree.Path) bool {
	return jsontree.LookUp(r.object.Source.Tree, path) != nil
}

var (
	replicaFields = []string{"spec.replicas", "spec.parallelism", "spec.completions"}
	// writtenByMembers are fields that a manifest gets only once a member has it.
	writtenByMembers = []string{
		"status", "metadata.uid", "metadata.resourceVersion", "metadata.generation", "metadata.creationTimestamp", "metadata.managedFields",
		"spec.clusterIP", "spec.clusterIPs", "spec.ipFamilies", "spec.ipFamilyPolicy",
	}
	// wholeMaps are those that an author shows whole or not at all.
	wholeMaps = []string{"labels", "annotations", "data"}
)

// settles reports whether the page's object and policies decide a field. It does not look at what the page states there.
func (r received) settles(path jsontree.Path) bool {
	source := r.object.Source
	parent := path[:len(path)-1]
	inMap := len(parent) > 0 && slices.Contains(wholeMaps, parent[len(parent)-1])
	before := jsontree.LookUp(r.before, path)
	switch {
	case source.IsUnknown(path) || r.object.CheckKnown(path) != nil:
		return false
	case r.changes(path):
		// An override may build on a value that was assumed, as it does on an image.
		return r.object.Origin == scenario.Written || r.isShown(path) || before == nil || !jsontree.IsScalar(before) ||
			jsontree.LookUp(r.object.Tree, path) == nil
	case r.isPlaced && slices.Contains(replicaFields, path.String()), slices.Contains(writtenByMembers, path.String()):
		return false
	case r.isShown(path), catalog.Lacks(r.object.APIVersion, r.object.Kind, path):
		return true
	case path[len(path)-1] == "nodePort", inMap && isSystemKey(path[len(path)-1]):
		return false
	case path.String() == "metadata.namespace":
		return false // a command may give it
	}
	return r.object.Origin == scenario.Written || inMap && r.isShown(parent) && !source.ElidesIn(parent)
}

func isSystemKey(key string) bool {
	return strings.Contains(key, "karmada.io/") || strings.Contains(key, "kubernetes.io/")
}

// mayLackItems reports whether the object that the page shows leaves out items of a list.
func (r received) mayLackItems(path jsontree.Path) bool {
	return r.object.Source.ElidesIn(path) || r.object.Origin != scenario.Written && !r.isShown(path)
}
