package kubectl

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// This file says how much of a real cluster is known. All else gets no verdict.

var (
	podKind         = schema.GroupKind{Kind: "Pod"}
	nodeKind        = schema.GroupKind{Kind: "Node"}
	eventKind       = schema.GroupKind{Kind: "Event"}
	serviceKind     = schema.GroupKind{Kind: "Service"}
	namespaceKind   = schema.GroupKind{Kind: "Namespace"}
	quotaKind       = schema.GroupKind{Kind: "ResourceQuota"}
	claimKind       = schema.GroupKind{Kind: "PersistentVolumeClaim"}
	controllerKind  = schema.GroupKind{Kind: "ReplicationController"}
	deploymentKind  = schema.GroupKind{Group: "apps", Kind: "Deployment"}
	replicaSetKind  = schema.GroupKind{Group: "apps", Kind: "ReplicaSet"}
	statefulSetKind = schema.GroupKind{Group: "apps", Kind: "StatefulSet"}
	clusterKind     = schema.GroupKind{Group: "cluster.karmada.io", Kind: "Cluster"}
	bindingKind     = schema.GroupKind{Group: "work.karmada.io", Kind: "ResourceBinding"}
	workKind        = schema.GroupKind{Group: "work.karmada.io", Kind: "Work"}
	crdKind         = apiserver.CRDKind.GroupKind()
)

func kindOf(ref engine.Ref) schema.GroupKind {
	return schema.GroupKind{Group: ref.Group(), Kind: ref.Kind}
}

// isReplicated reports whether a built-in kind keeps spec.replicas pods running.
func isReplicated(kind schema.GroupKind) bool {
	return kind == deploymentKind || kind == replicaSetKind || kind == statefulSetKind || kind == controllerKind
}

func isBinding(r *apiserver.Resource) bool {
	return r.Group == bindingKind.Group && r.Kind != workKind.Kind
}

func (r *run) doubtsOf(cluster string) apiserver.Doubts {
	doubts, asked := r.doubts[cluster]
	if !asked && r.isControlPlane(cluster) {
		// What it reports of a workload comes from the members.
		for _, name := range slices.Sorted(maps.Keys(r.plane.Members)) {
			doubts.Running = slices.Concat(doubts.Running, r.doubtsOf(name).Running, r.doubtsOf(name).Counted)
		}
	} else if !asked {
		doubts = r.cluster(cluster).Doubts()
	}
	r.doubts[cluster] = doubts
	return doubts
}

// isCounted reports whether it is known how many pods a workload has.
func (r *run) isCounted(cluster string, workload engine.Ref) bool {
	return !slices.ContainsFunc(r.doubtsOf(cluster).Counted, workload.Same)
}

// isSteady reports whether a workload's pods run on a real cluster as they do here.
func (r *run) isSteady(cluster string, workload engine.Ref) bool {
	isRun := workload.IsWorkload() && workload.Kind != "CronJob"
	if r.isControlPlane(cluster) {
		isRun = isReplicated(kindOf(workload))
	}
	return isRun && r.isCounted(cluster, workload) && !slices.ContainsFunc(r.doubtsOf(cluster).Running, workload.Same)
}

func (r *run) isPlaced(pod target) bool {
	return !r.unplaced && r.doubtsOf(pod.cluster).Placed[pod.object.GetUID()]
}

// knowsStatus reports whether all that writes an object's status runs here.
func (r *run) knowsStatus(t target) bool {
	switch kind := t.resource.GroupKind(); {
	case t.ref().IsWorkload() || isBinding(t.resource):
		return r.isSteady(t.cluster, subjectOf(t))
	case kind == namespaceKind, kind.Kind == "WorkloadRebalancer" && t.resource.IsKarmada():
		return true
	case kind == quotaKind:
		// What a cluster made by itself, or what was there before the page, would count too.
		return !r.isControlPlane(t.cluster) && r.isOwnNamespace(t.object.GetNamespace()) && len(r.doubtsOf(t.cluster).Counted) == 0
	case kind == claimKind:
		return !r.isControlPlane(t.cluster) && jsontree.At[string](t.object.Object, "status", "phase") == string(corev1.ClaimPending)
	case kind.Kind == "FederatedResourceQuota":
		return jsontree.At[jsontree.Map](t.object.Object, "status", "overall") != nil && jsontree.At[jsontree.List](t.object.Object, "spec", "staticAssignments") == nil
	}
	return false
}

// checkSimulated refuses the kinds whose objects all come from something that does not run.
func (r *run) checkSimulated(c call) error {
	kind, nodes := c.Resource.GroupKind(), engine.NodeFacts{}
	if kind == nodeKind && !r.isControlPlane(c.cluster) {
		nodes = r.doubtsOf(c.cluster).Nodes
	}
	selector, _ := labels.ParseToRequirements(r.Flag("selector")) // the server has read it
	unknown := slices.IndexFunc(selector, func(term labels.Requirement) bool { return !nodes.Knows(term.Key()) })
	switch {
	case c.Resource.Custom != nil:
	case kind == nodeKind && r.plane.Plain == nil, slices.Contains([]string{"Endpoints", "EndpointSlice", "Lease", "ComponentStatus"}, kind.Kind) && r.Reads():
		return fmt.Errorf("%s are not simulated", c.Resource.Plural)
	case kind == nodeKind && unknown >= 0:
		return fmt.Errorf("the page does not say which nodes have the label %s", selector[unknown].Key())
	case kind == podKind && c.Verb == "list" && strings.Contains(r.Flag("field-selector"), "spec.nodeName") && !r.placesAll(c.cluster),
		kind == podKind && c.Verb == "list" && strings.Contains(r.Flag("field-selector"), "status.") && len(r.doubtsOf(c.cluster).Running) > 0:
		return errors.New("it selects pods by a field that is not known of all")
	}
	return nil
}

// isOwnNamespace reports whether a namespace holds only what the page has put there.
func (r *run) isOwnNamespace(name string) bool {
	return name == engine.DefaultNamespace || r.makes(namespaceKind.Kind, name)
}

// isComplete reports whether a real cluster has no other objects for a call than those that the page has made.
func (r *run) isComplete(c call) bool {
	switch kind := c.Resource.GroupKind(); {
	case kind == nodeKind:
		return r.doubtsOf(c.cluster).Nodes.Complete
	case c.Resource.IsKarmada():
		return kind != workKind && kind != clusterKind && !strings.HasPrefix(c.Namespace, "karmada-")
	case c.Namespace == "":
		return c.Resource.Custom != nil
	case !r.isOwnNamespace(c.Namespace) || r.hasUnsimulatedOwner(c):
		return false
	case kind == podKind:
		return len(r.doubtsOf(c.cluster).Counted) == 0
	}
	// Older clusters have a Secret for each token.
	return c.Resource.Kind != "Secret" || c.Selected
}

// hasUnsimulatedOwner reports whether an object exists whose controller does not run here, and may make more for a call.
func (r *run) hasUnsimulatedOwner(c call) bool {
	exists := func(cluster string, owner *apiserver.Resource) bool {
		namespace := c.Namespace
		if !owner.Namespaced {
			namespace = ""
		}
		found, _ := r.server(cluster).Storage.List(owner.Preferred(), namespace) // the call itself has been answered
		return len(found) > 0
	}
	for _, owner := range r.server(c.cluster).Catalog.Resources {
		isThirdParty := (owner.Custom != nil || owner.Guessed) && !owner.IsKarmada() && owner.Group != c.Resource.Group && owner.Group != "multicluster.x-k8s.io"
		makesJobs := owner.Kind == "CronJob" && (c.Resource.Kind == "Job" || c.Resource.GroupKind() == podKind)
		if !r.isControlPlane(c.cluster) && (isThirdParty || makesJobs) && exists(c.cluster, owner) {
			return true
		}
	}
	return c.Resource.GroupKind() == serviceKind && slices.ContainsFunc(r.server("").Catalog.Resources, func(owner *apiserver.Resource) bool {
		return (owner.Kind == "ServiceImport" || owner.Kind == "MultiClusterService") && exists("", owner)
	})
}

var (
	// unknownMetadata is written by clients and controllers that the page does not show.
	unknownMetadata = []jsontree.Path{
		{"metadata", "managedFields"}, {"metadata", "selfLink"}, {"metadata", "annotations", corev1.LastAppliedConfigAnnotation},
	}
	unknownOfWorkload = []string{
		"status.conditions", "status.collisionCount", "status.currentRevision", "status.updateRevision", "status.terminatingReplicas",
		"status.observedGeneration", "status.terminating", "status.uncountedTerminatedPods",
	}
	// A fleet is mostly an assumed one. Only its taints are the page's own.
	unknownOfCluster = []string{
		"status", "metadata.labels", "spec.apiEndpoint", "spec.id", "spec.impersonatorSecretRef", "spec.insecureSkipTLSVerification", "spec.provider",
		"spec.proxyURL", "spec.region", "spec.resourceModels", "spec.secretRef", "spec.syncMode", "spec.zone", "spec.zones",
	}
	unknownOfNode = []string{"status", "metadata.annotations", "spec.podCIDR", "spec.podCIDRs", "spec.providerID"}
	// The network, the kubelet and the release's way with tokens add these.
	unknownOfPod = []string{
		"metadata.annotations", "status.containerStatuses", "status.initContainerStatuses", "status.hostIP", "status.hostIPs",
		"status.observedGeneration", "spec.volumes", "spec.imagePullSecrets",
	}
)

// unknownFields lists the fields of an object that a real cluster may fill in another way.
func (r *run) unknownFields(t target) []jsontree.Path {
	kind, known := t.resource.GroupKind(), r.knowsStatus(t)
	var fields []string
	switch {
	case kind == podKind:
		fields = r.unknownFieldsOfPod(t, known)
	case kind == workKind:
		fields = []string{"status.manifestStatuses", "spec.workload.manifests[0].metadata", "metadata.annotations"}
	case kind == clusterKind:
		fields = unknownOfCluster
	case kind == nodeKind:
		fields = r.unknownFieldsOfNode(t)
	case t.resource.Guessed:
		fields = []string{"spec", "status"} // its CRD may have defaults
	case kind.Kind == "PersistentVolume":
		fields = []string{"status", "spec.claimRef", "metadata.annotations"}
	case isToken(t):
		fields = []string{"data", "metadata.annotations"}
	case kind == claimKind:
		fields = []string{"status", "spec.volumeName", "spec.storageClassName", "metadata.annotations"}
	case isBinding(t.resource) && !known:
		fields = []string{"status.aggregatedStatus"}
	case !known && !r.isCounted(t.cluster, subjectOf(t)):
		fields = []string{"status", "spec.replicas"}
	case !known:
		fields = []string{"status"}
	case t.ref().IsWorkload():
		fields = unknownOfWorkload
	}
	paths := slices.Clone(unknownMetadata)
	if mayGetFinalizers(t) {
		paths = append(paths, jsontree.Path{"metadata", "finalizers"})
	}
	if r.isControlPlane(t.cluster) || t.cluster != "" {
		// How many revisions a member has seen turns on how fast Karmada was.
		paths = append(paths, jsontree.Path{"metadata", "annotations", "deployment.kubernetes.io/revision"})
	}
	for _, field := range fields {
		path, _ := jsontree.ParsePath(field) // all are well formed
		paths = append(paths, path)
	}
	return paths
}

// finalizedElsewhere are the kinds that a controller of storage, of a cloud or of Karmada's networking holds on to.
var finalizedElsewhere = []string{"Node", "PersistentVolume", "PersistentVolumeClaim", "Ingress", "MultiClusterService", "MultiClusterIngress", "ServiceExport"}

// mayGetFinalizers reports whether a controller that does not run here may add one to an object.
func mayGetFinalizers(t target) bool {
	isThirdParty := (t.resource.Custom != nil || t.resource.Guessed) && !t.resource.IsKarmada()
	isBalanced := t.resource.GroupKind() == serviceKind && jsontree.At[string](t.object.Object, "spec", "type") == string(corev1.ServiceTypeLoadBalancer)
	return isThirdParty || isBalanced || slices.Contains(finalizedElsewhere, t.resource.Kind)
}

// isToken reports whether an object is a Secret that a controller fills in.
func isToken(t target) bool {
	return t.resource.Kind == "Secret" && t.object.Object["type"] == string(corev1.SecretTypeServiceAccountToken)
}

func (r *run) unknownFieldsOfNode(node target) []string {
	if r.doubtsOf(node.cluster).Nodes.AllLabels {
		return unknownOfNode
	}
	return append(slices.Clip(unknownOfNode), "metadata.labels")
}

func (r *run) unknownFieldsOfPod(pod target, steady bool) []string {
	fields, spec := slices.Clone(unknownOfPod), jsontree.At[jsontree.Map](pod.object.Object, "spec")
	for _, list := range []string{"containers", "initContainers"} {
		for i := range jsontree.Maps(spec, list) {
			fields = append(fields, fmt.Sprintf("spec.%s[%d].volumeMounts", list, i))
		}
	}
	if !r.isPlaced(pod) {
		fields = append(fields, "spec.nodeName")
	}
	if isStopping(pod) {
		fields = append(fields, "status.phase")
	}
	// The scheduler's message counts all nodes.
	if spec["nodeName"] != nil || !r.doubtsOf(pod.cluster).Nodes.Complete {
		fields = append(fields, "status.conditions")
	}
	// A class that is only taken to exist has given the pod nothing.
	if spec["priority"] == nil {
		fields = append(fields, "spec.priority", "spec.preemptionPolicy")
	}
	if spec["runtimeClassName"] != nil {
		fields = append(fields, "spec.overhead", "spec.nodeSelector", "spec.tolerations")
	}
	if !steady {
		fields = append(fields, "status")
	}
	if r.mayGetSidecar(pod) {
		fields = append(fields, "spec", "metadata.labels", "status.qosClass")
	}
	return fields
}

// isStopping reports whether a pod has been deleted on its node. Its phase then turns on when and how its containers exit.
func isStopping(pod target) bool {
	return pod.object.GetDeletionTimestamp() != nil && jsontree.At[string](pod.object.Object, "spec", "nodeName") != ""
}

// mayGetSidecar reports whether a pod or its namespace asks a service mesh for a further container.
func (r *run) mayGetSidecar(pod target) bool {
	keys := slices.Concat(slices.Collect(maps.Keys(pod.object.GetLabels())), slices.Collect(maps.Keys(pod.object.GetAnnotations())))
	if namespace, err := r.server(pod.cluster).Storage.Get(namespaceKind.WithVersion("v1"), "", pod.object.GetNamespace()); err == nil {
		keys = slices.AppendSeq(slices.AppendSeq(keys, maps.Keys(namespace.GetLabels())), maps.Keys(namespace.GetAnnotations()))
	}
	return slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(key, "inject") || key == "istio.io/rev" })
}

// overlaps reports whether a field lies in one of the paths, or holds one.
func overlaps(field jsontree.Path, paths []jsontree.Path) bool {
	return slices.ContainsFunc(paths, func(path jsontree.Path) bool { return field.HasPrefix(path) || path.HasPrefix(field) })
}
