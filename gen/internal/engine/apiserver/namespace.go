package apiserver

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/docproof/docproof/gen/internal/engine"
)

// Terminating is the error for a new object in a namespace that is being deleted. It follows the NamespaceLifecycle plugin.
func Terminating(resource schema.GroupResource, object metav1.Object) error {
	namespace := object.GetNamespace()
	err := apierrors.NewForbidden(resource, cmp.Or(object.GetName(), object.GetGenerateName()),
		fmt.Errorf("unable to create new content in namespace %s because it is being terminated", namespace))
	err.ErrStatus.Details.Causes = []metav1.StatusCause{{
		Type: corev1.NamespaceTerminatingCause, Message: fmt.Sprintf("namespace %s is being terminated", namespace), Field: "metadata.namespace",
	}}
	return err
}

// SystemNamespaces are those that every cluster has.
var SystemNamespaces = []string{metav1.NamespaceDefault, corev1.NamespaceNodeLease, metav1.NamespacePublic, metav1.NamespaceSystem}

// KarmadaNamespaces are those that Karmada's installers add, on the control plane and on its members.
var KarmadaNamespaces = []string{"karmada-cluster", "karmada-system"}

// NewNamespace returns a namespace as a server stores it.
func NewNamespace(name string) *corev1.Namespace {
	return &corev1.Namespace{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelMetadataName: name}},
		Spec:       corev1.NamespaceSpec{Finalizers: []corev1.FinalizerName{corev1.FinalizerKubernetes}},
		Status:     corev1.NamespaceStatus{Phase: corev1.NamespaceActive},
	}
}

// Preinstalled returns the objects that a cluster puts in a namespace by itself.
func Preinstalled(namespace string) []runtime.Object {
	typed := func(kind string) metav1.TypeMeta { return metav1.TypeMeta{APIVersion: "v1", Kind: kind} }
	named := func(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: namespace, Name: name} }
	objects := []runtime.Object{
		&corev1.ServiceAccount{TypeMeta: typed("ServiceAccount"), ObjectMeta: named("default")},
		&corev1.ConfigMap{TypeMeta: typed("ConfigMap"), ObjectMeta: named("kube-root-ca.crt"), Data: map[string]string{"ca.crt": engine.Masked}},
	}
	if namespace != metav1.NamespaceDefault {
		return objects
	}
	service := &corev1.Service{TypeMeta: typed("Service"), ObjectMeta: named("kubernetes"), Spec: corev1.ServiceSpec{
		Type: corev1.ServiceTypeClusterIP, ClusterIP: "10.96.0.1", ClusterIPs: []string{"10.96.0.1"}, SessionAffinity: corev1.ServiceAffinityNone,
		IPFamilies: []corev1.IPFamily{corev1.IPv4Protocol}, IPFamilyPolicy: new(corev1.IPFamilyPolicySingleStack),
		Ports: []corev1.ServicePort{{Name: "https", Port: 443, TargetPort: intstr.FromInt32(6443), Protocol: corev1.ProtocolTCP}},
	}}
	service.Labels = map[string]string{"component": "apiserver", "provider": "kubernetes"}
	return append(objects, service)
}

// IsPreinstalled reports whether an object is one of those.
func IsPreinstalled(object engine.Ref) bool {
	return object.APIVersion == "v1" && slices.Contains([]string{"ServiceAccount/default", "ConfigMap/kube-root-ca.crt", "Service/kubernetes"}, object.String())
}
