package admission

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/apiserver/pkg/endpoints/deprecation"
	aggregatorscheme "k8s.io/kube-aggregator/pkg/apiserver/scheme"
	"k8s.io/kubernetes/pkg/api/legacyscheme"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// kubernetesMinor is the linked release of Kubernetes 1. A test ties it to go.mod.
const kubernetesMinor = 35

type scheduledForRemoval interface{ APILifecycleRemoved() (major, minor int) }

func newestFirst(a, b string) int { return version.CompareKubeAwareVersionStrings(b, a) }

// isPrerelease reports whether a version is an alpha or beta API of Kubernetes. A server has those off by default.
func isPrerelease(gv schema.GroupVersion) bool {
	return !isKarmadaGroup(gv.Group) && (strings.Contains(gv.Version, "alpha") || strings.Contains(gv.Version, "beta"))
}

// isServed reports whether a server can serve a type. A prerelease type with no removal date is older than
// such dates and long gone, but for two that were never given one.
func isServed(gvk schema.GroupVersionKind, object runtime.Object) bool {
	if !isPrerelease(gvk.GroupVersion()) || gvk.Kind == "StorageVersion" || gvk.Kind == "Workload" {
		return true
	}
	dated, ok := object.(scheduledForRemoval)
	if !ok {
		return false
	}
	_, minor := dated.APILifecycleRemoved()
	return minor > kubernetesMinor
}

// warnOfLifecycle warns of an API that is deprecated or off by default.
func (r *request) warnOfLifecycle(object runtime.Object) {
	at := jsontree.Path{"apiVersion"}
	if deprecation.IsDeprecated(object, 1, kubernetesMinor) {
		r.report(engine.Deprecated, at, deprecation.WarningMessage(object))
	} else if isPrerelease(r.gvk.GroupVersion()) {
		r.report(engine.GatedOff, at, fmt.Sprintf("%s %s is served only if the API server's --runtime-config turns it on", r.gvk.GroupVersion(), r.gvk.Kind))
	}
}

// deletedAPIs lists the removed APIs whose types upstream has deleted, with the minor release that stopped serving them.
func deletedAPIs() map[string]int {
	return map[string]int{
		"admissionregistration.k8s.io/v1alpha1 InitializerConfiguration":   14,
		"auditregistration.k8s.io/v1alpha1 AuditSink":                      19,
		"batch/v2alpha1 CronJob":                                           21,
		"discovery.k8s.io/v1alpha1 EndpointSlice":                          21,
		"extensions/v1beta1 PodSecurityPolicy":                             16,
		"extensions/v1beta1 ThirdPartyResource":                            8,
		"flowcontrol.apiserver.k8s.io/v1alpha1 FlowSchema":                 21,
		"flowcontrol.apiserver.k8s.io/v1alpha1 PriorityLevelConfiguration": 21,
		"networking.k8s.io/v1alpha1 ClusterCIDR":                           29,
		"networking.k8s.io/v1alpha1 IPAddress":                             34,
		"networking.k8s.io/v1alpha1 ServiceCIDR":                           34,
		"policy/v1beta1 PodSecurityPolicy":                                 25,
		"resource.k8s.io/v1alpha2 PodSchedulingContext":                    31,
		"resource.k8s.io/v1alpha2 ResourceClaim":                           31,
		"resource.k8s.io/v1alpha2 ResourceClaimTemplate":                   31,
		"resource.k8s.io/v1alpha2 ResourceClass":                           31,
		"resource.k8s.io/v1alpha3 DeviceClass":                             34,
		"resource.k8s.io/v1alpha3 ResourceClaim":                           34,
		"resource.k8s.io/v1alpha3 ResourceClaimTemplate":                   34,
		"resource.k8s.io/v1alpha3 ResourceSlice":                           34,
		"settings.k8s.io/v1alpha1 PodPreset":                               20,
		"storagemigration.k8s.io/v1alpha1 StorageVersionMigration":         35,
	}
}

// removal reports whether an API that is not served once was, and since which minor release if that is known.
func removal(gvk schema.GroupVersionKind) (minor int, removed bool) {
	if minor, ok := deletedAPIs()[gvk.GroupVersion().String()+" "+gvk.Kind]; ok {
		return minor, true
	}
	if !isPrerelease(gvk.GroupVersion()) || successor(gvk) == "" {
		return 0, false
	}
	for _, scheme := range []*runtime.Scheme{legacyscheme.Scheme, extensionsScheme(), aggregatorscheme.Scheme} {
		if object, err := scheme.New(gvk); err == nil {
			if dated, ok := object.(scheduledForRemoval); ok {
				_, minor = dated.APILifecycleRemoved()
			}
			return minor, true
		}
	}
	return 0, false
}

// successor is the apiVersion that serves a kind today. Upstream's own pointers often lead to another removed API.
func successor(gvk schema.GroupVersionKind) string {
	groups := []string{gvk.Group}
	if gvk.Group == "extensions" {
		groups = []string{"apps", "networking.k8s.io"}
	}
	for _, group := range groups {
		if found := builtIns()[schema.GroupKind{Group: group, Kind: gvk.Kind}]; found != nil {
			return schema.GroupVersion{Group: group, Version: found.versions[0]}.String()
		}
	}
	return ""
}

func (r *request) reportRemoved(minor int) {
	message := fmt.Sprintf("%s %s is no longer served", r.gvk.GroupVersion(), r.gvk.Kind)
	if minor > 0 {
		message += fmt.Sprintf(" since Kubernetes v1.%d", minor)
	}
	switch next := successor(r.gvk); {
	case next != "":
		message += "; use " + next
	case r.gvk.Kind == "PodSecurityPolicy":
		message += "; use Pod Security Admission"
	default:
		message += "; the kind has no successor"
	}
	r.report(engine.RemovedAPI, jsontree.Path{"apiVersion"}, message)
}
