package cluster

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	"k8s.io/utils/ptr"
)

// This file is an ideal kubelet: every container starts at once and works.

func (c *Cluster) wakeKubelet(pod *corev1.Pod) {
	if c.changedPods == nil {
		c.changedPods = map[key]bool{}
	}
	c.changedPods[keyOf(pod)] = true
}

func (c *Cluster) runKubelets() {
	changed := slices.SortedFunc(maps.Keys(c.changedPods), key.compare)
	clear(c.changedPods)
	for _, k := range changed {
		pod, exists := c.find(k).(*corev1.Pod)
		if !exists || pod.Spec.NodeName == "" || podutil.IsPodTerminal(pod) {
			continue
		}
		phase := c.nextPhase(pod)
		ready := phase == corev1.PodRunning && !slices.ContainsFunc(c.failing, c.workloadOf(pod).Same)
		if phase != pod.Status.Phase || ready != podutil.IsPodReady(pod) {
			c.put(c.reported(pod, phase, ready))
		}
	}
}

// nextPhase lets only a Job's pods finish. On a member they keep running, as they do where only counts are kept.
func (c *Cluster) nextPhase(pod *corev1.Pod) corev1.PodPhase {
	owner := metav1.GetControllerOfNoCopy(pod)
	switch {
	case pod.DeletionTimestamp != nil:
		return corev1.PodFailed
	case pod.Status.Phase == corev1.PodRunning && owner != nil && owner.Kind == "Job" && !c.isMember:
		return corev1.PodSucceeded
	}
	return corev1.PodRunning
}

func (c *Cluster) reported(old *corev1.Pod, phase corev1.PodPhase, ready bool) *corev1.Pod {
	pod := clone(old)
	status := &pod.Status
	status.Phase = phase
	if status.StartTime == nil {
		c.addresses++
		status.StartTime, status.PodIP = new(c.now()), fmt.Sprintf("10.244.%d.%d", c.addresses/250, c.addresses%250+1)
		status.PodIPs = []corev1.PodIP{{IP: status.PodIP}}
	}
	status.Conditions = nil
	for _, kind := range []corev1.PodConditionType{corev1.PodReadyToStartContainers, corev1.PodInitialized, corev1.PodReady, corev1.ContainersReady, corev1.PodScheduled} {
		condition := corev1.PodCondition{Type: kind, Status: corev1.ConditionTrue, LastTransitionTime: c.now()}
		if !ready && (kind == corev1.PodReady || kind == corev1.ContainersReady) {
			condition.Status = corev1.ConditionFalse
		}
		status.Conditions = append(status.Conditions, condition)
	}
	status.InitContainerStatuses, status.ContainerStatuses = nil, nil
	for _, container := range pod.Spec.InitContainers {
		isSidecar := ptr.Deref(container.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways
		status.InitContainerStatuses = append(status.InitContainerStatuses, c.containerStatus(container, isSidecar && phase == corev1.PodRunning, ready))
	}
	for _, container := range pod.Spec.Containers {
		status.ContainerStatuses = append(status.ContainerStatuses, c.containerStatus(container, phase == corev1.PodRunning, ready))
	}
	return pod
}

func (c *Cluster) containerStatus(container corev1.Container, running, ready bool) corev1.ContainerStatus {
	status := corev1.ContainerStatus{Name: container.Name, Image: container.Image, Ready: ready, Started: &running}
	if running {
		status.State.Running = &corev1.ContainerStateRunning{StartedAt: c.now()}
	} else {
		status.State.Terminated = &corev1.ContainerStateTerminated{Reason: "Completed", StartedAt: c.now(), FinishedAt: c.now()}
	}
	return status
}
