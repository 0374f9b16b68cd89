package kubectl

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Of the built-in kinds' columns, columnsFromStatus are known if the status is, and unknownColumns never are.
// Of a kind that has a status and is in neither, only the name is known.
var (
	columnsFromStatus = map[string][]string{
		"Deployment":            {"READY", "UP-TO-DATE", "AVAILABLE"},
		"StatefulSet":           {"READY"},
		"ReplicaSet":            {"DESIRED", "CURRENT", "READY"},
		"ReplicationController": {"CURRENT", "READY"},
		"DaemonSet":             {"DESIRED", "CURRENT", "READY", "UP-TO-DATE", "AVAILABLE"},
		"Job":                   {"STATUS", "COMPLETIONS"},
		"Pod":                   {"READY", "STATUS", "READINESS GATES"},
		"Namespace":             {"STATUS"},
		"ResourceQuota":         {"REQUEST", "LIMIT"},
		"PersistentVolumeClaim": {"STATUS", "VOLUME", "CAPACITY", "ACCESS MODES", "STORAGECLASS"},
	}
	unknownColumns = map[string][]string{
		"Pod":                     {"RESTARTS", "NOMINATED NODE"},
		"Node":                    {"VERSION", "INTERNAL-IP", "EXTERNAL-IP", "OS-IMAGE", "KERNEL-VERSION", "CONTAINER-RUNTIME"},
		"PersistentVolume":        {"STATUS", "CLAIM", "REASON"},
		"Service":                 {},
		"ServiceAccount":          {"SECRETS"},
		"Ingress":                 {"CLASS", "ADDRESS"},
		"CronJob":                 {"ACTIVE", "LAST SCHEDULE"},
		"PodDisruptionBudget":     {"ALLOWED DISRUPTIONS"},
		"HorizontalPodAutoscaler": {"TARGETS", "REPLICAS"},
		"Cluster":                 {"VERSION", "MODE", "API-ENDPOINT", "PROXY-URL", "ZONES", "REGION", "PROVIDER"},
	}
)

// cell says how much of a value that a server's table has is the same in every run. The text is masked.
func (r *run) cell(t target, column, text string) engine.Cell {
	switch {
	case column == "NAME":
		cell := textCell(text)
		// karmadactl leaves the kind out when it finds objects of only one.
		if _, bare, typed := strings.Cut(text, "/"); typed && r.Tool == engine.Karmadactl {
			cell.Also = []string{bare}
		}
		return cell
	case column == "NAMESPACE", r.Tool == engine.Karmadactl && (column == "CLUSTER" || column == "ADOPTION"):
		return textCell(text)
	case column == "LABELS" && r.Has("show-labels"):
		return r.labelsCell(t, "", text)
	case r.labelIn(column) != "":
		return r.labelsCell(t, r.labelIn(column), text)
	case t.resource.Custom != nil:
		return r.customCell(t, column, text)
	case column == "AGE" || column == "DURATION" || column == "CREATED AT":
		return ageCell
	case !r.isUnknownColumn(t, column):
		return textCell(text)
	}
	// How many pods or containers are wanted is known, if not how many are ready.
	_, wanted, isFraction := strings.Cut(text, "/")
	if isFraction && column == "READY" && r.isCounted(t.cluster, subjectOf(t)) && t.resource.GroupKind() != podKind {
		return engine.Cell{Text: engine.Masked + "/" + wanted, Kind: engine.CellUnknown}
	}
	return unknownCell
}

var ageCell = engine.Cell{Text: engine.Masked, Kind: engine.CellAge}

func textCell(text string) engine.Cell {
	if engine.HasMask(text) {
		return engine.Cell{Text: text, Kind: engine.CellGenerated}
	}
	return engine.Cell{Text: text}
}

// unknownCell has no text, since ours would only mislead.
var unknownCell = engine.Cell{Text: engine.Masked, Kind: engine.CellUnknown}

// labelIn returns the key of the label that -L has given a column, or "".
func (r *run) labelIn(column string) string {
	for _, flag := range r.Flags {
		for key := range strings.SplitSeq(flag.Value, ",") {
			if flag.Name == "label-columns" && strings.EqualFold(key[strings.LastIndex(key, "/")+1:], column) {
				return key
			}
		}
	}
	return ""
}

// labelsCell is for one label, or with no key for all.
func (r *run) labelsCell(t target, key, text string) engine.Cell {
	if t.resource.GroupKind() == nodeKind {
		switch nodes := r.doubtsOf(t.cluster).Nodes; {
		case key == "":
			return engine.Cell{Text: text, Kind: engine.CellLabels, Keys: nodes.Labels}
		case nodes.Knows(key):
			return textCell(text)
		}
	}
	if overlaps(jsontree.Path{"metadata", "labels"}, r.unknownFields(t)) {
		return unknownCell
	}
	return textCell(text)
}

func (r *run) customCell(t target, column, text string) engine.Cell {
	for _, definition := range t.resource.Columns(t.object.GroupVersionKind().Version) {
		switch {
		case !strings.EqualFold(definition.Name, column):
		case definition.Type == "date" || column == "AGE":
			return ageCell
		case readsUnknown("{"+definition.JSONPath+"}", r.unknownFields(t)):
			return unknownCell
		}
	}
	return textCell(text)
}

// isUnknownColumn judges a column of one of upstream's printers.
func (r *run) isUnknownColumn(t target, column string) bool {
	kind := t.resource.Kind
	_, hasStatus := t.object.Object["status"]
	switch {
	case kind == podKind.Kind && column == "NODE":
		return !r.isPlaced(t)
	case kind == podKind.Kind && column == "IP":
		return !r.knowsStatus(t)
	case isToken(t):
		return column == "DATA"
	case kind == nodeKind.Kind && column == "ROLES":
		return !r.doubtsOf(t.cluster).Nodes.Complete
	case kind == serviceKind.Kind && column == "EXTERNAL-IP":
		return jsontree.At[string](t.object.Object, "spec", "type") == string(corev1.ServiceTypeLoadBalancer)
	case slices.Contains(columnsFromStatus[kind], column):
		return !r.knowsStatus(t) || kind == podKind.Kind && column == "READY" && r.mayGetSidecar(t)
	case columnsFromStatus[kind] != nil || unknownColumns[kind] != nil:
		return slices.Contains(unknownColumns[kind], column)
	}
	return hasStatus
}
