package admission_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	discovery "k8s.io/api/apidiscovery/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/kubernetes/pkg/api/legacyscheme"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/admission/crds"
)

// discovered reads what upstream recorded from a server with every API turned on.
func discovered(t *testing.T) map[schema.GroupVersionKind]admission.Kind {
	t.Helper()
	read := func(name string, into any) {
		data, err := os.ReadFile(filepath.Join(module(t, "k8s.io/kubernetes", "Dir"), "api", "discovery", name))
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(data, into))
	}
	var core metav1.APIResourceList
	var groups discovery.APIGroupDiscoveryList
	read("api__v1.json", &core)
	read("aggregated_v2.json", &groups)
	kinds := map[schema.GroupVersionKind]admission.Kind{}
	for _, resource := range core.APIResources {
		if !strings.Contains(resource.Name, "/") && resource.Kind != "ComponentStatus" { // it cannot be created
			kinds[schema.GroupVersionKind{Version: "v1", Kind: resource.Kind}] = admission.Kind{Plural: resource.Name, Namespaced: resource.Namespaced}
		}
	}
	for _, group := range groups.Items {
		for _, version := range group.Versions {
			for _, resource := range version.Resources {
				gvk := schema.GroupVersionKind{Group: group.Name, Version: version.Version, Kind: resource.ResponseKind.Kind}
				kinds[gvk] = admission.Kind{Plural: resource.Resource, Namespaced: resource.Scope == discovery.ScopeNamespace}
			}
		}
	}
	require.Greater(t, len(kinds), 70)
	return kinds
}

func TestKindsAreThoseThatKubernetesServes(t *testing.T) {
	require.True(t, strings.HasPrefix(module(t, "k8s.io/kubernetes", "Version"), "v1.35."), "update kubernetesMinor and the removed APIs")
	s, served := server(t), discovered(t)
	for gvk, want := range served {
		got, _ := s.Kind(gvk.ToAPIVersionAndKind())
		assert.Equal(t, want, got, gvk)
	}
	for gvk := range legacyscheme.Scheme.AllKnownTypes() {
		if _, isServed := served[gvk]; !isServed && gvk.Version != runtime.APIVersionInternal {
			_, known := s.Kind(gvk.ToAPIVersionAndKind())
			assert.False(t, known, gvk)
		}
	}
}

func TestEveryKindJudgesAnEmptyObject(t *testing.T) {
	s := server(t)
	kinds := discovered(t)
	for _, crd := range crds.All() {
		kinds[schema.GroupVersionKind{Group: crd.Group, Version: crd.Versions[0], Kind: crd.Kind}] = admission.Kind{}
	}
	for gvk := range kinds {
		admitted := s.Create(object(t, manifest(gvk.GroupVersion().String(), gvk.Kind, "")))
		assert.Empty(t, admitted.Unchecked, gvk)
		for _, fault := range admitted.Faults {
			assert.NotEmpty(t, fault.Path, "%s: %s", gvk, fault.Message)
		}
	}
}

func TestKindsThatAreNotServed(t *testing.T) {
	bare := func(apiVersion, kind string) string { return manifest(apiVersion, kind, "") }
	runFaultCases(t, server(t, cacheCRD), []faultCase{
		{"extensions", bare("extensions/v1beta1", "Deployment"), faults("removed-api apiVersion ~ v1.16; use apps/v1")},
		{"ingress", bare("extensions/v1beta1", "Ingress"), faults("removed-api apiVersion ~ use networking.k8s.io/v1")},
		{"apps", bare("apps/v1beta2", "StatefulSet"), faults("removed-api apiVersion ~ use apps/v1")},
		{"autoscaling", bare("autoscaling/v2beta2", "HorizontalPodAutoscaler"), faults("removed-api apiVersion ~ use autoscaling/v2")},
		{"flow control", bare("flowcontrol.apiserver.k8s.io/v1beta1", "FlowSchema"), faults("removed-api apiVersion ~ use flowcontrol.apiserver.k8s.io/v1")},
		{"undated", bare("rbac.authorization.k8s.io/v1alpha1", "Role"), faults("removed-api apiVersion ~ use rbac.authorization.k8s.io/v1")},
		{"deleted type", bare("policy/v1beta1", "PodSecurityPolicy"), faults("removed-api apiVersion ~ Pod Security Admission")},
		{"CRD", bare("apiextensions.k8s.io/v1beta1", "CustomResourceDefinition"), faults("removed-api apiVersion ~ use apiextensions.k8s.io/v1")},
		{"API service", bare("apiregistration.k8s.io/v1beta1", "APIService"), faults("removed-api apiVersion")},

		{"misspelt kind", bare("apps/v1", "Deploymnet"), faults(`invalid kind ~ did you mean "Deployment"?`)},
		{"lower case", bare("v1", "service"), faults(`invalid kind ~ "Service"`)},
		{"misspelt Karmada kind", bare("policy.karmada.io/v1alpha1", "PropogationPolicy"), faults(`invalid kind ~ "PropagationPolicy"`)},
		{"misspelt custom kind", bare("store.example/v1", "Cahce"), faults(`invalid kind ~ "Cache"`)},
		{"invented kind", bare("policy.karmada.io/v1alpha1", "RolloutPlan"), faults("invalid kind ~ no matches")},
		{"wrong version", bare("policy.karmada.io/v1", "PropagationPolicy"), faults("invalid apiVersion ~ policy.karmada.io/v1alpha1")},
		{"version that the CRD lacks", bare("store.example/v2", "Cache"), faults("invalid apiVersion ~ store.example/v1")},
		{"version that the CRD does not serve", bare("store.example/v1alpha1", "Cache"), faults("invalid apiVersion")},
		{"wrong group", bare("v1", "Deployment"), faults("invalid apiVersion ~ apps/v1")},
		{"misspelt group", bare("app/v1", "Deployment"), faults("invalid apiVersion ~ apps/v1")},
		{"no version", bare("apps", "Deployment"), faults("invalid apiVersion ~ apps/v1")},
		{"wrong Karmada group", bare("karmada.io/v1alpha1", "OverridePolicy"), faults("invalid apiVersion ~ policy.karmada.io/v1alpha1")},
		{"misspelt custom group", bare("stores.example/v1", "Cache"), faults("invalid apiVersion ~ store.example/v1")},
	})
}

func TestWhatIsNotOursToJudge(t *testing.T) {
	s := server(t, cacheCRD)
	for _, text := range []string{
		`{scrape_configs: []}`,
		`{apiVersion: 1, kind: Pod}`,
		`{apiVersion: apps/v1, kind: Deployment, name: web}`,
		`{apiVersion: v1, kind: Config, clusters: []}`,
		`{apiVersion: v1, kind: Settings, colour: red}`,
		`{apiVersion: kubeadm.k8s.io/v1beta4, kind: ClusterConfiguration, networking: {}}`,
		`{apiVersion: apiserver.config.k8s.io/v1, kind: EncryptionConfiguration, resources: []}`,
		`{apiVersion: kind.x-k8s.io/v1alpha4, kind: Cluster, nodes: []}`,
		manifest("config.karmada.io/v1alpha1", "KarmadaInitConfig", ""),
		manifest("audit.k8s.io/v1", "Policy", ""),
		manifest("kustomize.config.k8s.io/v1beta1", "Kustomization", ""),
		manifest("skaffold/v4beta1", "Config", ""),
		manifest("gateway.networking.k8s.io/v1", "Gateway", ""),
		manifest("snapshot.storage.k8s.io/v1", "VolumeSnapshot", ""),
		manifest("autoscaling.k8s.io/v1", "VerticalPodAutoscaler", ""),
		manifest("multicluster.x-k8s.io/v1alpha1", "ClusterProfile", ""),
		manifest("cluster.x-k8s.io/v1beta1", "Cluster", ""),
		manifest("serving.knative.dev/v1", "Service", ""),
		manifest("store.example/v1", "Backup", ""),
		manifest("store.example/v1", "Service", ""),
		manifest("autoscaling/v1", "Scale", ""),
		manifest("v1", "PodList", ""),
	} {
		admitted := s.Create(object(t, text))
		assert.NotEmpty(t, admitted.Unchecked, text)
		assert.Empty(t, admitted.Faults, text)
	}
}

func TestUncheckedObjectIsStoredAsWritten(t *testing.T) {
	kept := stored(t, server(t), manifest("a.example/v1", "A", "spec: {anything: goes}"))
	assert.Equal(t, engine.Ref{APIVersion: "a.example/v1", Kind: "A", Namespace: "default", Name: "web"}, kept.Ref)
	assert.JSONEq(t, `{"anything": "goes"}`, field(t, kept.JSON, "spec"))
}
