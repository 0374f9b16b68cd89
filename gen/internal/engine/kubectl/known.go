// This file says how much of a real cluster is simulated. All else gets no verdict.

package kubectl

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

var (
	podKind         = schema.GroupKind{Kind: "Pod"}
	serviceKind     = schema.GroupKind{Kind: "Service"}
	configMapKind   = schema.GroupKind{Kind: "ConfigMap"}
	namespaceKind   = schema.GroupKind{Kind: "Namespace"}
	controllerKind  = schema.GroupKind{Kind: "ReplicationController"}
	deploymentKind  = schema.GroupKind{Group: "apps", Kind: "Deployment"}
	replicaSetKind  = schema.GroupKind{Group: "apps", Kind: "ReplicaSet"}
	statefulSetKind = schema.GroupKind{Group: "apps", Kind: "StatefulSet"}
	clusterKind     = schema.GroupKind{Group: "cluster.karmada.io", Kind: "Cluster"}
	bindingKind     = schema.GroupKind{Group: "work.karmada.io", Kind: "ResourceBinding"}
	workKind        = schema.GroupKind{Group: "work.karmada.io", Kind: "Work"}
)

func kindOf(ref engine.Ref) schema.GroupKind {
	return schema.GroupKind{Group: ref.Group(), Kind: ref.Kind}
}

// isReplicated reports whether a built-in kind keeps spec.replicas pods running.
func isReplicated(kind schema.GroupKind) bool {
	return kind == deploymentKind || kind == replicaSetKind || kind == statefulSetKind || kind == controllerKind
}

func isBinding(r *resource) bool { return r.Group == bindingKind.Group && !r.is(workKind) }

// checkSimulated refuses the kinds whose objects all come from something that does not run.
func checkSimulated(r *resource) error {
	if r.served == nil && slices.Contains([]string{"Node", "Event", "Endpoints", "EndpointSlice", "Lease", "ControllerRevision", "ComponentStatus"}, r.Kind) {
		return fmt.Errorf("%s are not simulated", r.Plural)
	}
	return nil
}

// isComplete reports whether a real cluster has no other objects for a query than those that the page has made.
func isComplete(q query) bool {
	switch r := q.resource; {
	case strings.HasPrefix(q.namespace, "kube-") || strings.HasPrefix(q.namespace, "karmada-"):
		return false
	case r.isKarmada():
		return !r.is(workKind) && !r.is(clusterKind)
	case q.namespace == "":
		return r.served != nil
	default:
		// Old ReplicaSets, Jobs of CronJobs, claims of StatefulSets, tokens and federated quotas are not made here.
		return !slices.Contains([]string{"ReplicaSet", "Job", "PersistentVolumeClaim", "Secret", "ServiceAccount", "ResourceQuota"}, r.Kind)
	}
}

// hasUnsimulatedOwner reports whether an object exists whose controller does not run here, and may make more for the query.
func (r *run) hasUnsimulatedOwner(s source, q query) bool {
	if q.resource.isKarmada() {
		return false
	}
	exists := func(api API, kind schema.GroupVersionKind) bool {
		found, _ := api.List(kind, q.namespace) // the query itself has been answered
		return len(found) > 0
	}
	if q.resource.is(serviceKind) {
		for _, owner := range karmadaResources() {
			if (owner.Kind == "ServiceImport" || owner.Kind == "MultiClusterService") && exists(r.plane.ControlPlane(), owner.gvk()) {
				return true
			}
		}
	}
	if s.cluster == "" {
		return false
	}
	member, ok := s.api.(interface {
		Kinds() []schema.GroupVersionKind
	})
	return ok && slices.ContainsFunc(member.Kinds(), func(kind schema.GroupVersionKind) bool {
		isThirdParty := !slices.ContainsFunc(builtIn(), func(c *resource) bool { return c.Group == kind.Group }) && kind.Group != q.resource.Group
		makesPods := kind.Kind == "DaemonSet" || kind.Kind == "Job" || kind.Kind == "CronJob"
		return isThirdParty && kind.Group != "multicluster.x-k8s.io" || makesPods && q.resource.is(podKind) && exists(s.api, kind)
	})
}

func preinstalledName(r *resource) string {
	return map[schema.GroupKind]string{serviceKind: "kubernetes", configMapKind: "kube-root-ca.crt"}[r.gvk().GroupKind()]
}

// preinstalledIn returns the objects that a server has from the start.
func preinstalledIn(s source, q query) []*unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	switch {
	case q.resource.is(serviceKind) && q.namespace == engine.DefaultNamespace:
		object.Object = jsontree.Map{"spec": jsontree.Map{
			"type": "ClusterIP", "clusterIP": "10.96.0.1", "clusterIPs": jsontree.List{"10.96.0.1"},
			"ports": jsontree.List{jsontree.Map{"name": "https", "port": int64(443), "protocol": "TCP"}},
		}}
		object.SetLabels(map[string]string{"component": "apiserver", "provider": "kubernetes"})
	case q.resource.is(configMapKind) && q.namespace != "":
		object.Object = jsontree.Map{"data": jsontree.Map{"ca.crt": engine.Masked}}
	default:
		return nil
	}
	object.SetGroupVersionKind(q.resource.gvk())
	object.SetNamespace(q.namespace)
	object.SetName(preinstalledName(q.resource))
	if _, err := s.api.Get(q.resource.gvk(), q.namespace, object.GetName()); err == nil {
		return nil
	}
	return []*unstructured.Unstructured{object}
}

var (
	// unknownMetadata is written by clients and controllers that the page does not show.
	unknownMetadata = []jsontree.Path{
		{"metadata", "managedFields"}, {"metadata", "finalizers"}, {"metadata", "selfLink"},
		{"metadata", "annotations", corev1.LastAppliedConfigAnnotation}, {"metadata", "annotations", "deployment.kubernetes.io/revision"},
	}
	unknownOfReplicated = []string{
		"status.conditions", "status.collisionCount", "status.currentRevision", "status.updateRevision", "status.terminatingReplicas", "status.observedGeneration",
	}
	// A fleet is mostly an assumed one. Only its taints are the page's own.
	unknownOfCluster = []string{
		"metadata.labels", "spec.apiEndpoint", "spec.id", "spec.impersonatorSecretRef", "spec.insecureSkipTLSVerification", "spec.provider",
		"spec.proxyURL", "spec.region", "spec.resourceModels", "spec.secretRef", "spec.syncMode", "spec.zone", "spec.zones",
	}
	unknownOfPod = []string{
		"metadata.annotations", "metadata.ownerReferences", "status.conditions", "status.containerStatuses", "status.initContainerStatuses",
		"status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs", "status.qosClass", "status.observedGeneration",
		// Admission, the scheduler and a StatefulSet's controller add these to what the template has.
		"spec.nodeName", "spec.tolerations", "spec.volumes", "spec.serviceAccount", "spec.serviceAccountName", "spec.imagePullSecrets",
		"spec.priority", "spec.preemptionPolicy", "spec.overhead", "spec.nodeSelector", "spec.hostname", "spec.subdomain",
	}
)

// unknownFields lists the fields of an object that a real cluster may fill in another way.
func (r *run) unknownFields(t target) []jsontree.Path {
	kind, subject := t.resource.gvk().GroupKind(), subjectOf(t)
	fields := []string{"status"}
	switch {
	case isReplicated(kind) && r.isSteady(subject):
		fields = unknownOfReplicated
	case kind == podKind:
		fields = r.unknownFieldsOfPod(t, r.isSteady(subject))
	case isBinding(t.resource) && r.isSteady(subject):
		fields = nil
	case isBinding(t.resource):
		fields = []string{"status.aggregatedStatus"}
	case kind == workKind:
		fields = []string{"status.manifestStatuses", "spec.workload.manifests[0].metadata", "metadata.annotations"}
	case kind == clusterKind:
		fields = append(fields, unknownOfCluster...)
	case kind == namespaceKind, kind.Kind == "WorkloadRebalancer" && t.resource.isKarmada():
		fields = nil
	case kind.Kind == "FederatedResourceQuota" && jsontree.At[jsontree.Map](t.object.Object, "status", "overall") != nil &&
		jsontree.At[jsontree.List](t.object.Object, "spec", "staticAssignments") == nil:
		fields = nil
	}
	paths := slices.Clone(unknownMetadata)
	for _, field := range fields {
		path, _ := jsontree.ParsePath(field) // all are well formed
		paths = append(paths, path)
	}
	return paths
}

func (r *run) unknownFieldsOfPod(pod target, steady bool) []string {
	fields := slices.Clone(unknownOfPod)
	for _, list := range []string{"containers", "initContainers"} {
		for i := range jsontree.Maps(pod.object.Object, "spec", list) {
			fields = append(fields, fmt.Sprintf("spec.%s[%d].volumeMounts", list, i))
		}
	}
	if !steady {
		return append(fields, "spec", "status")
	}
	if r.mayGetSidecar(pod) {
		return append(fields, "spec", "metadata.labels")
	}
	return fields
}

// Of the built-in kinds' columns, columnsFromStatus are known if the status is, and unknownColumns never are.
// Of a kind that has a status and is in neither, only the name is known.
var (
	columnsFromStatus = map[string][]string{
		"Deployment":            {"READY", "UP-TO-DATE", "AVAILABLE"},
		"StatefulSet":           {"READY"},
		"ReplicaSet":            {"CURRENT", "READY"},
		"ReplicationController": {"CURRENT", "READY"},
		"Pod":                   {"READY", "STATUS"},
		"Namespace":             {"STATUS"},
	}
	unknownColumns = map[string][]string{
		"Pod":                     {"RESTARTS", "IP", "NODE", "NOMINATED NODE"},
		"Service":                 {"EXTERNAL-IP"},
		"ServiceAccount":          {"SECRETS"},
		"Ingress":                 {"CLASS", "ADDRESS"},
		"CronJob":                 {"ACTIVE", "LAST SCHEDULE"},
		"PodDisruptionBudget":     {"ALLOWED DISRUPTIONS"},
		"HorizontalPodAutoscaler": {"TARGETS", "REPLICAS"},
		"Cluster":                 {"VERSION", "MODE", "API-ENDPOINT", "PROXY-URL", "ZONES", "REGION", "PROVIDER"},
	}
)

// isUnknownColumn judges a column of one of upstream's printers.
func (r *run) isUnknownColumn(t target, column string, unknown []jsontree.Path) bool {
	kind := t.resource.Kind
	_, hasStatus := t.object.Object["status"]
	switch {
	case column == "NAME":
		return false
	case slices.Contains(columnsFromStatus[kind], column):
		return overlaps(jsontree.Path{"status", "phase"}, unknown) || t.resource.is(podKind) && column == "READY" && r.mayGetSidecar(t)
	case columnsFromStatus[kind] != nil || unknownColumns[kind] != nil:
		return slices.Contains(unknownColumns[kind], column)
	}
	return hasStatus
}

// mayGetSidecar reports whether a pod or its namespace asks a service mesh for a further container.
func (r *run) mayGetSidecar(pod target) bool {
	keys := maps.Collect(maps.All(pod.object.GetLabels()))
	maps.Copy(keys, pod.object.GetAnnotations())
	if member := r.plane.Member(pod.cluster); member != nil {
		if namespace, err := member.Get(namespaceKind.WithVersion("v1"), "", pod.object.GetNamespace()); err == nil {
			maps.Copy(keys, namespace.GetLabels())
			maps.Copy(keys, namespace.GetAnnotations())
		}
	}
	return slices.ContainsFunc(slices.Collect(maps.Keys(keys)), func(key string) bool {
		return strings.Contains(key, "inject") || key == "istio.io/rev"
	})
}

// overlaps reports whether a field lies in one of the paths, or holds one.
func overlaps(field jsontree.Path, paths []jsontree.Path) bool {
	return slices.ContainsFunc(paths, func(path jsontree.Path) bool { return field.HasPrefix(path) || path.HasPrefix(field) })
}
