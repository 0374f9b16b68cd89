package reference

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/diag/reason"
)

const (
	policyTitle = "# Propagation Policy\n\n"
	rollout     = "'''yaml\napiVersion: argoproj.io/v1alpha1\nkind: Rollout\nspec:\n  strategy:\n    canary: {}\n'''\n\n"
)

func TestFields(t *testing.T) {
	testStatements(t, []statement{
		{"error stale-field", true, "Set '.«spec.placement.clusterAffinity|spec.clusterAffinity»' of a PropagationPolicy."},
		{"error stale-field", true, "The Deployment’s '.spec.«replicas|replica»' is scaled."},
		{"error stale-field", true, "See 'pod.spec.containers[0].«imagePullPolicy|imagePulPolicy»'."},
		{"error stale-field", false, "The '.spec.«minReadySeconds|warmUp»' field of a StatefulSet waits."},
		{"error stale-field", true, "PropagationPolicy 的 '«spec.placement.spreadConstraints|spec.spreadConstraints»' 字段。"},
		{"error stale-field", true, "A Widget’s '.spec.«retryLimit|retryLimits»' bounds it."},
		{"error stale-field", true, "# PropagationPolicy\n\n- **spec.failover.«application|applicatiom»** (object)"},
		{"warning stale-field", true, policyTitle + "Use '.«spec.placement.clusterTolerations|spec.clusterTolerations»' here."},
		{"warning stale-field", false, policyTitle + "Use '.spec.placement.«clusterTolerations|allowed»' here."},
		{"warning stale-field", true, policyTitle + "| Field | Use |\n|---|---|\n| '«clusterAffinities|clusterAffinites»' | Groups |"},
		{"warning stale-field", true, "# Jobs\n\nThe '«backoffLimit|backofLimit»' counts retries."},
		{"warning stale-field", true, "# Deployments\n\nSet '.«spec.strategy.rollingUpdate.maxSurge|spec.strategy.maxSurge»'."},
		{"warning stale-field", false, "# Deployments\n\nSet '.spec.«paused|frozen»' to stop it.\n\n'''yaml\napiVersion: apps/v1\nkind: Deployment\n'''"},
		{"warning stale-field", false, policyTitle + "'resourceSelectors' has:\n\n- 'apiVersion': a\n- 'kind': b\n- 'name': c\n- '«labelSelector|matching»': d"},
		{"warning deprecated", false, "In Karmada, '.spec.«zones|zone»' of a Cluster places it."},
	})
}

func TestValues(t *testing.T) {
	testStatements(t, []statement{
		{"error stale-value", false, "Set '.spec.conflictResolution' of a PropagationPolicy to '«Abort|Merge»'."},
		{"error stale-value", true, policyTitle + "Write 'replicaSchedulingType: «Divided|Divide»'."},
		{"error stale-value", false, policyTitle + "'replicaDivisionPreference' 必须为 '«Weighted|Even»'。"},
		{"error stale-value", false, "# Pods\n\nThe 'restartPolicy' can be 'Always', 'OnFailure' or '«Never|Sometimes»'."},
		{"error stale-value", false, "# Services\n\n'sessionAffinity' sticks. Valid values are 'None' and '«ClientIP|Cookie»'."},
		{"error stale-value", false, "# Widget\n\n'surfaceFinish' is one of:\n\n- 'Matt': dull\n- 'Gloss': shiny\n- '«Matt|Satin»': between"},
		{"error stale-value", false, "# Widget\n\n| Field | Allowed values |\n|---|---|\n| 'surfaceFinish' | 'Matt', '«Gloss|Satin»' |"},
		{"warning stale-value", true, "# Services\n\nUse 'type: «NodePort|NodePorts»' for that."},
		{"warning stale-value", true, policyTitle + "'.spec.placement.replicaScheduling' has two types:\n\n- **«Duplicated|Duplicate»**: all\n- **Divided**: some"},
		{"warning deprecated", true, policyTitle + "It is only done when PurgeMode is set to «Directly|Immediately»."},
	})
}

func TestWhatOnlyLooksLikeAField(t *testing.T) {
	testSilence(t,
		policyTitle+"Pass 'scheduler.replicaCount' to Helm, or edit 'placement.yaml' or 'metadata.yaml'.",
		"# Karmada chart\n\nA 'Karmada' runs these.\n\n| Value | Default |\n|---|---|\n| 'kubeControllerManager.replica' | 2 |\n| 'priorityClassName' | 'high' |",
		policyTitle+"The label 'app.stack', Lua’s 'obj.spec.templat' and Go’s 'framework.FilterPlugin' and 'SpreadByFieldRegion'.",
		policyTitle+"'.spec.clusterAffinity' was renamed. Before v1.2, '.spec.clusterAffinity' held it.",
		policyTitle+"## Changes in v1.2\n\nSet '.spec.clusterAffinity'.",
		policyTitle+"These fields were removed:\n\n- '.spec.clusterAffinity'",
		policyTitle+"'activationPreference' is one of:\n\n- **Empty** (default): at once\n- **Lazy**: later",
		policyTitle+"'Immediately' is deprecated:\n\n'purgeMode: Immediately' still works.",
		policyTitle+"<!-- '.spec.clusterAffinity' -->",
		rollout+"As in a Deployment, '.spec.strategy.canary' and '.spec.strategy.blueGreen' choose how.",
		"The '.spec.topology' of a Cluster names its class.",
		"'''yaml\napiVersion: batch.volcano.sh/v1alpha1\nkind: Job\n'''\n\nThe '.spec.minAvailable' of a Job gangs it.",
		"The 'spec.containers' of a Deployment, 'metadata.labels.app' of a Pod and '.spec.extra.any.thing' of a Widget.",
		"# Pods\n\nEach 'volumeMount' and an 'initContainer' may have 'nodeSelectors'.",
		"The '.status.phase' of the Job’s pods, and for a Pod, '.status.podIP' in a Deployment.",
		"# Secrets\n\nUse 'type: Opaque', and for the Service 'type: <kind>'.",
	)
}

func TestAPathWithNoOwnerIsCounted(t *testing.T) {
	_, verdicts := read("Set '.spec.gangSize' first.")
	assert.Equal(t, []verdict{{span: verdicts[0].span, reason: reason.UnknownKind.With("spec.gangSize")}}, verdicts)
}

func TestOnlyAnUnknownNameOfKarmadasMayBeNewer(t *testing.T) {
	for page, newer := range map[string]bool{
		"'.spec.warmUp' of a PropagationPolicy": true, "'.spec.priorty' of a PropagationPolicy": false, "'.spec.warmUp' of a StatefulSet": false,
		"'karmada-scheduler --warm-up'": true, "'karmada-scheduler --leader-elct'": false, "'kube-scheduler --warm-up'": false,
		"'karmada-scheduler --feature-gates=WarmUp=true'": true, "'karmada-scheduler --feature-gates=Failovr=true'": false,
	} {
		_, verdicts := read(page)
		assert.Equal(t, newer, verdicts[len(verdicts)-1].mayBeNewer, page)
		assert.NotNil(t, verdicts[len(verdicts)-1].fault, page)
	}
}
