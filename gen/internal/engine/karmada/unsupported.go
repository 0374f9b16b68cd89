package karmada

import (
	"slices"
	"strings"

	networkingv1alpha1 "github.com/karmada-io/karmada/pkg/apis/networking/v1alpha1"
	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	"github.com/karmada-io/karmada/pkg/features"
	"github.com/karmada-io/karmada/pkg/util"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

// omittedController is a controller of Karmada that does not run here. The manual classes them all.
type omittedController struct {
	name string
	// trigger is the kind that it acts on, and acts, if set, says whether it acts on one such object.
	trigger schema.GroupKind
	acts    func(*simulation, client.Object) bool
	// affects lists the kinds that it writes, or causes to be written. Their names hold the trigger's, unless anyName is set.
	affects []string
	anyName bool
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
	{name: "hpaScaleTargetMarker", trigger: podAutoscalerKind, acts: (*simulation).marksScaleTarget,
		affects: []string{"Deployment", "StatefulSet", "ReplicaSet", "Pod", "ResourceBinding", "Work"}, anyName: true},
	{name: "federatedResourceQuotaStatus", trigger: quotaKind, affects: []string{"FederatedResourceQuota"}, acts: func(sim *simulation, object client.Object) bool {
		// Outside commands the status is marked as unknown instead.
		return sim.inCommand && len(object.(*policyv1alpha1.FederatedResourceQuota).Spec.StaticAssignments) > 0
	}},
	{name: "agentcsrapproving", trigger: schema.GroupKind{Group: "certificates.k8s.io", Kind: "CertificateSigningRequest"}, affects: []string{"CertificateSigningRequest"}},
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
				ref := sim.subject(store.KeyOf(object))
				return newProblem(engine.Unsupported, ref, "", "docproof does not run Karmada's %s controller, which acts on %s and changes what there is of the kind %s", omitted.name, ref, kind)
			}
		}
	}
	return nil
}

// checkOmitted ends an example if a controller that does not run here would change a template's Binding.
// Commands are checked one by one, as they read.
func (sim *simulation) checkOmitted(key store.Key) {
	switch {
	case sim.hasCommands:
	case key.GroupKind == schema.GroupKind{Kind: util.ServiceKind}:
		key.GroupKind = multiClusterServiceKind
		if service := sim.template(key); service != nil && sim.crossesClusters(service) {
			sim.abort(engine.Unsupported, sim.subject(key), "spec.types",
				"MultiClusterService/%s propagates its Service itself, and docproof does not run that controller", key.Name)
		}
	case key.GroupKind == podAutoscalerKind && sim.Request.Deliver && sim.marksScaleTarget(sim.template(key)):
		sim.abort(engine.Unsupported, sim.subject(key), "spec.scaleTargetRef",
			"under the profile local-up the hpaScaleTargetMarker controller labels the target of %s, and docproof does not run that controller", sim.subject(key))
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
