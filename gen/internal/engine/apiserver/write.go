package apiserver

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apiserver/pkg/endpoints/handlers/negotiation"
	genericregistry "k8s.io/apiserver/pkg/registry/generic/registry"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/patch"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

func (c *Call) options() Options {
	return Options{DryRun: c.query("dryRun") != "", Lenient: c.query("fieldValidation") != metav1.FieldValidationStrict}
}

// sent decodes the object in a call's body, and puts it where the call's path says.
func (c *Call) sent(data []byte) (*unstructured.Unstructured, error) {
	object := &unstructured.Unstructured{}
	if err := object.UnmarshalJSON(data); err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	object.SetNamespace(c.Namespace)
	return object, nil
}

func (s *Server) create(call *Call) (*unstructured.Unstructured, error) {
	object, err := call.sent(call.body)
	if err != nil {
		return nil, err
	}
	return s.store(call, nil, object)
}

func (s *Server) replace(call *Call) (*unstructured.Unstructured, error) {
	object, err := call.sent(call.body)
	if err != nil {
		return nil, err
	}
	old, err := s.get(call)
	if err != nil {
		return nil, err
	}
	return s.store(call, old, object)
}

func (s *Server) patch(call *Call) (*unstructured.Unstructured, error) {
	if call.patchType() == types.ApplyYAMLPatchType {
		return s.apply(call)
	}
	old, err := s.get(call)
	if err != nil {
		return nil, err
	}
	object, err := call.patched(s.Managers.shownIn(old))
	if err != nil {
		return nil, err
	}
	return s.store(call, old, object)
}

func (c *Call) patchType() types.PatchType { return types.PatchType(c.http.Header.Get("Content-Type")) }

func (c *Call) patched(old *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	object, err := patch.Apply(old, engine.Patch{Type: patch.TypeOf(c.patchType()), Text: string(c.body)})
	switch {
	case errors.Is(err, patch.ErrNotStrategic):
		accepted := []string{string(types.JSONPatchType), string(types.MergePatchType), string(types.ApplyYAMLPatchType)}
		return nil, apierrors.NewGenericServerResponse(http.StatusUnsupportedMediaType, "", schema.GroupResource{}, "",
			negotiation.NewUnsupportedMediaTypeError(accepted).Error(), 0, false)
	case errors.Is(err, patch.ErrNotApplicable):
		return nil, apierrors.NewGenericServerResponse(http.StatusUnprocessableEntity, "", schema.GroupResource{}, "", err.Error(), 0, false)
	}
	return object, err
}

// store creates an object if old is nil, and notes who has set its fields.
func (s *Server) store(call *Call, old, object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	sent := object.GetManagedFields()
	object.SetManagedFields(nil)
	stored, err := s.write(call, old, object)
	if err == nil && s.Managers != nil && !call.options().DryRun {
		s.Managers.noteUpdate(call, old, stored, sent)
	}
	return stored, err
}

func (s *Server) write(call *Call, old, object *unstructured.Unstructured) (stored *unstructured.Unstructured, err error) {
	switch {
	case old == nil:
		stored, err = s.Storage.Create(object, call.options())
	case cmp.Or(object.GetResourceVersion(), old.GetResourceVersion()) != old.GetResourceVersion():
		err = apierrors.NewConflict(call.Resource.GroupResource(), call.Name, errors.New(genericregistry.OptimisticLockErrorMsg))
	default:
		stored, err = s.Storage.Update(object, call.options())
	}
	if apierrors.IsAlreadyExists(err) {
		return nil, s.alreadyExists(call, object.GetName())
	}
	return stored, err
}

// alreadyExists words the error as the generic registry's Create does.
func (s *Server) alreadyExists(call *Call, name string) error {
	exists := apierrors.NewAlreadyExists(call.Resource.GroupResource(), name)
	held, err := s.Storage.Get(call.kind(), call.Namespace, name)
	if err == nil && held.GetDeletionTimestamp() != nil {
		exists.ErrStatus.Message = "object is being deleted: " + exists.ErrStatus.Message
	}
	return exists
}

func (s *Server) delete(call *Call) error {
	var sent metav1.DeleteOptions
	_ = json.Unmarshal(call.body, &sent) // a client need send none
	return s.remove(call, sent)
}

func (s *Server) remove(call *Call, sent metav1.DeleteOptions) error {
	object, err := s.get(call)
	if err != nil {
		return err
	}
	options := Options{DryRun: call.options().DryRun || len(sent.DryRun) > 0}
	if sent.PropagationPolicy != nil {
		options.Propagation = *sent.PropagationPolicy
	}
	err = s.Storage.Delete(object.GroupVersionKind(), call.Namespace, call.Name, options)
	if err == nil && !options.DryRun {
		delete(s.Managers, identityOf(object))
	}
	return err
}

// evict is a deletion, unless a budget has a say in it.
func (s *Server) evict(call *Call) error {
	pod, err := s.get(call)
	if err != nil {
		return err
	}
	budgets, err := s.Storage.List(policyv1.SchemeGroupVersion.WithKind("PodDisruptionBudget"), call.Namespace)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(budgets, func(budget *unstructured.Unstructured) bool { return protects(budget, pod) }) {
		return fmt.Errorf("a PodDisruptionBudget decides when pods of %s may be evicted, and its controller does not run", call.Namespace)
	}
	var sent policyv1.Eviction
	_ = json.Unmarshal(call.body, &sent) // the client encoded it
	return s.remove(call, *cmp.Or(sent.DeleteOptions, &metav1.DeleteOptions{}))
}

func protects(object, pod *unstructured.Unstructured) bool {
	var budget policyv1.PodDisruptionBudget
	if runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &budget) != nil {
		return true
	}
	selector, err := metav1.LabelSelectorAsSelector(budget.Spec.Selector)
	return err != nil || selector.Matches(labels.Set(pod.GetLabels()))
}

// replicasPath is where the kind keeps the count that its scale subresource sets.
func (c *Call) replicasPath() jsontree.Path {
	if sub := c.Resource.customVersion(c.Version).Subresources; sub != nil && sub.Scale != nil {
		path, _ := jsontree.ParsePath(sub.Scale.SpecReplicasPath[1:]) // admission has checked it
		return path
	}
	return jsontree.Path{"spec", "replicas"}
}

func scaleOf(call *Call, object *unstructured.Unstructured) *autoscalingv1.Scale {
	wanted, _, _ := unstructured.NestedInt64(object.Object, call.replicasPath()...)
	present, _, _ := unstructured.NestedInt64(object.Object, "status", "replicas")
	return &autoscalingv1.Scale{
		TypeMeta:   metav1.TypeMeta{APIVersion: "autoscaling/v1", Kind: "Scale"},
		ObjectMeta: metav1.ObjectMeta{Name: object.GetName(), Namespace: object.GetNamespace(), ResourceVersion: object.GetResourceVersion()},
		Spec:       autoscalingv1.ScaleSpec{Replicas: int32(wanted)},
		Status:     autoscalingv1.ScaleStatus{Replicas: int32(present)},
	}
}

func (s *Server) scale(call *Call) (*unstructured.Unstructured, error) {
	if !call.Resource.Scalable && !call.Resource.Guessed {
		return nil, errNoSuchPath
	}
	old, err := s.get(call)
	if err != nil {
		return nil, err
	}
	scale, err := call.sent(jsontree.Encode(scaleOf(call, old)))
	if err != nil {
		return nil, err
	}
	if call.Verb == "patch" {
		scale, err = call.patched(scale)
	} else {
		scale, err = call.sent(call.body)
	}
	if err != nil {
		return nil, err
	}
	replicas, _, _ := unstructured.NestedInt64(scale.Object, "spec", "replicas")
	object := old.DeepCopy()
	jsontree.Set(object.Object, replicas, call.replicasPath()...)
	return s.store(call, old, object)
}
