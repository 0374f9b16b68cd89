package nodes

import (
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/component-helpers/storage/volume"
	"k8s.io/utils/ptr"

	"github.com/docproof/docproof/gen/internal/engine"
)

// bindClaims follows syncUnboundClaim for the claims that name a volume which satisfies them.
func (c *cluster) bindClaims() error {
	for _, claim := range all[*corev1.PersistentVolumeClaim](c) {
		put(c.informers.Core().V1().PersistentVolumeClaims(), claim)
		for _, named := range c.volumes {
			if named.Name != claim.Spec.VolumeName || !volume.CheckAccessModes(claim, named) {
				continue
			}
			match, err := volume.FindMatchingVolume(claim, []*corev1.PersistentVolume{named}, nil, nil, false, true)
			if err != nil {
				return err
			}
			if match != nil {
				named.Spec.ClaimRef = &corev1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name}
				claim.Status.Phase = corev1.ClaimBound
				metav1.SetMetaDataAnnotation(&claim.ObjectMeta, volume.AnnBindCompleted, "yes")
			}
		}
	}
	return nil
}

func (c *cluster) claim(namespace, name string) *corev1.PersistentVolumeClaim {
	claim, _ := c.informers.Core().V1().PersistentVolumeClaims().Lister().PersistentVolumeClaims(namespace).Get(name)
	return claim
}

// claimsDiffer reports whether the scheduler could tell a StatefulSet's pods apart by their claims.
// It cannot where each gets a new volume from a provisioner.
func (c *cluster) claimsDiffer(set *appsv1.StatefulSet) bool {
	return slices.ContainsFunc(set.Spec.VolumeClaimTemplates, func(template corev1.PersistentVolumeClaim) bool {
		return len(c.volumes) > 0 || slices.Contains(template.Spec.AccessModes, corev1.ReadWriteOncePod) ||
			slices.ContainsFunc(all[*corev1.PersistentVolumeClaim](c), func(claim *corev1.PersistentVolumeClaim) bool {
				return strings.HasPrefix(claim.Name, template.Name+"-"+set.Name+"-")
			})
	})
}

// createClaims follows getPersistentVolumeClaims and updateStorage. One claim stands for those of all the allowed pods.
func (c *controllers) createClaims(owner *engine.Ref, set *appsv1.StatefulSet, pod *corev1.Pod, pods *allowance) error {
	for _, template := range set.Spec.VolumeClaimTemplates {
		claim := template.DeepCopy()
		claim.Name, claim.Labels = template.Name+"-"+pod.Name, labels.Merge(claim.Labels, set.Spec.Selector.MatchLabels)
		pod.Spec.Volumes = append(slices.DeleteFunc(pod.Spec.Volumes, func(other corev1.Volume) bool { return other.Name == template.Name }), corev1.Volume{
			Name: template.Name, VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name}},
		})
		if c.cluster.claim(owner.Namespace, claim.Name) != nil {
			continue
		}
		result, err := c.create(owner, claim, pods.allowed)
		if err != nil {
			return err
		}
		pods.limit(result.created, result.rejection)
		put(c.cluster.informers.Core().V1().PersistentVolumeClaims(), result.object.(metav1.Object))
	}
	return nil
}

// findUnboundClaims notes the claims that wait for their first pod, and refuses all others that are not bound.
func (c *cluster) findUnboundClaims(batches []*batch) error {
	taken := map[*corev1.PersistentVolumeClaim]bool{}
	for _, pods := range batches {
		if pods.pod.Spec.NodeName != "" || pods.isIdle() {
			continue
		}
		for _, mounted := range pods.pod.Spec.Volumes {
			if mounted.PersistentVolumeClaim == nil && mounted.Ephemeral == nil {
				continue
			}
			var claim *corev1.PersistentVolumeClaim
			if mounted.Ephemeral == nil {
				claim = c.claim(pods.pod.Namespace, mounted.PersistentVolumeClaim.ClaimName)
			}
			if err := c.checkNoStorageLimits(pods.owner); err != nil {
				return err
			}
			if claim != nil && claim.Status.Phase == corev1.ClaimBound {
				continue
			}
			isFromTemplate := claim != nil && claim.Name == fmt.Sprintf("%s-%s", mounted.Name, pods.pod.Name) && pods.owner.Kind == "StatefulSet"
			if claim == nil || !c.waitsForPod(claim) || taken[claim] || pods.count > 1 && !isFromTemplate {
				return unsupportedf(pods.owner, "",
					"%s has an unbound volume claim (%s), and its nodes depend on the volume that a running cluster would bind; "+
						"docproof binds only the claim of a single pod whose StorageClass is shown with volumeBindingMode: WaitForFirstConsumer", pods.owner, mounted.Name)
			}
			taken[claim], pods.claims = true, append(pods.claims, claim)
		}
	}
	return nil
}

// waitsForPod reports whether the scheduler chooses a claim's volume. One that is reserved for it is bound before that.
func (c *cluster) waitsForPod(claim *corev1.PersistentVolumeClaim) bool {
	delayed, _ := volume.IsDelayBindingMode(claim, c.informers.Storage().V1().StorageClasses().Lister())
	return delayed && claim.Spec.VolumeName == "" &&
		!slices.ContainsFunc(c.volumes, func(other *corev1.PersistentVolume) bool { return volume.IsVolumeBoundToClaim(other, claim) })
}

func (c *cluster) checkNoStorageLimits(owner *engine.Ref) error {
	for i, object := range c.objects {
		driver, isDriver := object.(*storagev1.CSIDriver)
		if _, isNode := object.(*storagev1.CSINode); isNode || isDriver && ptr.Deref(driver.Spec.StorageCapacity, false) {
			return unsupportedf(owner, "", "the volumes of %s are limited by %s, and by what a running driver reports", owner, c.stored[i].Ref)
		}
	}
	return nil
}

// bindVolumes follows findMatchingVolumes and AssumePodVolumes. It returns which volumes are taken once a pod has got
// a node. A claim that matches none is provisioned.
func (c *cluster) bindVolumes(pods *batch, node int, taken []int) ([]int, error) {
	claims := slices.SortedStableFunc(slices.Values(pods.claims), func(a, b *corev1.PersistentVolumeClaim) int {
		return a.Spec.Resources.Requests.Storage().Cmp(*b.Spec.Resources.Requests.Storage())
	})
	for _, claim := range claims {
		var matches []*corev1.PersistentVolume
		for i, free := range c.volumes {
			if match, _ := volume.FindMatchingVolume(claim, c.volumes[i:i+1], c.nodes[node], nil, true, true); match != nil && !slices.Contains(taken, i) {
				matches = append(matches, free)
			}
		}
		best, err := volume.FindMatchingVolume(claim, matches, c.nodes[node], nil, true, true)
		if err != nil {
			return nil, err
		}
		if best == nil {
			continue
		}
		for _, other := range matches {
			if other.Spec.Capacity.Storage().Equal(*best.Spec.Capacity.Storage()) && !servesSameClaims(best, other) {
				return nil, unsupportedf(pods.owner, "", "kube-scheduler may bind either of PersistentVolume/%s and PersistentVolume/%s to a claim of %s, "+
					"and they differ in what else could use them", best.Name, other.Name, pods.owner)
			}
		}
		taken = slices.Sorted(slices.Values(append(slices.Clone(taken), slices.Index(c.volumes, best))))
	}
	return taken, nil
}

func servesSameClaims(a, b *corev1.PersistentVolume) bool {
	return equality.Semantic.DeepEqual(a.Spec.NodeAffinity, b.Spec.NodeAffinity) && slices.Equal(a.Spec.AccessModes, b.Spec.AccessModes) && labels.Equals(a.Labels, b.Labels)
}

// reserveVolumes hides the taken volumes from the scheduler, and shows it the rest.
func (c *cluster) reserveVolumes(taken []int) {
	for i, shown := range c.volumes {
		if slices.Contains(taken, i) {
			shown = shown.DeepCopy()
			shown.Spec.ClaimRef = &corev1.ObjectReference{Name: "taken"}
		}
		put(c.informers.Core().V1().PersistentVolumes(), shown)
	}
}
