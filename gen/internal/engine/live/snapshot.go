package live

import (
	"cmp"
	"maps"
	"slices"

	"github.com/karmada-io/karmada/pkg/util"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// snapshots returns the objects that Propagate.Read names.
func (r *trialRun) snapshots() (all []engine.Snapshot) {
	for _, wanted := range r.spec.Read {
		var found []engine.Snapshot
		for _, record := range r.plane.Relay.Records() {
			if object := jsontree.DecodeMap(record.JSON); record.Created && answersTo(object, wanted) {
				found = append(found, r.snapshot(object))
			}
		}
		slices.SortFunc(found, func(a, b engine.Snapshot) int {
			return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
		})
		all = append(all, found...)
	}
	return all
}

func answersTo(object jsontree.Map, wanted engine.Ref) bool {
	own := refOf(object)
	return own.Kind == wanted.Kind && (wanted.APIVersion == "" || own.Group() == wanted.Group()) &&
		(wanted.Namespace == "" || own.Namespace == "" || own.Namespace == wanted.Namespace) &&
		(wanted.Name == "" || own.Name == wanted.Name || own.Kind == "Work" && refOf(manifestIn(object)).Name == wanted.Name)
}

func (r *trialRun) snapshot(object jsontree.Map) engine.Snapshot {
	ref, written := refOf(object), []byte("{}")
	if present := r.objects.find(ref); present != nil {
		object, written = present.asWritten(object), present.applied.JSON
	}
	jsontree.Delete(object, "metadata", "managedFields")
	// These count writes, whose number depends on how the controllers took turns.
	jsontree.Walk(object, func(path jsontree.Path, _ jsontree.Value) {
		key := path[len(path)-1]
		counts := key == "resourceVersion" || key == "schedulerObservedGeneration" || ref.Group() == workGroup && (key == "generation" || key == "observedGeneration")
		if counts || key == "uid" {
			jsontree.Set(object, engine.Masked, path...)
		}
	})
	snapshot := engine.Snapshot{Object: engine.Object{Ref: ref, JSON: admission.MaskAgainst(jsontree.Encode(object), written)}}
	if ref.IsCluster() {
		snapshot.Unknown = []string{"metadata.generation", "status.kubernetesVersion", "status.apiEnablements", "status.nodeSummary"}
	}
	return snapshot
}

// preserved lists the copies on members that Karmada once sent there, and no longer manages.
func (r *trialRun) preserved() (kept []engine.Preserved) {
	for _, object := range r.objects {
		for _, cluster := range sets.List(r.sentTo[object.Ref]) {
			found := r.members.Last(cluster, typeOf(object.Ref), object.Namespace, object.Name)
			if found != nil && found.GetLabels()[util.ManagedByKarmadaLabel] == "" {
				manifest := maps.Clone(found.Object)
				delete(manifest, "status")
				kept = append(kept, engine.Preserved{Cluster: cluster, Object: engine.Object{Ref: object.Ref, JSON: admission.MaskAgainst(jsontree.Encode(manifest), object.applied.JSON)}})
			}
		}
	}
	return kept
}

// notePreservable remembers where an object goes whose copies outlive their Works.
func (r *trialRun) notePreservable(result engine.Binding, b binding) {
	for _, target := range result.Targets {
		if ptr.Deref(b.Spec.PreserveResourcesOnDeletion, false) {
			r.sentTo[result.Object] = sets.New(target.Cluster).Union(r.sentTo[result.Object])
		}
	}
}
