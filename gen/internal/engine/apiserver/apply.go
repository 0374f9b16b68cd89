package apiserver

import (
	"cmp"
	"errors"
	"net/http"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured/unstructuredscheme"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/engine"
)

// Managers holds the managed fields of a server's objects, as far as its own clients have written them. Entries are
// replaced and never changed, so a shallow copy is a fork.
type Managers map[engine.Ref][]metav1.ManagedFieldsEntry

func identityOf(object *unstructured.Unstructured) engine.Ref {
	ref := RefOf(object)
	ref.APIVersion = ref.Group()
	return ref
}

var builtInSchemas = sync.OnceValue(func() managedfields.TypeConverter { return applyconfigurations.NewTypeConverter(scheme.Scheme) })

// fieldManager is upstream's. For a custom resource it goes by the object's own shape, in which every list is atomic.
func fieldManager(call *Call) (*managedfields.FieldManager, error) {
	kind, schemas := call.kind(), managedfields.NewDeducedTypeConverter()
	if scheme.Scheme.Recognizes(kind) {
		schemas = builtInSchemas()
	}
	return managedfields.NewDefaultCRDFieldManager(schemas, sameVersion{}, unstructuredscheme.NewUnstructuredDefaulter(),
		unstructuredscheme.NewUnstructuredCreator(), kind, kind.GroupVersion(), call.Subresource, nil)
}

// sameVersion converts nothing: a call's objects are all in its version.
type sameVersion struct{ runtime.ObjectConvertor }

func (sameVersion) ConvertToVersion(in runtime.Object, _ runtime.GroupVersioner) (runtime.Object, error) {
	return in, nil
}

// before returns an object with its managed fields, or an empty one in place of nil.
func (m Managers) before(call *Call, old *unstructured.Unstructured) *unstructured.Unstructured {
	if old == nil {
		empty := &unstructured.Unstructured{}
		empty.SetGroupVersionKind(call.kind())
		return empty
	}
	return m.shownIn(old)
}

// shownIn returns a copy of an object with its managed fields. kubectl reads and patches them to hand the fields of
// earlier client-side applies over to a server-side one.
func (m Managers) shownIn(object *unstructured.Unstructured) *unstructured.Unstructured {
	return withManagedFields(object, m[identityOf(object)])
}

func withManagedFields(object *unstructured.Unstructured, entries []metav1.ManagedFieldsEntry) *unstructured.Unstructured {
	object = object.DeepCopy()
	object.SetManagedFields(entries)
	return object
}

// noteUpdate goes by the managed fields that the client has sent, if it has sent any.
func (m Managers) noteUpdate(call *Call, old, stored *unstructured.Unstructured, sent []metav1.ManagedFieldsEntry) {
	manager, err := fieldManager(call)
	if err != nil {
		return
	}
	// kubectl scale names no manager, and a server then goes by the client's name.
	updated := manager.UpdateNoErrors(m.before(call, old), withManagedFields(stored, sent), cmp.Or(call.query("fieldManager"), "kubectl"))
	entries := updated.(*unstructured.Unstructured).GetManagedFields()
	for i := range entries {
		entries[i].Time = nil
	}
	m[identityOf(stored)] = entries
}

// apply is server-side apply.
func (s *Server) apply(call *Call) (*unstructured.Unstructured, error) {
	if s.Managers == nil {
		return nil, errors.New("this server does not follow managed fields")
	}
	data, err := yaml.YAMLToJSON(call.body)
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	applied, err := call.sent(data)
	if err != nil {
		return nil, err
	}
	old, err := s.get(call)
	if err != nil && !apierrors.IsNotFound(err) {
		return nil, err
	}
	manager, err := fieldManager(call)
	if err != nil {
		return nil, err
	}
	merged, err := manager.Apply(s.Managers.before(call, old), applied, call.query("fieldManager"), call.query("force") == "true")
	if apierrors.IsConflict(err) {
		return nil, err
	}
	if err != nil {
		return nil, &apierrors.StatusError{ErrStatus: metav1.Status{Code: http.StatusInternalServerError, Message: err.Error()}}
	}
	object := merged.(*unstructured.Unstructured)
	entries := object.GetManagedFields()
	object.SetManagedFields(nil)
	stored, err := s.write(call, old, object)
	if err != nil || call.options().DryRun {
		return stored, err
	}
	s.Managers[identityOf(stored)] = entries
	return s.Managers.shownIn(stored), nil
}
