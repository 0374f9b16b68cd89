// Package patch changes objects as an API server and `kubectl apply` do.
package patch

import (
	"errors"
	"fmt"

	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Errors to which a server gives statuses of their own.
var (
	ErrNotApplicable = errors.New("the JSON patch does not fit the object")
	ErrNotStrategic  = errors.New("takes no strategic merge patch")
)

// maxPatchedBytes is the most that an API server takes in one request.
const maxPatchedBytes = 3 << 20

// Each copy in a JSON patch can double an object. The library's limit is global, so it also holds where kubectl applies one itself.
func init() { jsonpatch.AccumulatedCopySizeLimit = maxPatchedBytes }

// TypeOf returns the engine's name for a patch's media type.
func TypeOf(media types.PatchType) string {
	return map[types.PatchType]string{types.JSONPatchType: "json", types.MergePatchType: "merge", types.StrategicMergePatchType: "strategic"}[media]
}

// Apply returns a patched copy of an object, as a server makes it before admission.
// A patch of no type is a strategic one for a built-in kind, and otherwise a merge patch.
func Apply(object *unstructured.Unstructured, patch engine.Patch) (*unstructured.Unstructured, error) {
	changes, err := yaml.YAMLToJSON([]byte(patch.Text))
	if err != nil {
		return nil, fmt.Errorf("the patch cannot be read: %w", err)
	}
	live, kind := jsontree.Encode(object.Object), object.GroupVersionKind()
	typed, untyped := scheme.Scheme.New(kind)
	switch kind.GroupKind().String() {
	case "Cluster.cluster.karmada.io":
		typed, untyped = &clusterv1alpha1.Cluster{}, nil
	case "CustomResourceDefinition.apiextensions.k8s.io":
		typed, untyped = &apiextensionsv1.CustomResourceDefinition{}, nil
	}
	var patched []byte
	switch {
	case patch.Type == "json":
		patched, err = applyOperations(live, changes)
	case patch.Type == "merge" || patch.Type == "" && untyped != nil:
		patched, err = jsonpatch.MergePatch(live, changes)
	case patch.Type != "strategic" && patch.Type != "":
		return nil, fmt.Errorf("--type must be one of [json merge strategic], not %q", patch.Type)
	case untyped != nil:
		err = fmt.Errorf("%s %w", kind.Kind, ErrNotStrategic)
	default:
		patched, err = strategicpatch.StrategicMergePatch(live, changes, typed)
	}
	if err != nil {
		return nil, fmt.Errorf("the patch cannot be applied: %w", err)
	}
	result := &unstructured.Unstructured{}
	err = result.UnmarshalJSON(patched)
	if err != nil || result.GroupVersionKind() != kind || result.GetName() != object.GetName() || result.GetNamespace() != object.GetNamespace() {
		return nil, errors.New("the patch changes the object's kind, namespace or name")
	}
	return result, nil
}

func applyOperations(live, changes []byte) ([]byte, error) {
	operations, err := jsonpatch.DecodePatch(changes)
	if err != nil {
		return nil, err
	}
	patched, err := operations.Apply(live)
	_, isTooLarge := errors.AsType[*jsonpatch.AccumulatedCopySizeError](err)
	switch {
	case isTooLarge:
		return nil, fmt.Errorf("it makes the object larger than %d bytes", maxPatchedBytes)
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrNotApplicable, err)
	}
	return patched, nil
}

// ThreeWayMerge returns what `kubectl apply` makes of a live object, and the patch that it sends. Fields that the last
// applied manifest had and the modified one lacks are removed, and those that others have set stay. It follows Patcher.patchSimple.
func ThreeWayMerge(kind schema.GroupVersionKind, lastApplied, modified, live []byte) (merged, patch []byte, err error) {
	typed, err := scheme.Scheme.New(kind)
	if err != nil {
		if patch, err = jsonmergepatch.CreateThreeWayJSONMergePatch(lastApplied, modified, live); err != nil {
			return nil, nil, err
		}
		merged, err = jsonpatch.MergePatch(live, patch)
		return merged, patch, err
	}
	listKeys, err := strategicpatch.NewPatchMetaFromStruct(typed)
	if err != nil {
		return nil, nil, err
	}
	if patch, err = strategicpatch.CreateThreeWayMergePatch(lastApplied, modified, live, listKeys, true); err != nil {
		return nil, nil, err
	}
	merged, err = strategicpatch.StrategicMergePatchUsingLookupPatchMeta(live, patch, listKeys)
	return merged, patch, err
}
