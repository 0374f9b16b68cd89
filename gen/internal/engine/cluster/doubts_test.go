package cluster_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
	"github.com/docproof/docproof/gen/internal/engine/cluster"
	"github.com/docproof/docproof/gen/internal/engine/internal/enginetest"
	"github.com/docproof/docproof/gen/internal/engine/settings"
)

// settled returns a cluster with the nodes elm and oak, once it has acted on each manifest in turn.
func settled(t *testing.T, facts engine.NodeFacts, allocatable string, manifests ...string) *cluster.Cluster {
	t.Helper()
	resolved, err := settings.Resolve(engine.Settings{})
	require.NoError(t, err)
	t.Cleanup(resolved.Hold())
	const node = "{apiVersion: v1, kind: Node, metadata: {name: %s, labels: {disk: %s}}, status: {allocatable: {%s}}}"
	nodes := enginetest.Manifests(t, fmt.Sprintf(node+"\n---\n"+node, "elm", "hdd", allocatable, "oak", "ssd", allocatable))
	c, err := cluster.New(t.Context(), cluster.Config{Server: admission.New(resolved, nil), Nodes: facts, Budget: &cluster.Budget{}}, nodes)
	require.NoError(t, err)
	t.Cleanup(c.Close)
	for _, manifest := range manifests {
		object := &unstructured.Unstructured{}
		require.NoError(t, object.UnmarshalJSON(enginetest.Manifests(t, manifest)[0].JSON))
		object.SetNamespace(engine.DefaultNamespace)
		_, err = c.Get(object.GroupVersionKind(), object.GetNamespace(), object.GetName())
		write := c.Update
		if err != nil {
			write = c.Create
		}
		_, err = write(object, apiserver.Options{})
		require.NoError(t, err)
		c.Settle(cluster.Ties{})
	}
	require.NoError(t, c.Problem())
	return c
}

// doubt names the gravest doubt about the workload web.
func doubt(t *testing.T, c *cluster.Cluster) string {
	t.Helper()
	doubts := c.Doubts()
	pods, err := c.List(corev1.SchemeGroupVersion.WithKind("Pod"), "")
	require.NoError(t, err)
	require.NotEmpty(t, pods)
	switch {
	case len(doubts.Counted) > 0:
		return "count of " + doubts.Counted[0].String()
	case len(doubts.Running) > 0:
		return "running of " + doubts.Running[0].String()
	case !doubts.Placed[pods[0].GetUID()]:
		return "node"
	}
	return "none"
}

func workload(kind, fields, podFields, containerFields string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: %s, metadata: {name: web}, spec: {%s selector: {matchLabels: {app: web}},
		template: {metadata: {labels: {app: web}}, spec: {%s containers: [{%s name: web, image: web}]}}}}`, kind, fields, podFields, containerFields)
}

func TestDoubts(t *testing.T) {
	const mayNotRun = "running of Deployment/web"
	all, listed, some := engine.NodeFacts{Complete: true, AllLabels: true}, engine.NodeFacts{Complete: true}, engine.NodeFacts{}
	web := func(podFields string) string { return workload("Deployment", "", podFields, "") }
	asking := func(replicas int, cpu string) string {
		return workload("Deployment", fmt.Sprintf("replicas: %d,", replicas), "", "resources: {requests: {cpu: "+cpu+"}},")
	}
	scaled := func(replicas int) string {
		return workload("Deployment", fmt.Sprintf("replicas: %d,", replicas), "", "")
	}
	inZone := web("nodeSelector: {topology.kubernetes.io/zone: a},")
	prefers := web("affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: example.com/fast, operator: Exists}]}}]}},")
	configured := workload("Deployment", "", "", "envFrom: [{configMapRef: {name: settings}}],")
	for name, test := range map[string]struct {
		facts       engine.NodeFacts
		allocatable string
		manifests   []string
		want        string
	}{
		"all is known":                   {all, "", []string{web("")}, "none"},
		"there may be other nodes":       {some, "", []string{web("")}, "node"},
		"a label that the page sets":     {listed, "", []string{web("nodeSelector: {disk: ssd},")}, "none"},
		"a label that an installer sets": {listed, "", []string{inZone}, mayNotRun},
		"a label that no node has":       {all, "", []string{inZone}, "none"},
		"a preference for such a label":  {listed, "", []string{prefers}, "node"},
		"a small request":                {all, "", []string{asking(1, "500m")}, "none"},
		"a large request":                {all, "", []string{asking(1, "3")}, mayNotRun},
		"many small requests":            {all, "", []string{asking(5, "500m")}, mayNotRun},
		"nodes of a known size":          {all, "cpu: 4", []string{asking(1, "3")}, "none"},
		"a missing ConfigMap":            {all, "", []string{configured}, mayNotRun},
		"a ConfigMap that comes later":   {all, "", []string{configured, "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}"}, "none"},
		"a readiness gate":               {all, "", []string{web("readinessGates: [{conditionType: example.com/ready}],")}, mayNotRun},
		"another scheduler":              {all, "", []string{web("schedulerName: other,")}, mayNotRun},
		"a named node":                   {all, "", []string{web("nodeName: oak,")}, "none"},
		"a named node that is absent":    {all, "", []string{web("nodeName: yew,")}, mayNotRun},
		"a scale-down among equals":      {all, "", []string{scaled(2), scaled(1)}, "node"},
		"a DaemonSet on known nodes":     {all, "", []string{workload("DaemonSet", "", "", "")}, "none"},
		"a DaemonSet on other nodes":     {some, "", []string{workload("DaemonSet", "", "", "")}, "count of DaemonSet/web"},
		"an autoscaler": {all, "", []string{web(""), `{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a},
			spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}`}, "count of Deployment/web"},
		"a Job with a deadline": {all, "", []string{`{apiVersion: batch/v1, kind: Job, metadata: {name: web},
			spec: {activeDeadlineSeconds: 600, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}`}, "count of Job/web"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, test.want, doubt(t, settled(t, test.facts, test.allocatable, test.manifests...)))
		})
	}
}
