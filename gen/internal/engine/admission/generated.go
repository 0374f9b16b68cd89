package admission

import (
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// What stands in for the values that a server draws at random or reads from its clock. They are
// valid, so that controllers can work with them, and unusual, so that MaskJSON can tell them.
const (
	generatedIDPrefix   = "d0c9400f-"
	generatedNameSuffix = "x7k2q"
	generatedTimestamp  = "2001-02-03T04:05:06Z"
	generatedIPv4       = "10.111.254.253"
	generatedIPv6       = "fd00:10:96::fefd"
	// Node ports count down from here.
	firstGeneratedPort = 32693
)

func generatedTime() time.Time { return must(time.Parse(time.RFC3339, generatedTimestamp)) }

// generatedID is a UUID that depends on the object's identity alone.
func (r *request) generatedID(purpose string) string {
	namesakes := 0
	if r.write != nil {
		namesakes = r.write.Namesakes
	}
	return idOf(purpose, r.gvk.GroupKind(), types.NamespacedName{Namespace: r.namespace(), Name: r.name()}, namesakes)
}

// UIDOf returns the UID that a server gives a new object. Namesakes is as in Write.
func UIDOf(kind schema.GroupKind, name types.NamespacedName, namesakes int) types.UID {
	return types.UID(idOf("uid", kind, name, namesakes))
}

func idOf(purpose string, kind schema.GroupKind, name types.NamespacedName, namesakes int) string {
	if namesakes > 0 {
		purpose += strconv.Itoa(namesakes)
	}
	return GeneratedID(purpose, kind.Group, kind.Kind, name.Namespace, name.Name)
}

// GeneratedID is a UUID that depends on some words alone, and that Mask can tell.
func GeneratedID(words ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(words, "/")))
	return fmt.Sprintf("%s%x-%x-%x-%x", generatedIDPrefix, sum[:2], sum[2:4], sum[4:6], sum[6:12])
}

func isPermanentID(key string) bool { return strings.HasSuffix(key, ".karmada.io/permanent-id") }

// fixPermanentIDs replaces the ids that a webhook has just drawn. A Work repeats its id in its manifests.
func (r *request) fixPermanentIDs(labelsBefore jsontree.Map) {
	for key, drawn := range jsontree.At[jsontree.Map](r.tree, "metadata", "labels") {
		if isPermanentID(key) && drawn != labelsBefore[key] {
			fixed := r.generatedID(key)
			replaceScalars(r.tree, nil, func(_ jsontree.Path, value jsontree.Value) jsontree.Value {
				if value == drawn {
					return fixed
				}
				return value
			})
		}
	}
}

// isClockField reports whether a strategy or a default may set a field to the time of day:
// on a cluster's or a device's taint, a volume's phase, or an API service's condition.
func isClockField(key string) bool {
	return key == "timeAdded" || key == "lastPhaseTransitionTime" || key == "lastTransitionTime"
}

// fixTimes replaces the times that the server has just read from its clock.
func (r *request) fixTimes() {
	replaceScalars(r.tree, nil, func(path jsontree.Path, value jsontree.Value) jsontree.Value {
		text, _ := value.(string)
		if text == "" || !isClockField(path[len(path)-1]) {
			return value
		}
		// A time that the author wrote comes back in UTC.
		written, _ := time.Parse(time.RFC3339, jsontree.At[string](r.written, path...))
		if read, err := time.Parse(time.RFC3339, text); err != nil || read.Equal(written.Truncate(time.Second)) || text == jsontree.At[string](r.old, path...) {
			return value
		}
		return generatedTimestamp
	})
}

// replaceScalars edits a tree in place. The path that replace gets is valid only during the call.
func replaceScalars(value jsontree.Value, path jsontree.Path, replace func(jsontree.Path, jsontree.Value) jsontree.Value) jsontree.Value {
	switch node := value.(type) {
	case jsontree.Map:
		for key, child := range node {
			node[key] = replaceScalars(child, append(path, key), replace)
		}
	case jsontree.List:
		for i, child := range node {
			node[i] = replaceScalars(child, path.Index(i), replace)
		}
	default:
		return replace(path, value)
	}
	return value
}
