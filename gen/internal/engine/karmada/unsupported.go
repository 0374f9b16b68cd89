package karmada

import (
	"slices"
	"strings"

	networkingv1alpha1 "github.com/karmada-io/karmada/pkg/apis/networking/v1alpha1"
	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	"github.com/karmada-io/karmada/pkg/features"
	"github.com/karmada-io/karmada/pkg/util"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

// omittedController is a controller of the control plane that does not run here. content/contributing/karmada.md classes them all.
type omittedController struct {
	name string
	// trigger is the kind that it acts on, and acts, if set, says whether it acts on one such object.
	trigger schema.GroupKind
	acts    func(*simulation, client.Object) bool
	// affects lists the kinds that it writes, or causes to be written. Their names hold the trigger's, unless anyName is set.
	affects []string
	anyName bool
	// changesDeliveries is set if it also changes what Karmada delivers.
	changesDeliveries bool
}

var (
	multiClusterServiceKind = schema.GroupKind{Group: networkingv1alpha1.GroupName, Kind: networkingv1alpha1.ResourceKindMultiClusterService}
	podAutoscalerKind       = schema.GroupKind{Group: "autoscaling", Kind: "HorizontalPodAutoscaler"}
)

const serviceAPIGroup = "multicluster.x-k8s.io"

var omittedControllers = []omittedController{
	{name: "multiclusterservice", trigger: multiClusterServiceKind, acts: (*simulation).crossesClusters,
		affects: []string{"MultiClusterService", "Service", "Endpoints", "EndpointSlice", "ResourceBinding", "Work"}},
	{name: "serviceExport", trigger: schema.GroupKind{Group: serviceAPIGroup, Kind: "ServiceExport"}, affects: []string{"EndpointSlice", "Work"}},
	{name: "serviceImport", trigger: schema.GroupKind{Group: serviceAPIGroup, Kind: "ServiceImport"},
		affects: []string{"Service", "Endpoints", "EndpointSlice", "ResourceBinding", "Work"}},
	{name: "hpaScaleTargetMarker", trigger: podAutoscalerKind, acts: (*simulation).marksScaleTarget, changesDeliveries: true,
		affects: []string{"Deployment", "StatefulSet", "ReplicaSet", "Pod", "ResourceBinding", "Work"}, anyName: true},
	{name: "federatedResourceQuotaStatus", trigger: quotaKind, affects: []string{"FederatedResourceQuota"}, acts: func(sim *simulation, object client.Object) bool {
		// Outside commands the status is marked as unknown instead.
		return sim.inCommand && len(object.(*policyv1alpha1.FederatedResourceQuota).Spec.StaticAssignments) > 0
	}},
	{name: "agentcsrapproving", trigger: schema.GroupKind{Group: "certificates.k8s.io", Kind: "CertificateSigningRequest"}, affects: []string{"CertificateSigningRequest"}},
	{name: "deploymentReplicasSyncer", trigger: schema.GroupKind{Group: "apps", Kind: util.DeploymentKind}, affects: []string{"Deployment", "ReplicaSet", "Pod", "ResourceBinding", "Work"},
		acts: func(sim *simulation, object client.Object) bool {
			// Only a command can change the count on a member.
			return sim.hasCommands && sim.Settings.Profile == engine.ProfileLocalUp && object.GetLabels()[util.RetainReplicasLabel] == util.RetainReplicasValue
		}},
	{name: "clusterrole-aggregation", trigger: schema.GroupKind{Group: "rbac.authorization.k8s.io", Kind: util.ClusterRoleKind}, affects: []string{"ClusterRole", "Work"},
		changesDeliveries: true, acts: func(_ *simulation, role client.Object) bool {
			return role.(*unstructured.Unstructured).Object["aggregationRule"] != nil
		}},
	{name: "serviceaccount-token", trigger: schema.GroupKind{Kind: util.SecretKind}, affects: []string{"Secret"}, acts: func(_ *simulation, secret client.Object) bool {
		return secret.(*unstructured.Unstructured).Object["type"] == string(corev1.SecretTypeServiceAccountToken)
	}},
}

func (sim *simulation) crossesClusters(service client.Object) bool {
	types, _, _ := unstructured.NestedStringSlice(service.(*unstructured.Unstructured).Object, "spec", "types")
	return sim.Settings.Enabled(features.MultiClusterService) && slices.Contains(types, string(networkingv1alpha1.ExposureTypeCrossCluster))
}

// marksScaleTarget reports whether a propagated autoscaler makes members keep their own count. Only local-up turns that on.
func (sim *simulation) marksScaleTarget(autoscaler client.Object) bool {
	return sim.Settings.Profile == engine.ProfileLocalUp && sim.claimingPolicy(autoscaler).Object != nil
}

// affectedByOmitted returns the reason why an object, or with no name a whole kind, cannot be read. It is nil if there is none.
func (sim *simulation) affectedByOmitted(kind, name string) *engine.Problem {
	for _, omitted := range omittedControllers {
		if !slices.Contains(omitted.affects, kind) {
			continue
		}
		for _, object := range sim.store.OfKind(omitted.trigger) {
			if (name == "" || omitted.anyName || strings.Contains(name, object.GetName())) && (omitted.acts == nil || omitted.acts(sim, object)) {
				return notRun(omitted.name, sim.subject(store.KeyOf(object)))
			}
		}
	}
	return nil
}

// confineTo says of a problem that has just arisen, if it is of something unsupported, that it concerns one template alone.
func (sim *simulation) confineTo(template store.Key) {
	if sim.problem != nil && sim.problem.Kind == engine.Unsupported && sim.problem.Subject == nil {
		sim.problem.Subject = sim.subject(template)
	}
}

func notRun(controller string, object *engine.Ref) *engine.Problem {
	return newProblem(engine.Unsupported, object, "", "docproof does not run the %s controller, which acts on %s and could change this result", controller, object)
}

// checkOmitted ends an example if a controller that does not run here would change a template's Binding.
// Commands are checked one by one, as they read.
func (sim *simulation) checkOmitted(key store.Key, template *unstructured.Unstructured) {
	if len(template.GetOwnerReferences()) > 0 && sim.store.Find(bindingKey(key)) != nil {
		// No page can know the UID that its owner will have, so a real control plane deletes it.
		sim.fail(notRun("garbagecollector", sim.subject(key)))
	}
	if sim.hasCommands {
		return
	}
	if key.GroupKind == (schema.GroupKind{Kind: util.ServiceKind}) {
		crossing := store.Key{GroupKind: multiClusterServiceKind, ObjectKey: key.ObjectKey}
		if service := sim.template(crossing); service != nil && sim.crossesClusters(service) {
			sim.abort(engine.Unsupported, sim.subject(crossing), "spec.types",
				"MultiClusterService/%s propagates its Service itself, and docproof does not run that controller", key.Name)
		}
	}
	for _, omitted := range omittedControllers {
		if sim.Request.Deliver && omitted.changesDeliveries && omitted.trigger == key.GroupKind && omitted.acts(sim, template) {
			sim.fail(notRun(omitted.name, sim.subject(key)))
		}
	}
}

// checkAPIVersion refuses an object that a policy might select once the API server has converted it.
// The detector watches each kind in its preferred version alone.
func (sim *simulation) checkAPIVersion(key store.Key, template *unstructured.Unstructured) {
	preferred := schema.GroupVersion{Group: key.Group, Version: sim.Server.PreferredVersion(key.GroupKind)}
	if preferred.Version == "" || preferred.String() == template.GetAPIVersion() {
		return
	}
	for _, p := range append(sim.store.OfKind(policyKind), sim.store.OfKind(clusterPolicyKind)...) {
		if slices.ContainsFunc(asPolicy(p).spec.ResourceSelectors, func(selector policyv1alpha1.ResourceSelector) bool { return selector.Kind == key.Kind }) {
			sim.abort(engine.Unsupported, sim.subject(key), "apiVersion",
				"Karmada sees a %s only as %s, which a selector must name, and docproof does not convert this one from %s",
				key.Kind, preferred, template.GetAPIVersion())
		}
	}
}
