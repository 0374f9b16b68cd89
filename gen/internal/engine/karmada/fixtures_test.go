package karmada_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/local"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

func TestMain(m *testing.M) {
	local.ServeChild()
	os.Exit(m.Run())
}

type (
	objects = []engine.Object
	steps   = []engine.Step
)

func object(manifest string) engine.Object {
	data, err := yaml.YAMLToJSON([]byte(manifest))
	if err != nil {
		panic(fmt.Sprintf("%v in %s", err, manifest))
	}
	tree := jsontree.DecodeMap(data)
	text := func(path ...string) string { return jsontree.At[string](tree, path...) }
	return engine.Object{JSON: data, Ref: engine.Ref{
		APIVersion: text("apiVersion"), Kind: text("kind"), Namespace: text("metadata", "namespace"), Name: text("metadata", "name"),
	}}
}

// with returns an object with fields set. Each change is "path: value", and the value null removes the field.
func with(base engine.Object, changes ...string) engine.Object {
	tree := jsontree.DecodeMap(base.JSON)
	for _, change := range changes {
		field, text, _ := strings.Cut(change, ": ")
		path, err := jsontree.ParsePath(field)
		data, yamlErr := yaml.YAMLToJSON([]byte(text))
		if err = cmp.Or(err, yamlErr); err != nil {
			panic(fmt.Sprintf("%v in %s", err, change))
		}
		if value, _ := jsontree.Decode(data); value == nil {
			jsontree.Delete(tree, path...)
		} else {
			jsontree.Set(tree, value, path...)
		}
	}
	return object(string(jsontree.Encode(tree)))
}

func deployment(name string, replicas int, changes ...string) engine.Object {
	return with(object(fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s, labels: {app: %[1]s}}, spec: {
		replicas: %[2]d, selector: {matchLabels: {app: %[1]s}},
		template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: main, image: "registry.example/web:1.0"}]}}}}`, name, replicas)), changes...)
}

func job(changes ...string) engine.Object {
	return with(object(`{apiVersion: batch/v1, kind: Job, metadata: {name: web},
		spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: web}]}}}}`), changes...)
}

func requests(list string) string {
	return "spec.template.spec.containers[0].resources: {requests: " + list + ", limits: " + list + "}"
}

// policy selects every Deployment.
func policy(name string, changes ...string) engine.Object {
	return with(object(`{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: `+name+`},
		spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}], placement: {}}}`), changes...)
}

func override(name, overriders string, changes ...string) engine.Object {
	return with(object(`{apiVersion: policy.karmada.io/v1alpha1, kind: OverridePolicy, metadata: {name: `+name+`},
		spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}], overrideRules: [{overriders: `+overriders+`}]}}`), changes...)
}

// Changes to a policy.
const (
	clusterWide = "kind: ClusterPropagationPolicy"
	byName      = "spec.resourceSelectors[0].name: web"
	evenly      = "spec.placement.replicaScheduling: {}"
	dynamic     = "spec.placement.replicaScheduling: {weightPreference: {dynamicWeight: AvailableReplicas}}"
	aggregated  = "spec.placement.replicaScheduling: {replicaDivisionPreference: Aggregated}"
	fallback    = "spec.placement.clusterAffinities: [{affinityName: home, clusterNames: [a]}, {affinityName: spare, clusterNames: [b]}]"
)

func on(clusters string) string {
	return "spec.placement.clusterAffinity: {clusterNames: [" + clusters + "]}"
}

func selecting(apiVersion, kind string) string {
	return "spec.resourceSelectors: [{apiVersion: " + apiVersion + ", kind: " + kind + "}]"
}

func weights(list ...int) string {
	var items []string
	for i, weight := range list {
		items = append(items, fmt.Sprintf("{targetCluster: {clusterNames: [%c]}, weight: %d}", 'a'+i, weight))
	}
	return "spec.placement.replicaScheduling: {weightPreference: {staticWeightList: [" + strings.Join(items, ", ") + "]}}"
}

func cluster(name string, pods int, changes ...string) engine.Object {
	return with(object(fmt.Sprintf(`{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: %s}, spec: {syncMode: Pull},
		status: {resourceSummary: {allocatable: {pods: "%d", cpu: "64", memory: 256Gi}}}}`, name, pods)), changes...)
}

// fleet returns the clusters a, b and so on, with room for so many pods.
func fleet(pods ...int) objects {
	var clusters objects
	for i, room := range pods {
		clusters = append(clusters, cluster(string(rune('a'+i)), room))
	}
	return clusters
}

func scale(replicas int32) engine.Step           { return engine.Step{Scale: &replicas} }
func apply(applied ...engine.Object) engine.Step { return engine.Step{Apply: applied} }
func remove(gone engine.Object) engine.Step      { return engine.Step{Delete: &gone.Ref} }
func wait(seconds int64) engine.Step             { return engine.Step{WaitSeconds: &seconds} }

func taint(cluster, effect string) engine.Step {
	return engine.Step{Taint: []engine.TaintChange{{Cluster: cluster, Key: "upkeep", Effect: effect}}}
}

func patch(target engine.Object, kind, text string) engine.Step {
	return engine.Step{Patch: &engine.ObjectPatch{Object: target.Ref, Patch: engine.Patch{Type: kind, Text: text}}}
}

func untaint(cluster string) engine.Step {
	return engine.Step{Taint: []engine.TaintChange{{Cluster: cluster, Key: "upkeep", Remove: true}}}
}

func gates(names ...string) engine.Settings {
	settings := engine.Settings{Gates: map[string]bool{}}
	for _, name := range names {
		settings.Gates[name] = true
	}
	return settings
}

var localUp = engine.Settings{Profile: engine.ProfileLocalUp}

var evicting = engine.Settings{Gates: map[string]bool{"Failover": true}, Flags: map[string]string{"enable-no-execute-taint-eviction": "true"}}

// scenario is a request whose first object is the workload. Its fleet is a and b unless it says otherwise.
type scenario struct {
	objects, fleet, crds objects
	replicas             []int32
	steps                steps
	settings             engine.Settings
	deliver, explain     bool
	dumped               []engine.Dumped
	read                 []engine.Ref
}

func (s scenario) request() engine.Request {
	if s.fleet == nil {
		s.fleet = fleet(100, 100)
	}
	return engine.Request{
		Settings: s.settings, CRDs: s.crds, Objects: append(s.objects[:len(s.objects):len(s.objects)], s.fleet...),
		Propagate: &engine.Propagate{Workload: s.objects[0].Ref, Replicas: s.replicas, Steps: s.steps, Deliver: s.deliver, Explain: s.explain, Read: s.read, Dumped: s.dumped},
	}
}

// run returns the result of a scenario whose objects must all be admitted.
func (s scenario) run(t testing.TB) engine.Result {
	t.Helper()
	result, err := local.New().Run(t.Context(), s.request())
	require.NoError(t, err)
	for _, admission := range result.Admissions {
		require.False(t, admission.Rejected(), "%+v", admission.Faults)
	}
	return result
}

// states returns the one branch of a scenario.
func (s scenario) states(t *testing.T) []engine.State {
	t.Helper()
	result := s.run(t)
	require.Nil(t, result.Problem)
	require.Len(t, result.Trials[0].Branches, 1)
	return result.Trials[0].Branches[0].States
}

// last returns the workload's binding at the end of a scenario that has one outcome.
func (s scenario) last(t *testing.T) engine.Binding {
	t.Helper()
	states := s.states(t)
	binding, exists := states[len(states)-1].Binding(s.objects[0].Ref)
	require.True(t, exists)
	return binding
}

// summary writes trials apart with "; ", branches with " or ", states with " > " and objects with " & ".
func summary(result engine.Result) string {
	if result.Problem != nil {
		return string(result.Problem.Kind) + ": " + result.Problem.Message
	}
	return join(result.Trials, "; ", func(trial engine.Trial) string {
		return join(trial.Branches, " or ", func(branch engine.Branch) string {
			return join(branch.States, " > ", func(state engine.State) string {
				return strings.Repeat("refused, ", len(state.Rejections)) + cmp.Or(join(state.Bindings, " & ", shares), "gone")
			})
		})
	})
}

func shares(binding engine.Binding) string {
	text := cmp.Or(join(binding.Targets, " ", func(target engine.Target) string { return fmt.Sprint(target.Cluster, target.Replicas) }), "none")
	if binding.Stalled != nil {
		text += " [" + binding.Stalled.Reason + "]"
	}
	if binding.Failure != "" {
		text += " (" + binding.Failure + ")"
	}
	return text
}

func join[T any](items []T, separator string, write func(T) string) string {
	var parts []string
	for _, item := range items {
		parts = append(parts, write(item))
	}
	return strings.Join(parts, separator)
}

type expectation struct {
	name string
	scenario
	want string
}

func expect(t *testing.T, cases []expectation) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			result := c.run(t)
			require.Equal(t, c.want, summary(result))
			require.Equal(t, encoded(t, result), encoded(t, c.run(t)), "a second run differs")
		})
	}
}

func encoded(t *testing.T, result engine.Result) string {
	t.Helper()
	data, err := json.Marshal(result)
	require.NoError(t, err)
	return string(data)
}
