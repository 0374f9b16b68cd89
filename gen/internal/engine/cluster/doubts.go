package cluster

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	quota "k8s.io/apiserver/pkg/quota/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Any cluster is taken to have room for so much. More turns on a size that the page must give.
var (
	roomForOnePod  = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("1"), corev1.ResourceMemory: resource.MustParse("2Gi")}
	roomForAllPods = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("2"), corev1.ResourceMemory: resource.MustParse("4Gi")}
)

// Doubts says what may be otherwise on a real cluster.
func (c *Cluster) Doubts() apiserver.Doubts {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	doubts := apiserver.Doubts{Nodes: c.config.Nodes, Placed: map[types.UID]bool{}, Counted: c.uncounted()}
	known, pods := c.knowledge(), all[*corev1.Pod](c, "")
	c.spend(int64(len(pods)) * costPerListed)
	total := corev1.ResourceList{}
	for _, pod := range pods {
		if !podutil.IsPodTerminal(pod) {
			total = quota.Add(total, requestsOf(pod))
		}
	}
	for _, pod := range pods {
		mayNot := c.guesses[pod.UID] == mayNotRun || c.lacksDependency(pod) || len(pod.Spec.ReadinessGates) > 0 || known.mayNotFit(pod, total) ||
			c.isMember && pod.Spec.NodeName == "" && len(pod.Spec.SchedulingGates) == 0 || c.bypassedScheduler(pod)
		// Only a Job's pods are known to end.
		mayEnd := pod.Spec.NodeName != "" && pod.Spec.RestartPolicy != corev1.RestartPolicyAlways && len(pod.OwnerReferences) == 0
		if workload := c.workloadOf(pod); (mayNot || mayEnd) && !slices.Contains(doubts.Running, workload) {
			doubts.Running = append(doubts.Running, workload)
		}
		doubts.Placed[pod.UID] = !mayNot && c.guesses[pod.UID] == sure && pod.Spec.NodeName != standInNode
	}
	return doubts
}

// workloadOf returns what a pod stands for: its Deployment, its other controller, or itself.
func (c *Cluster) workloadOf(pod *corev1.Pod) engine.Ref {
	reference := metav1.GetControllerOfNoCopy(pod)
	if reference == nil {
		return refOf(pod)
	}
	if set, isSet := c.owner(pod, *reference).(*appsv1.ReplicaSet); isSet && metav1.GetControllerOfNoCopy(set) != nil {
		reference = metav1.GetControllerOfNoCopy(set)
	}
	return engine.Ref{APIVersion: reference.APIVersion, Kind: reference.Kind, Namespace: pod.Namespace, Name: reference.Name}
}

// uncounted returns the workloads whose number of pods turns on load, on time, or on nodes that are not shown.
func (c *Cluster) uncounted() (workloads []engine.Ref) {
	for _, autoscaler := range c.list(schema.GroupKind{Group: "autoscaling", Kind: "HorizontalPodAutoscaler"}, "") {
		target := jsontree.At[jsontree.Map](toUnstructured(autoscaler).Object, "spec", "scaleTargetRef")
		workloads = append(workloads, engine.Ref{
			APIVersion: jsontree.At[string](target, "apiVersion"), Kind: jsontree.At[string](target, "kind"),
			Namespace: autoscaler.GetNamespace(), Name: jsontree.At[string](target, "name"),
		})
	}
	known := c.knowledge()
	for _, set := range all[*appsv1.DaemonSet](c, "") {
		required, _ := labelsNamedBy(&corev1.Pod{Spec: set.Spec.Template.Spec})
		if !known.Complete || slices.ContainsFunc(required, func(key string) bool { return !known.Knows(key) }) {
			workloads = append(workloads, refOf(set))
		}
	}
	for _, job := range all[*batchv1.Job](c, "") {
		if c.isMember || job.Spec.ActiveDeadlineSeconds != nil || job.Spec.TTLSecondsAfterFinished != nil || job.Spec.ManagedBy != nil {
			workloads = append(workloads, refOf(job))
		}
	}
	return workloads
}

// lacksDependency reports whether a pod names something that is not there. Its container may then not start, or the
// reader may have made it elsewhere.
func (c *Cluster) lacksDependency(pod *corev1.Pod) (lacks bool) {
	need := func(kind string) podutil.Visitor {
		return func(name string) bool {
			lacks = lacks || c.find(key{schema.GroupKind{Kind: kind}, types.NamespacedName{Namespace: pod.Namespace, Name: name}}) == nil
			return true
		}
	}
	podutil.VisitPodConfigmapNames(pod, need("ConfigMap"))
	podutil.VisitPodSecretNames(pod, need("Secret"))
	if c.isMember {
		need("ServiceAccount")(pod.Spec.ServiceAccountName)
	}
	for _, claim := range claimsOf(pod) {
		need("PersistentVolumeClaim")(claim)
	}
	return lacks
}

// mayNotFit reports whether a pod asks for much of a resource whose amount the page does not give. A member's room is its fleet's to say.
func (k knowledge) mayNotFit(pod *corev1.Pod, total corev1.ResourceList) bool {
	if k.cluster.isMember || pod.Spec.NodeName == "" {
		return false
	}
	for name, asked := range requestsOf(pod) {
		inAll := total[name]
		if !k.sized[name] && (asked.Cmp(roomForOnePod[name]) > 0 || inAll.Cmp(roomForAllPods[name]) > 0) {
			return true
		}
	}
	return false
}

// bypassedScheduler reports whether a pod has named its node, and that node's kubelet may not take it.
func (c *Cluster) bypassedScheduler(pod *corev1.Pod) bool {
	if _, scheduled := c.guesses[pod.UID]; scheduled || pod.Spec.NodeName == "" {
		return false
	}
	_, exists := find[*corev1.Node](c, "", pod.Spec.NodeName)
	required, _ := labelsNamedBy(pod)
	return !exists || len(required) > 0 || len(requestsOf(pod)) > 0 || hasNeighbours(pod)
}
