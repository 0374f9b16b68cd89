package nodes

import (
	"context"
	"sync"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/runtime"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/apis/config"
	"k8s.io/kubernetes/pkg/scheduler/apis/config/latest"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/defaultpreemption"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/names"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/nodevolumelimits"
	"k8s.io/kubernetes/pkg/scheduler/framework/preemption"
	frameworkruntime "k8s.io/kubernetes/pkg/scheduler/framework/runtime"
	"k8s.io/kubernetes/pkg/scheduler/metrics"
)

var defaultConfiguration = sync.OnceValues(func() (*config.KubeSchedulerConfiguration, error) {
	// The framework records into these metrics, and they are nil until registered.
	metrics.Register()
	return latest.Default()
})

// newScheduler sets up the default profile without scheduler.New, which would also start a queue, a
// cache and a signal handler.
func newScheduler(ctx context.Context, cluster *cluster) (*scheduler, error) {
	configuration, err := defaultConfiguration()
	if err != nil {
		return nil, err
	}
	snapshot, err := newSnapshot(cluster.nodes)
	if err != nil {
		return nil, err
	}
	s := &scheduler{cluster: cluster, snapshot: snapshot}
	registry := plugins.NewInTreeRegistry()
	onBuilt(registry, names.NodeAffinity, func(plugin fwk.Plugin) { s.nodeAffinity = plugin.(fwk.ScorePlugin) })
	onBuilt(registry, names.DefaultPreemption, func(plugin fwk.Plugin) {
		evaluator := plugin.(*defaultpreemption.DefaultPreemption).Evaluator
		s.evictions.Interface = evaluator.Interface
		evaluator.Interface = &s.evictions
	})
	// The context's only use here is to stop a goroutine that flushes metrics.
	stopped, stop := context.WithCancel(ctx)
	stop()
	s.profile, err = frameworkruntime.NewFramework(stopped, registry, configuration.Profiles[0].DeepCopy(),
		frameworkruntime.WithClientSet(cluster.client),
		frameworkruntime.WithInformerFactory(cluster.informers),
		frameworkruntime.WithSnapshotSharedLister(snapshot),
		frameworkruntime.WithSharedCSIManager(nodevolumelimits.NewCSIManager(cluster.informers.Storage().V1().CSINodes().Lister())),
		frameworkruntime.WithPodNominator(noNominations{}),
		frameworkruntime.WithParallelism(1),
	)
	return s, err
}

// onBuilt shows a plugin to see once the framework has built it.
func onBuilt(registry frameworkruntime.Registry, name string, see func(fwk.Plugin)) {
	build := registry[name]
	registry[name] = func(ctx context.Context, args runtime.Object, handle fwk.Handle) (fwk.Plugin, error) {
		plugin, err := build(ctx, args, handle)
		if err == nil {
			see(plugin)
		}
		return plugin, err
	}
}

// evictionGuard lets preemption look for victims, notes that it found some, and keeps it from evicting them.
type evictionGuard struct {
	preemption.Interface
	wanted atomic.Bool
}

func (g *evictionGuard) SelectVictimsOnNode(ctx context.Context, state fwk.CycleState, pod *corev1.Pod, node fwk.NodeInfo,
	budgets []*policyv1.PodDisruptionBudget) ([]*corev1.Pod, int, *fwk.Status) {
	_, _, status := g.Interface.SelectVictimsOnNode(ctx, state, pod, node, budgets)
	if status.IsSuccess() {
		g.wanted.Store(true)
		status = fwk.NewStatus(fwk.Unschedulable)
	}
	return nil, 0, status
}

// noNominations holds because only preemption nominates a node.
type noNominations struct{ fwk.PodNominator }

func (noNominations) NominatedPodsForNode(string) []fwk.PodInfo { return nil }
