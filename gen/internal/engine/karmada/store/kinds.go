package store

import (
	"encoding/json"
	"fmt"
	"reflect"

	appsv1alpha1 "github.com/karmada-io/karmada/pkg/apis/apps/v1alpha1"
	autoscalingv1alpha1 "github.com/karmada-io/karmada/pkg/apis/autoscaling/v1alpha1"
	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	configv1alpha1 "github.com/karmada-io/karmada/pkg/apis/config/v1alpha1"
	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	remedyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/remedy/v1alpha1"
	workv1alpha1 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// versions maps the package of each type that controllers ask for to its API.
var versions = map[string]schema.GroupVersion{
	reflect.TypeFor[appsv1alpha1.WorkloadRebalancer]().PkgPath():                 schema.GroupVersion(appsv1alpha1.GroupVersion),
	reflect.TypeFor[autoscalingv1alpha1.FederatedHPA]().PkgPath():                schema.GroupVersion(autoscalingv1alpha1.GroupVersion),
	reflect.TypeFor[clusterv1alpha1.Cluster]().PkgPath():                         schema.GroupVersion(clusterv1alpha1.GroupVersion),
	reflect.TypeFor[configv1alpha1.ResourceInterpreterCustomization]().PkgPath(): schema.GroupVersion(configv1alpha1.GroupVersion),
	reflect.TypeFor[policyv1alpha1.PropagationPolicy]().PkgPath():                schema.GroupVersion(policyv1alpha1.GroupVersion),
	reflect.TypeFor[remedyv1alpha1.Remedy]().PkgPath():                           schema.GroupVersion(remedyv1alpha1.GroupVersion),
	reflect.TypeFor[workv1alpha1.Work]().PkgPath():                               schema.GroupVersion(workv1alpha1.GroupVersion),
	reflect.TypeFor[workv1alpha2.ResourceBinding]().PkgPath():                    schema.GroupVersion(workv1alpha2.GroupVersion),
	reflect.TypeFor[corev1.Namespace]().PkgPath():                                corev1.SchemeGroupVersion,
	reflect.TypeFor[schedulingv1.PriorityClass]().PkgPath():                      schedulingv1.SchemeGroupVersion,
}

// typed holds the kinds that Decode gives as structs. Every other is unstructured, as the detector sees it.
var typed = byKind(
	&appsv1alpha1.WorkloadRebalancer{},
	&autoscalingv1alpha1.CronFederatedHPA{},
	&autoscalingv1alpha1.FederatedHPA{},
	&clusterv1alpha1.Cluster{},
	&configv1alpha1.ResourceInterpreterCustomization{},
	&configv1alpha1.ResourceInterpreterWebhookConfiguration{},
	&policyv1alpha1.ClusterOverridePolicy{},
	&policyv1alpha1.ClusterPropagationPolicy{},
	&policyv1alpha1.ClusterTaintPolicy{},
	&policyv1alpha1.FederatedResourceQuota{},
	&policyv1alpha1.OverridePolicy{},
	&policyv1alpha1.PropagationPolicy{},
	&remedyv1alpha1.Remedy{},
	&workv1alpha1.Work{},
	&workv1alpha2.ClusterResourceBinding{},
	&workv1alpha2.ResourceBinding{},
)

func byKind(examples ...client.Object) map[schema.GroupKind]client.Object {
	kinds := map[schema.GroupKind]client.Object{}
	for _, example := range examples {
		kinds[KeyOf(example).GroupKind] = example
	}
	return kinds
}

func kindOfType(pointer reflect.Type) schema.GroupVersionKind {
	version, known := versions[pointer.Elem().PkgPath()]
	if !known {
		panic(fmt.Sprintf("the store does not know the type %s", pointer))
	}
	return version.WithKind(pointer.Elem().Name())
}

// Unstructured returns a copy of an object, with its apiVersion and kind.
func Unstructured(object runtime.Object) (*unstructured.Unstructured, error) {
	if untyped, ok := object.(*unstructured.Unstructured); ok {
		return untyped.DeepCopy(), nil
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	copied := &unstructured.Unstructured{Object: content}
	copied.SetGroupVersionKind(kindOfType(reflect.TypeOf(object)))
	return copied, err
}

// KeyOf returns an object's key.
func KeyOf(object client.Object) Key {
	key := Key{ObjectKey: client.ObjectKeyFromObject(object)}
	if untyped, ok := object.(*unstructured.Unstructured); ok {
		key.GroupKind = untyped.GroupVersionKind().GroupKind()
	} else {
		key.GroupKind = kindOfType(reflect.TypeOf(object)).GroupKind()
	}
	return key
}

// Decode reads an admitted object into the form in which its kind is stored.
func Decode(kind schema.GroupKind, data []byte) (client.Object, error) {
	example, isTyped := typed[kind]
	if !isTyped {
		object := &unstructured.Unstructured{}
		return object, object.UnmarshalJSON(data)
	}
	object := Copy(example)
	return object, json.Unmarshal(data, object)
}
