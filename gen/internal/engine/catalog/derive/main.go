// Command derive writes the kinds of Kubernetes and Karmada, from the modules that go.mod names.
// With -check it writes nothing, and fails if they are out of date.
package main

import (
	"cmp"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	operatorv1alpha1 "github.com/karmada-io/karmada/operator/pkg/apis/operator/v1alpha1"
	searchv1alpha1 "github.com/karmada-io/karmada/pkg/apis/search/v1alpha1"
	initconfig "github.com/karmada-io/karmada/pkg/karmadactl/cmdinit/config"
	"github.com/karmada-io/karmada/pkg/util/gclient"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/klog/v2"
	aggregatorv1 "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"
	schedulerv1 "k8s.io/kube-scheduler/config/v1"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/catalog"
	"github.com/docproof/docproof/gen/internal/engine/catalog/describe"
	"github.com/docproof/docproof/gen/internal/engine/local"
	"github.com/docproof/docproof/gen/internal/engine/settings"
)

func main() { describe.Main(run) }

func run() error {
	klog.SetLogger(logr.Discard())
	resolved, err := settings.Resolve(engine.Settings{})
	if err != nil {
		return err
	}
	defer resolved.Hold()()
	server := admission.New(resolved, nil)
	roots, err := goTypes(server)
	if err != nil {
		return err
	}
	types, names, err := readTypes(slices.Collect(maps.Values(roots)))
	if err != nil {
		return err
	}
	linked := catalog.Link(types)
	var kinds []*catalog.Kind
	for _, gvk := range slices.SortedFunc(maps.Keys(roots), preferredFirst) {
		kind := &catalog.Kind{Name: gvk.Kind, APIVersion: gvk.GroupVersion().String(), Origin: catalog.Kubernetes, Type: keyOf(roots[gvk])}
		if strings.HasSuffix(gvk.Group, ".karmada.io") {
			kind.Origin = catalog.Karmada
		}
		kind.Root = linked[kind.Type]
		findDefaults(server, kind)
		kinds = append(kinds, kind)
	}
	return errors.Join(
		describe.Emit("generated/kinds.json", kinds),
		describe.Emit("generated/types.json", types),
		describe.Emit("generated/names.json", names),
		describe.Emit("generated/versions.json", []engine.Versions{local.New().Versions()}),
	)
}

func preferredFirst(a, b schema.GroupVersionKind) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Group, b.Group), version.CompareKubeAwareVersionStrings(b.Version, a.Version))
}

// goTypes returns the type of each kind that a server stores, and of two configuration files.
func goTypes(server *admission.Server) (map[schema.GroupVersionKind]reflect.Type, error) {
	scheme := gclient.NewSchema()
	err := errors.Join(
		operatorv1alpha1.AddToScheme(scheme), searchv1alpha1.Install(scheme), apiextensionsv1.AddToScheme(scheme), aggregatorv1.AddToScheme(scheme))
	roots := map[schema.GroupVersionKind]reflect.Type{
		initconfig.SchemeGroupVersion.WithKind("KarmadaInitConfig"):           reflect.TypeFor[initconfig.KarmadaInitConfig](),
		schedulerv1.SchemeGroupVersion.WithKind("KubeSchedulerConfiguration"): reflect.TypeFor[schedulerv1.KubeSchedulerConfiguration](),
	}
	for gvk, t := range scheme.AllKnownTypes() {
		_, stored := server.Kind(gvk.GroupVersion().String(), gvk.Kind)
		// Karmada ships CRDs of this group that differ from the types which it links.
		if stored && gvk.Group != "multicluster.x-k8s.io" {
			roots[gvk] = t
		}
	}
	return roots, err
}
