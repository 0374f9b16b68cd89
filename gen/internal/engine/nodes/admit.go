package nodes

import (
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"k8s.io/kubernetes/pkg/apis/core"
	_ "k8s.io/kubernetes/pkg/apis/core/install" // for converting pods
	"k8s.io/kubernetes/plugin/pkg/admission/limitranger"
	"k8s.io/kubernetes/plugin/pkg/admission/priority"
	"k8s.io/kubernetes/plugin/pkg/admission/runtimeclass"

	"github.com/docproof/docproof/gen/internal/engine"
)

// create posts a pod that a controller made, and returns it as the server stores it.
func (c *controllers) create(pod *corev1.Pod, owner *engine.Ref) (*corev1.Pod, error) {
	if err := c.work.spend(admissionCost); err != nil {
		return nil, err
	}
	pod.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}
	pod.Namespace = owner.Namespace
	data, err := json.Marshal(pod)
	if err != nil {
		return nil, err
	}
	ref := engine.Ref{APIVersion: "v1", Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name}
	admitted := c.server.Create(engine.Object{Ref: ref, JSON: data})
	for _, fault := range admitted.Faults {
		if fault.Kind.Refuses() {
			return nil, podsRejected(owner, fault.Message)
		}
	}
	c.created++
	stored, err := decode(admitted.Stored, types.UID(fmt.Sprintf("pod-%d", c.created)))
	if err != nil {
		return nil, err
	}
	return stored.(*corev1.Pod), nil
}

func podsRejected(owner *engine.Ref, reason string) error {
	return problemf(engine.BadRequest, owner, "", "the API server would refuse the pods of %s: %s", owner, reason)
}

// applyClusterRules runs those of the server's default admission plugins that read other objects and
// bear on scheduling, in the server's order.
func (c *cluster) applyClusterRules(ctx context.Context, pod *corev1.Pod, owner *engine.Ref) (*corev1.Pod, error) {
	limits, err := limitranger.NewLimitRanger(nil)
	if err != nil {
		return nil, err
	}
	priorities, runtimes := priority.NewPlugin(), runtimeclass.NewRuntimeClass()
	limits.SetExternalKubeClientSet(c.client)
	limits.SetExternalKubeInformerFactory(c.informers)
	priorities.SetExternalKubeInformerFactory(c.informers)
	runtimes.SetExternalKubeClientSet(c.client)
	runtimes.SetExternalKubeInformerFactory(c.informers)
	for _, handler := range []*admission.Handler{limits.Handler, priorities.Handler, runtimes.Handler} {
		handler.SetReadyFunc(func() bool { return true })
	}
	chain := admission.NewChainHandler(limits, priorities, runtimes)

	internal := &core.Pod{}
	if err := legacyscheme.Scheme.Convert(pod, internal, nil); err != nil {
		return nil, err
	}
	if spec := &internal.Spec; spec.PriorityClassName == "" && spec.Priority != nil && *spec.Priority == 0 {
		// Admission knows of no default class, and this cluster may have one.
		spec.Priority, spec.PreemptionPolicy = nil, nil
	}
	request := admission.NewAttributesRecord(internal, nil, corev1.SchemeGroupVersion.WithKind("Pod"), pod.Namespace, pod.Name,
		corev1.SchemeGroupVersion.WithResource("pods"), "", admission.Create, &metav1.CreateOptions{}, false, nil)
	if err := chain.Admit(ctx, request, nil); err != nil {
		return nil, podsRejected(owner, err.Error())
	}
	if err := chain.Validate(ctx, request, nil); err != nil {
		return nil, podsRejected(owner, err.Error())
	}
	admitted := &corev1.Pod{}
	return admitted, legacyscheme.Scheme.Convert(internal, admitted, nil)
}
