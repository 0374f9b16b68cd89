package cluster

import (
	"bytes"
	"fmt"
	"hash/fnv"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/rand"
	apiadmission "k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/resourcequota"
	"k8s.io/apiserver/pkg/storage/names"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
)

// create admits and stores an object, which it may change.
func (c *Cluster) create(object Object, options apiserver.Options) (Object, error) {
	resource := c.api.Catalog.Kind(kindOf(object).GroupKind())
	if resource == nil {
		return nil, apierrors.NewNotFound(schema.GroupResource{}, "")
	}
	if err := c.checkNamespace(resource, object); err != nil {
		return nil, err
	}
	admitted, err := c.admitNew(resource, object, options)
	if err != nil {
		return nil, err
	}
	if c.find(keyOf(admitted)) != nil {
		return nil, apierrors.NewAlreadyExists(resource.GroupResource(), admitted.GetName())
	}
	return c.commit(resource, nil, admitted, options)
}

func (c *Cluster) update(old, object Object, options apiserver.Options) (Object, error) {
	resource := c.api.Catalog.Kind(keyOf(old).GroupKind)
	admitted, err := c.admit(resource, old, object, options)
	if err != nil {
		return nil, err
	}
	return c.commit(resource, old, admitted, options)
}

// checkNamespace follows the NamespaceLifecycle plugin.
func (c *Cluster) checkNamespace(resource *apiserver.Resource, object Object) error {
	if !resource.Namespaced {
		return nil
	}
	namespace, exists := find[*corev1.Namespace](c, "", object.GetNamespace())
	if !exists {
		return apierrors.NewNotFound(corev1.Resource("namespaces"), object.GetNamespace())
	}
	if namespace.Status.Phase == corev1.NamespaceTerminating {
		return apiserver.Terminating(resource.GroupResource(), object)
	}
	return nil
}

// admittedPod is what a server made of a pod that it was to name.
type admittedPod struct {
	by      *admission.Server
	sent    []byte
	lenient bool
	pod     *corev1.Pod
}

// admitNew admits the pods of one template once. They differ only in their names and UIDs.
func (c *Cluster) admitNew(resource *apiserver.Resource, object Object, options apiserver.Options) (Object, error) {
	if object.GetName() != "" || object.GetGenerateName() == "" {
		return c.admit(resource, nil, object, options)
	}
	sent := encode(object).JSON
	c.generateName(object, sent)
	last := c.lastPod
	if last.by == c.server() && last.lenient == options.Lenient && bytes.Equal(last.sent, sent) {
		c.spend(costOfAdmitting(sent))
		pod := clone(last.pod)
		pod.Name = object.GetName()
		pod.UID = admission.UIDOf(podKind, nameOf(pod), c.namesakes[keyOf(pod)])
		return pod, c.problem
	}
	admitted, err := c.admit(resource, nil, object, options)
	pod, isPod := admitted.(*corev1.Pod)
	if err == nil && isPod && !c.server().JudgesNames() {
		c.lastPod = admittedPod{by: c.server(), sent: sent, lenient: options.Lenient, pod: clone(pod)}
	}
	return admitted, err
}

func costOfAdmitting(manifest []byte) int64 {
	return costPerAdmission + int64(len(manifest)>>10)*costPerKilobyte
}

// generateName goes by content, so that it does not matter which of a controller's goroutines comes first.
func (c *Cluster) generateName(object Object, manifest []byte) {
	content := fnv.New64a()
	content.Write(manifest)
	prefix := object.GetGenerateName()
	prefix = prefix[:min(len(prefix), names.MaxGeneratedNameLength)]
	for taken := true; taken; taken = c.find(keyOf(object)) != nil {
		c.generated[content.Sum64()]++
		drawn := fnv.New64a()
		fmt.Fprint(drawn, c.generated[content.Sum64()], content.Sum64())
		var suffix []rune
		for _, b := range drawn.Sum(nil)[:5] {
			suffix = append(suffix, rune(b&0x7f))
		}
		object.SetName(prefix + rand.SafeEncodeString(string(suffix)))
	}
}

func (c *Cluster) admit(resource *apiserver.Resource, old, object Object, options apiserver.Options) (Object, error) {
	object.GetObjectKind().SetGroupVersionKind(kindOf(object))
	write := admission.Write{Object: encode(object), Lenient: options.Lenient, Namesakes: c.namesakes[keyOf(object)]}
	if old != nil {
		write.Old = encode(old)
	}
	c.spend(costOfAdmitting(write.Object.JSON))
	if c.problem != nil {
		return nil, c.problem
	}
	answer := c.server().Write(write)
	if answer.Err != nil {
		return nil, answer.Err
	}
	if !answer.Unchecked.IsZero() && !resource.Guessed && resource.Custom == nil {
		return nil, fmt.Errorf("%s cannot be admitted: %s", write.Object.Ref, answer.Unchecked)
	}
	admitted, err := decode(answer.Stored)
	if err != nil {
		return nil, err
	}
	return admitted, checkSize(admitted)
}

// commit charges the quotas, and stores an admitted object.
func (c *Cluster) commit(resource *apiserver.Resource, old, admitted Object, options apiserver.Options) (Object, error) {
	charged, err := c.charge(resource, old, admitted)
	if err != nil || options.DryRun {
		return admitted, err
	}
	for i := range charged {
		c.put(&charged[i])
	}
	c.collects = c.collects || len(admitted.GetOwnerReferences()) > 0 && c.lacksOwner(admitted)
	return c.put(admitted), nil
}

func (c *Cluster) lacksOwner(object Object) bool {
	for _, reference := range object.GetOwnerReferences() {
		if c.owner(object, reference) == nil {
			return true
		}
	}
	return false
}

// owner returns nil for an owner that is gone, or is cluster-scoped.
func (c *Cluster) owner(object Object, reference metav1.OwnerReference) Object {
	k := keyOf(object)
	k.GroupKind, k.Name = schema.FromAPIVersionAndKind(reference.APIVersion, reference.Kind).GroupKind(), reference.Name
	if owner := c.find(k); owner != nil && owner.GetUID() == reference.UID {
		return owner
	}
	return nil
}

// charge is the ResourceQuota plugin. It returns the quotas with the object counted in their status.
func (c *Cluster) charge(resource *apiserver.Resource, old, object Object) ([]corev1.ResourceQuota, error) {
	if c.evaluators == nil || !resource.Namespaced {
		return nil, nil
	}
	var quotas []corev1.ResourceQuota
	for _, quota := range all[*corev1.ResourceQuota](c, object.GetNamespace()) {
		quotas = append(quotas, *quota.DeepCopy())
	}
	operation, previous := apiadmission.Create, runtime.Object(nil)
	if old != nil {
		operation, previous = apiadmission.Update, old
	}
	kind := kindOf(object)
	request := apiadmission.NewAttributesRecord(object, previous, kind, object.GetNamespace(), object.GetName(),
		kind.GroupVersion().WithResource(resource.Plural), "", operation, nil, false, nil)
	evaluator := c.evaluators.Get(resource.GroupResource())
	if len(quotas) == 0 || evaluator == nil || !evaluator.Handles(request) {
		return nil, nil
	}
	return resourcequota.CheckRequest(quotas, request, evaluator, nil)
}

// isReadByAdmission holds for what plugins look up, for Services, whose ports are taken, and for what a policy may take as parameters.
func isReadByAdmission(object Object) bool {
	switch object.(type) {
	case *corev1.Service, *corev1.ConfigMap, *unstructured.Unstructured:
		return true
	case *corev1.Pod, *corev1.Event, *corev1.ResourceQuota:
		return false
	}
	return refOf(object).AffectsAdmission()
}

// server returns admission as it is with the present objects.
func (c *Cluster) server() *admission.Server {
	if c.admitter != nil {
		return c.admitter
	}
	var stored, crds []engine.Object
	before := c.encoded
	c.encoded = make(map[Object]engine.Object, len(before))
	encodeOnce := func(object Object) engine.Object {
		encoded, isKnown := before[object]
		if !isKnown {
			encoded = encode(object)
		}
		c.encoded[object] = encoded
		return encoded
	}
	for _, kind := range c.kinds() {
		if kind == podKind || kind == eventKind {
			continue
		}
		for _, object := range c.list(kind, "") {
			switch {
			case kind == apiserver.CRDKind.GroupKind():
				crds = append(crds, encodeOnce(object))
			case isReadByAdmission(object):
				stored = append(stored, encodeOnce(object))
			}
		}
	}
	c.spend(int64(len(stored)) * costPerListed)
	c.admitter = c.config.Server.WithCRDs(crds).WithStored(stored).Lacking(c.config.Absent, findsNothing())
	return c.admitter
}

// findsNothing is the plugins' client. They turn to it only for what their listers lack.
func findsNothing() *fake.Clientset {
	client := &fake.Clientset{}
	client.AddReactor("get", "*", func(action clienttesting.Action) (bool, runtime.Object, error) {
		return true, nil, apierrors.NewNotFound(action.GetResource().GroupResource(), action.(clienttesting.GetAction).GetName())
	})
	return client
}
