package nodes

import (
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/fake"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/cache"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/scheduling"
)

// cluster is the example as upstream's listers see it. The informers never run: objects go straight into their stores.
type cluster struct {
	stored []engine.Object
	// objects is parallel to stored, and nil for kinds that are not built in.
	objects []runtime.Object
	nodes   []*corev1.Node
	volumes []*corev1.PersistentVolume
	// words is the index behind mentions.
	words     map[string]bool
	client    kubernetes.Interface
	informers informers.SharedInformerFactory
}

func newCluster(stored []engine.Object) (*cluster, error) {
	client := fake.NewClientset()
	c := &cluster{stored: stored, client: client, informers: informers.NewSharedInformerFactory(client, 0)}
	for _, object := range stored {
		if object.Namespace != "" {
			put(c.informers.Core().V1().Namespaces(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
				Name: object.Namespace, Labels: map[string]string{corev1.LabelMetadataName: object.Namespace},
			}})
		}
	}
	for i, object := range stored {
		typed, err := decode(object, types.UID(fmt.Sprintf("uid-%d", i)))
		if err != nil {
			return nil, err
		}
		c.objects = append(c.objects, typed)
		c.add(typed)
	}
	if len(c.nodes) == 0 {
		return nil, problemf(engine.BadRequest, nil, "", "the example has no nodes")
	}
	return c, c.bindClaims()
}

// add stores the kinds that the scheduler looks up. Workloads are stored by their controllers.
func (c *cluster) add(object runtime.Object) {
	core := c.informers.Core().V1()
	switch object := object.(type) {
	case *corev1.Node:
		scheduling.Register(object)
		c.nodes = append(c.nodes, object)
	case *corev1.Namespace:
		put(core.Namespaces(), object)
	case *corev1.Service:
		put(core.Services(), object)
	case *corev1.PersistentVolume:
		object.Status.Phase = corev1.VolumeAvailable
		c.volumes = append(c.volumes, object)
		put(core.PersistentVolumes(), object)
	case *storagev1.StorageClass:
		put(c.informers.Storage().V1().StorageClasses(), object)
	}
}

func put(source interface {
	Informer() cache.SharedIndexInformer
}, object metav1.Object) {
	// Add fails only on an object that has no metadata.
	_ = source.Informer().GetStore().Add(object)
}

// all returns the example's objects of one type.
func all[T runtime.Object](c *cluster) []T {
	var found []T
	for _, object := range c.objects {
		if typed, ok := object.(T); ok {
			found = append(found, typed)
		}
	}
	return found
}

// decode gives a stored object its Go type, or nil if it has none. The scheduler tells pods apart by
// UID, and pods made here can share a name, so the caller supplies a unique one.
func decode(object engine.Object, uid types.UID) (runtime.Object, error) {
	kind := schema.FromAPIVersionAndKind(object.APIVersion, object.Kind)
	if !scheme.Scheme.Recognizes(kind) {
		return nil, nil
	}
	typed, err := scheme.Scheme.New(kind)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(object.JSON, typed); err != nil {
		return nil, fmt.Errorf("reading %s: %w", object.Ref, err)
	}
	if named, ok := typed.(metav1.Object); ok {
		named.SetUID(uid)
	}
	return typed, nil
}
