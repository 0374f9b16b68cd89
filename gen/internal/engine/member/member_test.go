package member_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/karmada-io/karmada/pkg/resourceinterpreter/default/native"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
	"github.com/docproof/docproof/gen/internal/engine/cluster"
	"github.com/docproof/docproof/gen/internal/engine/member"
	"github.com/docproof/docproof/gen/internal/engine/settings"
)

var (
	deployments = schema.GroupVersionKind{Group: "apps", Version: "v1", Kind: "Deployment"}
)

func newCluster(t *testing.T, config member.Config) *member.Cluster {
	t.Helper()
	resolved, err := settings.Resolve(engine.Settings{})
	require.NoError(t, err)
	t.Cleanup(resolved.Hold())
	config.Name, config.Server = "east", admission.New(resolved, nil)
	c := member.New(config)
	t.Cleanup(c.Close)
	return c
}

// withPods makes a member run real pods.
func withPods(t *testing.T, config member.Config) member.Config {
	config.Backend = func(as member.Config) member.Backend {
		return cluster.NewMember(t.Context(), cluster.Config{Budget: &cluster.Budget{}}, as)
	}
	return config
}

func onBothBackends(t *testing.T, config member.Config, test func(*testing.T, *member.Cluster)) {
	t.Run("counts", func(t *testing.T) { test(t, newCluster(t, config)) })
	t.Run("pods", func(t *testing.T) { test(t, newCluster(t, withPods(t, config))) })
}

func parse(t *testing.T, manifest string) *unstructured.Unstructured {
	t.Helper()
	object := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(manifest), object))
	return object
}

// workload asks for one CPU a pod, through a limit alone.
func workload(t *testing.T, kind, name, fields string) *unstructured.Unstructured {
	t.Helper()
	return parse(t, fmt.Sprintf(`{apiVersion: apps/v1, kind: %s, metadata: {name: %s, namespace: default}, spec: {%s selector: {matchLabels: {app: %[2]s}},
		template: {metadata: {labels: {app: %[2]s}}, spec: {containers: [{name: c, image: i, resources: {limits: {cpu: "1"}}}]}}}}`, kind, name, fields))
}

func create(t *testing.T, c *member.Cluster, object *unstructured.Unstructured) {
	t.Helper()
	_, err := c.Create(object, apiserver.Options{})
	require.NoError(t, err)
}

func isHealthy(t *testing.T, c *member.Cluster, object *unstructured.Unstructured) bool {
	t.Helper()
	stored, err := c.Get(object.GroupVersionKind(), "default", object.GetName())
	require.NoError(t, err)
	healthy, err := native.NewDefaultInterpreter().InterpretHealth(stored)
	require.NoError(t, err)
	return healthy
}

// readiness says how many of the pods that a workload has are ready.
func readiness(t *testing.T, c *member.Cluster, kind, name string) string {
	t.Helper()
	stored, err := c.Get(deployments.GroupVersion().WithKind(kind), "default", name)
	require.NoError(t, err)
	ready, _, _ := unstructured.NestedInt64(stored.Object, "status", "readyReplicas")
	existing, _, _ := unstructured.NestedInt64(stored.Object, "status", "replicas")
	return fmt.Sprintf("%d/%d", ready, existing)
}

func TestKarmadaSeesAWorkloadFailAndRecover(t *testing.T) {
	for _, object := range []*unstructured.Unstructured{
		workload(t, "Deployment", "web", "replicas: 3,"),
		workload(t, "StatefulSet", "web", "replicas: 3,"),
		workload(t, "ReplicaSet", "web", "replicas: 3,"),
		workload(t, "DaemonSet", "web", ""),
		parse(t, `{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: default}, spec: {containers: [{name: c, image: i}]}}`),
	} {
		t.Run(object.GetKind(), func(t *testing.T) {
			onBothBackends(t, member.Config{}, func(t *testing.T, c *member.Cluster) {
				ref := engine.Ref{APIVersion: object.GetAPIVersion(), Kind: object.GetKind(), Name: "web"}
				create(t, c, object)
				assert.True(t, isHealthy(t, c, object))
				c.SetHealthy(ref, false)
				assert.False(t, isHealthy(t, c, object))
				c.SetHealthy(ref, true)
				assert.True(t, isHealthy(t, c, object))
			})
		})
	}
}

func TestAddressesAndVolumesAreGranted(t *testing.T) {
	c := newCluster(t, member.Config{})
	for _, manifest := range []string{
		`{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {type: LoadBalancer, ports: [{port: 80}]}}`,
		`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: web}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`,
		`{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web}, spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}}`,
	} {
		create(t, c, parse(t, manifest))
		assert.True(t, isHealthy(t, c, parse(t, manifest)), manifest)
	}
}

func TestPodsWaitForRoom(t *testing.T) {
	onBothBackends(t, member.Config{Free: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("3500m")}}, func(t *testing.T, c *member.Cluster) {
		create(t, c, workload(t, "Deployment", "a", "replicas: 1,"))
		create(t, c, workload(t, "Deployment", "b", "replicas: 3,"))
		assert.Equal(t, "1/1 2/3", readiness(t, c, "Deployment", "a")+" "+readiness(t, c, "Deployment", "b"))
		used := c.InUse()
		assert.Equal(t, "3 3", used.Cpu().String()+" "+used.Pods().String())

		_, err := c.Update(workload(t, "Deployment", "a", "replicas: 2,"), apiserver.Options{})
		require.NoError(t, err)
		assert.Equal(t, "1/2 2/3", readiness(t, c, "Deployment", "a")+" "+readiness(t, c, "Deployment", "b"), "running pods keep their room")
		assert.Len(t, c.Doubts().Running, 2)

		require.NoError(t, c.Delete(deployments, "default", "a", apiserver.Options{}))
		assert.Equal(t, "3/3", readiness(t, c, "Deployment", "b"))
		assert.Empty(t, c.Doubts().Running)
	})
}

func TestAnOrderedStatefulSetStopsAtItsFirstPendingPod(t *testing.T) {
	onBothBackends(t, member.Config{Free: corev1.ResourceList{corev1.ResourcePods: resource.MustParse("1")}}, func(t *testing.T, c *member.Cluster) {
		create(t, c, workload(t, "StatefulSet", "db", "replicas: 5,"))
		assert.Equal(t, "1/2", readiness(t, c, "StatefulSet", "db"))
	})
}

func TestWritesBehaveAsOnAServer(t *testing.T) {
	var changes []string
	c := newCluster(t, member.Config{Changed: func(old, current *unstructured.Unstructured) {
		changes = append(changes, fmt.Sprint(old != nil, current != nil))
	}})
	web := workload(t, "Deployment", "web", "")
	created, err := c.Create(web, apiserver.Options{})
	require.NoError(t, err)
	assert.EqualValues(t, 1, created.Object["spec"].(map[string]any)["replicas"], "defaulted")

	_, err = c.Create(web, apiserver.Options{})
	assert.True(t, apierrors.IsAlreadyExists(err), err)
	_, err = c.Update(created, apiserver.Options{})
	assert.True(t, apierrors.IsConflict(err), "the status has been written since: %v", err)
	_, err = c.Update(workload(t, "Deployment", "web", "replicas: -1,"), apiserver.Options{})
	require.ErrorAs(t, err, new(*engine.Rejection))
	before, err := c.Get(deployments, "default", "web")
	require.NoError(t, err)
	same, err := c.Update(web, apiserver.Options{})
	require.NoError(t, err)
	assert.Equal(t, before.GetResourceVersion(), same.GetResourceVersion())
	require.NoError(t, c.Delete(deployments, "default", "web", apiserver.Options{}))
	assert.True(t, apierrors.IsNotFound(c.Delete(deployments, "default", "web", apiserver.Options{})))
	assert.Equal(t, []string{"false true", "true true", "true false"}, changes, "creation, status, deletion")
}

func TestDeletingANamespaceEmptiesIt(t *testing.T) {
	onBothBackends(t, member.Config{}, func(t *testing.T, c *member.Cluster) {
		namespace, web := parse(t, `{apiVersion: v1, kind: Namespace, metadata: {name: shop}}`), workload(t, "Deployment", "web", "")
		web.SetNamespace("shop")
		create(t, c, namespace)
		create(t, c, web)
		require.NotEmpty(t, c.InUse())
		require.NoError(t, c.Delete(namespace.GroupVersionKind(), "", "shop", apiserver.Options{}))
		assert.Empty(t, c.InUse())
		_, err := c.Get(deployments, "shop", "web")
		assert.True(t, apierrors.IsNotFound(err), err)
	})
}

func TestOnlyTheCacheAnswersWhileDown(t *testing.T) {
	c := newCluster(t, member.Config{})
	resource := deployments.GroupVersion().WithResource(deployments.Kind)
	client := c.Dynamic().Resource(resource).Namespace("default")
	_, err := client.Create(t.Context(), workload(t, "Deployment", "web", ""), metav1.CreateOptions{})
	require.NoError(t, err)

	c.SetDown(true)
	assert.True(t, apierrors.IsServiceUnavailable(client.Delete(t.Context(), "web", metav1.DeleteOptions{})))
	_, err = c.Informers().Lister(resource).Get("default/web")
	require.NoError(t, err)
	c.SetDown(false)
	assert.NoError(t, client.Delete(t.Context(), "web", metav1.DeleteOptions{}))
}

func TestTooManyPodsAreCountedAndNotRun(t *testing.T) {
	web := workload(t, "Deployment", "web", "replicas: 100000,")
	c := newCluster(t, member.Config{})
	create(t, c, web)
	used := c.InUse()
	assert.EqualValues(t, 100000, used.Pods().Value())
	_, err := newCluster(t, withPods(t, member.Config{})).Create(web, apiserver.Options{})
	assert.ErrorContains(t, err, "asks for 100000 pods")
}

func TestWhatCouldStopAPodMakesItsWorkloadUncertain(t *testing.T) {
	for manifest, uncertain := range map[string]bool{
		`{apiVersion: v1, kind: ResourceQuota, metadata: {name: a}, spec: {hard: {pods: "1"}}}`:                                  true,
		`{apiVersion: v1, kind: ResourceQuota, metadata: {name: a, namespace: other}, spec: {hard: {pods: "1"}}}`:                false,
		`{apiVersion: v1, kind: Namespace, metadata: {name: default}}`:                                                           false,
		`{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {pod-security.kubernetes.io/enforce: restricted}}}`: true,
		`{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a},
			spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}`: true,
	} {
		c := newCluster(t, member.Config{})
		create(t, c, workload(t, "Deployment", "web", ""))
		create(t, c, parse(t, manifest))
		assert.Equal(t, uncertain, len(c.Doubts().Running) > 0, manifest)
	}
}

func TestAWorkloadIsUncertainUntilItsConfigMapArrives(t *testing.T) {
	c := newCluster(t, member.Config{})
	create(t, c, parse(t, `{apiVersion: batch/v1, kind: Job, metadata: {name: once}, spec: {template: {spec: {restartPolicy: Never,
		containers: [{name: c, image: i, envFrom: [{configMapRef: {name: settings}}]}]}}}}`))
	assert.Len(t, c.Doubts().Running, 1)
	create(t, c, parse(t, `{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}`))
	assert.Empty(t, c.Doubts().Running)
}
