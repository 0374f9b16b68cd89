package cluster

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	"k8s.io/utils/ptr"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
)

// This file stands in for the small controllers, and for those of the cluster's surroundings, which are ideal.

// react is shown the last change to each object.
func (c *Cluster) react(ch change) {
	c.reschedules = true
	if ch.Namespace != "" && ch.GroupKind != quotaKind && c.quotas != nil {
		for _, quota := range c.list(quotaKind, ch.Namespace) {
			c.quotas.Add(nameOf(quota).String())
		}
	}
	switch {
	case ch.GroupKind == podKind:
		c.podChanged(ch)
	case ch.GroupKind == quotaKind:
		// Admission goes by a quota's status, which may make room only after a controller has been refused again.
		for _, q := range c.queues {
			q.retry()
		}
	case ch.GroupKind == nodeKind:
		c.nodeChanged(ch)
	case ch.GroupKind == apiserver.CRDKind.GroupKind():
		c.crdChanged(ch)
	case apiserver.IsPreinstalled(engine.Ref{APIVersion: "v1", Kind: ch.Kind, Name: ch.Name}) && ch.current == nil:
		c.fillNamespace(ch.Namespace)
	}
	switch object := ch.current.(type) {
	case *corev1.Namespace:
		c.fillNamespace(object.Name)
	case *corev1.PersistentVolumeClaim:
		c.provision(object)
	case *corev1.PersistentVolume, *storagev1.StorageClass:
		for _, claim := range all[*corev1.PersistentVolumeClaim](c, "") {
			c.provision(claim)
		}
	case *corev1.Service, *networkingv1.Ingress:
		c.balanceLoad(object)
	}
}

func (c *Cluster) podChanged(ch change) {
	pod, exists := ch.current.(*corev1.Pod)
	if !exists {
		delete(c.evictions, ch.key)
		delete(c.guesses, ch.old.GetUID())
		return
	}
	c.wakeKubelet(pod)
	c.checkTaints(pod)
}

// nodeChanged stands in for the node lifecycle controller, which taints a cordoned node, and for the collector of a lost node's pods.
func (c *Cluster) nodeChanged(ch change) {
	c.noteEvictingNode(ch)
	node, exists := ch.current.(*corev1.Node)
	for _, pod := range all[*corev1.Pod](c, "") {
		switch {
		case pod.Spec.NodeName != ch.Name:
		case exists:
			c.checkTaints(pod)
		default:
			c.remove(pod, "")
		}
	}
	if !exists {
		return
	}
	cordon := corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}
	isCordon := func(taint corev1.Taint) bool { return taint.MatchTaint(&cordon) }
	if slices.ContainsFunc(node.Spec.Taints, isCordon) == node.Spec.Unschedulable {
		return
	}
	node = clone(node)
	node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, isCordon)
	if node.Spec.Unschedulable {
		cordon.TimeAdded = new(c.now())
		node.Spec.Taints = append(node.Spec.Taints, cordon)
	}
	c.put(node)
}

// fillNamespace stands in for the controllers that keep a ServiceAccount and the cluster's certificate in every namespace.
func (c *Cluster) fillNamespace(name string) {
	namespace, exists := find[*corev1.Namespace](c, "", name)
	if !exists || namespace.DeletionTimestamp != nil {
		return
	}
	for _, object := range apiserver.Preinstalled(name) {
		if c.find(keyOf(object.(Object))) == nil {
			c.install(object.(Object))
		}
	}
}

// crdChanged serves a CRD's kind and says so in its status. With a CRD that is being deleted, it deletes the kind's objects.
func (c *Cluster) crdChanged(ch change) {
	c.readCatalog()
	if c.evaluators != nil {
		c.addObjectCounts()
	}
	crd, exists := ch.current.(*unstructured.Unstructured)
	if !exists {
		return
	}
	if crd.GetDeletionTimestamp() != nil {
		for _, object := range c.definedBy(crd) {
			c.remove(object, "")
		}
		return
	}
	established := crd.DeepCopy()
	apiserver.Establish(established)
	c.put(established)
}

func (c *Cluster) definedBy(crd *unstructured.Unstructured) []Object {
	return c.list(apiserver.KindDefinedBy(crd), "")
}

// cleanupFinalizerOf returns the finalizer that a server adds when it deletes an object, or "".
func cleanupFinalizerOf(object Object) string {
	if refOf(object).IsCRD() {
		return apiextensionsv1.CustomResourceCleanupFinalizer
	}
	return ""
}

// releaseFinalizers stands in for the controllers that hold up the deletion of what is in use.
func (c *Cluster) releaseFinalizers() {
	release := func(object Object, finalizer string) {
		released := clone(object)
		released.SetFinalizers(slices.DeleteFunc(released.GetFinalizers(), func(other string) bool { return other == finalizer }))
		c.put(released)
	}
	for _, crd := range c.list(apiserver.CRDKind.GroupKind(), "") {
		if crd.GetDeletionTimestamp() != nil && len(c.definedBy(crd.(*unstructured.Unstructured))) == 0 {
			release(crd, apiextensionsv1.CustomResourceCleanupFinalizer)
		}
	}
	for _, volume := range all[*corev1.PersistentVolume](c, "") {
		if volume.DeletionTimestamp != nil {
			release(volume, "kubernetes.io/pv-protection")
		}
	}
	for _, claim := range all[*corev1.PersistentVolumeClaim](c, "") {
		uses := func(pod *corev1.Pod) bool {
			return pod.Spec.NodeName != "" && !podutil.IsPodTerminal(pod) && slices.Contains(claimsOf(pod), claim.Name)
		}
		if claim.DeletionTimestamp != nil && !slices.ContainsFunc(all[*corev1.Pod](c, claim.Namespace), uses) {
			release(claim, "kubernetes.io/pvc-protection")
		}
	}
}

func claimsOf(pod *corev1.Pod) (names []string) {
	for _, volume := range pod.Spec.Volumes {
		if volume.PersistentVolumeClaim != nil {
			names = append(names, volume.PersistentVolumeClaim.ClaimName)
		}
	}
	return names
}

// provision binds a claim, unless its class is known to be absent and no volume could stand in.
func (c *Cluster) provision(claim *corev1.PersistentVolumeClaim) {
	class := engine.Ref{APIVersion: storagev1.SchemeGroupVersion.String(), Kind: "StorageClass", Name: ptr.Deref(claim.Spec.StorageClassName, "")}
	_, exists := find[*storagev1.StorageClass](c, "", class.Name)
	waits := !exists && slices.ContainsFunc(c.config.Absent, class.Same) && len(all[*corev1.PersistentVolume](c, "")) == 0
	if claim.Status.Phase != corev1.ClaimBound && !waits {
		bound := clone(claim)
		bound.Status.Phase = corev1.ClaimBound
		c.put(bound)
	}
}

// balancerAddress is in a range that is reserved for documentation.
const balancerAddress = "192.0.2.1"

// balanceLoad gives a load balancer its address.
func (c *Cluster) balanceLoad(object Object) {
	switch balanced := clone(object).(type) {
	case *corev1.Service:
		if balanced.Spec.Type == corev1.ServiceTypeLoadBalancer {
			balanced.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: balancerAddress, IPMode: new(corev1.LoadBalancerIPModeVIP)}}
			c.put(balanced)
		}
	case *networkingv1.Ingress:
		balanced.Status.LoadBalancer.Ingress = []networkingv1.IngressLoadBalancerIngress{{IP: balancerAddress}}
		c.put(balanced)
	}
}
