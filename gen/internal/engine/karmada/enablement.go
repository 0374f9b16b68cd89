package karmada

import (
	"slices"

	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// servedKinds returns the request's kinds that a member serves from the start. The others wait for their CRDs.
func (e *explorer) servedKinds() []engine.Ref {
	kinds := slices.Clone(e.kinds)
	for _, crd := range e.CRDs {
		if slices.ContainsFunc(e.Absent, crd.Same) {
			defined := apiserver.KindDefinedBy(&unstructured.Unstructured{Object: jsontree.DecodeMap(crd.JSON)})
			kinds = slices.DeleteFunc(kinds, func(kind engine.Ref) bool { return kindOf(kind).GroupKind() == defined })
		}
	}
	return kinds
}

// reportCRD is the cluster status controller's next report after a CRD has come to a member, or gone from it.
func (sim *simulation) reportCRD(name string, crd *unstructured.Unstructured, present bool) {
	stored := sim.cluster(name)
	if stored == nil {
		return
	}
	cluster := stored.DeepCopy()
	for _, kind := range sim.kinds {
		if kindOf(kind).GroupKind() != apiserver.KindDefinedBy(crd) {
			continue
		}
		served := enablementOf(kind)
		cluster.Status.APIEnablements = slices.DeleteFunc(cluster.Status.APIEnablements, func(other clusterv1alpha1.APIEnablement) bool {
			return other.GroupVersion == served.GroupVersion && slices.Equal(other.Resources, served.Resources)
		})
		if present {
			cluster.Status.APIEnablements = append(cluster.Status.APIEnablements, served)
		}
	}
	sim.store.Put(cluster)
}
