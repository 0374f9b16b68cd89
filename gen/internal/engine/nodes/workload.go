package nodes

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/controller"
	"k8s.io/kubernetes/pkg/controller/daemon"
	daemonutil "k8s.io/kubernetes/pkg/controller/daemon/util"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/utils/ptr"

	"github.com/docproof/docproof/gen/internal/engine"
)

// batch is a run of pods that the scheduler cannot tell apart. A workload with no pods has one empty
// batch, so that its nodes can still be judged.
type batch struct {
	owner *engine.Ref
	pod   *framework.PodInfo
	count int
	// ordered pods are created one by one, each once all before it in the workload have a node.
	ordered bool
}

// controllers makes the pods that a workload's controller would make at first. No pod ever finishes.
type controllers struct {
	ctx     context.Context
	server  Server
	cluster *cluster
	work    *budget
	created int
}

// podsOf returns the pods of the example's object at index, or nothing if it is no workload.
func (c *controllers) podsOf(index int, replicas *int32) ([]*batch, error) {
	owner := &c.cluster.stored[index].Ref
	if ptr.Deref(replicas, 0) < 0 {
		return nil, problemf(engine.BadRequest, owner, "", "a replica count cannot be negative")
	}
	count := func(own *int32) int { return int(ptr.Deref(replicas, ptr.Deref(own, 1))) }
	switch workload := c.cluster.objects[index].(type) {
	case *corev1.Pod:
		if count(nil) != 1 {
			return nil, noReplicaCount(owner)
		}
		only, err := c.batchOf(owner, workload, 1, "spec")
		return []*batch{only}, err
	case *appsv1.Deployment:
		if workload.Spec.Paused {
			return c.deployment(owner, workload, 0)
		}
		return c.deployment(owner, workload, count(workload.Spec.Replicas))
	case *appsv1.ReplicaSet:
		return c.replicaSet(owner, workload, count(workload.Spec.Replicas))
	case *corev1.ReplicationController:
		put(c.cluster.informers.Core().V1().ReplicationControllers(), workload)
		if err := c.checkNoOrphans(owner, &metav1.LabelSelector{MatchLabels: workload.Spec.Selector}); err != nil {
			return nil, err
		}
		return c.identical(owner, podFrom(workload.Spec.Template, workload, *owner), count(workload.Spec.Replicas))
	case *appsv1.StatefulSet:
		return c.statefulSet(owner, workload, count(workload.Spec.Replicas))
	case *batchv1.Job:
		parallelism := ptr.Deref(workload.Spec.Parallelism, 1)
		return c.job(owner, workload, count(new(min(parallelism, ptr.Deref(workload.Spec.Completions, parallelism)))))
	case *appsv1.DaemonSet:
		if replicas != nil {
			return nil, noReplicaCount(owner)
		}
		return c.daemonSet(owner, workload)
	}
	return nil, nil
}

func noReplicaCount(owner *engine.Ref) error {
	return problemf(engine.BadRequest, owner, "", "%s has no replica count to replace", owner)
}

func (c *controllers) deployment(owner *engine.Ref, deployment *appsv1.Deployment, count int) ([]*batch, error) {
	hash := controller.ComputeHash(&deployment.Spec.Template, nil)
	set := &appsv1.ReplicaSet{
		ObjectMeta: metav1.ObjectMeta{Name: hash + "-" + string(deployment.UID), Namespace: deployment.Namespace, UID: deployment.UID},
		Spec:       appsv1.ReplicaSetSpec{Selector: deployment.Spec.Selector, Template: deployment.Spec.Template},
	}
	metav1.AddLabelToSelector(set.Spec.Selector, appsv1.DefaultDeploymentUniqueLabelKey, hash)
	metav1.SetMetaDataLabel(&set.Spec.Template.ObjectMeta, appsv1.DefaultDeploymentUniqueLabelKey, hash)
	return c.replicaSet(owner, set, count)
}

func (c *controllers) replicaSet(owner *engine.Ref, set *appsv1.ReplicaSet, count int) ([]*batch, error) {
	put(c.cluster.informers.Apps().V1().ReplicaSets(), set)
	if err := c.checkNoOrphans(owner, set.Spec.Selector); err != nil {
		return nil, err
	}
	pod := podFrom(&set.Spec.Template, set, engine.Ref{APIVersion: "apps/v1", Kind: "ReplicaSet"})
	pod.Name = owner.Name
	return c.identical(owner, pod, count)
}

// checkNoOrphans refuses a workload that would adopt one of the example's bare pods in place of making its own.
func (c *controllers) checkNoOrphans(owner *engine.Ref, selector *metav1.LabelSelector) error {
	matcher, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		return err
	}
	for _, pod := range all[*corev1.Pod](c.cluster) {
		if pod.Namespace == owner.Namespace && metav1.GetControllerOf(pod) == nil && matcher.Matches(labels.Set(pod.Labels)) {
			return problemf(engine.NeedsMembers, owner, "spec.selector",
				"%s would adopt Pod/%s, and which pods it keeps is decided in a running cluster", owner, pod.Name)
		}
	}
	return nil
}

func (c *controllers) statefulSet(owner *engine.Ref, set *appsv1.StatefulSet, count int) ([]*batch, error) {
	if len(set.Spec.VolumeClaimTemplates) > 0 {
		return nil, unboundClaim(owner, "spec.volumeClaimTemplates")
	}
	put(c.cluster.informers.Apps().V1().StatefulSets(), set)
	first := int(ptr.Deref(set.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start)
	revision := set.Name + "-" + controller.ComputeHash(&set.Spec.Template, nil)
	batches, err := c.numbered(owner, count, []string{appsv1.StatefulSetPodNameLabel, appsv1.PodIndexLabel}, func(i int) *corev1.Pod {
		pod := podFrom(&set.Spec.Template, set, *owner)
		pod.Name = fmt.Sprintf("%s-%d", set.Name, first+i)
		pod.Spec.Hostname, pod.Spec.Subdomain = pod.Name, set.Spec.ServiceName
		pod.Labels[appsv1.StatefulSetPodNameLabel] = pod.Name
		pod.Labels[appsv1.PodIndexLabel] = strconv.Itoa(first + i)
		pod.Labels[appsv1.StatefulSetRevisionLabel] = revision
		return pod
	})
	for _, batch := range batches {
		batch.ordered = set.Spec.PodManagementPolicy != appsv1.ParallelPodManagement
	}
	return batches, err
}

func (c *controllers) job(owner *engine.Ref, job *batchv1.Job, count int) ([]*batch, error) {
	if manager := ptr.Deref(job.Spec.ManagedBy, batchv1.JobControllerName); manager != batchv1.JobControllerName {
		return nil, problemf(engine.NeedsMembers, owner, "spec.managedBy", "%s is managed by %q, which does not run here", owner, manager)
	}
	if ptr.Deref(job.Spec.Suspend, false) {
		count = 0
	}
	if ptr.Deref(job.Spec.CompletionMode, batchv1.NonIndexedCompletion) != batchv1.IndexedCompletion {
		return c.identical(owner, podFrom(&job.Spec.Template, job, *owner), count)
	}
	return c.numbered(owner, count, []string{batchv1.JobCompletionIndexAnnotation}, func(i int) *corev1.Pod {
		pod := podFrom(&job.Spec.Template, job, *owner)
		pod.Labels[batchv1.JobCompletionIndexAnnotation] = strconv.Itoa(i)
		return pod
	})
}

func (c *controllers) daemonSet(owner *engine.Ref, set *appsv1.DaemonSet) ([]*batch, error) {
	template := daemonutil.CreatePodTemplate(set.Spec.Template, new(int64(1)), controller.ComputeHash(&set.Spec.Template, nil))
	// The empty batch comes first, so that the nodes are judged for a pod that is not yet tied to one of them.
	batches, err := c.identical(owner, podFrom(&template, set, *owner), 0)
	if err != nil {
		return nil, err
	}
	for _, node := range c.cluster.nodes {
		if runs, _ := daemon.NodeShouldRunDaemonPod(klog.FromContext(c.ctx), node, set); !runs {
			continue
		}
		pod := podFrom(&template, set, *owner)
		pod.Spec.Affinity = daemonutil.ReplaceDaemonSetPodNodeNameNodeAffinity(pod.Spec.Affinity, node.Name)
		one, err := c.identical(owner, pod, 1)
		if err != nil {
			return nil, err
		}
		batches = append(batches, one...)
	}
	return batches, nil
}

// numbered makes pods that differ in the labels named by keys. Unless the example mentions one of
// those keys, no selector can tell the pods apart, and one batch spares the search their permutations.
func (c *controllers) numbered(owner *engine.Ref, count int, keys []string, podAt func(int) *corev1.Pod) ([]*batch, error) {
	mentioned := slices.ContainsFunc(c.cluster.stored, func(object engine.Object) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return bytes.Contains(object.JSON, []byte(`"`+key+`"`)) })
	})
	if !mentioned || count == 0 {
		return c.identical(owner, podAt(0), count)
	}
	var batches []*batch
	for i := range count {
		one, err := c.identical(owner, podAt(i), 1)
		if err != nil {
			return nil, err
		}
		batches = append(batches, one...)
	}
	return batches, nil
}

// identical creates one pod to stand for count of them.
func (c *controllers) identical(owner *engine.Ref, pod *corev1.Pod, count int) ([]*batch, error) {
	if count > engine.MaxReplicas {
		return nil, problemf(engine.OverLimit, owner, "", "%s has %d pods, and the limit is %d", owner, count, engine.MaxReplicas)
	}
	pod, err := c.create(pod, owner)
	if err != nil {
		return nil, err
	}
	only, err := c.batchOf(owner, pod, count, "spec.template.spec")
	return []*batch{only}, err
}

func (c *controllers) batchOf(owner *engine.Ref, pod *corev1.Pod, count int, specPath string) (*batch, error) {
	if err := c.cluster.checkSupported(pod, owner, specPath); err != nil {
		return nil, err
	}
	pod, err := c.cluster.applyClusterRules(c.ctx, pod, owner)
	if err != nil {
		return nil, err
	}
	info, err := framework.NewPodInfo(pod)
	return &batch{owner: owner, pod: info, count: count}, err
}

// podFrom makes a pod that parent, an object of the given kind, controls.
func podFrom(template *corev1.PodTemplateSpec, parent metav1.Object, kind engine.Ref) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Name:        parent.GetName(),
			Labels:      labels.Merge(template.Labels, nil),
			Annotations: template.Annotations,
			OwnerReferences: []metav1.OwnerReference{
				{APIVersion: kind.APIVersion, Kind: kind.Kind, Name: parent.GetName(), UID: parent.GetUID(), Controller: new(true)},
			},
		},
		Spec: *template.Spec.DeepCopy(),
	}
}
