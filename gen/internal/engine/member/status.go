package member

import (
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
)

// address is that of every pod and load balancer. The range is reserved for documentation.
const address = "192.0.2.1"

// started is when every pod and Job starts.
var started = metav1.Date(2001, time.February, 3, 4, 5, 6, 0, time.UTC)

// ReportsStatus reports whether Karmada can judge the health of a kind's objects on a member.
// It cannot for a third party's kind, whose controller does not run.
func ReportsStatus(kind schema.GroupKind) bool {
	return scheme.Scheme.IsGroupRegistered(kind.Group) || kind.Group == "apiextensions.k8s.io"
}

// statusOf returns what an object's controller would report, or nil if the status stays as admitted.
func statusOf(object *unstructured.Unstructured, w workload) map[string]any {
	wanted, pods, running, ready := int32(w.wanted), int32(w.pods), int32(w.running), int32(w.ready)
	generation := object.GetGeneration()
	switch keyOf(object).GroupKind {
	case deploymentKind:
		return toMap(&appsv1.DeploymentStatus{
			ObservedGeneration: generation, Replicas: pods, UpdatedReplicas: pods,
			ReadyReplicas: ready, AvailableReplicas: ready, UnavailableReplicas: wanted - ready,
		})
	case replicaSetKind, controllerKind:
		return toMap(&appsv1.ReplicaSetStatus{
			ObservedGeneration: generation, Replicas: pods, FullyLabeledReplicas: pods, ReadyReplicas: ready, AvailableReplicas: ready,
		})
	case statefulSetKind:
		return toMap(&appsv1.StatefulSetStatus{
			ObservedGeneration: generation, Replicas: pods, CurrentReplicas: pods, UpdatedReplicas: pods,
			ReadyReplicas: ready, AvailableReplicas: ready,
		})
	case daemonSetKind:
		return toMap(&appsv1.DaemonSetStatus{
			ObservedGeneration: generation, DesiredNumberScheduled: wanted, CurrentNumberScheduled: pods, UpdatedNumberScheduled: pods,
			NumberReady: ready, NumberAvailable: ready, NumberUnavailable: wanted - ready,
		})
	case jobKind:
		return toMap(&batchv1.JobStatus{StartTime: &started, Active: pods, Ready: &ready})
	case podKind:
		if w.template != nil {
			return toMap(podStatus(&w.template.Spec, running > 0, ready > 0))
		}
	case claimKind:
		return toMap(&corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimBound})
	case ingressKind:
		return toMap(&networkingv1.IngressStatus{LoadBalancer: networkingv1.IngressLoadBalancerStatus{Ingress: []networkingv1.IngressLoadBalancerIngress{{IP: address}}}})
	case serviceKind:
		if kind, _, _ := unstructured.NestedString(object.Object, "spec", "type"); kind == string(corev1.ServiceTypeLoadBalancer) {
			return toMap(&corev1.ServiceStatus{LoadBalancer: corev1.LoadBalancerStatus{
				Ingress: []corev1.LoadBalancerIngress{{IP: address, IPMode: new(corev1.LoadBalancerIPModeVIP)}},
			}})
		}
	}
	return nil
}

func podStatus(spec *corev1.PodSpec, running, ready bool) *corev1.PodStatus {
	if !running {
		return &corev1.PodStatus{Phase: corev1.PodPending, Conditions: []corev1.PodCondition{
			{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable},
		}}
	}
	readiness := corev1.ConditionFalse
	if ready {
		readiness = corev1.ConditionTrue
	}
	status := &corev1.PodStatus{
		Phase: corev1.PodRunning, PodIP: address, PodIPs: []corev1.PodIP{{IP: address}}, StartTime: &started,
		Conditions: []corev1.PodCondition{{Type: corev1.PodInitialized, Status: corev1.ConditionTrue}, {Type: corev1.PodReady, Status: readiness}},
	}
	runningContainer := func(container corev1.Container) corev1.ContainerStatus {
		return corev1.ContainerStatus{
			Name: container.Name, Image: container.Image, Ready: ready, Started: new(true),
			State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: started}},
		}
	}
	for _, container := range spec.InitContainers {
		reported := runningContainer(container)
		if container.RestartPolicy == nil || *container.RestartPolicy != corev1.ContainerRestartPolicyAlways {
			reported.State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Reason: "Completed"}}
		}
		status.InitContainerStatuses = append(status.InitContainerStatuses, reported)
	}
	for _, container := range spec.Containers {
		status.ContainerStatuses = append(status.ContainerStatuses, runningContainer(container))
	}
	return status
}

func toMap(typed any) map[string]any {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	if err != nil {
		panic("member: an API type has no JSON form: " + err.Error())
	}
	return content
}
