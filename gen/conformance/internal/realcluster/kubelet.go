package realcluster

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"github.com/docproof/docproof/gen/internal/engine"
)

// This file stands in for the kubelets. It shares no code with the one of docproof's own cluster.

// registerNodes has the nodes among the objects join, or one node if there are none.
func (c *cluster) registerNodes(ctx context.Context, objects []engine.Object) error {
	nodes := slices.DeleteFunc(slices.Clone(objects), func(object engine.Object) bool { return !object.IsNode() })
	if len(nodes) == 0 {
		nodes = []engine.Object{{JSON: []byte(`{"metadata": {"name": "only-node"}}`)}}
	}
	for _, object := range nodes {
		node := &corev1.Node{}
		if err := json.Unmarshal(object.JSON, node); err != nil {
			return err
		}
		labels := map[string]string{corev1.LabelHostname: node.Name, corev1.LabelOSStable: "linux"}
		maps.Copy(labels, node.Labels)
		size := corev1.ResourceList{
			corev1.ResourceCPU: resource.MustParse("8"), corev1.ResourceMemory: resource.MustParse("32Gi"), corev1.ResourcePods: resource.MustParse("110"),
		}
		maps.Copy(size, node.Status.Allocatable)
		node.Labels, node.Status.Allocatable, node.Status.Capacity = labels, size, size
		node.Status.NodeInfo.KubeletVersion = c.folder.Versions.Kubernetes
		if len(node.Status.Conditions) == 0 {
			node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue, LastHeartbeatTime: metav1.Now()}}
		}
		if _, err := c.client.CoreV1().Nodes().Create(ctx, node, metav1.CreateOptions{}); err != nil {
			return err
		}
	}
	return nil
}

// boundPods returns the pods that have a node.
func (c *cluster) boundPods(ctx context.Context) ([]corev1.Pod, error) {
	pods, err := c.client.CoreV1().Pods("").List(ctx, metav1.ListOptions{FieldSelector: "spec.nodeName!="})
	if err != nil {
		return nil, err
	}
	return pods.Items, nil
}

func (c *cluster) placements(ctx context.Context) (placed []engine.PodOnNode, err error) {
	pods, err := c.boundPods(ctx)
	for _, pod := range pods {
		placed = append(placed, engine.PodOnNode{Pod: pod.Name, Node: pod.Spec.NodeName})
	}
	return placed, err
}

// runKubelets takes each pod one stage further, and reports whether any had one to go. Every container starts and
// works. That of a Job then ends, and any other ends when it is told to.
func (c *cluster) runKubelets(ctx context.Context) (acted bool, err error) {
	pods, err := c.boundPods(ctx)
	if err != nil {
		return false, err
	}
	for _, pod := range pods {
		client, owner := c.client.CoreV1().Pods(pod.Namespace), metav1.GetControllerOf(&pod)
		ended, deleted := podutil.IsPodTerminal(&pod), pod.DeletionTimestamp != nil
		switch {
		case ended && deleted && *pod.DeletionGracePeriodSeconds > 0:
			err = client.Delete(ctx, pod.Name, metav1.DeleteOptions{GracePeriodSeconds: new(int64(0)), Preconditions: metav1.NewUIDPreconditions(string(pod.UID))})
		case ended:
			continue
		case deleted, pod.Status.Phase == corev1.PodRunning && owner != nil && owner.Kind == "Job":
			_, err = client.UpdateStatus(ctx, c.inPhase(pod, corev1.PodSucceeded), metav1.UpdateOptions{})
		case pod.Status.Phase == corev1.PodPending:
			_, err = client.UpdateStatus(ctx, c.inPhase(pod, corev1.PodRunning), metav1.UpdateOptions{})
		default:
			continue
		}
		// After a conflict the next pass tries again.
		if err != nil && !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) {
			return false, err
		}
		acted = true
	}
	return acted, nil
}

func (c *cluster) inPhase(pod corev1.Pod, phase corev1.PodPhase) *corev1.Pod {
	now, running, status := metav1.Now(), phase == corev1.PodRunning, &pod.Status
	status.Phase = phase
	if status.StartTime == nil {
		c.addresses++
		status.StartTime, status.PodIP = &now, fmt.Sprintf("10.244.%d.%d", 1+c.addresses/200, 2+c.addresses%200)
	}
	ready := corev1.PodCondition{Status: corev1.ConditionTrue}
	state := corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: now}}
	completed := corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Reason: "Completed", StartedAt: *status.StartTime, FinishedAt: now}}
	if !running {
		ready, state = corev1.PodCondition{Status: corev1.ConditionFalse, Reason: "PodCompleted"}, completed
	}
	podutil.UpdatePodCondition(status, &corev1.PodCondition{Type: corev1.PodReadyToStartContainers, Status: ready.Status})
	podutil.UpdatePodCondition(status, &corev1.PodCondition{Type: corev1.PodInitialized, Status: corev1.ConditionTrue})
	for _, kind := range []corev1.PodConditionType{corev1.PodReady, corev1.ContainersReady} {
		podutil.UpdatePodCondition(status, &corev1.PodCondition{Type: kind, Status: ready.Status, Reason: ready.Reason})
	}
	status.InitContainerStatuses, status.ContainerStatuses = nil, nil
	for _, container := range pod.Spec.InitContainers {
		reported := corev1.ContainerStatus{Name: container.Name, Image: container.Image, Ready: true, Started: new(false), State: completed}
		if podutil.IsRestartableInitContainer(&container) {
			reported.Ready, reported.Started, reported.State = running, &running, state
		}
		status.InitContainerStatuses = append(status.InitContainerStatuses, reported)
	}
	for _, container := range pod.Spec.Containers {
		reported := corev1.ContainerStatus{Name: container.Name, Image: container.Image, Ready: running, Started: &running, State: state}
		status.ContainerStatuses = append(status.ContainerStatuses, reported)
	}
	return &pod
}
