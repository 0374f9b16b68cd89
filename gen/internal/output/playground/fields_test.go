package playground

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func deployment(name string, replicas int) string {
	return fmt.Sprintf(`---
apiVersion: apps/v1
kind: Deployment
metadata: {name: %s}
spec:
  replicas: %d
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: "web:1"}]}
`, name, replicas)
}

func cluster(name string) string {
	return "---\napiVersion: cluster.karmada.io/v1alpha1\nkind: Cluster\nmetadata: {name: " + name + "}\nspec: {syncMode: Pull}\n"
}

const configMap = "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\n"

func TestAFieldGivesWayToWhatTheManifestsHaveSaidSince(t *testing.T) {
	card := weights + deployment("web", 6)
	other := strings.NewReplacer("web", "api", "east", "north", "west", "south").Replace(card)
	widget := weights + "---\napiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\nspec: {size: 2}\n"
	report := "It does not fit.\r\n\r\n```yaml\r\n" + strings.ReplaceAll(weights+deployment("web", 10), "\n", "\r\n") + "```\r\nWhy?"

	for name, test := range map[string]struct {
		before, now string
		typed       bool
		want        []Field
	}{
		"a weight":                     {before: card, now: strings.Replace(card, "weight: 2", "weight: 3", 1)},
		"an image":                     {before: card, now: strings.Replace(card, "web:1", "web:2", 1)},
		"a cluster's name in a policy": {before: card, now: strings.Replace(card, "[east]", "[north]", 1)},
		"a ConfigMap beside it":        {before: card, now: card + configMap},
		"no workload any more":         {before: card, now: weights},
		"nothing any more":             {before: card, now: ""},
		"half typed":                   {before: weights, now: weights + "  spreadConstraints: ["},
		"a count":                      {before: card, now: weights + deployment("web", 10), want: []Field{Replicas}},
		"a count, over a typed one":    {before: card, now: weights + deployment("web", 10), typed: true, want: []Field{Replicas}},
		"no count any more":            {before: card, now: strings.Replace(card, "  replicas: 6\n", "", 1), want: []Field{Replicas}},
		"a report":                     {before: weights, now: report, want: []Field{Replicas}},
		"a command":                    {before: weights, now: weights + "\n> $ kubectl create deployment web --image=web --replicas=10\n", want: []Field{Replicas}},
		"a second workload":            {before: card, now: card + deployment("api", 1), want: []Field{Replicas}},
		"a ConfigMap alone":            {before: weights, now: weights + configMap, want: []Field{Replicas}},
		"a policy for a ConfigMap":     {before: weights, now: strings.Replace(weights, "apps/v1, kind: Deployment", "v1, kind: ConfigMap", 1), want: []Field{Replicas}},
		"a custom workload's field":    {before: widget, now: strings.Replace(widget, "size: 2", "size: 3", 1), want: []Field{Replicas}},
		"a cluster":                    {before: card, now: card + cluster("north"), want: []Field{Clusters}},
		"another example":              {before: card, now: other, want: []Field{Replicas, Clusters, Arguments}},
		"another, over typed fields":   {before: card, now: other, typed: true, want: []Field{Replicas, Clusters}},
		"what the fields were for":     {before: weights, now: strings.ReplaceAll(weights, "web", "api"), typed: true},
	} {
		earlier := Earlier{Manifests: test.before, Prefilled: !test.typed}
		left, outdated := Example{
			Manifests: test.now, Replicas: "3", Clusters: "east, west", Arguments: "steps: [{apply: next.yaml}]", Files: []File{{"next.yaml", weights}},
			Earlier: map[Field]Earlier{Replicas: earlier, Clusters: earlier, Arguments: earlier},
		}.withoutOutdated()
		var fields []Field
		for _, remark := range outdated {
			fields = append(fields, remark.Field)
		}
		assert.Equal(t, test.want, fields, name)
		assert.Equal(t, left.Arguments == "", left.Files == nil, name)
	}
}

func TestTheLaterOfAFieldAndTheManifestsDecides(t *testing.T) {
	example := Example{Manifests: weights + deployment("web", 9), Replicas: "3"}
	assert.Equal(t, [][]string{{"3", "2", "1"}}, run(t, example).Card.Rows)

	example.Earlier = map[Field]Earlier{Replicas: {Manifests: weights}}
	answer := run(t, example)
	assert.Equal(t, [][]string{{"9", "6", "3"}}, answer.Card.Rows)
	assert.Len(t, answer.Outdated, 1)
	assert.Empty(t, answer.Overrides)
}

func TestAnOverrideIsShownAsOne(t *testing.T) {
	card := weights + deployment("web", 9)
	fleet := card + cluster("east") + cluster("west")
	for _, test := range []struct {
		example Example
		want    []Remark
	}{
		{Example{Manifests: weights, Replicas: "1..6", Clusters: "east, west, north"}, nil},
		{Example{Manifests: fleet, Replicas: "9", Clusters: "east"}, nil},
		{Example{Manifests: card, Arguments: "steps: [{apply: next.yaml}]", Files: []File{{"next.yaml", weights}}}, nil},
		{Example{Manifests: card, Replicas: "1..6"}, []Remark{{Replicas, `The field Replicas overrides "replicas: 9" of Deployment/web with 1..6.`}}},
		{Example{Manifests: card, Arguments: "replicas: 2"}, []Remark{{"", `The argument replicas under Steps and settings overrides "replicas: 9" of Deployment/web with 2.`}}},
		{Example{Manifests: card, Clusters: "east"}, []Remark{{Clusters, "The field Clusters lacks west, which the manifests name."}}},
		{Example{Manifests: fleet, Clusters: "east: {cpu: 1}\nnorth: {}"}, []Remark{
			{Clusters, "The field Clusters overrides what the manifests say of east."},
			{Clusters, "The field Clusters adds north to the clusters of the manifests."},
		}},
		{Example{Manifests: card, Files: []File{{"next.yaml", weights}}}, []Remark{
			{"", "next.yaml under Steps and settings overrides PropagationPolicy/web from the start, since no step applies it."},
		}},
	} {
		answer := run(t, test.example)
		require.NotNil(t, answer.Card, answer.Text)
		assert.Equal(t, test.want, answer.Overrides)
	}
}

func TestWhatHasNoPolicyGetsAnAnswer(t *testing.T) {
	for _, manifests := range []string{deployment("web", 2), configMap, deployment("web", 2) + configMap, cluster("east")} {
		answer := run(t, Example{Manifests: manifests})
		require.NotNil(t, answer.Card, answer.Text)
		require.NotEmpty(t, answer.Card.Summary, manifests)
		assert.NotEmpty(t, answer.Card.Summary[0].Children, manifests)
	}
}
