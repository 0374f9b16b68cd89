package kubectl

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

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

// onlySubject returns the subject of all that the command has seen, or zero if there are several.
func (r *run) onlySubject() (subject engine.Ref) {
	for i, t := range r.targets {
		if i > 0 && subjectOf(t) != subject {
			return engine.Ref{}
		}
		subject = subjectOf(t)
	}
	return subject
}

// namedInLine matches the type and the name in deployment.apps/web, in deployment.apps "web", and in pod default/web.
var namedInLine = regexp.MustCompile(`^(?:evicting )?([a-z\d]+)[\w.-]*(?:/| "| [\w-]+/)([^\s"]+)`)

// subjectIn returns the subject of a line of a reply.
func (r *run) subjectIn(line string) engine.Ref {
	match := namedInLine.FindStringSubmatch(line)
	if match == nil {
		return r.onlySubject()
	}
	kind, name := match[1], cmp.Or(r.aliases[match[2]], match[2])
	for _, t := range r.targets {
		if strings.EqualFold(t.resource.Kind, kind) && t.object.GetName() == name {
			return subjectOf(t)
		}
	}
	for _, c := range r.calls {
		if strings.EqualFold(c.Resource.Kind, kind) && c.Name == name {
			return c.ref()
		}
	}
	// A dry run on the client asks no server.
	for _, object := range slices.Concat(r.Objects, r.Makes()) {
		if strings.EqualFold(object.Kind, kind) && object.Name == name {
			return object.Ref
		}
	}
	return r.onlySubject()
}
