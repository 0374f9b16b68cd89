package admission

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/kubernetes/pkg/apis/core"
	corehelper "k8s.io/kubernetes/pkg/apis/core/helper"
	"k8s.io/kubernetes/pkg/apis/networking"
	systemclasses "k8s.io/kubernetes/pkg/apis/scheduling/v1"
	storageutil "k8s.io/kubernetes/pkg/apis/storage/util"
	"k8s.io/kubernetes/plugin/pkg/admission/limitranger"
	"k8s.io/kubernetes/plugin/pkg/admission/serviceaccount"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// The methods here give one plugin each the objects that it looks up, and report whether it has work to do.

func (c *chain) prepareLimitRanges() bool {
	ranges := storedOf[corev1.LimitRange](c.server, "LimitRange", inNamespace(c.namespace()))
	if pod := c.newPod(); pod != nil && len(ranges) > 1 && defaultsConflict(pod, ranges) {
		c.markUnsupported(fmt.Sprintf("the LimitRanges of namespace %s give Pod/%s different defaults, and the API server may apply any of them", pod.Namespace, pod.Name))
	}
	serve(c, ranges...)
	return len(ranges) > 0
}

// defaultsConflict reports whether a pod's resources depend on which range is applied first.
func defaultsConflict(pod *core.Pod, ranges []*corev1.LimitRange) bool {
	startingAt := func(first *corev1.LimitRange) core.PodSpec {
		defaulted := pod.DeepCopy()
		for _, limits := range append([]*corev1.LimitRange{first}, ranges...) {
			check(new(limitranger.DefaultLimitRangerActions).MutateLimit(limits, "pods", defaulted))
		}
		return defaulted.Spec
	}
	usual := startingAt(ranges[0])
	return slices.ContainsFunc(ranges[1:], func(first *corev1.LimitRange) bool { return !equality.Semantic.DeepEqual(usual, startingAt(first)) })
}

func (c *chain) prepareServiceAccount() bool {
	pod := c.newPod()
	if pod == nil {
		return false
	}
	name := cmp.Or(pod.Spec.ServiceAccountName, serviceaccount.DefaultServiceAccountName)
	accounts := storedOf[corev1.ServiceAccount](c.server, "ServiceAccount", named(pod.Namespace, name))
	account := engine.Ref{APIVersion: "v1", Kind: "ServiceAccount", Namespace: pod.Namespace, Name: name}
	if len(accounts) == 0 && (name == serviceaccount.DefaultServiceAccountName || c.assume(account)) {
		accounts = append(accounts, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: name}})
	}
	serve(c, accounts...)
	return true
}

const tokenVolumePrefix = serviceaccount.ServiceAccountVolumeName + "-"

// fixTokenVolumeName replaces the random name of the volume that the ServiceAccount plugin has just appended.
func (c *chain) fixTokenVolumeName() {
	pod := c.newPod()
	if pod == nil || len(pod.Spec.Volumes) <= len(jsontree.At[jsontree.List](c.tree, "spec", "volumes")) {
		return
	}
	volume := &pod.Spec.Volumes[len(pod.Spec.Volumes)-1]
	for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		for i, mount := range container.VolumeMounts {
			if mount.Name == volume.Name {
				container.VolumeMounts[i].Name = tokenVolumePrefix + generatedNameSuffix
			}
		}
	}
	volume.Name = tokenVolumePrefix + generatedNameSuffix
}

// hasPodSecurityLabels spares the plugin's costly start where its default, the privileged level, holds.
func (c *chain) hasPodSecurityLabels() bool {
	namespace := c.server.namespaceObject(c.namespace())
	labels := namespace.Labels
	if written, ok := c.current.(*core.Namespace); ok {
		labels = written.Labels
	}
	for key := range labels {
		if strings.HasPrefix(key, "pod-security.kubernetes.io/") {
			serve(c, namespace)
			return true
		}
	}
	return false
}

func (c *chain) preparePriority() bool {
	classes := append(storedOf[schedulingv1.PriorityClass](c.server, "PriorityClass", nil), systemclasses.SystemPriorityClasses()...)
	for _, class := range classes {
		systemclasses.SetDefaults_PriorityClass(class)
	}
	serve(c, classes...)
	pod := c.newPod()
	if pod == nil || pod.Spec.PriorityClassName == "" ||
		slices.ContainsFunc(classes, func(class *schedulingv1.PriorityClass) bool { return class.Name == pod.Spec.PriorityClassName }) {
		return true
	}
	return !c.assume(engine.Ref{APIVersion: "scheduling.k8s.io/v1", Kind: "PriorityClass", Name: pod.Spec.PriorityClassName})
}

func (c *chain) prepareRuntimeClass() bool {
	pod := c.newPod()
	if pod == nil || pod.Spec.RuntimeClassName == nil {
		return pod != nil && pod.Spec.Overhead != nil
	}
	classes := storedOf[nodev1.RuntimeClass](c.server, "RuntimeClass", named("", *pod.Spec.RuntimeClassName))
	serve(c, classes...)
	return len(classes) > 0 || !c.assume(engine.Ref{APIVersion: "node.k8s.io/v1", Kind: "RuntimeClass", Name: *pod.Spec.RuntimeClassName})
}

// assume takes an object that is not stored to exist, and reports whether it may.
func (c *chain) assume(object engine.Ref) bool {
	if slices.ContainsFunc(c.server.absent, object.Same) {
		return false
	}
	c.assumed = append(c.assumed, object)
	return true
}

// prepareDefaultClass is for a claim or an Ingress. Of several default classes a server takes the newest,
// to the second, so the answer would depend on how fast the reader types.
func (c *chain) prepareDefaultClass() bool {
	var defaults []string
	if claim, ok := c.current.(*core.PersistentVolumeClaim); ok && !corehelper.PersistentVolumeClaimHasClass(claim) {
		for _, class := range c.serveStorageClasses() {
			if storageutil.IsDefaultAnnotation(class.ObjectMeta) {
				defaults = append(defaults, "StorageClass/"+class.Name)
			}
		}
	}
	if ingress, ok := c.current.(*networking.Ingress); ok && ingress.Spec.IngressClassName == nil {
		classes := storedOf[networkingv1.IngressClass](c.server, "IngressClass", nil)
		serve(c, classes...)
		for _, class := range classes {
			if class.Annotations[networkingv1.AnnotationIsDefaultIngressClass] == "true" {
				defaults = append(defaults, "IngressClass/"+class.Name)
			}
		}
	}
	if len(defaults) > 1 && c.previous == nil {
		c.markUnsupported(strings.Join(defaults, " and ") + " are each marked as the default, and which one counts depends on when they were created")
	}
	return len(defaults) > 0
}

func (c *chain) serveStorageClasses() []*storagev1.StorageClass {
	classes := storedOf[storagev1.StorageClass](c.server, "StorageClass", nil)
	serve(c, classes...)
	return classes
}

func (c *chain) prepareResize() bool {
	old, isUpdate := c.previous.(*core.PersistentVolumeClaim)
	claim, _ := c.current.(*core.PersistentVolumeClaim)
	if !isUpdate || claim == nil || claim.Spec.Resources.Requests.Storage().Cmp(*old.Spec.Resources.Requests.Storage()) <= 0 {
		return false
	}
	class := corehelper.GetPersistentVolumeClaimClass(old)
	shown := slices.ContainsFunc(c.serveStorageClasses(), func(stored *storagev1.StorageClass) bool { return stored.Name == class })
	if old.Status.Phase != core.ClaimBound || !shown {
		c.markUnsupported(fmt.Sprintf("whether PersistentVolumeClaim/%s can grow depends on the volume that a running cluster has bound to it", claim.Name))
	}
	return true
}

func (c *chain) prepareNode() bool {
	pod := c.newPod()
	if pod == nil || pod.Spec.NodeName == "" {
		return false
	}
	serve(c, storedOf[corev1.Node](c.server, "Node", named("", pod.Spec.NodeName))...)
	return true
}
