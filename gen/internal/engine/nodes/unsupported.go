package nodes

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	kubescheduler "k8s.io/kubernetes/pkg/scheduler"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/utils/ptr"

	"github.com/docproof/docproof/gen/internal/engine"
)

// checkMakesNoPods refuses an object for which a controller that does not run here would make pods.
// typed is nil for a kind that is not built in.
func checkMakesNoPods(object *engine.Object, typed runtime.Object) error {
	if cron, ok := typed.(*batchv1.CronJob); ok && !ptr.Deref(cron.Spec.Suspend, false) {
		return unsupportedf(&object.Ref, "spec.schedule", "whether the pods of %s take room depends on the time of day", object.Ref)
	}
	if typed == nil && object.IsTemplate() && bytes.Contains(object.JSON, []byte(`"containers":[`)) {
		return unsupportedf(&object.Ref, "kind", "%s has a pod template, and its controller does not run here", object.Ref)
	}
	return nil
}

// selectsByTopology matches a selector of pods that uses the labels which PodTopologyLabels copies from a pod's node.
var selectsByTopology = regexp.MustCompile(`"key":"topology\.kubernetes\.io/(zone|region)"|"topology\.kubernetes\.io/(zone|region)":`)

// checkSupported refuses a pod whose node depends on something that the example does not hold.
func (c *cluster) checkSupported(pods *batch) error {
	owner, spec, path := pods.owner, &pods.pod.Spec, "spec.template.spec"
	if pods.isBarePod() {
		path = "spec"
	}
	if pods.isIdle() {
		return nil
	}
	if class := spec.RuntimeClassName; class != nil && !slices.ContainsFunc(all[*nodev1.RuntimeClass](c), func(shown *nodev1.RuntimeClass) bool { return shown.Name == *class }) {
		return unsupportedf(owner, path+".runtimeClassName", "RuntimeClass/%s may add overhead and a node selector to %s, and the example does not show it", *class, owner)
	}
	affinity := ptr.Deref(spec.Affinity, corev1.Affinity{})
	rules, err := json.Marshal(corev1.PodSpec{
		Affinity:                  &corev1.Affinity{PodAffinity: affinity.PodAffinity, PodAntiAffinity: affinity.PodAntiAffinity},
		TopologySpreadConstraints: spec.TopologySpreadConstraints,
	})
	switch {
	case selectsByTopology.Match(rules):
		return unsupportedf(owner, path, "%s selects pods by the zone or region labels that they get when they are bound, which docproof does not add", owner)
	case spec.NodeName != "":
	case spec.SchedulerName != corev1.DefaultSchedulerName:
		return unsupportedf(owner, path+".schedulerName", "%s asks for the scheduler %q, and only kube-scheduler's default profile runs here", owner, spec.SchedulerName)
	case len(spec.ResourceClaims) > 0:
		return unsupportedf(owner, path+".resourceClaims", "%s has resource claims, and its nodes depend on the devices that a running driver offers", owner)
	}
	return err
}

// checkQuotaIsNotShared refuses workloads that race for what is left of a quota.
func (c *controllers) checkQuotaIsNotShared(batches []*batch) error {
	for _, stopped := range c.overQuota {
		for _, other := range batches {
			if other.owner != stopped && other.owner.Namespace == stopped.Namespace && !other.isBarePod() && other.count > 0 {
				return unsupportedf(stopped, "", "a ResourceQuota has no room for all of %s and %s, and their controllers would race for it", other.owner, stopped)
			}
		}
	}
	return nil
}

// checkKubeletAccepts refuses a pod that bypasses the scheduler for a node that would not keep it.
func checkKubeletAccepts(pods *batch, node fwk.NodeInfo) error {
	var reason string
	evicts := func(taint *corev1.Taint) bool { return taint.Effect == corev1.TaintEffectNoExecute }
	if taint, found := corev1helpers.FindMatchingUntoleratedTaint(klog.Background(), node.Node().Spec.Taints, pods.pod.Spec.Tolerations, evicts, false); found {
		reason = "untolerated taint " + taint.ToString()
	}
	if failures := kubescheduler.AdmissionCheck(pods.pod, node.(*framework.NodeInfo), false); len(failures) > 0 {
		reason = failures[0].Reason
		if short := failures[0].InsufficientResource; short != nil {
			reason = short.Reason
		}
	}
	if reason == "" {
		return nil
	}
	return unsupportedf(pods.owner, "", "%s names the node %q, whose kubelet would fail the pod (%s)", pods.owner, node.Node().Name, reason)
}
