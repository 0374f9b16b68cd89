package kubectl

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/described"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

var (
	// describedInFull are the kinds whose descriptions are known, but for the keys below. Of others, commonKeys are.
	describedInFull = strings.Fields(`ClusterRole ClusterRoleBinding ConfigMap CronJob DaemonSet Deployment Job LimitRange Namespace Pod
		PriorityClass ReplicaSet ReplicationController ResourceQuota Role RoleBinding Secret Service StatefulSet`)
	commonKeys = []string{"Name", "Namespace", "Labels", "API Version", "Kind"}
	// These come from what does not run here, or are written otherwise in each release.
	unknownKeys = []string{
		"Annotations", "Container ID", "Image ID", "State", "Last State", "Ready", "Restart Count", "Mounts", "Volumes", "Volume Claims", "IPs",
		"Endpoints", "LoadBalancer Ingress", "OldReplicaSets", "Active Jobs", "Update Strategy", "Resource Quotas", "Events", "NominatedNodeName",
	}
	timeKeys = []string{"CreationTimestamp", "Start Time", "Completed At", "Duration", "Last Schedule Time"}
	// statusKeys are known if the object's status is.
	statusKeys = regexp.MustCompile(`^(?:Replicas|Status|Pods Status(?:es)?|NewReplicaSet|Conditions|IP|Completed Indexes|.*Number of Nodes.*)$`)
)

// describedWordings are those that other releases have for a value.
var describedWordings = []struct {
	now   *regexp.Regexp
	other string
}{
	{regexp.MustCompile(` op=Exists`), ""},
	{regexp.MustCompile(`Active \(\d+ Ready\)`), "Running"},
	{regexp.MustCompile(`Active \(\d+ Ready\)`), "Active"},
	{regexp.MustCompile(`^(\d+/\w+) \(\S+\)$`), "$1"},
}

// anyOtherKey stands for a key of which nothing is said here.
const anyOtherKey = "?"

func (r *run) readDescriptions(out printed) error {
	mask, waiting := r.textMask(r.targets...), r.distinctTargets()
	var subjects []target
	for _, lines := range described.Read(out.text) {
		at := slices.IndexFunc(waiting, func(t target) bool { return t.object.GetName() == described.Value(lines, "Name") })
		if at < 0 {
			continue // a value that only looks like the start of an object
		}
		t := waiting[at]
		waiting, subjects = slices.Delete(waiting, at, at+1), append(subjects, t)
		description := engine.Description{Subject: subjectOf(t), Open: !r.knowsDescribed(t, []string{anyOtherKey})}
		for _, line := range lines {
			description.Fields = append(description.Fields, engine.Field{Path: line.Path, Cell: r.describedCell(t, line.Path, mask(line.Value))})
		}
		r.reply.Descriptions = append(r.reply.Descriptions, description)
	}
	if len(subjects) == 0 && len(r.reply.Errors) == 0 {
		return errors.New("there is no object to describe")
	}
	r.noteEvents(subjects)
	r.noteUncounted()
	return nil
}

// distinctTargets returns the objects that have been seen, each once. Those that are described come first.
func (r *run) distinctTargets() (distinct []target) {
	seen := map[engine.Ref]bool{}
	for _, t := range r.targets {
		if !seen[t.ref()] && t.resource.GroupKind() != eventKind {
			seen[t.ref()], distinct = true, append(distinct, t)
		}
	}
	return distinct
}

func (r *run) describedCell(t target, path []string, text string) engine.Cell {
	switch {
	case len(path) == 1 && slices.Contains(timeKeys, path[0]):
		return ageCell
	case !r.knowsDescribed(t, path):
		return unknownCell
	case t.resource.GroupKind() == podKind && path[0] == "Node" && text != "<none>":
		cell := textCell(text + engine.MaskedAddress) // its address follows
		cell.Also = []string{text, strings.TrimSuffix(text, "/")}
		return cell
	}
	cell := textCell(text)
	for _, wording := range describedWordings {
		if other := wording.now.ReplaceAllString(text, wording.other); other != text {
			cell.Also = append(cell.Also, other)
		}
	}
	return cell
}

func (r *run) knowsDescribed(t target, path []string) bool {
	kind := t.resource.GroupKind()
	if len(path) == 0 {
		return false
	}
	unknown := func(field ...string) bool { return overlaps(field, r.unknownFields(t)) }
	switch top := path[0]; {
	case slices.ContainsFunc(path, func(key string) bool { return slices.Contains(unknownKeys, key) }):
		return false
	case top == "Data":
		return !unknown("data")
	case top == "Labels":
		return !unknown("metadata", "labels")
	case slices.Contains(commonKeys, top):
		return true
	case kind == nodeKind:
		return top == "Taints" || top == "Unschedulable"
	case t.resource.Custom != nil:
		return top == "Spec" && t.resource.Group != workKind.Group
	case !slices.Contains(describedInFull, kind.Kind):
		return false
	case kind == quotaKind:
		return r.knowsStatus(t)
	case kind == namespaceKind:
		return top == "Status"
	case kind == podKind:
		return r.knowsOfPod(t, top)
	case statusKeys.MatchString(top) && kind != serviceKind:
		// Karmada's control plane has no ReplicaSets and no conditions, and what it has instead has changed between releases.
		return r.knowsStatus(t) && (!r.isControlPlane(t.cluster) || top == "Replicas")
	}
	return true
}

func (r *run) knowsOfPod(pod target, key string) bool {
	switch {
	case key == "Node":
		return r.isPlaced(pod)
	case key == "Conditions", key == "Status" && isStopping(pod):
		return false
	case key == "Priority":
		return jsontree.At[jsontree.Map](pod.object.Object, "spec")["priority"] != nil
	case statusKeys.MatchString(key):
		return r.knowsStatus(pod)
	}
	return !r.mayGetSidecar(pod) && jsontree.At[string](pod.object.Object, "spec", "runtimeClassName") == ""
}
