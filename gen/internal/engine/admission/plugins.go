package admission

import (
	"slices"

	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/namespace/lifecycle"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/admission/plugin/resourcequota"
	"k8s.io/kubernetes/plugin/pkg/admission/certificates/subjectrestriction"
	"k8s.io/kubernetes/plugin/pkg/admission/defaulttolerationseconds"
	"k8s.io/kubernetes/plugin/pkg/admission/limitranger"
	"k8s.io/kubernetes/plugin/pkg/admission/network/defaultingressclass"
	"k8s.io/kubernetes/plugin/pkg/admission/podtopologylabels"
	"k8s.io/kubernetes/plugin/pkg/admission/priority"
	"k8s.io/kubernetes/plugin/pkg/admission/runtimeclass"
	"k8s.io/kubernetes/plugin/pkg/admission/security/podsecurity"
	"k8s.io/kubernetes/plugin/pkg/admission/serviceaccount"
	"k8s.io/kubernetes/plugin/pkg/admission/storage/persistentvolume/resize"
	"k8s.io/kubernetes/plugin/pkg/admission/storage/storageclass/setdefault"
	"k8s.io/kubernetes/plugin/pkg/admission/storage/storageobjectinuseprotection"

	"github.com/docproof/docproof/gen/internal/engine"
)

// plugin is one of kube-apiserver's default admission plugins, and what becomes of it here.
// One of register, validate, unsupported and noEffect says that.
type plugin struct {
	name string
	// kinds are those that it acts on. None means all.
	kinds []string
	// reads are the kinds of stored object that it looks up, and idle is set if it does nothing without one.
	reads []string
	idle  bool
	// notInKarmada is set if it does nothing in a Karmada control plane.
	notInKarmada bool

	// register is upstream's plugin, run as it is. If prepare is set, it is run only if that returns true.
	register func(*admission.Plugins)
	prepare  func(*chain) bool
	// validate stands in for a plugin that needs running informers or workers. It calls that plugin's own check.
	validate func(*chain)
	// unsupported names what the plugin would do to the object and cannot be done here, or returns "".
	unsupported func(*chain) string
	// mutates is set if what is unsupported comes before validation.
	mutates bool
	// noEffect is why the plugin cannot change a result.
	noEffect string
}

const claimKind = "PersistentVolumeClaim"

var (
	podKinds     = []string{"Pod"}
	podSpecKinds = []string{"Pod", "PodTemplate", "ReplicationController", "ReplicaSet", "Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob"}
)

// defaultPlugins is in the server's order. Tests compare it with upstream's list and with content/contributing/admission.md.
var defaultPlugins = []plugin{
	{name: lifecycle.PluginName, kinds: []string{"Namespace"}, register: lifecycle.Register, prepare: (*chain).isDelete},
	{name: limitranger.PluginName, kinds: []string{"Pod", claimKind}, reads: []string{"LimitRange"}, idle: true,
		register: limitranger.Register, prepare: (*chain).prepareLimitRanges},
	{name: serviceaccount.PluginName, kinds: podKinds, reads: []string{"ServiceAccount"}, notInKarmada: true,
		register: serviceaccount.Register, prepare: (*chain).prepareServiceAccount},
	{name: "TaintNodesByCondition", noEffect: "the node lifecycle controller lifts its taint as soon as the node is ready"},
	{name: podsecurity.PluginName, kinds: append([]string{"Namespace"}, podSpecKinds...), reads: []string{"Namespace"},
		register: podsecurity.Register, prepare: (*chain).hasPodSecurityLabels},
	{name: priority.PluginName, kinds: []string{"Pod", "PriorityClass"}, reads: []string{"PriorityClass"},
		register: priority.Register, prepare: (*chain).preparePriority},
	{name: defaulttolerationseconds.PluginName, kinds: podKinds, register: defaulttolerationseconds.Register},
	{name: setdefault.PluginName, kinds: []string{claimKind}, reads: []string{"StorageClass"}, idle: true,
		register: setdefault.Register, prepare: (*chain).prepareDefaultClass},
	{name: storageobjectinuseprotection.PluginName, kinds: []string{"PersistentVolume", claimKind, "VolumeAttributesClass"}, notInKarmada: true,
		register: storageobjectinuseprotection.Register},
	{name: resize.PluginName, kinds: []string{claimKind}, reads: []string{"StorageClass"}, register: resize.Register, prepare: (*chain).prepareResize},
	{name: runtimeclass.PluginName, kinds: podKinds, reads: []string{"RuntimeClass"}, register: runtimeclass.Register, prepare: (*chain).prepareRuntimeClass},
	{name: "CertificateApproval", noEffect: "it guards a subresource that no example writes"},
	{name: "CertificateSigning", noEffect: "it guards a subresource that no example writes"},
	{name: "ClusterTrustBundleAttest", noEffect: "it checks a permission, and an administrator has them all"},
	{name: subjectrestriction.PluginName, kinds: []string{"CertificateSigningRequest"}, register: subjectrestriction.Register},
	{name: defaultingressclass.PluginName, kinds: []string{"Ingress"}, reads: []string{"IngressClass"}, idle: true,
		register: defaultingressclass.Register, prepare: (*chain).prepareDefaultClass},
	{name: podtopologylabels.PluginName, kinds: podKinds, reads: []string{"Node"}, idle: true,
		register: podtopologylabels.Register, prepare: (*chain).prepareNode},
	{name: "NodeDeclaredFeatureValidator", noEffect: "its feature gate is off"},
	{name: "MutatingAdmissionPolicy", reads: []string{"MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding"}, idle: true,
		unsupported: (*chain).matchingMutatingPolicy, mutates: true},
	{name: "MutatingAdmissionWebhook", reads: []string{"MutatingWebhookConfiguration"}, idle: true,
		unsupported: matchingWebhook("MutatingWebhookConfiguration"), mutates: true},
	{name: validating.PluginName, reads: []string{"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"}, idle: true,
		validate: (*chain).validatePolicies},
	{name: "ValidatingAdmissionWebhook", reads: []string{"ValidatingWebhookConfiguration"}, idle: true,
		unsupported: matchingWebhook("ValidatingWebhookConfiguration")},
	// Karmada's kube-controller-manager runs no quota controller, and a quota with no status limits nothing.
	{name: resourcequota.PluginName, reads: []string{"ResourceQuota"}, idle: true, notInKarmada: true, validate: (*chain).validateQuotas},
}

func (p *plugin) actsOn(s *Server, kind string) bool {
	return p.noEffect == "" && (!p.notInKarmada || !s.karmada) && (p.kinds == nil || slices.Contains(p.kinds, kind))
}

func (p *plugin) hasInput(s *Server) bool {
	return len(p.reads) > 0 && slices.ContainsFunc(s.stored, func(object engine.Object) bool {
		return slices.Contains(p.reads, object.Kind) && object.AffectsAdmission()
	})
}

// Reads reports whether the stored objects could change the server's answer for an object.
func (s *Server) Reads(object engine.Ref) bool {
	// Karmada's webhooks read competing customizations, and federated quotas.
	if group := object.Group(); group == "config.karmada.io" || group == "work.karmada.io" {
		return true
	}
	return slices.ContainsFunc(s.plugins, func(p plugin) bool { return p.actsOn(s, object.Kind) && p.hasInput(s) })
}
