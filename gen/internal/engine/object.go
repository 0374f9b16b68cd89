package engine

import (
	"cmp"
	"encoding/json"
	"strings"
)

// DefaultNamespace is where an object that names no namespace goes.
const DefaultNamespace = "default"

// Object is a manifest as JSON, with its identity read out.
type Object struct {
	Ref
	JSON json.RawMessage `json:"json"`
}

// Ref identifies an object. In a request, Namespace is as the author wrote it. In a result, it is as
// the server stored it: "default" if none was given, and empty for a cluster-scoped kind.
type Ref struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

// Group is the API group, empty for the core group.
func (r Ref) Group() string {
	group, _, found := strings.Cut(r.APIVersion, "/")
	if !found {
		return ""
	}
	return group
}

// Same reports whether two refs name one stored object.
func (r Ref) Same(other Ref) bool {
	return r.Kind == other.Kind && r.Name == other.Name && r.Group() == other.Group() &&
		cmp.Or(r.Namespace, DefaultNamespace) == cmp.Or(other.Namespace, DefaultNamespace)
}

// String is Kind/name.
func (r Ref) String() string { return r.Kind + "/" + r.Name }

// IsKarmada reports whether the kind belongs to one of Karmada's API groups.
func (r Ref) IsKarmada() bool { return strings.HasSuffix(r.Group(), ".karmada.io") }

// IsPropagationPolicy reports whether the kind is PropagationPolicy or ClusterPropagationPolicy.
func (r Ref) IsPropagationPolicy() bool {
	return r.Group() == "policy.karmada.io" && (r.Kind == "PropagationPolicy" || r.Kind == "ClusterPropagationPolicy")
}

// IsOverridePolicy reports whether the kind is OverridePolicy or ClusterOverridePolicy.
func (r Ref) IsOverridePolicy() bool {
	return r.Group() == "policy.karmada.io" && (r.Kind == "OverridePolicy" || r.Kind == "ClusterOverridePolicy")
}

// IsCluster reports whether the object is a Karmada member cluster.
func (r Ref) IsCluster() bool { return r.Group() == "cluster.karmada.io" && r.Kind == "Cluster" }

// IsNode reports whether the object is a Kubernetes node.
func (r Ref) IsNode() bool { return r.APIVersion == "v1" && r.Kind == "Node" }

// IsCRD reports whether the object is a CustomResourceDefinition.
func (r Ref) IsCRD() bool {
	return r.Group() == "apiextensions.k8s.io" && r.Kind == "CustomResourceDefinition"
}

// IsSchedulerConfig reports whether the object is kube-scheduler's configuration file, which has no metadata.
func (r Ref) IsSchedulerConfig() bool {
	return r.Group() == "kubescheduler.config.k8s.io" && r.Kind == "KubeSchedulerConfiguration"
}

// IsTemplate reports whether the object is something to propagate: no Karmada object, Node or CRD.
func (r Ref) IsTemplate() bool { return !r.IsKarmada() && !r.IsNode() && !r.IsCRD() }

// AffectsAdmission reports whether a stored object of the kind can change or reject other objects.
// With a ResourceQuota or an admission policy among them, every other object counts too, as usage or as a parameter.
func (r Ref) AffectsAdmission() bool {
	switch r.Kind {
	case "LimitRange", "Namespace", "Node", "ResourceQuota", "ServiceAccount":
		return r.APIVersion == "v1"
	case "PriorityClass":
		return r.Group() == "scheduling.k8s.io"
	case "RuntimeClass":
		return r.Group() == "node.k8s.io"
	case "StorageClass":
		return r.Group() == "storage.k8s.io"
	case "IngressClass":
		return r.Group() == "networking.k8s.io"
	case "ResourceInterpreterCustomization", "FederatedResourceQuota":
		return r.IsKarmada()
	}
	return r.Group() == "admissionregistration.k8s.io"
}

// IsWorkload reports whether the object is a Pod, or one of the kinds for which Kubernetes makes pods.
func (r Ref) IsWorkload() bool {
	switch r.Kind {
	case "Pod", "ReplicationController":
		return r.APIVersion == "v1"
	case "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet":
		return r.Group() == "apps"
	}
	return r.Group() == "batch" && (r.Kind == "Job" || r.Kind == "CronJob")
}
