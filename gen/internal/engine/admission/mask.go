package admission

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Mask returns an admission in which generated ids, times, names, addresses and ports are engine.Masked.
func Mask(admission engine.Admission) engine.Admission {
	if len(admission.Stages) == 0 {
		admission.Stored.JSON = MaskJSON(admission.Stored.JSON)
		return admission
	}
	written := jsontree.DecodeMap(admission.Stages[0].JSON)
	stages := slices.Clone(admission.Stages)
	for i := 1; i < len(stages); i++ {
		if mayHoldGenerated(stages[i].JSON) {
			stages[i].JSON = mask(stages[i].JSON, written)
		}
	}
	admission.Stages, admission.Stored.JSON = stages, stages[len(stages)-1].JSON
	return admission
}

// mayHoldGenerated spares the stages before the first id. Nothing else is generated earlier.
func mayHoldGenerated(data json.RawMessage) bool {
	return bytes.Contains(data, []byte(`"uid"`)) || bytes.Contains(data, []byte("permanent-id"))
}

// MaskJSON masks an object that comes from a Server, such as one that a cluster receives.
func MaskJSON(data json.RawMessage) json.RawMessage { return mask(data, nil) }

// MaskAgainst masks an object that any server made of the written manifest. It goes by what the author
// left out, so it also knows the addresses and ports that a real server has drawn.
func MaskAgainst(data, written json.RawMessage) json.RawMessage {
	return mask(data, jsontree.DecodeMap(written))
}

func mask(data json.RawMessage, written jsontree.Map) json.RawMessage {
	tree := jsontree.DecodeMap(data)
	if tree == nil {
		return data
	}
	m := masker{written: written, uid: uidOf(tree), isService: tree["apiVersion"] == "v1" && tree["kind"] == "Service"}
	_, m.hasGeneratedName = jsontree.Get(tree, "metadata", "generateName")
	replaceScalars(tree, nil, func(path jsontree.Path, value jsontree.Value) jsontree.Value {
		if m.isGenerated(path, value) {
			return engine.Masked
		}
		return value
	})
	return jsontree.Encode(tree)
}

// uidOf also knows the copy that a member receives. It has no UID of its own, but a Job's labels repeat its template's.
func uidOf(object jsontree.Map) string {
	own := jsontree.At[string](object, "metadata", "uid")
	template := jsontree.At[string](object, "metadata", "annotations", workv1alpha2.ResourceTemplateUIDAnnotation)
	return cmp.Or(own, template)
}

type masker struct {
	// written is nil if the manifest is not at hand.
	written                     jsontree.Map
	uid                         string
	isService, hasGeneratedName bool
}

func (m masker) isGenerated(path jsontree.Path, value jsontree.Value) bool {
	text, _ := value.(string)
	key := path[len(path)-1]
	inMetadata := len(path) == 2 && path[0] == "metadata"
	switch {
	case value == nil:
		return false
	case inMetadata && (key == "uid" || key == "creationTimestamp" || key == "resourceVersion"),
		isPermanentID(key), key == workv1alpha2.ResourceTemplateUIDAnnotation, text != "" && text == m.uid,
		strings.HasPrefix(text, generatedIDPrefix), text == generatedTimestamp:
		return true
	case inMetadata && key == "name" && m.hasGeneratedName:
		return m.unwritten(path, strings.HasSuffix(text, generatedNameSuffix))
	case key == "name" && strings.HasPrefix(text, tokenVolumePrefix):
		return m.unwritten(path, text == tokenVolumePrefix+generatedNameSuffix)
	case isClockField(key):
		return m.unwritten(path, false)
	case !m.isService || len(path) < 2 || path[0] != "spec":
		return false
	case path[1] == "clusterIP" || path[1] == "clusterIPs":
		if text == jsontree.At[string](m.written, "spec", "clusterIP") {
			return false
		}
		return m.unwritten(path, text == generatedIPv4 || text == generatedIPv6)
	case key == "nodePort" || key == "healthCheckNodePort":
		port, _ := jsontree.Int(value)
		return m.unwritten(path, firstGeneratedPort-20 < port && port <= firstGeneratedPort)
	}
	return false
}

// unwritten reports whether the author left a field out. Without the manifest, it goes by the value's looks.
func (m masker) unwritten(path jsontree.Path, looksGenerated bool) bool {
	if m.written == nil {
		return looksGenerated
	}
	value, _ := jsontree.Get(m.written, path...)
	return isZero(value)
}
