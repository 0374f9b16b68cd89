package nodes

import (
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/docproof/docproof/gen/internal/engine"
)

// creation is what comes of a controller's attempts to create copies of one object.
type creation struct {
	// object is as the server stores it, or as it was sent if admission rejects it.
	object  runtime.Object
	created int
	// rejection says why there are fewer than were wanted.
	rejection string
}

// create posts an object that a controller made, and counts up to wanted copies of it against the quotas.
func (c *controllers) create(owner *engine.Ref, object runtime.Object, wanted int) (creation, error) {
	if err := c.work.spend(admissionCost); err != nil {
		return creation{}, err
	}
	sent, err := encode(object, owner.Namespace)
	if err != nil {
		return creation{}, err
	}
	admitted := c.server.Create(sent)
	if admitted.Unsupported != "" {
		return creation{}, unsupportedf(owner, "", "%s", admitted.Unsupported)
	}
	var result creation
	if result.rejection = rejectionOf(admitted); result.rejection == "" {
		sent = admitted.Stored
		if result.created, result.rejection = c.quotas.Charge(sent, wanted); result.created < wanted {
			c.overQuota = append(c.overQuota, owner)
		}
	} else if always := rejectionOf(c.server.WithStored(nil).Create(sent)); always != "" {
		// No other object is to blame, so the workload itself is wrong.
		return creation{}, problemf(engine.BadRequest, owner, "", "the API server would reject each %s of %s: %s", sent.Kind, owner, always)
	}
	c.made++
	result.object, err = decode(sent, types.UID(fmt.Sprintf("made-%d", c.made)))
	return result, err
}

func encode(object runtime.Object, namespace string) (engine.Object, error) {
	kinds, _, err := scheme.Scheme.ObjectKinds(object)
	if err != nil {
		return engine.Object{}, err
	}
	object.GetObjectKind().SetGroupVersionKind(kinds[0])
	metadata := object.(metav1.Object)
	metadata.SetNamespace(namespace)
	data, err := json.Marshal(object)
	ref := engine.Ref{APIVersion: kinds[0].GroupVersion().String(), Kind: kinds[0].Kind, Namespace: namespace, Name: metadata.GetName()}
	return engine.Object{Ref: ref, JSON: data}, err
}

func rejectionOf(admitted engine.Admission) string {
	for _, fault := range admitted.Faults {
		if fault.Kind.Rejects() {
			return fault.Message
		}
	}
	return ""
}

// allowance is how many of the pods that a workload wants can still be made.
type allowance struct {
	wanted, allowed int
	rejection       string
}

func allow(count int) allowance { return allowance{wanted: count, allowed: count} }

func (a *allowance) limit(allowed int, rejection string) {
	if allowed < a.allowed {
		a.allowed, a.rejection = allowed, rejection
	}
}

// require creates the one object that a controller makes before any pod. If it is rejected, no pod follows.
func (c *controllers) require(owner *engine.Ref, object runtime.Object, pods *allowance) error {
	sent, err := encode(object, owner.Namespace)
	if err != nil || !c.server.Reads(sent.Ref) {
		return err
	}
	result, err := c.create(owner, object, 1)
	if result.created == 0 {
		pods.limit(0, result.rejection)
	}
	return err
}

// identical creates one pod to stand for all that are allowed.
func (c *controllers) identical(owner *engine.Ref, pod *corev1.Pod, pods allowance) ([]*batch, error) {
	result, err := c.create(owner, pod, pods.allowed)
	if err != nil {
		return nil, err
	}
	pods.limit(result.created, result.rejection)
	only, err := newBatch(owner, result.object.(*corev1.Pod), pods.allowed)
	if err != nil {
		return nil, err
	}
	only.rejected, only.rejection = pods.wanted-pods.allowed, pods.rejection
	if pods.wanted == 0 {
		only.rejection = result.rejection
	}
	return []*batch{only}, nil
}
