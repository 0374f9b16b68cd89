package member

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	quota "k8s.io/apiserver/pkg/quota/v1"
	podresource "k8s.io/component-helpers/resource"
	corev1defaults "k8s.io/kubernetes/pkg/apis/core/v1"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
)

var (
	namespaceKind   = schema.GroupKind{Kind: "Namespace"}
	podKind         = schema.GroupKind{Kind: "Pod"}
	controllerKind  = schema.GroupKind{Kind: "ReplicationController"}
	serviceKind     = schema.GroupKind{Kind: "Service"}
	claimKind       = schema.GroupKind{Kind: "PersistentVolumeClaim"}
	ingressKind     = schema.GroupKind{Group: "networking.k8s.io", Kind: "Ingress"}
	deploymentKind  = schema.GroupKind{Group: appsv1.GroupName, Kind: "Deployment"}
	replicaSetKind  = schema.GroupKind{Group: appsv1.GroupName, Kind: "ReplicaSet"}
	statefulSetKind = schema.GroupKind{Group: appsv1.GroupName, Kind: "StatefulSet"}
	daemonSetKind   = schema.GroupKind{Group: appsv1.GroupName, Kind: "DaemonSet"}
	jobKind         = schema.GroupKind{Group: batchv1.GroupName, Kind: "Job"}
)

// workload is what an object asks to run, and how much of that does.
type workload struct {
	template *corev1.PodTemplateSpec
	// request is that of one pod, with its share of the resource "pods".
	request corev1.ResourceList
	// wanted pods are asked for. Of those, pods exist, running ones fit, and ready ones pass their checks.
	wanted, pods, running, ready int64
	// ordered pods are created one at a time, each once the one before is ready.
	ordered bool
}

// workloadOf reads an admitted object, so every field has its default and its proper type.
func workloadOf(object *unstructured.Unstructured) workload {
	count := func(field string, absent int64) int64 {
		if value, found, _ := unstructured.NestedInt64(object.Object, "spec", field); found {
			return value
		}
		return absent
	}
	spec, _ := object.Object["spec"].(map[string]any)
	template, _ := spec["template"].(map[string]any)
	w := workload{wanted: 1}
	switch keyOf(object).GroupKind {
	case podKind:
		template = object.Object
	case daemonSetKind: // a member has one node
	case deploymentKind, replicaSetKind, controllerKind:
		w.wanted = count("replicas", 1)
	case statefulSetKind:
		w.wanted, w.ordered = count("replicas", 1), spec["podManagementPolicy"] != string(appsv1.ParallelPodManagement)
	case jobKind:
		if w.wanted = min(count("parallelism", 1), count("completions", engine.MaxReplicas)); spec["suspend"] == true {
			w.wanted = 0
		}
	default:
		return workload{}
	}
	pod := &corev1.Pod{}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(template, pod); err != nil {
		return workload{} // a kind of the same name in a version that is not served
	}
	corev1defaults.SetObjectDefaults_Pod(pod) // a pod's requests default to its limits, and a template's do not
	w.template = &corev1.PodTemplateSpec{ObjectMeta: pod.ObjectMeta, Spec: pod.Spec}
	w.request = podresource.PodRequests(pod, podresource.PodResourcesOptions{})
	w.request[corev1.ResourcePods] = *resource.NewQuantity(1, resource.DecimalSI)
	return w
}

// after keeps the room that the workload's earlier pods held, unless the new ones ask for other amounts.
func (w workload) after(old workload) workload {
	if quota.Equals(w.request, old.request) {
		w.pods = old.pods
		w.running = min(old.running, w.target(old.ready == 0))
	}
	return w
}

// target is how many pods the controller aims at. While ordered pods fail, it neither adds to them nor takes the later ones away.
func (w workload) target(failing bool) int64 {
	if w.ordered && failing && (w.wanted > 0 || w.pods > 1) {
		return max(w.pods, 1)
	}
	return w.wanted
}

func (w workload) inUse() corev1.ResourceList {
	used := corev1.ResourceList{}
	for name, amount := range w.request {
		amount = amount.DeepCopy()
		amount.Mul(w.running)
		used[name] = amount
	}
	return used
}

// room returns how many more of the workload's pods fit, up to the number that it lacks.
func (w workload) room(lacking int64, free, used corev1.ResourceList) int64 {
	fit := lacking
	for name, left := range quota.Subtract(free, quota.Mask(used, quota.ResourceNames(free))) {
		each := w.request[name]
		switch {
		case each.Sign() <= 0:
		case name == corev1.ResourceCPU:
			fit = min(fit, left.MilliValue()/max(each.MilliValue(), 1))
		default:
			fit = min(fit, left.Value()/max(each.Value(), 1))
		}
	}
	return max(fit, 0)
}

func (c *counting) InUse() corev1.ResourceList {
	used := corev1.ResourceList{}
	for _, e := range c.snapshot() {
		if e.workload.running > 0 {
			used = quota.Add(used, e.workload.inUse())
		}
	}
	return used
}

// reconcile starts the pods that fit, oldest workload first, and writes each status that has changed.
func (c *counting) reconcile() {
	freed := false
	for _, e := range c.snapshot() {
		w := e.workload
		failing := slices.ContainsFunc(c.failing, apiserver.RefOf(e.object).Same)
		target := w.target(failing)
		if w.running > target {
			w.running = target
			freed = true
		}
		if w.running < target {
			w.running += w.room(target-w.running, c.config.Free, c.InUse())
		}
		c.ranShort = c.ranShort || w.running < target
		w.pods, w.ready = target, w.running
		switch {
		case failing:
			w.ready = 0
		case w.ordered:
			w.pods = min(target, w.running+1)
		}
		if w.pods == e.workload.pods && w.running == e.workload.running && w.ready == e.workload.ready && e.reported {
			continue
		}
		next := &entry{object: e.object, workload: w, reported: true}
		if status := statusOf(e.object, w); status != nil && !equality.Semantic.DeepEqual(status, e.object.Object["status"]) {
			next.object = e.object.DeepCopy()
			next.object.Object["status"] = status
			c.put(keyOf(e.object), next)
			continue
		}
		c.state.Lock()
		c.entries[keyOf(e.object)] = next
		c.state.Unlock()
	}
	if freed {
		c.reconcile() // an older workload may have waited for that room
	}
}
