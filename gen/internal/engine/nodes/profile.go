package nodes

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/apis/config"
	"k8s.io/kubernetes/pkg/scheduler/apis/config/latest"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/defaultpreemption"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/names"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/nodevolumelimits"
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
	onBuilt(registry, names.DefaultPreemption, func(plugin fwk.Plugin) { s.evaluator = plugin.(*defaultpreemption.DefaultPreemption).Evaluator })
	// The context's only use here is to stop a goroutine that flushes metrics.
	stopped, stop := context.WithCancel(ctx)
	stop()
	s.profile, err = frameworkruntime.NewFramework(stopped, registry, configuration.Profiles[0].DeepCopy(),
		frameworkruntime.WithClientSet(cluster.client),
		frameworkruntime.WithInformerFactory(cluster.informers),
		frameworkruntime.WithSnapshotSharedLister(snapshot),
		frameworkruntime.WithSharedCSIManager(nodevolumelimits.NewCSIManager(cluster.informers.Storage().V1().CSINodes().Lister())),
		frameworkruntime.WithPodNominator(snapshot),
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
