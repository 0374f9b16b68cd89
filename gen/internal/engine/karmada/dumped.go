package karmada

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"github.com/karmada-io/karmada/pkg/util"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	quota "k8s.io/apiserver/pkg/quota/v1"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

func (sim *simulation) dumpOf(ref engine.Ref) engine.Dumped {
	if i := slices.IndexFunc(sim.Request.Dumped, func(dumped engine.Dumped) bool { return dumped.Object.Same(ref) }); i >= 0 && sim.step == 0 {
		return sim.Request.Dumped[i]
	}
	return engine.Dumped{}
}

// resume gives a binding that the detector is creating what a dump says that the scheduler had written into it.
func (sim *simulation) resume(b binding) {
	r := sim.records[b.templateKey()]
	if r == nil || sim.dumpOf(r.ref).Binding == nil || b.spec.Placement == nil {
		return
	}
	var dump workv1alpha2.ResourceBinding
	if err := json.Unmarshal(sim.dumpOf(r.ref).Binding, &dump); err != nil {
		sim.abort(engine.BadRequest, &r.ref, "", "the binding of %s cannot be read: %v", r.ref, err)
		return
	}
	applied := dump.Annotations[util.PolicyPlacementAnnotation]
	if applied == "" && len(dump.Spec.Clusters) > 0 {
		// People trim their dumps. A binding that has clusters was scheduled, and then for the placement that it shows.
		applied = string(jsontree.Encode(cmp.Or(dump.Spec.Placement, b.spec.Placement)))
	}
	if applied != "" && json.Unmarshal([]byte(applied), &policyv1alpha1.Placement{}) == nil {
		b.SetAnnotations(util.DedupeAndMergeAnnotations(b.GetAnnotations(), map[string]string{util.PolicyPlacementAnnotation: applied}))
	}
	b.spec.Clusters, b.spec.GracefulEvictionTasks = dump.Spec.Clusters, dump.Spec.GracefulEvictionTasks
	b.status.SchedulerObservedAffinityName = dump.Status.SchedulerObservedAffinityName
	if len(dump.Spec.Clusters) > 0 {
		b.status.LastScheduledTime = new(metav1.NewTime(epoch.Add(-time.Second)))
	}
	if len(b.spec.GracefulEvictionTasks) > 0 {
		sim.requireMembers()
	}
	// A dumped cluster's status counts these replicas already.
	for _, target := range b.spec.Clusters {
		sim.counted[target.Name] = quota.Add(sim.counted[target.Name], usageOn(b.spec, target))
		if cluster := sim.cluster(target.Name); cluster != nil {
			sim.syncMember(target.Name, cluster)
		}
	}
}
