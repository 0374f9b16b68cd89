package cluster

import (
	"maps"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
)

// informer calls its handlers on the caller's goroutine.
type informer struct {
	cache.SharedIndexInformer
	indexer  sortedIndexer
	handlers []cache.ResourceEventHandler
	// behind are the new handlers, which have yet to be shown what exists. Their controller may not be whole yet.
	behind []cache.ResourceEventHandler
}

func (c *Cluster) informer(kind schema.GroupKind) *informer {
	if c.informers == nil {
		c.informers = map[schema.GroupKind]*informer{}
	}
	if c.informers[kind] == nil {
		indexer := cache.NewIndexer(cache.MetaNamespaceKeyFunc, cache.Indexers{cache.NamespaceIndex: cache.MetaNamespaceIndexFunc})
		c.informers[kind] = &informer{indexer: sortedIndexer{indexer, c}}
	}
	return c.informers[kind]
}

// factory has our informers for the kinds that the controllers and the scheduler read. Any other is never started, and so is empty.
func (c *Cluster) factory() informers.SharedInformerFactory {
	if c.informerFactory != nil {
		return c.informerFactory
	}
	c.informerFactory = informers.NewSharedInformerFactory(c.client, 0)
	for _, example := range []Object{
		&corev1.Pod{}, &corev1.Node{}, &corev1.Namespace{}, &corev1.Service{}, &corev1.ReplicationController{}, &corev1.ResourceQuota{},
		&corev1.PersistentVolumeClaim{}, &appsv1.Deployment{}, &appsv1.ReplicaSet{}, &appsv1.StatefulSet{}, &appsv1.DaemonSet{},
		&appsv1.ControllerRevision{}, &batchv1.Job{},
	} {
		c.informerFactory.InformerFor(example, func(kubernetes.Interface, time.Duration) cache.SharedIndexInformer {
			return c.informer(kindOf(example).GroupKind())
		})
	}
	return c.informerFactory
}

func (i *informer) AddEventHandler(handler cache.ResourceEventHandler) (cache.ResourceEventHandlerRegistration, error) {
	i.behind = append(i.behind, handler)
	return i, nil
}

// catchUp shows the new handlers all that exists, as a real informer does.
func (c *Cluster) catchUp() {
	for _, kind := range slices.SortedFunc(maps.Keys(c.informers), compareKinds) {
		i := c.informers[kind]
		for _, handler := range i.behind {
			for _, object := range i.indexer.List() {
				handler.OnAdd(object, true)
			}
		}
		i.handlers, i.behind = append(i.handlers, i.behind...), nil
	}
}

func (i *informer) AddEventHandlerWithResyncPeriod(handler cache.ResourceEventHandler, _ time.Duration) (cache.ResourceEventHandlerRegistration, error) {
	return i.AddEventHandler(handler)
}

func (i *informer) AddEventHandlerWithOptions(handler cache.ResourceEventHandler, _ cache.HandlerOptions) (cache.ResourceEventHandlerRegistration, error) {
	return i.AddEventHandler(handler)
}

func (i *informer) AddIndexers(more cache.Indexers) error  { return i.indexer.AddIndexers(more) }
func (i *informer) GetIndexer() cache.Indexer              { return i.indexer }
func (i *informer) GetStore() cache.Store                  { return i.indexer }
func (i *informer) GetController() cache.Controller        { return nil }
func (i *informer) HasSynced() bool                        { return true }
func (i *informer) SetTransform(cache.TransformFunc) error { return nil }

// Informer and Lister make it an informers.GenericInformer.
func (i *informer) Informer() cache.SharedIndexInformer { return i }

func (i *informer) Lister() cache.GenericLister {
	return cache.NewGenericLister(i.indexer, schema.GroupResource{})
}

func (i *informer) deliver(ch change) {
	if ch.current == nil {
		check(i.indexer.Delete(ch.old))
	} else {
		check(i.indexer.Update(ch.current))
	}
	for _, handler := range i.handlers {
		switch {
		case ch.old == nil:
			handler.OnAdd(ch.current, false)
		case ch.current == nil:
			handler.OnDelete(ch.old)
		default:
			handler.OnUpdate(ch.old, ch.current)
		}
	}
}

// sortedIndexer lists by name, where upstream's has the order of a map. It counts what it lists as work.
type sortedIndexer struct {
	cache.Indexer
	cluster *Cluster
}

func (s sortedIndexer) List() []any { return s.sorted(s.Indexer.List()) }

func (s sortedIndexer) Index(name string, like any) ([]any, error) {
	items, err := s.Indexer.Index(name, like)
	return s.sorted(items), err
}

func (s sortedIndexer) ByIndex(name, value string) ([]any, error) {
	items, err := s.Indexer.ByIndex(name, value)
	return s.sorted(items), err
}

func (s sortedIndexer) sorted(items []any) []any {
	s.cluster.config.Budget.Spend(int64(len(items)) * costPerListed) // the next write or sync finds out if that was too much
	slices.SortFunc(items, func(a, b any) int { return compareNames(nameOf(a.(Object)), nameOf(b.(Object))) })
	return items
}
