package live

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/live/plane"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

func parse(t *testing.T, manifests ...string) []engine.Object {
	var objects []engine.Object
	for _, manifest := range manifests {
		data, err := yaml.YAMLToJSON([]byte(manifest))
		require.NoError(t, err)
		objects = append(objects, engine.Object{Ref: refOf(jsontree.DecodeMap(data)), JSON: data})
	}
	return objects
}

func refusal(code int, message string, causes ...metav1.StatusCause) plane.Reply {
	status := metav1.Status{Message: message}
	if len(causes) > 0 {
		status.Reason, status.Details = metav1.StatusReasonInvalid, &metav1.StatusDetails{Causes: causes}
	}
	return plane.Reply{Code: code, Body: jsontree.Encode(status)}
}

func TestRepliesBecomeFaultsAtTheWrittenFields(t *testing.T) {
	const (
		pod    = `{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, imge: a}, {name: b, args: text}]}}`
		policy = `{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: a}, spec: {placement: {spreadConstraints: [{minGroups: 3}]}}}`
	)
	for name, test := range map[string]struct {
		manifest string
		reply    plane.Reply
		kind     engine.FaultKind
		path     string
	}{
		"the decoder names no index": {
			pod, refusal(400, `Pod in version "v1" cannot be handled as a Pod: json: cannot unmarshal string into Go struct field Container.spec.containers.args of type []string`),
			engine.WrongType, "spec.containers[1].args",
		},
		"a cause": {
			pod, refusal(422, "", metav1.StatusCause{Field: "spec.containers[0].image", Message: "Required value"}),
			engine.Missing, "spec.containers[0].image",
		},
		"a null that a webhook wrote": {
			policy, refusal(422, "", metav1.StatusCause{Field: "spec.resourceSelectors", Message: `Invalid value: "null": spec.resourceSelectors in body must be of type array: "null"`}),
			engine.Missing, "spec.resourceSelectors",
		},
		"a denial": {
			policy, refusal(403, `admission webhook "propagationpolicy.karmada.io" denied the request: spec.placement.spreadConstraints[0]: Invalid value: {}: too few`),
			engine.Invalid, "spec.placement.spreadConstraints[0]",
		},
		"a warning": {
			pod, plane.Reply{Code: http.StatusCreated, Warnings: []string{"spec.containers[0].name: deprecated"}},
			engine.Deprecated, "spec.containers[0].name",
		},
	} {
		t.Run(name, func(t *testing.T) {
			x := &example{}
			require.NoError(t, x.resolveSettings(anotherRelease{}))
			x.locator = admission.New(x.flags, nil)
			faults := x.locate(parse(t, test.manifest)[0], verdictOf(test.reply))
			require.Len(t, faults, 1, "the linked release adds no objection of its own")
			assert.Equal(t, test.kind, faults[0].Kind)
			assert.Equal(t, test.path, faults[0].Path)
		})
	}
}

func TestUnknownFields(t *testing.T) {
	reply := refusal(400, `Pod in version "v1" cannot be handled as a Pod: strict decoding error: unknown field "spec.a[0].b", unknown field "spec.say \"hi\""`)
	assert.Equal(t, []string{"spec.a[0].b", `spec.say "hi"`}, unknownFields(reply))
	assert.Empty(t, unknownFields(refusal(403, `denied: unknown field "quoted by a webhook"`)))
}

func TestFailuresThatSayNothingOfTheObject(t *testing.T) {
	assert.True(t, isServerError(refusal(500, `Internal error occurred: failed calling webhook "a": timeout`)))
	assert.False(t, isServerError(refusal(500, `admission webhook "a" denied the request: panic`)))
	assert.NotEmpty(t, dependsOnCluster(refusal(403, `pods "a" is forbidden: no PriorityClass with name high was found`)))
	assert.Empty(t, dependsOnCluster(refusal(422, `Pod "a" is invalid`)))
}
