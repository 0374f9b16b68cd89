package live

import (
	"cmp"
	"context"
	"encoding/json"

	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	quota "k8s.io/apiserver/pkg/quota/v1"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
	"github.com/docproof/docproof/gen/internal/engine/cluster"
	"github.com/docproof/docproof/gen/internal/engine/kubectl"
	"github.com/docproof/docproof/gen/internal/engine/live/memberapi"
	"github.com/docproof/docproof/gen/internal/engine/live/plane"
	"github.com/docproof/docproof/gen/internal/engine/member"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

const clusters = "clusters.cluster.karmada.io"

// usesMembers reports whether Karmada's execution and status controllers get members to work on. Without
// steps, gates or reads, what members report comes after the only scheduling that is asked about.
func (x *example) usesMembers() bool {
	spec, given := x.request.Propagate, x.request.Settings
	return spec != nil && (len(spec.Steps)+len(spec.Read)+len(given.Gates) > 0 || given.Profile == engine.ProfileLocalUp)
}

// resetMembers starts a run with no members.
func (r *trialRun) resetMembers() {
	fleet := memberapi.Fleet{Kinds: map[schema.GroupVersionResource]schema.GroupVersionKind{}, Server: r.locator.ForMember(), Hold: r.flags.Hold}
	// The scheduler gives up a reservation only when it sees pods turn healthy.
	fleet.SlowPods = r.hasGate("SchedulingOvercommitProtection")
	for kind, served := range r.kinds {
		fleet.Kinds[served.GroupVersionResource] = kind
	}
	if r.spec.NeedsPods() {
		config := cluster.Config{Installed: apiserver.Installed(r.request), Absent: r.request.Absent, Budget: &cluster.Budget{}}
		// A member outlives each part of the example, and Reset closes it.
		fleet.Backend = func(as member.Config) member.Backend { return cluster.NewMember(context.Background(), config, as) }
	}
	r.members.Reset(fleet)
	r.session = kubectl.NewSession(r.request)
}

// configureMember gives a cluster that was applied a member, whose room is what the cluster's status says is free.
func (r *trialRun) configureMember(cluster *storedObject) {
	r.outageTaints[cluster.Name] = outageTaintOf(jsontree.DecodeMap(cluster.applied.JSON))
	var free corev1.ResourceList
	if summary := statusOf(cluster).ResourceSummary; summary != nil {
		taken := quota.Mask(quota.Add(summary.Allocated, summary.Allocating), quota.ResourceNames(summary.Allocatable))
		free = quota.SubtractWithNonNegativeResult(summary.Allocatable, taken)
	}
	r.members.Join(cluster.Name).SetFree(free)
}

func (r *trialRun) reportPods(context.Context) (acted bool, err error) {
	return r.members.ReportStatus(), nil
}

// outageTaintOf returns the key of a cluster's taint that Karmada keeps in step with its Ready condition, or "".
func outageTaintOf(cluster jsontree.Map) string {
	for _, taint := range jsontree.Maps(cluster, "spec", "taints") {
		if key := jsontree.At[string](taint, "key"); isOutageKey(key) && taint["effect"] == string(corev1.TaintEffectNoSchedule) {
			return key
		}
	}
	return ""
}

func isOutageKey(key string) bool {
	return key == clusterv1alpha1.TaintClusterNotReady || key == clusterv1alpha1.TaintClusterUnreachable
}

// statusOf returns the status that the page gives a cluster.
func statusOf(cluster *storedObject) clusterv1alpha1.ClusterStatus {
	var written clusterv1alpha1.Cluster
	_ = json.Unmarshal(cluster.applied.JSON, &written) // The server has decoded it.
	return written.Status
}

// report writes a cluster's status, as its agent or the cluster status controller would.
func (r *trialRun) report(ctx context.Context, cluster *storedObject) error {
	status := statusOf(cluster)
	meta.SetStatusCondition(&status.Conditions, r.readyCondition(cluster, status))
	if len(status.APIEnablements) == 0 {
		status.APIEnablements = r.apiEnablements()
	}
	if summary, used := status.ResourceSummary, r.used[cluster.Name]; summary != nil && len(used) > 0 {
		summary.Allocated = quota.Add(summary.Allocated, used)
	}
	record, _ := r.plane.Relay.Record(cluster.path)
	object := jsontree.DecodeMap(record.JSON)
	// The remedy controller owns this field.
	status.RemedyActions = jsontree.Strings(object, "status", "remedyActions")
	_, err := r.plane.MustCall(ctx, plane.JSONPatch, cluster.path+"/status", jsontree.List{jsontree.Map{"op": "add", "path": "/status", "value": status}})
	return err
}

// readyCondition goes by the last down or up step, else by the page's status, else by the page's taints: a
// page that writes one of those that Karmada keeps in step with the condition means that outage.
func (r *trialRun) readyCondition(cluster *storedObject, status clusterv1alpha1.ClusterStatus) metav1.Condition {
	condition := func(status metav1.ConditionStatus, reason, message string) metav1.Condition {
		return metav1.Condition{
			Type: clusterv1alpha1.ClusterConditionReady, Status: status, Reason: reason, Message: message, LastTransitionTime: metav1.Unix(946684800, 0),
		}
	}
	ready := condition(metav1.ConditionTrue, "ClusterReady", "cluster is healthy and ready to accept workloads")
	notReady := condition(metav1.ConditionFalse, "ClusterNotReachable", "cluster is not reachable")
	unknown := condition(metav1.ConditionUnknown, "ClusterStatusUnknown", "Cluster status controller stopped posting cluster status.")
	up, stepped := r.reachable[cluster.Name]
	switch written := meta.FindStatusCondition(status.Conditions, ready.Type); {
	case stepped && up:
		return ready
	case stepped && cluster.connection["syncMode"] == string(clusterv1alpha1.Pull):
		return unknown
	case stepped:
		return notReady
	case written != nil:
		return *written
	case r.outageTaints[cluster.Name] == clusterv1alpha1.TaintClusterNotReady:
		return notReady
	case r.outageTaints[cluster.Name] == clusterv1alpha1.TaintClusterUnreachable:
		return unknown
	}
	return ready
}

// apiEnablements lists the kinds of the example, which a member is taken to serve.
func (r *trialRun) apiEnablements() (all []clusterv1alpha1.APIEnablement) {
	listed := map[schema.GroupVersionKind]bool{}
	for _, object := range r.everyObject() {
		if kind := typeOf(object.Ref); !listed[kind] && !object.IsCluster() && !object.IsPropagationPolicy() {
			listed[kind] = true
			all = append(all, clusterv1alpha1.APIEnablement{
				GroupVersion: object.APIVersion, Resources: []clusterv1alpha1.APIResource{{Name: cmp.Or(r.kinds[kind].Resource, "unknown"), Kind: object.Kind}},
			})
		}
	}
	return all
}

// reportJoining has the new clusters report for the first time. Until then Karmada taints them, and lifting
// that taint is what wakes the scheduler.
func (r *trialRun) reportJoining(ctx context.Context) (acted bool, err error) {
	for ; len(r.joining) > 0; r.joining = r.joining[1:] {
		if acted, err = true, r.report(ctx, r.joining[0]); err != nil {
			break
		}
	}
	return acted, err
}
