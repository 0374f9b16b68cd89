package karmada

import (
	"time"

	"github.com/karmada-io/karmada/pkg/util/helper"
	corev1 "k8s.io/api/core/v1"

	"github.com/docproof/docproof/gen/internal/engine"
)

func (sim *simulation) noteEviction(b binding, eviction engine.Eviction) {
	r := sim.records[b.templateKey()]
	r.evictions = append(r.evictions, eviction)
}

// taintEviction names the NoExecute taint of a cluster that a binding tolerates least, if there is one.
func (sim *simulation) taintEviction(b binding, name string) (eviction engine.Eviction, tainted bool) {
	cluster := sim.cluster(name)
	placement, _ := helper.GetAppliedPlacement(b.GetAnnotations())
	if cluster == nil || placement == nil {
		return eviction, false
	}
	for _, taint := range helper.GetNoExecuteTaints(cluster.Spec.Taints) {
		found := engine.Eviction{From: name, Taint: taint.ToString()}
		tolerated, used := helper.GetMatchingTolerations([]corev1.Taint{taint}, placement.ClusterTolerations)
		if !tolerated {
			return found, true
		}
		found.TolerationSeconds = used[0].TolerationSeconds
		if !tainted || found.EndsBefore(eviction) {
			eviction = found
		}
		tainted = true
	}
	return eviction, tainted
}

// tolerated lists the taints under which a binding stays by its tolerations. With eviction off, those decide nothing.
func (sim *simulation) tolerated(b binding) (coming []engine.Eviction) {
	for _, target := range b.spec.Clusters {
		left := sim.tolerance(b, target.Name)
		if left == 0 || left > 0 && !sim.evicts {
			continue
		}
		eviction, tainted := sim.taintEviction(b, target.Name)
		if tainted {
			eviction.SecondsLeft = int64(max(left, 0).Round(time.Second) / time.Second)
			coming = append(coming, eviction)
		}
	}
	return coming
}
