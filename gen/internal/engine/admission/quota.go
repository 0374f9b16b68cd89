package admission

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/resourcequota"
	quota "k8s.io/apiserver/pkg/quota/v1"
	"k8s.io/apiserver/pkg/quota/v1/generic"
	"k8s.io/client-go/tools/cache"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	quotainstall "k8s.io/kubernetes/pkg/quota/v1/install"

	"github.com/docproof/docproof/gen/internal/engine"
)

// quotaUsage is how far the quotas of one namespace are used up by objects of one kind.
type quotaUsage struct {
	evaluator quota.Evaluator
	quotas    []corev1.ResourceQuota
	// tooMany is set if the objects were not counted.
	tooMany bool
}

// maxCountedObjects bounds the work of counting a kind's objects afresh for each new one.
const maxCountedObjects = 200

// quotaUsage follows syncResourceQuota, which fills the status that the plugin reads, and Evaluate.
func (s *Server) quotaUsage(namespace string, kind schema.GroupKind, resource schema.GroupVersionResource, most int) *quotaUsage {
	usage := &quotaUsage{}
	quotas := storedOf[corev1.ResourceQuota](s, "ResourceQuota", inNamespace(namespace))
	if _, ignored := quotainstall.DefaultIgnoredResources()[resource.GroupResource()]; ignored || len(quotas) == 0 {
		return usage
	}
	// The lister is asked for only if a quota limits the kind.
	lister := func(schema.GroupVersionResource) (cache.GenericLister, error) {
		counted := slices.DeleteFunc(slices.Clone(s.withImplied(namespace)), func(object engine.Object) bool {
			return object.Kind != kind.Kind || object.Namespace != namespace || object.Group() != kind.Group
		})
		if len(counted) > most {
			counted, usage.tooMany = nil, true
		}
		var listed staticIndexer
		for _, object := range counted {
			listed.objects = append(listed.objects, decodeStored(object))
		}
		return cache.NewGenericLister(listed, resource.GroupResource()), nil
	}
	usage.evaluator = generic.NewRegistry(quotainstall.NewQuotaConfigurationForControllers(lister, nil).Evaluators()).Get(resource.GroupResource())
	if usage.evaluator == nil {
		usage.evaluator = generic.NewObjectCountEvaluator(resource.GroupResource(), generic.ListResourceUsingListerFunc(lister, resource), "")
	}
	only := generic.NewRegistry([]quota.Evaluator{usage.evaluator})
	for _, stored := range quotas {
		used := must(quota.CalculateUsage(namespace, stored.Spec.Scopes, stored.Spec.Hard, only, stored.Spec.ScopeSelector))
		stored.Status = corev1.ResourceQuotaStatus{Hard: stored.Spec.Hard, Used: used}
		usage.quotas = append(usage.quotas, *stored)
	}
	return usage
}

// withImplied adds to the stored objects those that a cluster puts in a namespace by itself.
func (s *Server) withImplied(namespace string) []engine.Object {
	objects := slices.Clip(s.stored)
	for _, implied := range []engine.Ref{
		{Kind: "ConfigMap", Namespace: namespace, Name: "kube-root-ca.crt"},
		{Kind: "ServiceAccount", Namespace: namespace, Name: "default"},
		{Kind: "Service", Namespace: engine.DefaultNamespace, Name: "kubernetes"},
	} {
		implied.APIVersion = "v1"
		if !slices.ContainsFunc(s.stored, func(object engine.Object) bool { return object.Same(implied) }) {
			objects = append(objects, engine.Object{Ref: implied, JSON: fmt.Appendf(nil, `{"metadata":{"namespace":%q}}`, implied.Namespace)})
		}
	}
	return objects
}

// decodeStored gives an object the Go type of its version, where it has one.
func decodeStored(object engine.Object) runtime.Object {
	typed, err := legacyscheme.Scheme.New(schema.FromAPIVersionAndKind(object.APIVersion, object.Kind))
	if err != nil {
		return &unstructured.Unstructured{Object: must(decode(object.JSON))}
	}
	check(json.Unmarshal(object.JSON, typed))
	return typed
}

func (c *chain) validateQuotas() {
	if c.server.skipsQuotas || c.isDelete() || !c.kind.Namespaced {
		return
	}
	usage := c.server.quotaUsage(c.namespace(), c.gvk.GroupKind(), c.resource(), maxCountedObjects)
	if usage.tooMany {
		c.markUnsupported(fmt.Sprintf("a ResourceQuota counts more than %d objects of kind %s, which is past docproof's limit", maxCountedObjects, c.gvk.Kind))
		return
	}
	// A server names one exceeded quota, and may pick any, so all are reported.
	for i := range usage.quotas {
		if !usage.evaluator.Handles(c.attributes()) || !must(usage.evaluator.Matches(&usage.quotas[i], c.current)) {
			continue
		}
		_, err := resourcequota.CheckRequest(usage.quotas[i:i+1], c.attributes(), usage.evaluator, nil)
		c.reject(err)
		if maker := c.storedMaker(); maker != nil {
			c.markUnsupported(fmt.Sprintf("how much of ResourceQuota/%s is left for %s/%s depends on what the controller of %s has made by then",
				usage.quotas[i].Name, c.gvk.Kind, c.name(), maker.Ref))
		}
	}
}

// storedMaker finds a stored workload whose controller makes objects of the request's kind in its namespace.
func (c *chain) storedMaker() *engine.Object {
	for i, object := range c.server.stored {
		if !object.IsWorkload() || object.Kind == "Pod" || object.Namespace != c.namespace() {
			continue
		}
		made := map[string]string{"Deployment": "ReplicaSet", "CronJob": "Job", "StatefulSet": claimKind}[object.Kind]
		if c.gvk.Kind == "Pod" || c.gvk.Kind == made {
			return &c.server.stored[i]
		}
	}
	return nil
}

// Quotas counts what controllers make against a server's ResourceQuotas. It is not safe for concurrent use.
type Quotas struct {
	server *Server
	usage  map[engine.Ref]*quotaUsage
}

// SplitQuotas returns a server that leaves quotas to the caller, who can then admit one object for many like it.
func (s *Server) SplitQuotas() (*Server, *Quotas) {
	rest := *s
	rest.skipsQuotas = true
	return &rest, &Quotas{server: s, usage: map[engine.Ref]*quotaUsage{}}
}

// Charge counts up to wanted copies of an admitted object. If fewer are granted, reason is the server's message.
func (q *Quotas) Charge(admitted engine.Object, wanted int) (granted int, reason string) {
	gvk := schema.FromAPIVersionAndKind(admitted.APIVersion, admitted.Kind)
	resource := gvk.GroupVersion().WithResource(q.server.find(gvk.GroupKind()).Plural)
	key := engine.Ref{Kind: admitted.Kind, Namespace: admitted.Namespace}
	if q.usage[key] == nil {
		q.usage[key] = q.server.quotaUsage(admitted.Namespace, gvk.GroupKind(), resource, math.MaxInt)
	}
	usage := q.usage[key]
	if len(usage.quotas) == 0 {
		return wanted, ""
	}
	request := admission.NewAttributesRecord(decodeStored(admitted), nil, gvk, admitted.Namespace, admitted.Name, resource, "", admission.Create, nil, false, nil)
	for ; granted < wanted; granted++ {
		charged, err := resourcequota.CheckRequest(usage.quotas, request, usage.evaluator, nil)
		if err != nil {
			return granted, err.Error()
		}
		usage.quotas = charged
	}
	return granted, ""
}
