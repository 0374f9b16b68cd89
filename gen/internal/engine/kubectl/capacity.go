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

// noteDivisions keeps those of the plane's divisions that could change what the queries find.
func (r *run) noteDivisions(queries []query) {
	for _, division := range r.plane.Divisions() {
		if slices.ContainsFunc(queries, func(q query) bool { return r.bearsOn(division.Workload, q) }) {
			r.reply.Divisions = append(r.reply.Divisions, division)
		}
	}
}

func (r *run) bearsOn(workload engine.Ref, q query) bool {
	binding := names.GenerateBindingName(workload.Kind, workload.Name)
	switch kind := q.resource.gvk().GroupKind(); {
	case kind == workKind:
		return true
	case q.namespace != "" && workload.Namespace != "" && q.namespace != workload.Namespace:
		return false
	case kind == kindOf(workload):
		return q.name == "" || q.name == workload.Name
	case isBinding(q.resource):
		return q.name == "" || q.name == binding
	case kind == podKind || kind == replicaSetKind:
		return true
	case q.resource.isKarmada() || isReplicated(kind) || r.Member == "" && r.Scope != engine.ScopeMembers && r.Scope != engine.ScopeAll:
		return false
	}
	// Any other object may follow the workload to its clusters.
	stored, err := r.plane.ControlPlane().Get(bindingKind.WithVersion("v1alpha2"), workload.Namespace, binding)
	return err == nil && jsontree.At[bool](stored.Object, "spec", "propagateDeps")
}

// isSteady reports whether a workload's pods run for good, and as its members report them.
func (r *run) isSteady(workload engine.Ref) bool {
	if r.uncertain == nil {
		r.uncertain = []engine.Ref{}
		members, _ := r.memberNames() // the command has read the control plane or a member already
		for _, name := range members {
			if member := r.plane.Member(name); member != nil {
				r.uncertain = append(r.uncertain, member.Uncertain()...)
			}
		}
	}
	return isReplicated(kindOf(workload)) && !slices.ContainsFunc(r.uncertain, workload.Same)
}

// subjectOf returns the workload that a pod, a ReplicaSet, a binding or a Work stands for, or else the object itself.
func subjectOf(t target) engine.Ref {
	kind, content := t.resource.gvk().GroupKind(), t.object.Object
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
