package karmada

import (
	"slices"
	"time"

	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/patch"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// runStep makes all of a step's changes, and then lets the controllers act. It returns what the step was answered with.
func (sim *simulation) runStep(step engine.Step) (state engine.State) {
	for _, r := range sim.records {
		r.rounds = nil
		r.evictions = nil
	}
	if step.Reads() {
		return engine.State{Reply: sim.runCommand(*step.Command)}
	}
	sim.advanceTo(sim.now)
	switch step.Kind() {
	case engine.StepScale:
		state.Rejections = sim.scale(*step.Scale)
	case engine.StepDelete:
		state.Rejections = sim.delete(*step.Delete)
	case engine.StepWait:
		sim.wait(time.Duration(*step.WaitSeconds) * time.Second)
	case engine.StepApply:
		for _, object := range step.Apply {
			state.Rejections = append(state.Rejections, sim.apply(object)...)
		}
	case engine.StepTaint:
		for _, change := range step.Taint {
			state.Rejections = append(state.Rejections, sim.taint(change)...)
		}
	case engine.StepCommand:
		state.Reply = sim.runCommand(*step.Command)
	case engine.StepPatch:
		state.Rejections = sim.patch(*step.Patch)
	case engine.StepUnhealthy, engine.StepHealthy:
		sim.setHealthy(step.Unhealthy+step.Healthy, step.Healthy != "")
	case engine.StepDown, engine.StepUp:
		sim.setDown(step.Down+step.Up, step.Down != "")
	default:
		sim.abort(engine.BadRequest, nil, "", "a step must make exactly one kind of change")
	}
	sim.checkFleet()
	sim.releaseEmptied()
	sim.runUntilIdle()
	sim.checkMembers()
	return state
}

func (sim *simulation) apply(object engine.Object) []engine.Rejection {
	if object.Group() == workv1alpha2.GroupName {
		sim.abort(engine.Unsupported, &object.Ref, "kind", "a step cannot apply a %s: Karmada's controllers write those", object.Kind)
		return nil
	}
	key, exists := sim.find(object.Ref)
	if !exists {
		return sim.create(object)
	}
	r := sim.records[key]
	merged, err := MergeApplied(r.applied, object.JSON, sim.encode(sim.store.Find(key)))
	if err != nil {
		// What cannot be merged has a field of the wrong shape, which admission names.
		if shape := sim.Server.Shape(object); shape.Rejected() {
			return rejectionOf(r.ref, shape)
		}
		return []engine.Rejection{{Object: r.ref, Faults: []engine.Fault{{Kind: engine.Invalid, Message: err.Error()}}}}
	}
	rejections := sim.update(key, object.APIVersion, merged)
	if len(rejections) == 0 {
		r.applied = object.JSON
	}
	return rejections
}

// MergeApplied returns what `kubectl apply` makes of a live object. Fields that the last applied
// manifest had and the new one lacks are removed, and those that others have set stay.
func MergeApplied(lastApplied, modified, live []byte) ([]byte, error) {
	// kubectl writes the namespace into every manifest, and the server owns the rest of these.
	var manifests [2][]byte
	var kind schema.GroupVersionKind
	for i, manifest := range [][]byte{lastApplied, modified} {
		tree := jsontree.DecodeMap(manifest)
		for _, field := range []string{"namespace", "uid", "resourceVersion", "generation", "creationTimestamp"} {
			jsontree.Delete(tree, "metadata", field)
		}
		manifests[i] = jsontree.Encode(tree)
		kind = schema.FromAPIVersionAndKind(jsontree.At[string](tree, "apiVersion"), jsontree.At[string](tree, "kind"))
	}
	merged, _, err := patch.ThreeWayMerge(kind, manifests[0], manifests[1], live)
	return merged, err
}

func (sim *simulation) delete(ref engine.Ref) []engine.Rejection {
	key, exists := sim.find(ref)
	if !exists {
		sim.abort(engine.BadRequest, nil, "", "a step deletes %s, which does not exist at that point", ref)
		return nil
	}
	stored := sim.manifest(sim.store.Find(key))
	if admitted := sim.server().Delete(stored); !sim.accepts(stored.Ref, admitted.Admission) {
		return rejectionOf(stored.Ref, admitted.Admission)
	}
	sim.remove(key)
	return nil
}

// stepCluster returns the cluster that a step names, or nil.
func (sim *simulation) stepCluster(verb, name string) *clusterv1alpha1.Cluster {
	cluster := sim.cluster(name)
	if cluster == nil {
		var known []string
		for _, other := range sim.store.OfKind(clusterKind) {
			known = append(known, other.GetName())
		}
		sim.abort(engine.BadRequest, nil, "", "a step %s %q, which is no cluster of the example; %s", verb, name, spelling.Hint(name, known))
	}
	return cluster
}

func (sim *simulation) taint(change engine.TaintChange) []engine.Rejection {
	stored := sim.stepCluster("taints", change.Cluster)
	if stored == nil {
		return nil
	}
	cluster, effect := stored.DeepCopy(), corev1.TaintEffect(change.Effect)
	cluster.Spec.Taints = slices.DeleteFunc(cluster.Spec.Taints, func(taint corev1.Taint) bool {
		return taint.Key == change.Key && (taint.Effect == effect || change.Remove && effect == "")
	})
	switch {
	case !change.Remove:
		cluster.Spec.Taints = append(cluster.Spec.Taints, corev1.Taint{Key: change.Key, Value: change.Value, Effect: effect})
	case len(cluster.Spec.Taints) == len(stored.Spec.Taints):
		sim.abort(engine.BadRequest, nil, "", "a step removes the taint %q, which %s does not have at that point", change.Key, change.Cluster)
		return nil
	}
	return sim.update(clusterKey(cluster.Name), cluster.APIVersion, sim.encode(cluster))
}

// patch is `kubectl patch`.
func (sim *simulation) patch(step engine.ObjectPatch) []engine.Rejection {
	key, exists := sim.find(step.Object)
	if !exists {
		sim.abort(engine.BadRequest, nil, "", "a step patches %s, which does not exist at that point", step.Object)
		return nil
	}
	ref := sim.records[key].ref
	patched, err := patch.Apply(sim.unstructured(sim.store.Find(key)), step.Patch)
	if err != nil {
		sim.abort(engine.BadRequest, nil, "", "the patch cannot be applied to %s: %v", ref, err)
		return nil
	}
	return sim.update(key, ref.APIVersion, sim.encode(patched))
}
