package reference

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/diag/reason"
)

func TestDefaults(t *testing.T) {
	const deployments = "# Deployments\n\n"
	testStatements(t, []statement{
		{"error stale-default", true, policyTitle + "'replicaSchedulingType' defaults to '«Divided|Duplicated»'."},
		{"error stale-default", true, policyTitle + "So\u00a0'replicaSchedulingType'\u00a0defaults\u00a0to\u00a0«Divided|Duplicated»."},
		{"error stale-default", true, policyTitle + "The default 'replicaSchedulingType' is '«Divided|Duplicated»'."},
		{"error stale-default", true, policyTitle + "By default, 'conflictResolution' is set to '«Abort|Overwrite»'."},
		{"error stale-default", true, policyTitle + "If 'replicaSchedulingType' is not set, it defaults to «Divided|Duplicated»."},
		{"error stale-default", true, policyTitle + "If 'replicaSchedulingType' is omitted, '«Divided|Duplicated»' is used."},
		{"warning stale-default", true, policyTitle + "If you leave out 'preemption', it is '«Never|Always»'."},
		{"error stale-default", true, policyTitle + "When 'conflictResolution' is not set, it is '«Abort|Overwrite»'."},
		{"error stale-default", false, policyTitle + "'«Divided|Duplicated»' is the default 'replicaSchedulingType'."},
		{"error stale-default", false, policyTitle + "'replicaSchedulingType' is '«Divided|Duplicated»' (the default) or something else."},
		{"error stale-default", false, policyTitle + "'conflictResolution' takes:\n\n- '«Abort|Overwrite»': one way. This is the default.\n- 'Abort': a\n- 'Overwrite': b"},
		{"error stale-default", true, policyTitle + "'gracePeriodSeconds' 的默认值为 «10|5» 分钟。"},
		{"error stale-default", true, policyTitle + "| 字段 | 默认值 |\n|---|---|\n| 'propagateDeps' | '«false|true»' |"},
		{"error stale-default", true, deployments + "The default value of '.spec.progressDeadlineSeconds' is «600|300»."},
		{"error stale-default", true, deployments + "'.spec.revisionHistoryLimit' («10|2» by default) bounds them."},
		{"error stale-default", true, deployments + "| Field | Type | Default | Use |\n|---|---|---|---|\n| 'maxSurge' | string | «25%|1» | More |"},
		{"error stale-default", true, "# Pods\n\n- 'periodSeconds': how often. Default to «10|30» seconds."},
		{"error stale-default", true, "A Widget’s '.spec.retryLimit' (default: «4|3») bounds it."},
		{"error stale-default", false, deployments + "'.spec.strategy.type' has two values. \"«RollingUpdate|Recreate»\" is the default value."},
		{"error stale-default", true, "'.spec.replicas' of a StatefulSet defaults to «1|3»."},
		{"error stale-default", true, "The default value of '.spec.replicas' in a StatefulSet is «1|3»."},
		{"error stale-value", false, "The 'conflictResolution' field of a PropagationPolicy defaults to '«Abort|Skip»'."},
		{"warning stale-default", true, deployments + "'.spec.replicas' is optional. It defaults to «1|2»."},
		{"warning stale-default", true, deployments + "'.spec.minReadySeconds' defaults to «0|5»."},
		{"warning stale-default", true, policyTitle + "## Priority\n\n'.spec.priority' ranks them.\n\n- Default priority: «0|1»"},
		{"error stale-flag", true, "karmada-controller-manager’s '--graceful-eviction-timeout' defaults to '«10m|5m»'."},
		{"error stale-flag", true, "- karmada-webhook\n  - '--secure-port'：默认值为 '«8443|443»'。"},
		{"error stale-flag", true, "The '--secure-port' flag of kube-apiserver is «6443|8443» by default."},
		{"warning stale-flag", true, "# kube-controller-manager\n\nIt checks every '--node-monitor-period' (default «5|10» seconds)."},
	})
}

func TestWhatOnlyLooksLikeAWrongDefault(t *testing.T) {
	testSilence(t,
		policyTitle+"With no 'replicaScheduling', 'replicaSchedulingType' defaults to 'Duplicated'.",
		policyTitle+"If 'replicaScheduling' is omitted, 'Duplicated' is used.",
		policyTitle+"If you omit 'replicaScheduling', it is 'Duplicated'.",
		policyTitle+"If you omit 'schedulerName', Karmada uses 'karmada-scheduler'.",
		policyTitle+"If you omit 'conflictResolution', it is 'Overwrite' that you lose.",
		policyTitle+"'gracePeriodSeconds' is one limit, and the timeout defaults to 30 seconds.",
		policyTitle+"'gracePeriodSeconds' is like 'waitSeconds', which defaults to 30.",
		policyTitle+"'gracePeriodSeconds' and 'minGroups' default to 600 and 1.",
		policyTitle+"In Helm, 'schedulerName' defaults to 'mine'.",
		policyTitle+"Up to v1.8, 'gracePeriodSeconds' defaults to 30.",
		"# Pods\n\n'imagePullPolicy' defaults to 'Always' for the tag 'latest'. 'defaultMode' defaults to 0644.",
		"# PersistentVolumes\n\nFor a provisioned one, 'persistentVolumeReclaimPolicy' defaults to 'Delete'.",
		"In 'kubectl delete', '--grace-period' defaults to 30.",
		"# Jobs\n\n'.spec.parallelism' defaults to '.spec.completions' in this chart.",
		"# Widget\n\nIt is like a Deployment.\n\n## maxSurge\n\nDefaults to 0",
		rollout+"It replaces a Deployment, and 'revisionHistoryLimit' defaults to 3.",
		"kubelet talks to kube-apiserver, and its '--kube-api-qps' defaults to 5.",
		"The manager’s '--leader-elect-lease-duration' defaults to 60s.",
	)
}

func TestTheParentsAbsenceIsExplained(t *testing.T) {
	_, verdicts := read(policyTitle + "'replicaSchedulingType' defaults to 'Duplicated'.")
	fault := verdicts[1].fault
	assert.Equal(t, "the default of replicaSchedulingType in PropagationPolicy is Divided, not Duplicated", fault.Message)
	assert.Equal(t, "that holds when replicaScheduling is present; with no replicaScheduling at all, it is Duplicated", fault.Help)
	assert.Equal(t, "Divided (Duplicated with no replicaScheduling)", verdicts[0].tip.Default)
}

func TestDefaultsWithNoVerdict(t *testing.T) {
	for page, want := range map[string]reason.Reason{
		policyTitle + "'maxGroups' defaults to 3.":                             reason.NoDefault.With("maxGroups"),
		rollout + "As in a Deployment, 'revisionHistoryLimit' defaults to 10.": reason.UnclearSubject.With("revisionHistoryLimit"),
	} {
		_, verdicts := read(page)
		assert.Equal(t, want, verdicts[len(verdicts)-1].reason)
	}
}
