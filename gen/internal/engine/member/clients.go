package member

import (
	"context"
	"time"

	"github.com/karmada-io/karmada/pkg/util/fedinformer/genericmanager"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"

	"github.com/docproof/docproof/gen/internal/engine/apiserver"
)

// view is the objects of one kind, in one namespace or in all.
type view struct {
	cluster   *Cluster
	kind      schema.GroupVersionKind
	namespace string
}

// view takes a resource that is named after its kind, as the simulation's REST mapper names them.
func (c *Cluster) view(resource schema.GroupVersionResource) view {
	return view{cluster: c, kind: resource.GroupVersion().WithKind(resource.Resource)}
}

// Dynamic returns the cluster as a dynamic client. Only what Karmada's controllers call is there.
func (c *Cluster) Dynamic() dynamic.Interface { return dynamicClient{view: view{cluster: c}} }

// asController is how a client writes that asks for no strict validation.
var asController = apiserver.Options{Lenient: true}

type dynamicClient struct {
	dynamic.ResourceInterface
	view view
}

func (d dynamicClient) Resource(resource schema.GroupVersionResource) dynamic.NamespaceableResourceInterface {
	return dynamicClient{view: d.view.cluster.view(resource)}
}

func (d dynamicClient) Namespace(namespace string) dynamic.ResourceInterface {
	d.view.namespace = namespace
	return d
}

func (d dynamicClient) Get(_ context.Context, name string, _ metav1.GetOptions, _ ...string) (*unstructured.Unstructured, error) {
	return d.view.cluster.Get(d.view.kind, d.view.namespace, name)
}

func (d dynamicClient) Create(_ context.Context, object *unstructured.Unstructured, _ metav1.CreateOptions, _ ...string) (*unstructured.Unstructured, error) {
	return d.view.cluster.Create(object, asController)
}

func (d dynamicClient) Update(_ context.Context, object *unstructured.Unstructured, _ metav1.UpdateOptions, _ ...string) (*unstructured.Unstructured, error) {
	return d.view.cluster.Update(object, asController)
}

func (d dynamicClient) Delete(_ context.Context, name string, _ metav1.DeleteOptions, _ ...string) error {
	return d.view.cluster.Delete(d.view.kind, d.view.namespace, name, asController)
}

// Informers returns the cluster as Karmada's informer manager, always in sync. It drops the handlers that it
// is given, since Config.Changed sees every change. Like a real cache, it still answers while the cluster is down.
func (c *Cluster) Informers() genericmanager.SingleClusterInformerManager { return informers{c} }

type informers struct{ cluster *Cluster }

func (i informers) Lister(resource schema.GroupVersionResource) cache.GenericLister {
	return i.cluster.view(resource)
}

func (i informers) GetClient() dynamic.Interface                                      { return i.cluster.Dynamic() }
func (informers) Context() context.Context                                            { return context.Background() }
func (informers) Start()                                                              {}
func (informers) Stop()                                                               {}
func (informers) ForResource(schema.GroupVersionResource, cache.ResourceEventHandler) {}
func (informers) IsInformerSynced(schema.GroupVersionResource) bool                   { return true }
func (informers) WaitForCacheSync() map[schema.GroupVersionResource]bool              { return nil }

func (informers) IsHandlerExist(schema.GroupVersionResource, cache.ResourceEventHandler) bool {
	return true
}

func (informers) WaitForCacheSyncWithTimeout(time.Duration) map[schema.GroupVersionResource]bool {
	return nil
}

func (v view) List(selector labels.Selector) (selected []runtime.Object, err error) {
	objects, err := v.cluster.Backend.List(v.kind, v.namespace)
	for _, object := range objects {
		if selector.Matches(labels.Set(object.GetLabels())) {
			selected = append(selected, object)
		}
	}
	return selected, err
}

// Get takes a name, or namespace/name.
func (v view) Get(name string) (runtime.Object, error) {
	if namespace, bare, err := cache.SplitMetaNamespaceKey(name); err == nil && namespace != "" {
		v.namespace, name = namespace, bare
	}
	found, err := v.cluster.Backend.Get(v.kind, v.namespace, name)
	if err != nil {
		return nil, err
	}
	return found, nil
}

func (v view) ByNamespace(namespace string) cache.GenericNamespaceLister {
	v.namespace = namespace
	return v
}
