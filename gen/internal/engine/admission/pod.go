package admission

import (
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/client-go/informers"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/plugin/pkg/admission/defaulttolerationseconds"
	"k8s.io/kubernetes/plugin/pkg/admission/priority"
)

// classlessPriority is the Priority plugin of a server that holds no PriorityClass.
var classlessPriority = sync.OnceValue(func() *priority.Plugin {
	plugin := priority.NewPlugin()
	plugin.SetExternalKubeInformerFactory(informers.NewSharedInformerFactory(nil, 0)) // never started
	return plugin
})

// applyPodPlugins runs the server's default admission plugins as far as they need no other objects.
func (r *request) applyPodPlugins(pod *core.Pod, old runtime.Object) {
	operation := admission.Create
	if old != nil {
		operation = admission.Update
	}
	attributes := admission.NewAttributesRecord(pod, old, r.gvk, pod.Namespace, pod.Name,
		r.gvk.GroupVersion().WithResource(r.kind.Plural), "", operation, nil, false, administrator())

	// A pod that speaks of priority depends on classes that the page need not show.
	if spec := pod.Spec; old != nil || spec.PriorityClassName == "" && spec.Priority == nil && spec.PreemptionPolicy == nil {
		r.reject(classlessPriority().Admit(r.context(), attributes, nil))
	}
	tolerations := defaulttolerationseconds.NewDefaultTolerationSeconds()
	tolerations.InspectFeatureGates(nil)
	r.reject(tolerations.Admit(r.context(), attributes, nil))
}
