package member

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	podsecurity "k8s.io/pod-security-admission/api"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Doubts has the workloads whose pods a real cluster may not run as this one reports. Their pods do not
// all fit, need an object that is absent, or would meet an admission rule or an autoscaler, which are not applied to them here.
func (c *counting) Doubts() (doubts apiserver.Doubts) {
	entries := c.snapshot()
	for _, e := range entries {
		w, ref := e.workload, apiserver.RefOf(e.object)
		if w.template == nil {
			continue
		}
		if w.running < w.pods || c.lacksDependency(ref.Namespace, w) || slices.ContainsFunc(entries, func(other *entry) bool { return governs(other, ref) }) {
			doubts.Running = append(doubts.Running, ref)
		}
	}
	return doubts
}

func (c *counting) lacksDependency(namespace string, w workload) (lacks bool) {
	need := func(kind string) podutil.Visitor {
		return func(name string) bool {
			lacks = lacks || c.entry(key{schema.GroupKind{Kind: kind}, namespace, name}) == nil
			return true
		}
	}
	pod := &corev1.Pod{Spec: w.template.Spec}
	podutil.VisitPodConfigmapNames(pod, need("ConfigMap"))
	podutil.VisitPodSecretNames(pod, need("Secret"))
	if account := pod.Spec.ServiceAccountName; account != "" && account != "default" {
		need("ServiceAccount")(account)
	}
	for _, volume := range pod.Spec.Volumes {
		if volume.PersistentVolumeClaim != nil {
			need(claimKind.Kind)(volume.PersistentVolumeClaim.ClaimName)
		}
	}
	return lacks
}

// governs reports whether an object has a say in which of a workload's pods exist.
func governs(e *entry, workload engine.Ref) bool {
	switch k := keyOf(e.object); {
	case k.GroupKind == namespaceKind:
		return k.name == workload.Namespace && e.object.GetLabels()[podsecurity.EnforceLevelLabel] != ""
	case k.Group == "admissionregistration.k8s.io":
		return !strings.HasSuffix(k.Kind, "Policy") // a policy acts through its binding
	case k.namespace != workload.Namespace:
		return false
	case k.Kind == "HorizontalPodAutoscaler":
		return jsontree.At[string](e.object.Object, "spec", "scaleTargetRef", "name") == workload.Name
	default:
		return k.Group == "" && (k.Kind == "ResourceQuota" || k.Kind == "LimitRange")
	}
}
