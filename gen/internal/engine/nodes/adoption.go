package nodes

import (
	"regexp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	deploymentutil "k8s.io/kubernetes/pkg/controller/deployment/util"

	"github.com/docproof/docproof/gen/internal/engine"
)

// findAdopters follows ClaimObject: a controller adopts what its selector matches and has no controller yet.
// It returns the index of each adopted object's adopter. Adoption after which pods are deleted is not supported.
func (c *cluster) findAdopters() (map[int]int, error) {
	adopters := map[int]int{}
	for i, object := range c.objects {
		orphan := &c.stored[i].Ref
		if !orphan.IsWorkload() {
			continue
		}
		if err := c.checkNoOwner(orphan, object.(metav1.Object)); err != nil {
			return nil, err
		}
		for j := range c.objects {
			adopter := &c.stored[j].Ref
			if adopter.Namespace != orphan.Namespace || !adopts(c.objects[j], object) {
				continue
			}
			if _, taken := adopters[i]; taken || j < i || !keeps(c.objects[j], object) {
				return nil, unsupportedf(adopter, "spec.selector",
					"%s would adopt %s, and which pods are left then is decided in a running cluster", adopter, orphan)
			}
			adopters[i] = j
		}
	}
	return adopters, nil
}

// checkNoOwner refuses an object that names another of the example as its owner. The two cannot agree on a UID.
func (c *cluster) checkNoOwner(ref *engine.Ref, object metav1.Object) error {
	for _, reference := range object.GetOwnerReferences() {
		owner := engine.Ref{APIVersion: reference.APIVersion, Kind: reference.Kind, Namespace: ref.Namespace, Name: reference.Name}
		if slices.ContainsFunc(c.stored, func(other engine.Object) bool { return other.Same(owner) }) {
			return unsupportedf(ref, "metadata.ownerReferences",
				"%s names %s as its owner, which gets a new UID when it is created, so the garbage collector would delete it", ref, owner)
		}
	}
	return nil
}

func adopts(adopter, orphan runtime.Object) bool {
	var selector *metav1.LabelSelector
	switch orphan := orphan.(type) {
	case *corev1.Pod:
		selector = selectorOfPods(adopter, orphan)
	case *appsv1.ReplicaSet:
		// An old revision with no replicas changes nothing.
		if deployment, ok := adopter.(*appsv1.Deployment); ok && (*orphan.Spec.Replicas > 0 || keeps(adopter, orphan)) {
			selector = deployment.Spec.Selector
		}
	}
	if selector == nil || metav1.GetControllerOf(orphan.(metav1.Object)) != nil {
		return false
	}
	matcher, err := metav1.LabelSelectorAsSelector(selector)
	return err == nil && matcher.Matches(labels.Set(orphan.(metav1.Object).GetLabels()))
}

var ordinalName = regexp.MustCompile(`^(.*)-[0-9]+$`)

// selectorOfPods is nil for a Deployment, whose own ReplicaSet also selects by a hash.
func selectorOfPods(workload runtime.Object, pod *corev1.Pod) *metav1.LabelSelector {
	switch workload := workload.(type) {
	case *appsv1.ReplicaSet:
		return workload.Spec.Selector
	case *corev1.ReplicationController:
		return &metav1.LabelSelector{MatchLabels: workload.Spec.Selector}
	case *appsv1.DaemonSet:
		return workload.Spec.Selector
	case *batchv1.Job:
		return workload.Spec.Selector
	case *appsv1.StatefulSet:
		if name := ordinalName.FindStringSubmatch(pod.Name); name != nil && name[1] == workload.Name {
			return workload.Spec.Selector
		}
	}
	return nil
}

// keeps reports whether an adopter counts an orphan as its own, and does not roll it over.
func keeps(adopter, orphan runtime.Object) bool {
	switch adopter := adopter.(type) {
	case *appsv1.ReplicaSet, *corev1.ReplicationController:
		return true
	case *appsv1.Deployment:
		return deploymentutil.EqualIgnoreHash(&adopter.Spec.Template, &orphan.(*appsv1.ReplicaSet).Spec.Template)
	}
	return false
}

// adoptedBy lists the indexes of what the object at index adopts.
func (c *controllers) adoptedBy(index int) []int {
	var adopted []int
	for i := range index {
		if adopter, ok := c.adopters[i]; ok && adopter == index {
			adopted = append(adopted, i)
		}
	}
	return adopted
}

// belongsTo reports whether the object at index is the target, or is adopted by it directly or not.
func (c *controllers) belongsTo(index, target int) bool {
	adopter, adopted := c.adopters[index]
	return index == target || adopted && c.belongsTo(adopter, target)
}

func scalesDown(adopter *engine.Ref) error {
	return unsupportedf(adopter, "spec.selector", "%s would adopt more than it needs, and which pods it deletes depends on when they became ready", adopter)
}
