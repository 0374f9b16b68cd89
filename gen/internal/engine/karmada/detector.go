package karmada

import (
	"context"
	"errors"
	"sync"

	"github.com/karmada-io/karmada/pkg/detector"
	"github.com/karmada-io/karmada/pkg/util"
	"github.com/karmada-io/karmada/pkg/util/fedinformer/keys"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

// resourceDetector is Karmada's detector, with the simulation's queue as its Processor.
type resourceDetector struct {
	// AsyncPriorityWorker is nil: the detector calls only the methods below.
	util.AsyncPriorityWorker
	simulation *simulation
	upstream   *detector.ResourceDetector
	// seen holds every key that may be on upstream's list of objects that wait for a policy.
	seen []keys.ClusterWideKey
}

// idleDetectors holds detectors that are ready for use. Only Start makes their list of waiting
// objects, so it is called in a way that ends at once and shuts down the queues that it made.
var idleDetectors = sync.Pool{New: func() any {
	d := &detector.ResourceDetector{ControllerRuntimeCache: noCache{}}
	ended, cancel := context.WithCancel(context.Background())
	cancel()
	_ = d.Start(ended) // the error is noCache's
	return d
}}

type noCache struct{ cache.Cache }

func (noCache) GetInformer(context.Context, client.Object, ...cache.InformerGetOption) (cache.Informer, error) {
	return nil, errors.ErrUnsupported
}

func newDetector(sim *simulation) *resourceDetector {
	upstream := idleDetectors.Get().(*detector.ResourceDetector)
	d := &resourceDetector{simulation: sim, upstream: upstream}
	upstream.Processor = d
	upstream.Client, upstream.DynamicClient, upstream.InformerManager = sim.store.Client(), sim.store.Dynamic(), sim.store.Informers()
	upstream.RESTMapper, upstream.ResourceInterpreter, upstream.EventRecorder = store.Mapper{}, sim.interpreter, noEvents
	upstream.SkippedPropagatingNamespaces = sim.Settings.SkippedPropagatingNamespaces
	return d
}

func (d *resourceDetector) release() {
	for _, key := range d.seen {
		d.upstream.RemoveWaiting(key)
	}
	idleDetectors.Put(d.upstream)
}

// watchesKind and watchesNamespace report whether the detector hears of an object at all.
func (d *resourceDetector) watchesKind(template *unstructured.Unstructured) bool {
	kind, skipped := template.GroupVersionKind(), d.simulation.skippedAPIs
	return !skipped.GroupDisabled(kind.Group) && !skipped.GroupVersionDisabled(kind.GroupVersion()) && !skipped.GroupVersionKindDisabled(kind)
}

func (d *resourceDetector) watchesNamespace(template *unstructured.Unstructured) bool {
	return d.upstream.EventFilter(template)
}

func (d *resourceDetector) reconcilePolicy(key store.Key) error {
	if key.Namespace == "" {
		return d.upstream.ReconcileClusterPropagationPolicy(keys.NamespacedKey{Name: key.Name})
	}
	return d.upstream.ReconcilePropagationPolicy(keys.NamespacedKey{Namespace: key.Namespace, Name: key.Name})
}

func (d *resourceDetector) reconcileTemplate(t task) error {
	wide := keys.ClusterWideKey{Group: t.key.Group, Version: t.variant, Kind: t.key.Kind, Namespace: t.key.Namespace, Name: t.key.Name}
	key := keys.ClusterWideKeyWithConfig{ClusterWideKey: wide, ResourceChangeByKarmada: t.byKarmada}
	d.simulation.spend(costPerDetection)
	d.seen = append(d.seen, wide)
	err := d.upstream.Reconcile(key)
	if err != nil {
		// An object that no policy selects fails once, so that it is looked at again before it waits.
		err = d.upstream.Reconcile(key)
	}
	d.simulation.records[t.key].detectorError = err
	return err
}

func (d *resourceDetector) Enqueue(item any) { d.EnqueueWithOpts(util.AddOpts{}, item) }

func (d *resourceDetector) EnqueueWithOpts(options util.AddOpts, item any) {
	if key, err := detector.ResourceItemKeyFunc(item); err == nil {
		d.AddWithOpts(options, key)
	}
}

func (d *resourceDetector) AddWithOpts(_ util.AddOpts, items ...any) {
	for _, item := range items {
		key := item.(keys.ClusterWideKeyWithConfig)
		wide := key.ClusterWideKey
		d.simulation.queue.add(task{
			controller: templateDetector,
			key: store.Key{
				GroupKind: schema.GroupKind{Group: wide.Group, Kind: wide.Kind},
				ObjectKey: client.ObjectKey{Namespace: wide.Namespace, Name: wide.Name},
			},
			variant:   wide.Version,
			byKarmada: key.ResourceChangeByKarmada,
		})
	}
}
