package cluster

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/metadata"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/controller/garbagecollector"
	"k8s.io/kubernetes/pkg/controller/namespace/deletion"
)

// collector is upstream's garbage collector.
type collector struct {
	upstream                    *garbagecollector.GarbageCollector
	mapper                      *mapper
	changes, deletions, orphans theirQueue
	watched                     map[schema.GroupVersionResource]struct{}
}

// mapper follows the catalog as CRDs come and go.
type mapper struct{ meta.RESTMapper }

func (*mapper) Reset() {}

// genericInformers has an informer for any resource that is served.
type genericInformers struct{ cluster *Cluster }

func (g genericInformers) Start(<-chan struct{}) {}

func (g genericInformers) ForResource(name schema.GroupVersionResource) (informers.GenericInformer, error) {
	resource := g.cluster.api.Catalog.Resource(name.GroupResource())
	if resource == nil {
		return nil, fmt.Errorf("%s is not served", name.GroupResource())
	}
	return g.cluster.informer(resource.GroupKind()), nil
}

func (c *Cluster) metadataClient() metadata.Interface {
	return must(metadata.NewForConfig(c.api.Config()))
}

func (c *Cluster) startCollector() {
	gc := &collector{mapper: &mapper{}, watched: map[schema.GroupVersionResource]struct{}{}}
	gc.upstream = must(garbagecollector.NewGarbageCollector(c.ctx, c.client, c.metadataClient(), gc.mapper,
		garbagecollector.DefaultIgnoredResources(), genericInformers{c}, nil))
	gc.changes = c.leaveQueue(gc.upstream.GetDependencyGraphBuilder(), "graphChanges")
	gc.deletions = c.leaveQueue(gc.upstream, "attemptToDelete")
	gc.orphans = c.leaveQueue(gc.upstream, "attemptToOrphan")
	c.collector = gc
}

// collectGarbage runs one round of the collector.
func (c *Cluster) collectGarbage() {
	if !c.collects {
		return
	}
	if c.collector == nil {
		c.startCollector()
	}
	gc, logger := c.collector, klog.FromContext(c.ctx)
	gc.mapper.RESTMapper = c.api.Catalog.Mapper()
	graph, before := gc.upstream.GetDependencyGraphBuilder(), len(gc.watched)
	for kind := range c.objects {
		if resource := c.api.Catalog.Kind(kind); resource != nil {
			gc.watched[resource.GroupResource().WithVersion(resource.Versions[0])] = struct{}{}
		}
	}
	if len(gc.watched) > before {
		check(syncMonitors(graph, logger, gc.watched))
		c.catchUp()
	}
	for c.problem == nil && gc.changes.Len()+gc.deletions.Len()+gc.orphans.Len() > 0 {
		switch {
		case gc.changes.Len() > 0:
			nextGraphChange(graph, logger)
		case gc.deletions.Len() > 0:
			nextToDelete(gc.upstream, c.ctx)
		default:
			nextToOrphan(gc.upstream, logger)
		}
		c.spend(costPerListed)
	}
	c.fail(c.api.Unanswered())
}

// emptyNamespaces runs upstream's deleter on each namespace that is being deleted.
func (c *Cluster) emptyNamespaces() {
	for _, namespace := range all[*corev1.Namespace](c, "") {
		if namespace.DeletionTimestamp == nil || !slices.Contains(namespace.Spec.Finalizers, corev1.FinalizerKubernetes) {
			continue
		}
		core := c.client.CoreV1()
		deleter := deletion.NewNamespacedResourcesDeleter(c.ctx, core.Namespaces(), c.metadataClient(), core, c.storedResources, corev1.FinalizerKubernetes)
		// It fails while finalizers hold some objects, and is run again after every change.
		_ = deleter.Delete(c.ctx, namespace.Name)
		c.fail(c.api.Unanswered())
	}
}

// storedResources is discovery, for the namespaced kinds that have objects.
func (c *Cluster) storedResources() (lists []*metav1.APIResourceList, _ error) {
	for _, kind := range c.kinds() {
		if resource := c.api.Catalog.Kind(kind); resource != nil && resource.Namespaced {
			lists = append(lists, &metav1.APIResourceList{GroupVersion: resource.Preferred().GroupVersion().String(), APIResources: []metav1.APIResource{{
				Name: resource.Plural, Kind: resource.Kind, Namespaced: true, Verbs: metav1.Verbs{"list", "delete"},
			}}})
		}
	}
	return lists, nil
}
