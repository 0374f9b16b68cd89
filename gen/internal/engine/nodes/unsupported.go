package nodes

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/storage/volume"
	fwk "k8s.io/kube-scheduler/framework"
	kubescheduler "k8s.io/kubernetes/pkg/scheduler"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	podsecurity "k8s.io/pod-security-admission/api"

	"github.com/docproof/docproof/gen/internal/engine"
)

// bindClaims stores the claims that the example binds: those that name a volume which satisfies them.
func (c *cluster) bindClaims() error {
	for _, claim := range all[*corev1.PersistentVolumeClaim](c) {
		for _, named := range all[*corev1.PersistentVolume](c) {
			if named.Name != claim.Spec.VolumeName || !volume.CheckAccessModes(claim, named) {
				continue
			}
			named.Status.Phase = corev1.VolumeAvailable
			match, err := volume.FindMatchingVolume(claim, []*corev1.PersistentVolume{named}, nil, nil, false, true)
			if err != nil {
				return err
			}
			if match != nil {
				named.Spec.ClaimRef = &corev1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name}
				claim.Status.Phase = corev1.ClaimBound
				metav1.SetMetaDataAnnotation(&claim.ObjectMeta, volume.AnnBindCompleted, "yes")
				put(c.informers.Core().V1().PersistentVolumeClaims(), claim)
			}
		}
	}
	return nil
}

// checkSupported refuses a pod whose node depends on something that only a running cluster has.
// spec is the path of the pod's spec in owner.
func (c *cluster) checkSupported(pod *corev1.Pod, owner *engine.Ref, spec string) error {
	if pod.Spec.NodeName != "" {
		return nil
	}
	if pod.Spec.SchedulerName != corev1.DefaultSchedulerName {
		return problemf(engine.NeedsMembers, owner, spec+".schedulerName",
			"%s asks for the scheduler %q, and only kube-scheduler's default profile runs here", owner, pod.Spec.SchedulerName)
	}
	if len(pod.Spec.ResourceClaims) > 0 {
		return problemf(engine.NeedsMembers, owner, spec+".resourceClaims",
			"%s has resource claims, and its nodes depend on the devices that a running driver offers", owner)
	}
	claims := c.informers.Core().V1().PersistentVolumeClaims().Lister().PersistentVolumeClaims(pod.Namespace)
	for i, mounted := range pod.Spec.Volumes {
		unbound := mounted.Ephemeral != nil
		if source := mounted.PersistentVolumeClaim; source != nil {
			_, err := claims.Get(source.ClaimName)
			unbound = err != nil
		}
		if unbound {
			return unboundClaim(owner, fmt.Sprintf("%s.volumes[%d]", spec, i))
		}
	}
	for _, quota := range all[*corev1.ResourceQuota](c) {
		if quota.Namespace == pod.Namespace {
			return problemf(engine.NeedsMembers, owner, "",
				"ResourceQuota/%s decides how many pods %s gets, and quota is counted only in a running cluster", quota.Name, owner)
		}
	}
	for _, namespace := range all[*corev1.Namespace](c) {
		level := podsecurity.Level(namespace.Labels[podsecurity.EnforceLevelLabel])
		if namespace.Name == pod.Namespace && level != "" && level != podsecurity.LevelPrivileged {
			return problemf(engine.NeedsMembers, owner, "",
				"Namespace/%s enforces a Pod Security level, which may refuse the pods of %s and is not run here", namespace.Name, owner)
		}
	}
	return nil
}

// checkKubeletAccepts refuses a pod that bypasses the scheduler for a node that it does not fit.
func checkKubeletAccepts(pods *batch, node fwk.NodeInfo) error {
	if failures := kubescheduler.AdmissionCheck(pods.pod.Pod, node.(*framework.NodeInfo), false); len(failures) > 0 {
		reason := failures[0].Reason
		if short := failures[0].InsufficientResource; short != nil {
			reason = short.Reason
		}
		return problemf(engine.NeedsMembers, pods.owner, "",
			"%s names the node %q, whose kubelet would fail the pod (%s)", pods.owner, node.Node().Name, reason)
	}
	return nil
}

func unboundClaim(owner *engine.Ref, path string) error {
	return problemf(engine.NeedsMembers, owner, path,
		"%s has an unbound volume claim, and its nodes depend on the volume that a running cluster would bind", owner)
}
