package live

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"

	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	quota "k8s.io/apiserver/pkg/quota/v1"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// usage is what runs on each cluster.
type usage map[string]corev1.ResourceList

// conditionTaints are the taints that Karmada keeps in step with a cluster's Ready condition. A page that
// writes one means that outage, and Karmada would lift it from a cluster that said it was ready.
var conditionTaints = map[string]metav1.ConditionStatus{
	clusterv1alpha1.TaintClusterNotReady:    metav1.ConditionFalse,
	clusterv1alpha1.TaintClusterUnreachable: metav1.ConditionUnknown,
}

// report writes a cluster's status, as its agent would.
func (r *trialRun) report(ctx context.Context, member *storedObject) error {
	var written clusterv1alpha1.Cluster
	if err := json.Unmarshal(member.applied.JSON, &written); err != nil {
		return err
	}
	cluster := r.current(member)
	tainted := cluster
	if slices.Contains(r.joining, member) {
		// Karmada taints a cluster that has yet to report, and that is no outage of the page's.
		tainted = jsontree.DecodeMap(member.applied.JSON)
	}
	for _, taint := range jsontree.Maps(tainted, "spec", "taints") {
		if status, ok := conditionTaints[jsontree.At[string](taint, "key")]; ok && taint["effect"] == string(corev1.TaintEffectNoSchedule) &&
			meta.FindStatusCondition(written.Status.Conditions, clusterv1alpha1.ClusterConditionReady) == nil {
			meta.SetStatusCondition(&written.Status.Conditions, metav1.Condition{Type: clusterv1alpha1.ClusterConditionReady, Status: status, Reason: "ClusterNotReady"})
		}
	}
	var kinds []engine.Ref
	for _, object := range r.everyObject() {
		if kind := (engine.Ref{APIVersion: object.APIVersion, Kind: object.Kind}); !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	karmada.CompleteCluster(&written, kinds)
	if summary, used := written.Status.ResourceSummary, r.used[member.Name]; summary != nil && len(used) > 0 {
		summary.Allocated = quota.Add(summary.Allocated, used)
	}
	cluster["status"] = written.Status
	jsontree.Delete(cluster, "metadata", "managedFields")
	_, err := r.plane.MustCall(ctx, http.MethodPut, member.path+"/status", cluster)
	return err
}

// reportJoining has the new clusters report for the first time.
func (r *trialRun) reportJoining(ctx context.Context) error {
	for ; len(r.joining) > 0; r.joining = r.joining[1:] {
		if err := r.report(ctx, r.joining[0]); err != nil {
			return err
		}
	}
	return nil
}

// usage adds up the pods that the bindings place, and what they request.
func (r *trialRun) usage() usage {
	used := usage{}
	add := func(cluster string, pods int32, each corev1.ResourceList) {
		total := corev1.ResourceList{corev1.ResourcePods: *resource.NewQuantity(int64(pods), resource.DecimalSI)}
		for name, quantity := range each {
			quantity = quantity.DeepCopy()
			quantity.Mul(int64(pods))
			total[name] = quantity
		}
		if pods > 0 {
			used[cluster] = quota.Add(used[cluster], total)
		}
	}
	for _, b := range r.bindings() {
		for _, target := range b.Spec.Clusters {
			for _, component := range b.Spec.Components {
				var each corev1.ResourceList
				if component.ReplicaRequirements != nil {
					each = component.ReplicaRequirements.ResourceRequest
				}
				add(target.Name, component.Replicas, each)
			}
			if len(b.Spec.Components) == 0 {
				var each corev1.ResourceList
				if b.Spec.ReplicaRequirements != nil {
					each = b.Spec.ReplicaRequirements.ResourceRequest
				}
				add(target.Name, target.Replicas, each)
			}
		}
	}
	return used
}

// reportUsage tells the scheduler of the clusters whose usage has changed.
func (r *trialRun) reportUsage(ctx context.Context, used usage) error {
	before := r.used
	r.used = used
	err := r.plane.Batch(func() error {
		for _, member := range r.objects {
			if member.IsCluster() && r.exists(member) && !quota.Equals(before[member.Name], used[member.Name]) {
				if err := r.report(ctx, member); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err == nil {
		_, err = r.plane.Drain(ctx)
	}
	return err
}

// converge waits for the controllers, and does the members' part: a deleted Work goes, and the room
// that a step has freed is given back to a binding that waits for some.
func (r *trialRun) converge(ctx context.Context) error {
	for acted := true; acted; {
		if err := r.plane.Quiesce(ctx); err != nil {
			return err
		}
		// A cluster that joins is tainted until it reports, and lifting that taint is what wakes the scheduler.
		acted = len(r.joining) > 0
		if err := r.reportJoining(ctx); err != nil {
			return err
		}
		for _, work := range r.plane.Relay.Records(works) {
			if work.Meta.DeletionTimestamp != "" {
				acted = true
				if err := r.plane.Remove(ctx, work); err != nil {
					return err
				}
			}
		}
		if remaining, freed := r.used.lowerTo(r.usage()); freed && slices.ContainsFunc(r.bindings(), func(b binding) bool { return b.failure() != "" }) {
			acted = true
			if err := r.reportUsage(ctx, remaining); err != nil {
				return err
			}
		}
	}
	return nil
}

// lowerTo returns the lesser of two usages in every resource, and whether that is less than u.
func (u usage) lowerTo(other usage) (lesser usage, lowered bool) {
	lesser = usage{}
	for cluster, resources := range u {
		lesser[cluster] = resources.DeepCopy()
		for name, before := range resources {
			if now := other[cluster][name]; now.Cmp(before) < 0 {
				lesser[cluster][name], lowered = now, true
			}
		}
	}
	return lesser, lowered
}
