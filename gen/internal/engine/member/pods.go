package member

import (
	"fmt"
	"hash/fnv"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apiserver/pkg/storage/names"
	"k8s.io/kubernetes/pkg/controller"
)

// replicaSet makes a Deployment's current ReplicaSet. Like pods, it is made when it is read, so that a
// workload costs the same however many replicas it has.
func (e *entry) replicaSet() *unstructured.Unstructured {
	hash := controller.ComputeHash(e.workload.template, nil)
	deployment := e.object.DeepCopy().Object["spec"].(map[string]any)
	set := &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{
		"replicas": e.workload.wanted, "selector": deployment["selector"], "template": deployment["template"],
	}}}
	set.SetGroupVersionKind(replicaSetKind.WithVersion("v1"))
	set.Object["metadata"] = toMap(new(e.childMeta(e.object, e.object.GetName()+"-"+hash, labels.Set{appsv1.DefaultDeploymentUniqueLabelKey: hash})))
	for _, path := range [][]string{{"spec", "selector", "matchLabels"}, {"spec", "template", "metadata", "labels"}} {
		_ = unstructured.SetNestedField(set.Object, hash, append(path, appsv1.DefaultDeploymentUniqueLabelKey)...) // admission has checked the types
	}
	set.SetAnnotations(nil)
	set.SetGeneration(1)
	set.Object["status"] = statusOf(set, e.workload)
	return set
}

// pods makes a workload's pods.
func (e *entry) pods(cluster string) []*unstructured.Unstructured {
	w, owner, added := e.workload, e.object, labels.Set{}
	kind := keyOf(owner).GroupKind
	if kind == deploymentKind {
		owner = e.replicaSet()
		added = owner.GetLabels()
	}
	firstOrdinal, _, _ := unstructured.NestedInt64(owner.Object, "spec", "ordinals", "start")
	var pods []*unstructured.Unstructured
	for i := range w.pods {
		pod := &corev1.Pod{
			TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: podKind.Kind},
			Spec:     w.template.Spec, Status: *podStatus(&w.template.Spec, i < w.running, i < w.ready),
		}
		prefix := owner.GetName() + "-"
		name := prefix[:min(len(prefix), names.MaxGeneratedNameLength)] + suffix(cluster, prefix, i)
		if kind == statefulSetKind {
			ordinal := strconv.FormatInt(firstOrdinal+i, 10)
			name = prefix + ordinal
			added = labels.Set{appsv1.StatefulSetPodNameLabel: name, appsv1.PodIndexLabel: ordinal, appsv1.StatefulSetRevisionLabel: prefix + controller.ComputeHash(w.template, nil)}
		}
		pod.ObjectMeta = e.childMeta(owner, name, added)
		pod.GenerateName = prefix
		if i < w.running {
			pod.Spec.NodeName = cluster + "-node"
		}
		pods = append(pods, &unstructured.Unstructured{Object: toMap(pod)})
	}
	return pods
}

func (e *entry) childMeta(owner *unstructured.Unstructured, name string, added labels.Set) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Name: name, Namespace: owner.GetNamespace(), CreationTimestamp: started, ResourceVersion: e.object.GetResourceVersion(),
		Labels: labels.Merge(e.workload.template.Labels, added), Annotations: e.workload.template.Annotations,
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(owner, owner.GroupVersionKind())},
	}
}

// suffix stands in for the five random characters of a pod's name. It differs for each of a workload's pods.
func suffix(cluster, prefix string, index int64) string {
	sum := fnv.New32a()
	sum.Write([]byte(cluster + "/" + prefix))
	return rand.SafeEncodeString(fmt.Sprintf("%05d", (int64(sum.Sum32())+index)%100_000))
}
