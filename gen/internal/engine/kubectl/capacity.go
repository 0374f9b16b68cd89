package kubectl

import (
	"slices"
	"strings"

	"github.com/karmada-io/karmada/pkg/util/names"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// noteDivisions keeps those of the plane's divisions that could change what a command finds.
func (r *run) noteDivisions() {
	for _, division := range r.plane.Divisions {
		if r.Reads() && slices.ContainsFunc(r.calls, func(c call) bool { return !r.isIncidental(c.Resource) && r.bearsOn(division.Workload, c) }) {
			r.reply.Divisions = append(r.reply.Divisions, division)
		}
	}
}

func (r *run) bearsOn(workload engine.Ref, c call) bool {
	binding := names.GenerateBindingName(workload.Kind, workload.Name)
	switch kind := c.Resource.GroupKind(); {
	case kind == workKind:
		return true
	case c.Namespace != "" && workload.Namespace != "" && c.Namespace != workload.Namespace:
		return false
	case kind == kindOf(workload):
		return c.Name == "" || c.Name == workload.Name
	case isBinding(c.Resource):
		return c.Name == "" || c.Name == binding
	case kind == podKind || kind == replicaSetKind || kind == eventKind:
		return true
	case c.Resource.IsKarmada() || isReplicated(kind) || !r.OnMembers():
		return false
	}
	// Any other object may follow the workload to its clusters.
	stored, err := r.plane.ControlPlane.Get(bindingKind.WithVersion("v1alpha2"), workload.Namespace, binding)
	return err == nil && jsontree.At[bool](stored.Object, "spec", "propagateDeps")
}

// subjectOf returns the workload that a pod, a ReplicaSet, a binding or a Work stands for, or else the object itself.
func subjectOf(t target) engine.Ref {
	kind, content := t.resource.GroupKind(), t.object.Object
	text := jsontree.At[string]
	if owner := metav1.GetControllerOfNoCopy(t.object); owner != nil && (kind == podKind || kind == replicaSetKind) {
		subject := engine.Ref{APIVersion: owner.APIVersion, Kind: owner.Kind, Namespace: t.object.GetNamespace(), Name: owner.Name}
		if name, cut := strings.CutSuffix(owner.Name, "-"+t.object.GetLabels()[appsv1.DefaultDeploymentUniqueLabelKey]); cut {
			subject.Kind, subject.Name = deploymentKind.Kind, name
		}
		return subject
	}
	if bound := jsontree.At[jsontree.Map](content, "spec", "resource"); isBinding(t.resource) {
		return engine.Ref{APIVersion: text(bound, "apiVersion"), Kind: text(bound, "kind"), Namespace: text(bound, "namespace"), Name: text(bound, "name")}
	}
	if manifest := jsontree.At[jsontree.Map](content, "spec", "workload", "manifests", "0"); kind == workKind {
		content = manifest
	}
	return engine.Ref{
		APIVersion: text(content, "apiVersion"), Kind: text(content, "kind"),
		Namespace: text(content, "metadata", "namespace"), Name: text(content, "metadata", "name"),
	}
}
