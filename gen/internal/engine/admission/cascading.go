package admission

import (
	"bytes"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// withoutCascadingErrors drops the faults that only follow from another.
func (r *request) withoutCascadingErrors() []rawFault {
	hasLocated := slices.ContainsFunc(r.rawFaults, func(o rawFault) bool { return o.kind.Rejects() && len(o.path) > 0 })
	var kept []rawFault
	for i, o := range r.rawFaults {
		if len(o.path) == 0 && o.kind.Rejects() && hasLocated || r.followsFromWrongType(o) || r.isCopiedByDefaulting(i) || r.isAboutFaultyPart(o) {
			continue
		}
		kept = append(kept, o)
	}
	return kept
}

// followsFromWrongType reports whether a fault may be caused by the absence of a discarded value:
// it is at, below or above it, names it, or fails to find what it held.
func (r *request) followsFromWrongType(o rawFault) bool {
	if o.cause.label == "" {
		return false
	}
	return slices.ContainsFunc(r.discarded, func(dropped jsontree.Path) bool {
		return o.path.HasPrefix(dropped) || dropped.HasPrefix(o.path) ||
			o.cause.label == "Not found" && (slices.Contains(dropped, "volumes") || slices.Contains(dropped, "resourceClaims")) ||
			strings.Contains(o.cause.detail, "`selector`") && slices.Contains(dropped, "selector") ||
			o.kind == engine.Missing && mentions(o.cause.detail, dropped) || strings.Contains(o.cause.detail, dropped.String())
	})
}

// mentions reports whether a message names the field at a path. An index or a short key is no name.
func mentions(message string, path jsontree.Path) bool {
	key := path[len(path)-1]
	return len(key) > len("name") && strings.Contains(message, key)
}

// isCopiedByDefaulting reports whether a fault is at a field that the author did not write, and repeats
// that at the field it was defaulted from: a Service's targetPort from its port, a Job's labels from its template's.
func (r *request) isCopiedByDefaulting(index int) bool {
	o := r.rawFaults[index]
	if o.kind != engine.Missing || len(o.cause.value) == 0 {
		return false
	}
	for i, other := range r.rawFaults {
		if other.cause.detail != o.cause.detail || !bytes.Equal(other.cause.value, o.cause.value) || slices.Equal(other.path, o.path) {
			continue
		}
		areSiblings := len(other.path) > 0 && slices.Equal(other.path[:len(other.path)-1], o.path[:len(o.path)-1])
		if other.kind == engine.Invalid && other.cause.text() != "" || areSiblings && (i < index || other.kind == engine.Invalid) {
			return true
		}
	}
	return false
}

// isAboutFaultyPart reports whether a fault only says that something with a fault of its own cannot
// be used: a volume that is declared and "not found", or a selector with a bad label.
func (r *request) isAboutFaultyPart(o rawFault) bool {
	if o.cause.detail == "invalid label selector" {
		return slices.ContainsFunc(r.rawFaults, func(other rawFault) bool { return len(other.path) > len(o.path) && other.path.HasPrefix(o.path) })
	}
	const fromPod = 5 // containers[0].volumeMounts[0].name
	if o.cause.label != "Not found" || len(o.path) < fromPod || !strings.HasPrefix(o.path[len(o.path)-3], "volume") {
		return false
	}
	volumes := o.path[:len(o.path)-fromPod].Child("volumes")
	index := slices.IndexFunc(jsontree.At[jsontree.List](r.written, volumes...), func(volume jsontree.Value) bool {
		return jsontree.At[string](volume, "name") == o.cause.text()
	})
	return index >= 0 && slices.ContainsFunc(r.rawFaults, func(other rawFault) bool {
		return other.kind.Rejects() && other.path.HasPrefix(volumes)
	})
}
