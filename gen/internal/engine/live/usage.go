package live

import (
	"context"
	"maps"
	"slices"

	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"github.com/karmada-io/karmada/pkg/util/helper"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	quota "k8s.io/apiserver/pkg/quota/v1"

	"github.com/docproof/docproof/gen/internal/engine/member"
)

// usage is what runs on each cluster.
type usage map[string]corev1.ResourceList

// usage is what runs on the members. One that is down reports nothing new.
func (r *trialRun) usage() usage {
	used := usage{}
	for _, cluster := range r.objects {
		if !cluster.IsCluster() || !r.usesMembers() {
			continue
		}
		if used[cluster.Name] = r.used[cluster.Name]; !r.members.Member(cluster.Name).Down() {
			used[cluster.Name] = r.members.Member(cluster.Name).InUse()
		}
	}
	// No member can tell what a third party's workload uses, so it is taken to use what its binding says.
	for _, b := range r.bindings() {
		if member.ReportsStatus(typeOf(b.subject()).GroupKind()) || !r.usesMembers() {
			continue
		}
		for _, target := range b.Spec.Clusters {
			used[target.Name] = quota.Add(used[target.Name], b.usageOn(target))
		}
	}
	return used
}

func (b binding) usageOn(target workv1alpha2.TargetCluster) corev1.ResourceList {
	share := b.DeepCopy()
	share.Spec.Clusters = []workv1alpha2.TargetCluster{target}
	pods := target.Replicas
	for _, component := range b.Spec.Components {
		pods += component.Replicas
	}
	if pods == 0 {
		return nil
	}
	return quota.Add(helper.CalculateResourceUsage(share), corev1.ResourceList{corev1.ResourcePods: *resource.NewQuantity(int64(pods), resource.DecimalSI)})
}

// reportUsage tells the scheduler of the clusters whose usage has changed.
func (r *trialRun) reportUsage(ctx context.Context, used usage) error {
	before := r.used
	if r.used = used; maps.EqualFunc(before, used, quota.Equals) {
		return nil
	}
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

// reportFreedRoom gives the room that a step has freed to a binding that waits for some.
func (r *trialRun) reportFreedRoom(ctx context.Context) (acted bool, err error) {
	remaining, freed := r.used.lowerTo(r.usage())
	if !freed || !slices.ContainsFunc(r.bindings(), func(b binding) bool { return b.failure() != "" }) {
		return false, nil
	}
	return true, r.reportUsage(ctx, remaining)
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
