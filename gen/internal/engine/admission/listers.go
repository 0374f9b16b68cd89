package admission

import (
	"encoding/json"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"

	"github.com/docproof/docproof/gen/internal/engine"
)

// storedOf decodes the stored objects of a kind that affects admission, in the order that they were stored.
func storedOf[T any](s *Server, kind string, keep func(engine.Ref) bool) []*T {
	var found []*T
	for _, object := range s.stored {
		if object.Kind == kind && object.AffectsAdmission() && (keep == nil || keep(object.Ref)) {
			typed := new(T)
			check(json.Unmarshal(object.JSON, typed))
			found = append(found, typed)
		}
	}
	return found
}

// named keeps the object of that name. The namespace is empty for a cluster-scoped kind.
func named(namespace, name string) func(engine.Ref) bool {
	return func(ref engine.Ref) bool { return ref.Namespace == namespace && ref.Name == name }
}

func inNamespace(namespace string) func(engine.Ref) bool {
	return func(ref engine.Ref) bool { return ref.Namespace == namespace }
}

// namespaceObject is the stored Namespace of that name, or the one that is taken to exist.
func (s *Server) namespaceObject(name string) *corev1.Namespace {
	if shown := storedOf[corev1.Namespace](s, "Namespace", named("", name)); len(shown) > 0 {
		return shown[0]
	}
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelMetadataName: name}}}
}

// informers is never started. Its listers hold what serve has put there.
func (c *chain) informers() informers.SharedInformerFactory {
	if c.factory == nil {
		c.factory = informers.NewSharedInformerFactory(noClient, 0)
	}
	return c.factory
}

// serve fills the plugins' lister of one type. The first call for a type counts.
func serve[T any, P interface {
	*T
	runtime.Object
}](c *chain, objects ...P) {
	var listed staticIndexer
	for _, object := range objects {
		listed.objects = append(listed.objects, object)
	}
	c.informers().InformerFor(P(new(T)), func(kubernetes.Interface, time.Duration) cache.SharedIndexInformer {
		return staticInformer{indexer: listed}
	})
}

// staticInformer is always synced, and never changes.
type staticInformer struct {
	cache.SharedIndexInformer
	indexer staticIndexer
}

func (staticInformer) HasSynced() bool                        { return true }
func (staticInformer) SetTransform(cache.TransformFunc) error { return nil }
func (i staticInformer) GetIndexer() cache.Indexer            { return i.indexer }

// staticIndexer has the calls that listers make. It lists in a fixed order, where upstream's has that of a map.
type staticIndexer struct {
	cache.Indexer
	objects []any
}

func (i staticIndexer) List() []any { return i.objects }

// Index is asked only for a namespace.
func (i staticIndexer) Index(_ string, like any) ([]any, error) {
	return slices.DeleteFunc(slices.Clone(i.objects), func(object any) bool {
		return object.(metav1.Object).GetNamespace() != like.(metav1.Object).GetNamespace()
	}), nil
}

func (i staticIndexer) GetByKey(key string) (any, bool, error) {
	for _, object := range i.objects {
		if cache.MetaObjectToName(object.(metav1.Object)).String() == key {
			return object, true, nil
		}
	}
	return nil, false, nil
}
