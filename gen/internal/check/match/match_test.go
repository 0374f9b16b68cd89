package match

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

func tree(t *testing.T, text string) jsontree.Value {
	t.Helper()
	value, err := manifest.ParseValue(text)
	require.NoError(t, err)
	return value
}

// summary has the count of agreeing values, and then each mismatch and, after a question mark, each field that is not judged.
func summary(result Result) string {
	words := []string{fmt.Sprint(result.Agreed)}
	for _, found := range result.Mismatches {
		words = append(words, []string{"", "surplus:", "missing:", "order:"}[found.Kind]+found.Path.String())
	}
	for _, path := range result.Unjudged {
		words = append(words, "?"+path.String())
	}
	return strings.Join(words, " ")
}

const object = `
metadata: {name: web, uid: (generated), labels: {app: web}}
spec:
  suspend: false
  args: [cp, a, b]
  ports: [{name: a, port: 1}, {name: b, port: 1}]
  limits: {cpu: "1"}
  template: {spec: {args: [sh]}}
status: {load: 3}
`

func TestWrittenText(t *testing.T) {
	matcher := Matcher{Unknown: []jsontree.Path{{"status"}}}
	for stated, want := range map[string]string{
		"spec: {args: [cp, a, b], limits: {cpu: 1}}": "4",
		"spec: {args: [cp, b, a]}":                   "1 spec.args[1] spec.args[2]",
		"spec: {args: [cp]}":                         "0 spec.args",
		`spec: {suspend: "false"}`:                   "0 spec.suspend",
		"metadata: {name: <name>}":                   "0 metadata.name",
		"metadata: {uid: <uid>}":                     "0",
		"metadata: {uid: banana}":                    "0 metadata.uid",
		"status: {load: 3}":                          "0 ?status",
	} {
		assert.Equal(t, want, summary(matcher.Compare(nil, tree(t, stated), tree(t, object))), stated)
	}
}

func TestPrintedText(t *testing.T) {
	matcher := Matcher{Printed: true, Unknown: []jsontree.Path{{"status"}}, Unordered: []jsontree.Path{{"spec", "ports"}}, Group: "shop.example.com"}
	for stated, want := range map[string]string{
		"metadata: {labels: {env: prod}}":                         "0 metadata.labels.env",
		"metadata: {labels: {env: ''}}":                           "0 metadata.labels.env",
		"metadata: {annotations: {a.org/b: c}}":                   "0 metadata.annotations[a.org/b]",
		"metadata: {labels: {work.karmada.io/name: a}}":           "0 ?metadata.labels[work.karmada.io/name]",
		"metadata: {annotations: {cloud.google.com/neg: a}}":      "0 ?metadata.annotations[cloud.google.com/neg]",
		"metadata: {annotations: {oven.example.com/revision: a}}": "0 ?metadata.annotations[oven.example.com/revision]",
		"metadata: {labels: {<key>: web}}":                        "1",
		"metadata: {labels: {}}":                                  "0 metadata.labels",
		"metadata: {generation: 4, creationTimestamp: null}":      "0",
		"metadata: {generation: banana}":                          "0 metadata.generation",
		"metadata: {ownerReferences: [{name: a}]}":                "0 surplus:metadata.ownerReferences",
		"spec: {suspedn: false}":                                  "0 spec.suspedn",
		"spec: {paused: false}":                                   "0 ?spec.paused",
		"spec: {paused: true}":                                    "0 spec.paused",
		"spec: {args: [b, a, cp]}":                                "3 order:spec.args",
		"spec: {args: [cp, '...', b]}":                            "2",
		"spec: {args: [b, '...', cp]}":                            "2 order:spec.args",
		"spec: {args: [cp, b]}":                                   "2 missing:spec.args",
		"spec: {ports: [{port: 1}, {name: a}]}":                   "2",
		"spec: {ports: [{name: b, port: 2}, {name: a}]}":          "2 spec.ports[1].port",
		"status: {load: 3}":                                       "0 ?status",
		"status: {load: 4}":                                       "0 ?status",
	} {
		assert.Equal(t, want, summary(matcher.Compare(nil, tree(t, stated), tree(t, object))), stated)
	}
}

func TestAnUnknownItemStandsForOneOrNone(t *testing.T) {
	actual := tree(t, "items: [{name: a}, {name: b, size: 1}]")
	matcher := Matcher{Printed: true, Unknown: []jsontree.Path{{"items", "0"}}}
	for stated, want := range map[string]string{
		"items: [{name: b, size: 1}]":            "2",
		"items: [{name: c}, {name: b, size: 1}]": "2 ?items[0]",
		"items: [{name: a}, {name: b, size: 2}]": "1 items[1].size ?items[0]",
	} {
		assert.Equal(t, want, summary(matcher.Compare(nil, tree(t, stated), actual)), stated)
	}
}

func TestAFragmentIsPlacedByItsKeys(t *testing.T) {
	whole, _ := tree(t, object).(jsontree.Map)
	for stated, want := range map[string]string{
		"spec: {args: [sh]}":   "[]",
		"limits: {cpu: 9}":     "[spec]",
		"limist: {cpu: 1}":     "[spec]",
		"args: [other]":        "[spec spec.template.spec]",
		"[{name: a, port: 9}]": "[spec.ports]",
	} {
		assert.Equal(t, want, fmt.Sprint(Places(tree(t, stated), whole, false)), stated)
	}
	assert.Empty(t, Places(tree(t, "tolerations: []"), whole, false))
}
