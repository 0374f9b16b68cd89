package plain_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/internal/enginetest"
	"github.com/docproof/docproof/gen/internal/engine/local"
)

func nodes(names ...string) string {
	var documents []string
	for _, name := range names {
		documents = append(documents, "{apiVersion: v1, kind: Node, metadata: {name: "+name+"}}")
	}
	return strings.Join(documents, "\n---\n")
}

func deployment(replicas int, podFields string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: %d, selector: {matchLabels: {app: web}},
		template: {metadata: {labels: {app: web}}, spec: {%s containers: [{name: web, image: web}]}}}}`, replicas, podFields)
}

func run(t *testing.T, request engine.Request) engine.Result {
	t.Helper()
	result, err := local.New().Run(t.Context(), request)
	require.NoError(t, err)
	return result
}

func trialOf(t *testing.T, request engine.Request) engine.Trial {
	t.Helper()
	result := run(t, request)
	require.Nil(t, result.Problem)
	return result.Trials[0]
}

func lastReply(branch engine.Branch) engine.Reply {
	return *branch.States[len(branch.States)-1].Reply
}

// endings has, for each branch, a column of its last reply.
func endings(trial engine.Trial, column string) (all []string) {
	for _, branch := range trial.Branches {
		all = append(all, strings.Join(slices.Sorted(slices.Values(enginetest.Column(lastReply(branch), column))), " "))
	}
	return all
}

const listPods = "kubectl get pods -o wide"

func TestATieGoesTheWayThatThePageShows(t *testing.T) {
	for _, test := range []struct{ command, pod, node, want string }{
		{"kubectl run web --image=web", "web", "elm", "elm"},
		{"kubectl run web --image=web", "web", "oak", "oak"},
		{"kubectl create deployment web --image=web", "web-6d4cf56db6-x2x7p", "oak", "oak"},
		{"kubectl run web --image=web", "other", "oak", "elm"},
		{"kubectl run web --image=web", "web", "yew", "elm"},
	} {
		steps := enginetest.Steps(t, nil, "kubectl taint node yew repair:PreferNoSchedule", test.command, listPods)
		steps[2].Command.Shown = []engine.PodOnNode{{Pod: test.pod, Node: test.node}}
		assert.Equal(t, []string{test.want}, endings(trialOf(t, enginetest.OnPlain(t, nodes("elm", "oak", "yew"), steps)), "NODE"), "%+v", test)
	}
}

func everyTie(t *testing.T, given string, steps []engine.Step) engine.Trial {
	t.Helper()
	request := enginetest.OnPlain(t, given, steps)
	request.Plain.EveryTie = true
	return trialOf(t, request)
}

func TestEveryTieIsFollowedOnce(t *testing.T) {
	trial := everyTie(t, nodes("elm", "oak", "yew"), enginetest.Steps(t, nil, "kubectl create deployment web --image=web --replicas=2", listPods))
	assert.ElementsMatch(t, []string{"elm oak", "elm yew", "oak yew"}, endings(trial, "NODE"))
	assert.Zero(t, trial.UntriedFrom)
}

func TestAListingEndsTheWaysThatItRulesOut(t *testing.T) {
	steps := enginetest.Steps(t, nil, "kubectl run a --image=a", listPods, "kubectl run b --image=b", listPods)
	steps[1].Command.Shown = []engine.PodOnNode{{Pod: "a", Node: "oak"}}
	assert.ElementsMatch(t, []string{"elm oak", "oak oak"}, endings(everyTie(t, nodes("elm", "oak"), steps), "NODE"))

	steps[1].Command.Shown[0].Node = "yew"
	assert.Len(t, everyTie(t, nodes("elm", "oak"), steps).Branches, 4, "a listing that no way agrees with ends none")
}

func TestTheFirstStepWithUntriedWaysIsNamed(t *testing.T) {
	steps := enginetest.Steps(t, nil, "kubectl get nodes", "kubectl run a --image=a", "kubectl run b --image=b", "kubectl run c --image=c", "kubectl run d --image=d", listPods)
	trial := everyTie(t, nodes("ash", "elm", "oak", "yew"), steps)
	require.Len(t, trial.Branches, 32+3)
	assert.Equal(t, []string{"elm elm elm elm", "oak oak oak oak", "yew yew yew yew"}, endings(trial, "NODE")[32:], "each pod is seen on each node")
	assert.Equal(t, 4, trial.UntriedFrom, "the third pod makes 64 ways")

	assert.Equal(t, 2, trialOf(t, enginetest.OnPlain(t, nodes("elm", "oak"), steps)).UntriedFrom, "one way is followed")
	assert.Zero(t, trialOf(t, enginetest.OnPlain(t, nodes("oak"), steps)).UntriedFrom)
}

func TestATolerationRunsOutLater(t *testing.T) {
	files := enginetest.Files{"web.yaml": deployment(1, "tolerations: [{key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 600}],")}
	// Without the second taint, the new pod could come back to elm.
	steps := enginetest.Steps(t, files, "kubectl cordon oak", "kubectl apply -f web.yaml", "kubectl uncordon oak",
		"kubectl taint node elm repair:NoExecute closed:NoSchedule", listPods, listPods)
	replies := enginetest.Replies(trialOf(t, enginetest.OnPlain(t, nodes("elm", "oak"), steps)).Branches[0])
	for _, reply := range replies[4:] {
		assert.Equal(t, []string{"elm"}, enginetest.Column(reply, "NODE"), "a look at a later moment does not move the clock")
		require.Len(t, reply.Later, 1)
		assert.Equal(t, []string{"oak"}, enginetest.Column(reply.Later[0], "NODE"))
		assert.InDelta(t, 600, reply.Later[0].AfterSeconds, 2, "the scheduler's rounds take a second each")
	}

	for seconds, want := range map[int64]string{500: "elm", 600: "oak"} {
		waiting := slices.Insert(slices.Clone(steps), 5, engine.Step{WaitSeconds: &seconds})
		assert.Equal(t, []string{want}, endings(trialOf(t, enginetest.OnPlain(t, nodes("elm", "oak"), waiting)), "NODE"), seconds)
	}
	untainted := slices.Concat(steps, enginetest.Steps(t, nil, "kubectl taint node elm repair-", listPods))
	assert.Empty(t, lastReply(trialOf(t, enginetest.OnPlain(t, nodes("elm", "oak"), untainted)).Branches[0]).Later)
}

func TestADirectivesStepsAreTakenAsCommands(t *testing.T) {
	web := enginetest.Manifests(t, deployment(2, ""))
	var steps []engine.Step
	for _, step := range []engine.Step{
		{Apply: web},
		{Taint: []engine.TaintChange{{Cluster: "elm", Key: "repair", Effect: "NoExecute"}}},
		{Scale: new(int32(3))},
		{Taint: []engine.TaintChange{{Cluster: "elm", Key: "repair", Remove: true}}},
		{Patch: &engine.ObjectPatch{Object: web[0].Ref, Patch: engine.Patch{Text: "spec: {replicas: 4}"}}},
		{Delete: &web[0].Ref},
	} {
		steps = append(steps, step, enginetest.Steps(t, nil, listPods)[0])
	}
	request := enginetest.OnPlain(t, nodes("elm", "oak"), steps)
	request.Plain.Workload = web[0].Ref
	var seen []string
	for _, reply := range enginetest.Replies(trialOf(t, request).Branches[0]) {
		seen = append(seen, strings.Join(slices.Sorted(slices.Values(enginetest.Column(reply, "NODE"))), " "))
	}
	assert.Equal(t, []string{"elm oak", "oak oak", "oak oak oak", "oak oak oak", "elm oak oak oak", ""}, seen)
}

func TestAStepThatCannotBeTakenKeepsTheStatesBeforeIt(t *testing.T) {
	for want, step := range map[string]engine.Step{
		"the step down needs Karmada":      {Down: "oak"},
		"the step unhealthy needs Karmada": {Unhealthy: "oak"},
		`"absent" not found`:               {Delete: &engine.Ref{APIVersion: "apps/v1", Kind: "Deployment", Name: "absent"}},
		"cannot wait for a negative time":  {WaitSeconds: new(int64(-1))},
	} {
		result := run(t, enginetest.OnPlain(t, "", append(enginetest.Steps(t, nil, listPods), step)))
		require.NotNil(t, result.Problem, want)
		assert.Equal(t, engine.BadRequest, result.Problem.Kind, want)
		assert.Contains(t, result.Problem.Message, want)
		assert.Equal(t, 2, result.Problem.Step, want)
		assert.Len(t, result.Trials[0].Branches[0].States, 2, want)
	}
}

func TestEachPodOfATemplateIsAdmittedAsItself(t *testing.T) {
	const limits = `{apiVersion: v1, kind: LimitRange, metadata: {name: small}, spec: {limits: [{type: Container, default: {cpu: 200m}}]}}`
	const columns = "kubectl get pods -o custom-columns=NAME:.metadata.name,CPU:.spec.containers[0].resources.limits.cpu"
	files := map[string]string{"web.yaml": deployment(2, ""), "limits.yaml": limits}
	steps := enginetest.Steps(t, files, "kubectl apply -f web.yaml", "kubectl apply -f limits.yaml", "kubectl scale deploy web --replicas 5", columns)
	assert.Equal(t, []string{"200m 200m 200m <none> <none>"}, endings(trialOf(t, enginetest.OnPlain(t, nodes("elm"), steps)), "CPU"))
}

func TestAPodThatPassedWithoutValidationIsRefusedWithIt(t *testing.T) {
	const pod = `{apiVersion: v1, kind: Pod, metadata: {generateName: web-}, spec: {colour: red, containers: [{name: web, image: web}]}}`
	steps := enginetest.Steps(t, map[string]string{"pod.yaml": pod}, "kubectl create -f pod.yaml --validate=false", "kubectl create -f pod.yaml")
	branch := trialOf(t, enginetest.OnPlain(t, nodes("elm"), steps)).Branches[0]
	assert.Empty(t, branch.States[len(branch.States)-2].Reply.Errors)
	assert.Contains(t, strings.Join(lastReply(branch).Errors, "\n"), `unknown field "spec.colour"`)
}
