package kubectl

import (
	"fmt"

	"github.com/karmada-io/karmada/pkg/util/names"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kubectlutil "k8s.io/kubectl/pkg/util"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

func (r *run) create(t target) error {
	created, err := r.api.Create(t.object)
	if apierrors.IsAlreadyExists(err) {
		return failf("%s %q already exists", t.resource.qualifiedPlural(), t.object.GetName())
	}
	if err != nil {
		return err
	}
	t.object = created
	r.done(t, "created")
	return nil
}

// apply follows ApplyOptions.applyOneObject, on the client's side.
func (r *run) apply(t target) error {
	if t.object.GetName() == "" {
		return failf("resource name may not be empty")
	}
	modified, err := kubectlutil.GetModifiedConfiguration(t.object, true, unstructured.UnstructuredJSONScheme)
	if err != nil {
		return err
	}
	live, err := r.api.Get(t.resource.gvk(), t.object.GetNamespace(), t.object.GetName())
	if apierrors.IsNotFound(err) {
		if t.object, err = decode(modified); err != nil {
			return err
		}
		return r.create(t)
	}
	if err != nil {
		return err
	}
	lastApplied, err := kubectlutil.GetOriginalConfiguration(live)
	if err != nil {
		return err
	}
	merged, patch, err := ThreeWayMerge(t.resource.gvk(), lastApplied, modified, encode(live))
	if err != nil {
		return fmt.Errorf("%s cannot be merged with what is stored: %w", t.ref(), err)
	}
	if string(patch) == "{}" {
		r.done(t, "unchanged")
		return nil
	}
	if _, err := r.update(merged); err != nil {
		return err
	}
	if lastApplied == nil {
		// The page may have made the object with no command, and then its reader may have applied it.
		r.done(t, "configured", "unchanged")
	} else {
		r.done(t, "configured")
	}
	return nil
}

func (r *run) update(changed []byte) (*unstructured.Unstructured, error) {
	object, err := decode(changed)
	if err != nil {
		return nil, fmt.Errorf("the change leaves no object: %w", err)
	}
	return r.api.Update(object)
}

// withPolicies follows generateAndInjectPolicies in `karmadactl apply`: each manifest gets a policy of its own.
func (r *run) withPolicies(manifests []target) (all []target, err error) {
	affinity := jsontree.Map{}
	for _, cluster := range r.Clusters {
		if r.plane.Member(cluster) == nil {
			return nil, fmt.Errorf("%s is no member cluster at this point", cluster)
		}
		affinity["clusterNames"] = append(jsontree.At[jsontree.List](affinity, "clusterNames"), cluster)
	}
	for _, t := range manifests {
		kind, namespace := schema.GroupVersionKind{Group: "policy.karmada.io", Version: "v1alpha1", Kind: "ClusterPropagationPolicy"}, t.object.GetNamespace()
		selector := jsontree.Map{"apiVersion": t.object.GetAPIVersion(), "kind": t.object.GetKind(), "name": t.object.GetName()}
		if t.resource.Namespaced {
			kind.Kind, selector["namespace"] = "PropagationPolicy", namespace
		}
		policy := &unstructured.Unstructured{Object: jsontree.Map{"spec": jsontree.Map{
			"resourceSelectors": jsontree.List{selector}, "placement": jsontree.Map{"clusterAffinity": affinity},
		}}}
		policy.SetGroupVersionKind(kind)
		policy.SetNamespace(namespace)
		policy.SetName(names.GeneratePolicyName(namespace, t.object.GetName(), t.resource.gvk().String()))
		r.noteKind(kind.Kind)
		all = append(all, t, target{resource: r.resourceOf(kind), object: policy})
	}
	return all, nil
}
