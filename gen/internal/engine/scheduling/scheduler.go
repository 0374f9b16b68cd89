// Package scheduling runs cycles of kube-scheduler's default profile, one at a time and with no queue.
package scheduling

import (
	"context"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/apis/config"
	"k8s.io/kubernetes/pkg/scheduler/apis/config/latest"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/defaultpreemption"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/names"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/nodevolumelimits"
	"k8s.io/kubernetes/pkg/scheduler/framework/preemption"
	frameworkruntime "k8s.io/kubernetes/pkg/scheduler/framework/runtime"
	"k8s.io/kubernetes/pkg/scheduler/metrics"
)

// MaxEligible is the most nodes that kube-scheduler is sure to score. Past it, it scores a sample.
const MaxEligible = 100

// Scheduler is the default profile over a snapshot.
type Scheduler struct {
	Snapshot *Snapshot
	// NodeAffinity and Preemption are the profile's own.
	NodeAffinity fwk.ScorePlugin
	Preemption   *preemption.Evaluator

	profile framework.Framework
}

var defaultConfiguration = sync.OnceValues(func() (*config.KubeSchedulerConfiguration, error) {
	// The framework records into these metrics, and they are nil until registered.
	metrics.Register()
	return latest.Default()
})

// New sets up the default profile without scheduler.New, which would also start a queue, a cache and a
// signal handler. The plugins find all else than nodes and placed pods in the informers' stores.
func New(ctx context.Context, client kubernetes.Interface, stores informers.SharedInformerFactory, nodes []*corev1.Node) (*Scheduler, error) {
	configuration, err := defaultConfiguration()
	if err != nil {
		return nil, err
	}
	s := &Scheduler{Snapshot: &Snapshot{}}
	s.Snapshot.Reset(nodes)
	registry := plugins.NewInTreeRegistry()
	onBuilt(registry, names.NodeAffinity, func(plugin fwk.Plugin) { s.NodeAffinity = plugin.(fwk.ScorePlugin) })
	onBuilt(registry, names.DefaultPreemption, func(plugin fwk.Plugin) { s.Preemption = plugin.(*defaultpreemption.DefaultPreemption).Evaluator })
	// The context's only use here is to stop a goroutine that flushes metrics.
	stopped, stop := context.WithCancel(ctx)
	stop()
	s.profile, err = frameworkruntime.NewFramework(stopped, registry, configuration.Profiles[0].DeepCopy(),
		frameworkruntime.WithClientSet(client),
		frameworkruntime.WithInformerFactory(stores),
		frameworkruntime.WithSnapshotSharedLister(s.Snapshot),
		frameworkruntime.WithSharedCSIManager(nodevolumelimits.NewCSIManager(stores.Storage().V1().CSINodes().Lister())),
		frameworkruntime.WithPodNominator(s.Snapshot),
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
