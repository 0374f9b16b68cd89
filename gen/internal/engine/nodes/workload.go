package nodes

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/controller"
	"k8s.io/kubernetes/pkg/controller/daemon"
	daemonutil "k8s.io/kubernetes/pkg/controller/daemon/util"
	"k8s.io/utils/ptr"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
)

// controllers makes the pods that the workloads' controllers would make at first. No pod ever finishes.
type controllers struct {
	ctx     context.Context
	server  *admission.Server
	quotas  *admission.Quotas
	cluster *cluster
	work    *budget
	// adopters is as findAdopters returns it.
	adopters map[int]int
	// overQuota holds the workloads that a quota has stopped short.
	overQuota []*engine.Ref
	made      int
}

// run returns the pods of all workloads, in the example's order. Those of the object at target are marked.
func (c *controllers) run(target int) (batches []*batch, err error) {
	if c.adopters, err = c.cluster.findAdopters(); err != nil {
		return nil, err
	}
	for i := range c.cluster.objects {
		made, err := c.podsOf(i)
		if err != nil {
			return nil, err
		}
		for _, pods := range made {
			_, adopted := c.adopters[i]
			pods.own, pods.adopted = c.belongsTo(i, target), adopted && pods.isBarePod()
			if err := c.cluster.checkSupported(pods); err != nil {
				return nil, err
			}
		}
		batches = append(batches, made...)
	}
	if err := c.cluster.findUnboundClaims(batches); err != nil {
		return nil, err
	}
	return batches, c.checkQuotaIsNotShared(batches)
}

// podsOf returns the pods of the example's object at index, or nothing if it makes none itself.
func (c *controllers) podsOf(index int) ([]*batch, error) {
	owner := &c.cluster.stored[index].Ref
	switch workload := c.cluster.objects[index].(type) {
	case *corev1.Pod:
		only, err := newBatch(owner, workload, 1)
		return []*batch{only}, err
	case *appsv1.Deployment:
		return c.deployment(index, workload)
	case *appsv1.ReplicaSet:
		put(c.cluster.informers.Apps().V1().ReplicaSets(), workload)
		return c.replicated(index, podFrom(&workload.Spec.Template, workload, *owner), workload.Spec.Replicas)
	case *corev1.ReplicationController:
		put(c.cluster.informers.Core().V1().ReplicationControllers(), workload)
		return c.replicated(index, podFrom(workload.Spec.Template, workload, *owner), workload.Spec.Replicas)
	case *appsv1.StatefulSet:
		return c.statefulSet(owner, workload)
	case *batchv1.Job:
		return c.job(owner, workload)
	case *appsv1.DaemonSet:
		return c.daemonSet(owner, workload)
	}
	return nil, checkMakesNoPods(&c.cluster.stored[index], c.cluster.objects[index])
}

// wanted is how many pods a workload with spec.replicas asks for.
func (c *controllers) wanted(owner *engine.Ref, written *int32) (allowance, error) {
	count, err := c.replicas(owner, written)
	if err == nil {
		err = checkCount(owner, count)
	}
	return allow(count), err
}

func checkCount(owner *engine.Ref, count int) error {
	if count > engine.MaxReplicas {
		return problemf(engine.OverLimit, owner, "", "%s has %d pods, and the limit is %d", owner, count, engine.MaxReplicas)
	}
	return nil
}

// deployment follows getNewReplicaSet. The pods of a ReplicaSet that it adopts are left to that one.
func (c *controllers) deployment(index int, deployment *appsv1.Deployment) ([]*batch, error) {
	owner := &c.cluster.stored[index].Ref
	switch adopted := c.adoptedBy(index); {
	case len(adopted) > 1:
		return nil, scalesDown(owner)
	case len(adopted) == 1:
		return nil, nil
	}
	pods, err := c.wanted(owner, deployment.Spec.Replicas)
	if err != nil {
		return nil, err
	}
	hash := controller.ComputeHash(&deployment.Spec.Template, nil)
	spec := deployment.Spec.DeepCopy()
	metav1.AddLabelToSelector(spec.Selector, appsv1.DefaultDeploymentUniqueLabelKey, hash)
	metav1.SetMetaDataLabel(&spec.Template.ObjectMeta, appsv1.DefaultDeploymentUniqueLabelKey, hash)
	set := &appsv1.ReplicaSet{
		ObjectMeta: podFrom(&spec.Template, deployment, *owner).ObjectMeta,
		Spec:       appsv1.ReplicaSetSpec{Replicas: new(int32(pods.wanted)), Selector: spec.Selector, Template: spec.Template},
	}
	const longestPrefix = 242 // what fits in a name beside the hash
	set.Name, set.Namespace, set.UID = owner.Name[:min(len(owner.Name), longestPrefix)]+"-"+hash, owner.Namespace, deployment.UID
	if spec.Paused {
		pods = allow(0)
	} else if err := c.require(owner, set, &pods); err != nil {
		return nil, err
	}
	put(c.cluster.informers.Apps().V1().ReplicaSets(), set)
	return c.identical(owner, podFrom(&spec.Template, set, engine.Ref{APIVersion: "apps/v1", Kind: "ReplicaSet"}), pods)
}

// replicated follows manageReplicas: a ReplicaSet or a ReplicationController makes the pods that it lacks.
func (c *controllers) replicated(index int, pod *corev1.Pod, written *int32) ([]*batch, error) {
	owner := &c.cluster.stored[index].Ref
	pods, err := c.wanted(owner, written)
	if adopter, adopted := c.adopters[index]; adopted && err == nil {
		before, deployment := pods.wanted, &c.cluster.stored[adopter].Ref
		if pods, err = c.wanted(deployment, c.cluster.objects[adopter].(*appsv1.Deployment).Spec.Replicas); err == nil && pods.wanted < before {
			err = scalesDown(deployment)
		}
	}
	if err != nil {
		return nil, err
	}
	lacking := pods.wanted - len(c.adoptedBy(index))
	if lacking < 0 {
		return nil, scalesDown(owner)
	}
	return c.identical(owner, pod, allow(lacking))
}

// statefulSet follows newVersionedStatefulSetPod.
func (c *controllers) statefulSet(owner *engine.Ref, set *appsv1.StatefulSet) ([]*batch, error) {
	pods, err := c.wanted(owner, set.Spec.Replicas)
	if err != nil {
		return nil, err
	}
	put(c.cluster.informers.Apps().V1().StatefulSets(), set)
	revision := revisionOf(owner, set, &set.Spec.Template)
	if err := c.require(owner, revision, &pods); err != nil {
		return nil, err
	}
	first := int(ptr.Deref(set.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start)
	distinct := c.cluster.mentions(appsv1.StatefulSetPodNameLabel, appsv1.PodIndexLabel) || c.cluster.claimsDiffer(set)
	batches, err := c.numbered(owner, pods, distinct, func(i int, pods *allowance) (*corev1.Pod, error) {
		pod := podFrom(&set.Spec.Template, set, *owner)
		pod.Name = fmt.Sprintf("%s-%d", set.Name, first+i)
		pod.Spec.Hostname, pod.Spec.Subdomain = pod.Name, set.Spec.ServiceName
		pod.Labels[appsv1.StatefulSetPodNameLabel] = pod.Name
		pod.Labels[appsv1.PodIndexLabel] = strconv.Itoa(first + i)
		pod.Labels[appsv1.StatefulSetRevisionLabel] = revision.Name
		return pod, c.createClaims(owner, set, pod, pods)
	})
	for _, batch := range batches {
		batch.ordered = set.Spec.PodManagementPolicy != appsv1.ParallelPodManagement
	}
	return batches, err
}

// revisionOf is the ControllerRevision that a StatefulSet or a DaemonSet records first. Its data is left out.
func revisionOf(owner *engine.Ref, workload metav1.Object, template *corev1.PodTemplateSpec) *appsv1.ControllerRevision {
	revision := &appsv1.ControllerRevision{ObjectMeta: podFrom(template, workload, *owner).ObjectMeta, Revision: 1, Data: runtime.RawExtension{Raw: []byte("{}")}}
	revision.Name += "-" + controller.ComputeHash(template, nil)
	return revision
}

// job follows manageJob: no more pods run than there are completions to go.
func (c *controllers) job(owner *engine.Ref, job *batchv1.Job) ([]*batch, error) {
	if manager := ptr.Deref(job.Spec.ManagedBy, batchv1.JobControllerName); manager != batchv1.JobControllerName {
		return nil, unsupportedf(owner, "spec.managedBy", "%s is managed by %q, which does not run here", owner, manager)
	}
	parallelism := ptr.Deref(job.Spec.Parallelism, 1)
	count := int(min(parallelism, ptr.Deref(job.Spec.Completions, parallelism)))
	if ptr.Deref(job.Spec.Suspend, false) {
		count = 0
	}
	if err := checkCount(owner, count); err != nil {
		return nil, err
	}
	indexed := ptr.Deref(job.Spec.CompletionMode, batchv1.NonIndexedCompletion) == batchv1.IndexedCompletion
	return c.numbered(owner, allow(count), indexed && c.cluster.mentions(batchv1.JobCompletionIndexAnnotation), func(i int, _ *allowance) (*corev1.Pod, error) {
		pod := podFrom(&job.Spec.Template, job, *owner)
		if indexed {
			pod.Labels[batchv1.JobCompletionIndexAnnotation] = strconv.Itoa(i)
		}
		return pod, nil
	})
}

// daemonSet follows syncNodes. The batch's pod is not yet tied to a node, so that all of them are judged for it.
func (c *controllers) daemonSet(owner *engine.Ref, set *appsv1.DaemonSet) ([]*batch, error) {
	nodes := []int{}
	for i, node := range c.cluster.nodes {
		if runs, _ := daemon.NodeShouldRunDaemonPod(klog.FromContext(c.ctx), node, set); runs {
			nodes = append(nodes, i)
		}
	}
	pods := allow(len(nodes))
	if err := c.require(owner, revisionOf(owner, set, &set.Spec.Template), &pods); err != nil {
		return nil, err
	}
	template := daemonutil.CreatePodTemplate(set.Spec.Template, new(int64(1)), controller.ComputeHash(&set.Spec.Template, nil))
	batches, err := c.identical(owner, podFrom(&template, set, *owner), pods)
	if err != nil {
		return nil, err
	}
	if batches[0].count > 0 && batches[0].rejected > 0 {
		return nil, unsupportedf(owner, "", "a ResourceQuota leaves room for only some pods of %s, and its controller may pick any of the nodes", owner)
	}
	batches[0].daemonNodes = nodes[:batches[0].count]
	return batches, nil
}

// numbered makes pods that have an index. Unless they are distinct to the scheduler, one batch spares the search
// their permutations. podAt may lower the allowance that it gets.
func (c *controllers) numbered(owner *engine.Ref, pods allowance, distinct bool, podAt func(int, *allowance) (*corev1.Pod, error)) ([]*batch, error) {
	var batches []*batch
	for i := 0; i == 0 || i < pods.wanted; {
		next := pods
		if distinct && pods.allowed > 0 {
			next = allow(1)
		}
		pod, err := podAt(i, &next)
		if err != nil {
			return nil, err
		}
		made, err := c.identical(owner, pod, next)
		if err != nil {
			return nil, err
		}
		batches, i = slices.Concat(batches, made), i+max(next.wanted, 1)
		if made[0].rejected > 0 {
			// A controller goes no further once a pod cannot be made.
			made[0].rejected += pods.wanted - i
			break
		}
	}
	return batches, nil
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
