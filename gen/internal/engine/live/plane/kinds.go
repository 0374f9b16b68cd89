package plane

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Kind is something that the API server serves.
type Kind struct {
	schema.GroupVersionResource
	Namespaced bool
}

// Path is the URL path of the kind's objects in a namespace, which a cluster-scoped kind ignores.
func (k Kind) Path(namespace string) string {
	path := "/apis/" + k.GroupVersion().String()
	if k.Group == "" {
		path = "/api/" + k.Version
	}
	if k.Namespaced {
		path += "/namespaces/" + namespace
	}
	return path + "/" + k.Resource
}

// Kinds holds what is served.
type Kinds map[schema.GroupVersionKind]Kind

// Kinds asks the server what it serves now, the way that the controllers do.
func (p *Plane) Kinds() (Kinds, error) {
	client, err := discovery.NewDiscoveryClientForConfig(&rest.Config{
		Host: "https://" + p.address(apiServer), BearerToken: p.credentials.tokens[self], Transport: p.transport,
		QPS: -1, WarningHandler: rest.NoWarnings{},
	})
	if err != nil {
		return nil, err
	}
	_, lists, err := client.ServerGroupsAndResources()
	if err != nil {
		return nil, err
	}
	kinds := Kinds{}
	for _, list := range lists {
		version, err := schema.ParseGroupVersion(list.GroupVersion)
		if err != nil {
			return nil, err
		}
		for _, resource := range list.APIResources {
			if !strings.Contains(resource.Name, "/") {
				kinds[version.WithKind(resource.Kind)] = Kind{version.WithResource(resource.Name), resource.Namespaced}
			}
		}
	}
	return kinds, nil
}

func (p *Plane) serves(apiVersion, kind string) bool {
	kinds, _ := p.Kinds() // Discovery fails while an API is on its way.
	_, served := kinds[schema.FromAPIVersionAndKind(apiVersion, kind)]
	return served
}

const crdsPath = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"

// CRDError is the server's refusal to serve a CRD.
type CRDError struct{ Name, Reason string }

func (e *CRDError) Error() string {
	return fmt.Sprintf("the API server does not take the CRD %s: %s", e.Name, e.Reason)
}

// InstallCRDs returns once the CRDs are served. It leaves out their conversion webhooks, whose
// addresses the server would call.
func (p *Plane) InstallCRDs(ctx context.Context, crds []jsontree.Map) error {
	for _, crd := range crds {
		crd = jsontree.Clone(crd)
		jsontree.Delete(crd, "metadata", "resourceVersion")
		jsontree.Delete(crd, "metadata", "finalizers")
		jsontree.Delete(crd, "spec", "conversion")
		if reply, err := p.callUntracked(ctx, http.MethodPost, crdsPath, crd); err != nil {
			return err
		} else if !reply.OK() {
			return &CRDError{jsontree.At[string](crd, "metadata", "name"), reply.Status().Message}
		}
	}
	for _, crd := range crds {
		if err := p.establish(ctx, jsontree.At[string](crd, "metadata", "name")); err != nil {
			return err
		}
	}
	return poll(ctx, "CRDs to be listed", func(context.Context) bool {
		kinds, _ := p.Kinds() // Discovery fails while an API is on its way.
		for _, crd := range crds {
			for name := range KindsOf(crd) {
				if _, served := kinds[name]; !served {
					return false
				}
			}
		}
		return true
	})
}

// KindsOf lists what a CRD would serve.
func KindsOf(crd jsontree.Map) Kinds {
	kinds := Kinds{}
	for _, version := range jsontree.Maps(crd, "spec", "versions") {
		if version["served"] == true {
			api := schema.GroupVersion{Group: jsontree.At[string](crd, "spec", "group"), Version: jsontree.At[string](version, "name")}
			kinds[api.WithKind(jsontree.At[string](crd, "spec", "names", "kind"))] = Kind{
				api.WithResource(jsontree.At[string](crd, "spec", "names", "plural")), jsontree.At[string](crd, "spec", "scope") == "Namespaced",
			}
		}
	}
	return kinds
}

// establish waits for a CRD's Established condition and then backdates it: for the first five seconds
// the server holds up every create by two, for the sake of peers that it does not have here.
func (p *Plane) establish(ctx context.Context, name string) error {
	var refusal error
	err := poll(ctx, "the CRD "+name, func(ctx context.Context) bool {
		reply, _ := p.callUntracked(ctx, http.MethodGet, crdsPath+"/"+name, nil) // An empty reply has no conditions.
		crd := jsontree.DecodeMap(reply.Body)
		for _, condition := range jsontree.Maps(crd, "status", "conditions") {
			switch {
			case condition["type"] == "NamesAccepted" && condition["status"] == string(metav1.ConditionFalse):
				refusal = &CRDError{name, jsontree.At[string](condition, "message")}
				_, err := p.callUntracked(ctx, http.MethodDelete, crdsPath+"/"+name, nil)
				return err == nil
			case condition["type"] == "Established" && condition["status"] == string(metav1.ConditionTrue):
				condition["lastTransitionTime"] = "2000-01-01T00:00:00Z"
				reply, err := p.callUntracked(ctx, http.MethodPut, crdsPath+"/"+name+"/status", crd)
				return err == nil && reply.OK()
			}
		}
		return false
	})
	if err != nil {
		return err
	}
	return refusal
}

// RemoveCRD returns once a CRD is no longer served.
func (p *Plane) RemoveCRD(ctx context.Context, crd jsontree.Map) error {
	path := crdsPath + "/" + jsontree.At[string](crd, "metadata", "name")
	if _, err := p.callUntracked(ctx, http.MethodDelete, path, nil); err != nil {
		return err
	}
	return poll(ctx, "the removal of "+path, func(ctx context.Context) bool {
		for _, kind := range KindsOf(crd) {
			if p.canGet(kind.Path("default"))(ctx) {
				return false
			}
		}
		return !p.canGet(path)(ctx)
	})
}
