package apiserver

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"k8s.io/kubernetes/pkg/apis/batch"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/pkg/registry/batch/job"
	"k8s.io/kubernetes/pkg/registry/core/event"
	"k8s.io/kubernetes/pkg/registry/core/pod"

	"github.com/docproof/docproof/gen/internal/engine/internal/viajson"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

func (s *Server) get(call *Call) (*unstructured.Unstructured, error) {
	object, err := s.Storage.Get(call.kind(), call.Namespace, call.Name)
	if apierrors.IsNotFound(err) {
		return nil, apierrors.NewNotFound(call.Resource.GroupResource(), call.Name)
	}
	if err != nil {
		return nil, err
	}
	return inVersion(call, object)
}

func (s *Server) list(call *Call) (selected []*unstructured.Unstructured, err error) {
	byLabels, err := labels.Parse(call.query("labelSelector"))
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	byFields, err := fieldSelector(call)
	if err != nil {
		return nil, err
	}
	call.Selected = !byLabels.Empty() || !byFields.Empty()
	stored, err := s.Storage.List(call.kind(), call.Namespace)
	if err != nil {
		return nil, err
	}
	for _, object := range stored {
		if !byLabels.Matches(labels.Set(object.GetLabels())) || !byFields.Matches(fieldsOf(object, byFields)) {
			continue
		}
		converted, err := inVersion(call, object)
		if err != nil {
			return nil, err
		}
		selected = append(selected, converted)
	}
	// A server lists in the order of its keys.
	slices.SortFunc(selected, func(a, b *unstructured.Unstructured) int {
		return cmp.Compare(a.GetNamespace()+"/"+a.GetName(), b.GetNamespace()+"/"+b.GetName())
	})
	return selected, nil
}

// fieldSelector refuses the fields that the kind cannot be selected by.
func fieldSelector(call *Call) (fields.Selector, error) {
	selector, err := fields.ParseSelector(call.query("fieldSelector"))
	if err == nil {
		selector, err = selector.Transform(func(field, value string) (string, string, error) {
			for _, selectable := range call.Resource.customVersion(call.Version).SelectableFields {
				if selectable.JSONPath == "."+field {
					return field, value, nil
				}
			}
			return legacyscheme.Scheme.ConvertFieldLabel(call.kind(), field, value)
		})
	}
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	return selector, nil
}

// fieldsOf returns the values that a selector asks for. Few kinds have fields that are not named for their path.
func fieldsOf(object *unstructured.Unstructured, selector fields.Selector) fields.Set {
	values := fields.Set{}
	for _, term := range selector.Requirements() {
		value, found := jsontree.Get(object.Object, strings.Split(term.Field, ".")...)
		if found {
			values[term.Field] = fmt.Sprint(value)
			continue
		}
		converted, _ := internal(legacyscheme.Scheme, object) // a kind with no Go type has only its paths
		switch typed := converted.(type) {
		case *core.Pod:
			return pod.ToSelectableFields(typed)
		case *core.Event:
			return event.ToSelectableFields(typed)
		case *batch.Job:
			return job.JobToSelectableFields(typed)
		case *core.Node:
			values["spec.unschedulable"] = fmt.Sprint(typed.Spec.Unschedulable)
		}
	}
	return values
}

// internal converts an object to the form that upstream's printers and selectors take.
func internal(types *runtime.Scheme, object *unstructured.Unstructured) (runtime.Object, error) {
	versioned, err := types.New(object.GroupVersionKind())
	if err != nil {
		return nil, err
	}
	if err := viajson.FromMap(object.Object, versioned); err != nil {
		return nil, err
	}
	types.Default(versioned)
	return types.UnsafeConvertToVersion(versioned, runtime.InternalGroupVersioner)
}

// inVersion converts a stored object to the version that is asked for.
func inVersion(call *Call, object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	wanted := call.kind()
	if object.GroupVersionKind() == wanted {
		return object, nil
	}
	if !legacyscheme.Scheme.Recognizes(wanted) {
		return nil, fmt.Errorf("%s is stored as %s, and its CRD may convert it to %s", RefOf(object), object.GetAPIVersion(), call.Version)
	}
	hub, err := internal(legacyscheme.Scheme, object)
	if err != nil {
		return nil, err
	}
	converted, err := legacyscheme.Scheme.ConvertToVersion(hub, wanted.GroupVersion())
	if err != nil {
		return nil, err
	}
	content, err := viajson.ToMap(converted)
	return &unstructured.Unstructured{Object: content}, err
}
