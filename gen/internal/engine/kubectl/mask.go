package kubectl

import (
	"cmp"
	"slices"
	"strings"
	"time"

	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apiserver/pkg/storage/names"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// shown is an object, or a List of them, as a reply may show it.
type shown struct {
	content jsontree.Map
	unknown []jsontree.Path
}

func (r *run) show(found []target, single bool) shown {
	if single {
		return shown{mask(found[0]).Object, r.unknownFields(found[0])}
	}
	items, unknown := jsontree.List{}, []jsontree.Path{{"metadata"}}
	for i, t := range found {
		items = append(items, mask(t).Object)
		for _, path := range r.unknownFields(t) {
			unknown = append(unknown, jsontree.Path{"items"}.Index(i).Child(path...))
		}
	}
	return shown{jsontree.Map{"apiVersion": "v1", "kind": "List", "items": items}, unknown}
}

func (s shown) document() engine.Document {
	document := engine.Document{JSON: jsontree.Encode(s.content)}
	for _, path := range s.unknown {
		document.Unknown = append(document.Unknown, path.String())
	}
	return document
}

// counters go up with every write, and controllers write more or less often from run to run.
var counters = []string{
	"generation", "observedGeneration", "schedulerObservedGeneration", "resourceTemplateGeneration", "resourceVersion", "uid",
	"resourcetemplate.karmada.io/generation",
}

// hashes are the labels and annotations that hold one. They change with the release that computes them.
var hashes = []string{appsv1.DefaultDeploymentUniqueLabelKey, appsv1.StatefulSetRevisionLabel, workv1alpha2.WorkNameAnnotation}

// mask returns a copy of an object with engine.Masked in place of all that differs from run to run.
func mask(t target) *unstructured.Unstructured {
	written := cmp.Or(t.object.GetAnnotations()[corev1.LastAppliedConfigAnnotation], "{}")
	masked, err := decode(admission.MaskAgainst(encode(t.object), []byte(written)))
	if err != nil {
		masked = t.object.DeepCopy() // it has no kind, so no server has stored it
	}
	// Only the reader changes the spec of Karmada's other kinds.
	countsEdits := t.resource.isKarmada() && t.resource.Group != workKind.Group && !t.resource.is(clusterKind)
	jsontree.Walk(masked.Object, func(path jsontree.Path, value jsontree.Value) {
		if len(path) == 0 || !jsontree.IsLeaf(value) {
			return
		}
		key := path[len(path)-1]
		text, _ := value.(string)
		_, isNoTime := time.Parse(time.RFC3339, text)
		if isNoTime == nil || slices.Contains(counters, key) && !countsEdits || slices.Contains(hashes, key) {
			jsontree.Set(masked.Object, engine.Masked, path...)
		}
	})
	masked.SetName(maskedName(t.object))
	if masked.GetGenerateName() != "" {
		masked.SetGenerateName(withoutHash(t.object, t.object.GetGenerateName()))
	}
	if jsontree.At[string](t.object.Object, "spec", "clusterIP") == corev1.ClusterIPNone {
		jsontree.Set(masked.Object, corev1.ClusterIPNone, "spec", "clusterIP")
	}
	masked.SetManagedFields(nil) // the tools hide them
	return masked
}

// maskedName is like web-(generated)-(generated) for a Deployment's pod.
func maskedName(object *unstructured.Unstructured) string {
	prefix, owner := object.GetGenerateName(), metav1.GetControllerOfNoCopy(object)
	switch name := object.GetName(); {
	case object.GroupVersionKind().GroupKind() == workKind && strings.Contains(name, "-"):
		return name[:strings.LastIndex(name, "-")+1] + engine.Masked
	case prefix == "" || owner != nil && owner.Kind == statefulSetKind.Kind:
		return withoutHash(object, name)
	case len(prefix) >= names.MaxGeneratedNameLength-1:
		// The server cuts a long prefix short, and a hash has up to ten characters.
		return strings.TrimRight(prefix[:names.MaxGeneratedNameLength-12], "-") + engine.Masked
	}
	return withoutHash(object, prefix) + engine.Masked
}

func withoutHash(object *unstructured.Unstructured, name string) string {
	if hash := object.GetLabels()[appsv1.DefaultDeploymentUniqueLabelKey]; hash != "" {
		return strings.Replace(name, "-"+hash, "-"+engine.Masked, 1)
	}
	return name
}
