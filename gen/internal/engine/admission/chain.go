package admission

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured/unstructuredscheme"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/initializer"
	"k8s.io/apiserver/pkg/util/compatibility"
	"k8s.io/apiserver/pkg/util/feature"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/kubernetes/pkg/apis/core"
)

// chain runs the admission plugins on one request. A plugin is built only if it may act on the object,
// so that most objects cost no more than a look at the table.
type chain struct {
	*request
	ctx context.Context
	// scheme is nil for a custom resource, and in a deletion.
	scheme *runtime.Scheme
	// current is nil in a deletion, and previous in a creation. Both are internal types, or unstructured.
	current, previous runtime.Object
	// validators are the steps that wait for the object to pass its kind's validation.
	validators []func()
	factory    informers.SharedInformerFactory
}

// runMutatingPlugins returns the chain, whose runValidatingPlugins must follow the kind's own validation.
func (r *request) runMutatingPlugins(ctx context.Context, scheme *runtime.Scheme, current, previous runtime.Object) *chain {
	c := &chain{request: r, ctx: ctx, scheme: scheme, current: current, previous: previous}
	for i := range r.server.plugins {
		p := &r.server.plugins[i]
		switch {
		case !p.actsOn(r.server, r.gvk.Kind), p.idle && !p.hasInput(r.server):
		case p.register != nil:
			// A custom resource may share its name with a built-in kind.
			if (scheme != nil || c.isDelete()) && (p.prepare == nil || p.prepare(c)) {
				c.start(p)
			}
		case p.validate != nil:
			c.validators = append(c.validators, func() { p.validate(c) })
		case !p.mutates:
			c.validators = append(c.validators, func() { c.markUnsupported(p.unsupported(c)) })
		case !r.rejected():
			c.markUnsupported(p.unsupported(c))
		}
	}
	c.fixTokenVolumeName()
	return c
}

// runValidatingPlugins stops at the first rejection, as the server does.
func (c *chain) runValidatingPlugins() {
	for _, validate := range c.validators {
		if !c.rejected() {
			validate()
		}
	}
}

// checkPluginsIgnore is for an object with no schema. Its defaults are not known, so a rejection is no verdict.
func (r *request) checkPluginsIgnore() {
	if r.server.find(r.gvk.GroupKind()) != nil {
		return
	}
	plural, _ := meta.UnsafeGuessKindToResource(r.gvk)
	r.kind.Plural = plural.Resource
	var old runtime.Object
	if r.old != nil {
		old = &unstructured.Unstructured{Object: withResourceVersion(r.old)}
	}
	r.runMutatingPlugins(r.context(), nil, &unstructured.Unstructured{Object: r.tree}, old).runValidatingPlugins()
	if r.rejected() {
		r.markUnsupported(fmt.Sprintf("%s, and without it the object is rejected: %s", r.unchecked, r.faults()[0].Message))
	}
	r.rawFaults = nil
}

var effectiveVersion = sync.OnceValue(compatibility.DefaultBuildEffectiveVersion)

// noClient is never called: plugins turn to a client only for what their listers lack, and prepare sees to those.
var noClient = &kubernetes.Clientset{}

// start builds one of upstream's plugins, lets it mutate the object, and queues its validation.
func (c *chain) start(p *plugin) {
	registry := admission.NewPlugins()
	p.register(registry)
	built := must(registry.InitPlugin(p.name, nil, initializer.New(cmp.Or[kubernetes.Interface](c.server.lookUp, noClient), nil, c.informers(), nil, feature.DefaultFeatureGate, effectiveVersion(), nil, nil)))
	if !built.Handles(c.operation()) {
		return
	}
	if mutator, ok := built.(admission.MutationInterface); ok {
		c.reject(mutator.Admit(c.ctx, c.attributes(), nil))
	}
	if validator, ok := built.(admission.ValidationInterface); ok {
		c.validators = append(c.validators, func() { c.reject(validator.Validate(c.ctx, c.attributes(), nil)) })
	}
}

func (c *chain) operation() admission.Operation {
	switch {
	case c.current == nil:
		return admission.Delete
	case c.previous == nil:
		return admission.Create
	}
	return admission.Update
}

func (c *chain) isDelete() bool { return c.operation() == admission.Delete }

// newPod is nil unless the request creates a Pod.
func (c *chain) newPod() *core.Pod {
	if pod, ok := c.current.(*core.Pod); ok && c.previous == nil {
		return pod
	}
	return nil
}

func (c *chain) resource() schema.GroupVersionResource {
	return c.gvk.GroupVersion().WithResource(c.kind.Plural)
}

func (c *chain) attributes() admission.Attributes {
	namespace, name := c.namespace(), c.name()
	if c.current != nil {
		name = accessor(c.current).GetName()
	}
	if c.gvk.GroupKind() == core.Kind("Namespace") && c.previous != nil {
		namespace = name // the server reads it from the URL
	}
	options := map[admission.Operation]runtime.Object{
		admission.Create: &metav1.CreateOptions{}, admission.Update: &metav1.UpdateOptions{}, admission.Delete: &metav1.DeleteOptions{},
	}[c.operation()]
	return admission.NewAttributesRecord(c.current, c.previous, c.gvk, namespace, name, c.resource(), "", c.operation(), options, false, administrator())
}

// objectInterfaces lets a policy match and read the object in any version that is served.
func (c *chain) objectInterfaces() admission.ObjectInterfaces {
	versions := runtime.NewEquivalentResourceRegistry()
	if found := c.server.find(c.gvk.GroupKind()); found != nil {
		for _, version := range found.versions {
			versions.RegisterKindFor(c.resource().GroupResource().WithVersion(version), "", c.gvk.GroupKind().WithVersion(version))
		}
	}
	if c.scheme == nil {
		return &admission.RuntimeObjectInterfaces{
			ObjectCreater: unstructuredscheme.NewUnstructuredCreator(), ObjectConvertor: noConversion{chain: c}, EquivalentResourceMapper: versions,
		}
	}
	return &admission.RuntimeObjectInterfaces{ObjectCreater: c.scheme, ObjectConvertor: c.scheme, EquivalentResourceMapper: versions}
}

// noConversion is asked only when a policy wants an unstructured object in another version.
type noConversion struct {
	runtime.ObjectConvertor
	chain *chain
}

func (n noConversion) Convert(_, _, _ any) error {
	n.chain.markUnsupported("an admission policy reads " + n.chain.gvk.Kind + " in another version than the one that is written")
	return errors.New("no conversion")
}
