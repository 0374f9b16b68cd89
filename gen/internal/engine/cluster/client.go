package cluster

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/fake"
	"k8s.io/client-go/kubernetes/scheme"
	clienttesting "k8s.io/client-go/testing"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
	"github.com/docproof/docproof/gen/internal/engine/patch"
)

// newClient returns the controllers' client, which reaches the store with no encoding.
func (c *Cluster) newClient() kubernetes.Interface {
	client := &fake.Clientset{}
	client.AddReactor("*", "*", func(action clienttesting.Action) (bool, runtime.Object, error) {
		answer, err := c.answer(action)
		return true, answer, err
	})
	return client
}

func (c *Cluster) answer(action clienttesting.Action) (answer runtime.Object, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	defer func() {
		// Controllers call from goroutines of their own, where a panic would end the process.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("upstream code panicked: %v", cause)
		}
		if _, isStatus := errors.AsType[*apierrors.StatusError](err); err != nil && !isStatus {
			c.fail(err)
		}
	}()
	resource := c.api.Catalog.Resource(action.GetResource().GroupResource())
	if action.GetVerb() == "list" {
		return c.typedList(resource, action.GetNamespace())
	}
	object, err := c.act(resource, action)
	if err != nil || object == nil {
		return nil, err
	}
	return clone(object), nil
}

func (c *Cluster) typedList(resource *apiserver.Resource, namespace string) (runtime.Object, error) {
	list := must(scheme.Scheme.New(resource.Preferred().GroupVersion().WithKind(resource.Kind + "List")))
	var items []runtime.Object
	for _, object := range c.list(resource.GroupKind(), namespace) {
		items = append(items, clone(object))
	}
	c.spend(int64(len(items)) * costPerListed)
	return list, meta.SetList(list, items)
}

func (c *Cluster) act(resource *apiserver.Resource, action clienttesting.Action) (Object, error) {
	options := apiserver.Options{Lenient: true}
	k := key{resource.GroupKind(), types.NamespacedName{Namespace: action.GetNamespace()}}
	var sent Object
	if write, ok := action.(clienttesting.CreateAction); ok {
		sent = write.GetObject().(Object)
		sent.SetNamespace(k.Namespace)
		k.Name = sent.GetName()
	} else {
		k.Name = action.(clienttesting.GetAction).GetName()
	}
	if action.GetVerb() == "create" && action.GetSubresource() == "" {
		return c.create(sent, options)
	}
	old := c.find(k)
	if old == nil {
		return nil, apierrors.NewNotFound(resource.GroupResource(), k.Name)
	}
	switch action := action.(type) {
	case clienttesting.GetActionImpl:
		return old, nil
	case clienttesting.DeleteActionImpl:
		c.remove(old, "")
		return nil, nil
	case clienttesting.PatchActionImpl:
		changed, err := patched(old, action)
		if err != nil {
			return nil, apierrors.NewBadRequest(err.Error())
		}
		sent = changed
	}
	if version := sent.GetResourceVersion(); version != "" && version != old.GetResourceVersion() {
		return nil, apierrors.NewConflict(resource.GroupResource(), k.Name, errors.New("the object has been modified"))
	}
	switch action.GetSubresource() {
	case "status":
		reflect.ValueOf(sent).Elem().FieldByName("Spec").Set(reflect.ValueOf(old).Elem().FieldByName("Spec"))
		return c.put(sent), nil
	case "finalize":
		namespace := clone(old).(*corev1.Namespace)
		namespace.Spec = sent.(*corev1.Namespace).Spec
		return c.put(namespace), nil
	}
	return c.update(old, sent, options)
}

func patched(old Object, action clienttesting.PatchActionImpl) (Object, error) {
	changed, err := patch.Apply(toUnstructured(old), engine.Patch{Type: patch.TypeOf(action.PatchType), Text: string(action.Patch)})
	if err != nil {
		return nil, err
	}
	return decode(engine.Object{Ref: refOf(old), JSON: must(json.Marshal(changed))})
}
